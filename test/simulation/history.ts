import { MINUTE, SECOND } from "../../src/worker/durations.ts";
import { Random } from "../model/random.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { addServiceRepository, openTested, SIGNOFF } from "../worker/service-repository.ts";
import { actOn } from "./acts.ts";
import { checkFinalState } from "./final-state.ts";
import { checkRecords } from "./records.ts";
import { objectName, type Stage } from "./stage.ts";
import { Troubles } from "./troubles.ts";
import { Witness } from "./witness.ts";

const FEWEST_ACTS = 3;
const MOST_ACTS = 10;
const PAUSES = [0, 0, 2 * SECOND, 10 * SECOND, 2 * MINUTE];
/** How often someone acts just as the Worker calls GitHub. */
const RACE_CHANCE = 0.1;
/** Longer than the longest rate limit and the backoff that a history can build up. */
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
  readonly #repository: Repository;
  readonly #random: Random;
  readonly #troubles: Troubles;
  readonly #witnesses = new Map<string, Witness>();
  #actsLeft: number;
  #isActing = false;

  constructor(stage: Stage, repository: Repository, random: Random) {
    this.#stage = stage;
    this.#repository = repository;
    this.#random = random;
    this.#troubles = new Troubles(stage, random, (line) => this.#tell("troubles", line));
    this.#actsLeft = FEWEST_ACTS + random.below(MOST_ACTS - FEWEST_ACTS + 1);
    stage.hooks = {
      onAlarm: (object) => this.#witnesses.get(object)?.noteAlarm(),
      onCall: async (object, url, init) => {
        if (random.chance(RACE_CHANCE)) await this.#act("races");
        this.#witnesses.get(object)?.noteCall(url, init);
        this.#tell(
          "calls",
          `${object} ${init.method} ${url.replace(/.*\/api/, "")} ${/query \w+|verdict=\w+|"conclusion":"\w+"/.exec(String(init.body)) ?? ""}`,
        );
        await this.#troubles.maybeRestart(object);
      },
    };
  }

  async play() {
    const [stage, random] = [this.#stage, this.#random];
    await this.#noteStates();
    await this.#troubles.deliver();
    while (this.#actsLeft > 0) {
      if (random.chance(0.7)) await stage.pass(random.pick(PAUSES));
      if (random.chance(0.04)) await stage.cron();
      await this.#troubles.shakeArchive();
      await this.#troubles.maybeRestart(
        random.pick([...this.#witnesses.keys(), String(stage.github.installationId)]),
      );
      await this.#act("acts");
    }
    await stage.pass(random.pick(PAUSES));
  }

  /** Cron runs only where a delivery was lost, since it would hide what the rest should have done by itself. */
  async recover() {
    const stage = this.#stage;
    await this.#troubles.end();
    this.outcome.story.push("The troubles end.");
    for (let round = 0; round < 2; round++) {
      if (this.#troubles.needsCron) await stage.cron();
      do {
        await stage.github.deliverAll();
        await stage.pass(RECOVERY);
      } while (stage.github.outbox.length > 0);
    }
    stage.hooks = undefined;
  }

  async judge() {
    for (const verdict of await checkFinalState(this.#stage.github, this.#repository))
      this.#count(`ended ${verdict}`);
    for (const witness of this.#witnesses.values()) {
      this.#count("verdicts replayed", await checkRecords(this.#stage, witness, this.#random));
      this.#count(
        "approvals published",
        witness.publications.filter(({ verdict }) => verdict === "APPROVED").length,
      );
    }
  }

  async #act(kind: "acts" | "races") {
    if (this.#isActing || this.#actsLeft === 0) return;
    this.#isActing = true;
    this.#actsLeft--;
    const pull = this.#random.pick([...this.#repository.pulls.values()]);
    this.#tell(kind, `#${pull.number} ${await actOn(pull, this.#random)}`);
    await this.#noteStates();
    await this.#troubles.deliver();
    this.#isActing = false;
  }

  async #noteStates() {
    for (const pull of this.#repository.pulls.values()) {
      const witness = this.#witnesses.get(objectName(pull)) ?? new Witness(pull, this.outcome.breaches);
      await witness.noteState();
      this.#witnesses.set(objectName(pull), witness);
    }
  }

  #tell(kind: string, line: string) {
    this.#count(kind);
    this.outcome.story.push(
      `${new Date(this.#stage.github.now()).toISOString().slice(11, 19)} ${kind.padEnd(8)} ${line}`,
    );
  }

  #count(what: string, amount = 1) {
    this.outcome.counts[what] = (this.outcome.counts[what] ?? 0) + amount;
  }
}

/** Plays the history that a seed stands for, lets the Worker recover, and checks what must then hold. */
export async function playHistory(stage: Stage, seed: number): Promise<Outcome> {
  const random = new Random(seed);
  const repository = await addServiceRepository(stage.github);
  repository.branches.set("stable", repository.tip());
  const pull = await openTested(repository, { fork: random.chance(0.2) });
  if (random.chance(0.5)) pull[random.pick(["review", "comment"])]("owner", SIGNOFF);

  const history = new History(stage, repository, random);
  try {
    await history.play();
    await history.recover();
    await history.judge();
  } catch (error) {
    history.outcome.breaches.push(error.code === "ERR_ASSERTION" ? error.message : error.stack);
  }
  return history.outcome;
}
