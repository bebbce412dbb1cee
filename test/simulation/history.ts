import assert from "node:assert/strict";
import { HOUR, MINUTE, SECOND } from "../../src/worker/durations.ts";
import { Events, randomOpening, STACKING } from "../model/generate.ts";
import { describeEvent, inWords } from "../model/history.ts";
import { Player } from "../model/player.ts";
import { Random } from "../model/random.ts";
import { type Act, nextActs } from "./acts.ts";
import { checkRecords } from "./records.ts";
import { checkNothingOverdue, checkNothingSpins, checkVerdicts } from "./shown.ts";
import { objectName, type Stage } from "./stage.ts";
import { Timeline } from "./timeline.ts";
import { Troubles } from "./troubles.ts";
import { Witness } from "./witness.ts";

const FEWEST_ACTS = 1;
const MOST_ACTS = 5;
const PAUSES = [0, 0, 0, 2 * SECOND, 4 * SECOND, 10 * SECOND, 95 * SECOND, 95 * SECOND, 6 * MINUTE];
/** How often someone acts just as the Worker calls GitHub. */
const RACE_CHANCE = 0.04;
const CRON_EVERY = 10 * MINUTE;
/** Longer than the longest backoff, for the copy to D1. */
const RECOVERY = 35 * MINUTE;

export interface Outcome {
  breaches: string[];
  /** All that happened, in order. */
  story: string[];
  counts: Record<string, number>;
}

class History {
  readonly outcome: Outcome = { breaches: [], story: [], counts: {} };
  readonly #stage: Stage;
  readonly #random: Random;
  readonly #players: Player[];
  readonly #timeline: Timeline;
  readonly #troubles: Troubles;
  readonly #witnesses = new Map<string, Witness>();
  #planned: Act[] = [];
  #actsLeft: number;
  #isActing = false;
  #cronAt: number;

  constructor(stage: Stage, player: Player, random: Random) {
    this.#stage = stage;
    this.#random = random;
    this.#players = [player];
    this.#timeline = new Timeline(stage.github);
    this.#troubles = new Troubles(stage, random, this.#timeline, (kind, line) => this.#tell(kind, line));
    this.#actsLeft = FEWEST_ACTS + random.below(MOST_ACTS - FEWEST_ACTS + 1);
    this.#cronAt = stage.github.now() + random.below(CRON_EVERY);
    stage.hooks = {
      onAlarm: (object) => this.#witnesses.get(object)?.noteAlarm(),
      mishap: (object, url, init) => this.#troubles.mishap(object, url, init),
      onCall: async (object, url, init) => {
        if (random.chance(RACE_CHANCE)) await this.#act("races");
        this.#witnesses.get(object)?.noteCall(url, init);
        const gist = /query \w+|verdict=\w+|"title":"[^"]{0,90}/.exec(String(init.body)) ?? "";
        this.#tell(
          "calls",
          `${object} ${init.method} ${url.replace(/.*\/api(\/v3\/repos\/\w+\/\w+)?/, "")} ${gist}`,
        );
        await this.#troubles.maybeRestart(object);
      },
    };
  }

  async play() {
    const [stage, random] = [this.#stage, this.#random];
    await this.#noteAct("delivery");
    if (random.chance(0.5)) await this.#wait(40 * SECOND);
    while (this.#actsLeft > 0) {
      await this.#wait(random.pick(PAUSES));
      if (random.chance(0.04)) await stage.cron();
      await this.#troubles.shakeArchive();
      await this.#troubles.maybeRestart(
        random.pick([...this.#witnesses.keys(), String(stage.github.installationId)]),
      );
      await this.#act("acts");
    }
    await this.#wait(random.pick(PAUSES));
  }

  async recover() {
    const { github } = this.#stage;
    await this.#troubles.end();
    this.outcome.story.push("The troubles end.");
    await this.#troubles.deliver();
    if (this.#timeline.settledAt() === Infinity) {
      // A change of roles brings no event. An approval must end by itself, and the rest may wait to be asked.
      await this.#wait(5 * HOUR, false);
      this.#troubles.needsCron = true;
      await this.#wait(HOUR + 20 * MINUTE);
      for (const { pull } of this.#players) pull.comment("admin", "/signoff recheck");
      await this.#noteAct("delivery");
    }
    await this.#wait(this.#timeline.settledAt() - github.now());
    await this.#wait(RECOVERY, false);
    this.#stage.hooks = undefined;
  }

  async judge() {
    const { github } = this.#stage;
    checkVerdicts(github, this.#timeline);
    checkNothingSpins(this.#players[0].pull.repository);
    assert.deepEqual(github.unknownRoutes, []);
    for (const { isOpen, verdict } of this.#timeline.present.pulls.values())
      if (isOpen) this.#count(`ended ${verdict}`);
    for (const witness of this.#witnesses.values()) {
      this.#count("green checks taken back", witness.withdrawals);
      this.#count("verdicts replayed", await checkRecords(this.#stage, witness, this.#random));
      this.#count(
        "approvals published",
        witness.publications.filter(({ verdict }) => verdict === "APPROVED").length,
      );
    }
  }

  /**
   * Lets time pass, and stops at each deadline to see that it was met. Cron runs only where it is needed,
   * since it would hide what the rest should have done by itself.
   */
  async #wait(ms: number, withCron = true) {
    const [stage, timeline] = [this.#stage, this.#timeline];
    const end = stage.github.now() + ms;
    do {
      const now = stage.github.now();
      const deadlines = this.#players.map(({ pull }) => timeline.greenUntil(pull.head));
      const hasCron = withCron && this.#troubles.needsCron;
      const stops = [...deadlines, timeline.settledAt(), hasCron ? this.#cronAt : Infinity].filter(
        (at) => at > now,
      );
      await stage.pass(Math.max(0, Math.min(end, ...stops) - now));
      const time = stage.github.now();
      if (time >= this.#cronAt && hasCron) await stage.cron();
      while (time >= this.#cronAt) this.#cronAt += CRON_EVERY;
      await this.#troubles.deliver();

      checkNothingOverdue(stage.github, timeline);
      if (time < timeline.settledAt()) continue;
      if (now < timeline.settledAt()) this.#count("deadlines for the verdict");
      checkVerdicts(stage.github, timeline);
    } while (stage.github.now() < end);
  }

  async #act(kind: "acts" | "races") {
    if (this.#isActing || this.#actsLeft === 0) return;
    this.#isActing = true;
    for (let line: string | false = false; !line; ) {
      if (this.#planned.length === 0) this.#planned = nextActs(this.#players, this.#random);
      const act = this.#planned.shift();
      line = (await act?.run()) ?? false;
      if (line) this.#tell(kind, line);
      if (line) await this.#noteAct(act.notice);
    }
    if (this.#planned.length === 0) this.#actsLeft--;
    this.#isActing = false;
  }

  async #noteAct(notice: Act["notice"]) {
    this.#stage.github.noteState();
    this.#timeline.noteAct(notice, this.#players);
    for (const [pull, { verdict, objecting, head }] of this.#timeline.present.pulls) {
      this.outcome.story.push(
        `${" ".repeat(20)}The model: #${pull.number} at ${head.slice(0, 7)} is ${verdict} ${objecting}`,
      );
      if (!this.#witnesses.has(objectName(pull)))
        this.#witnesses.set(objectName(pull), new Witness(pull, this.#timeline, this.outcome.breaches));
    }
    await this.#troubles.deliver();
  }

  #tell(kind: string, line: string) {
    this.#count(kind);
    this.outcome.story.push(
      `${new Date(this.#stage.github.now()).toISOString().slice(11, 19)} ${kind.padEnd(10)} ${line}`,
    );
  }

  #count(what: string, amount = 1) {
    this.outcome.counts[what] = (this.outcome.counts[what] ?? 0) + amount;
  }
}

/** Plays the history that a seed stands for, lets the Worker recover, and checks what must hold on the way and then. */
export async function playHistory(stage: Stage, seed: number): Promise<Outcome> {
  const random = new Random(seed);
  const { events: _, ...start } = randomOpening(random);
  // The Worker has only the checks that ship with it.
  delete start.setup.probe;
  const player = await Player.play(stage.github, { ...start, events: [] });
  const events = new Events(player.state, random);
  const first = [
    ...(random.chance(0.1) ? STACKING : []),
    events.run(0.1),
    ...(random.chance(0.75) ? events.likelySigners().map((by) => events.signoff(by, 0.1)) : []),
  ];
  for (const event of first) await player.apply(event);

  const history = new History(stage, player, random);
  if (player.state.isStacked) history.outcome.counts.stacks = 1;
  history.outcome.story.unshift(inWords(start), ...first.map(describeEvent));
  try {
    await history.play();
    await history.recover();
    await history.judge();
  } catch (error) {
    history.outcome.story.push(`Stopped at ${new Date(stage.github.now()).toISOString().slice(11, 19)}.`);
    history.outcome.breaches.push(error.code === "ERR_ASSERTION" ? error.message : error.stack);
  }
  return history.outcome;
}
