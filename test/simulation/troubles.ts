import { MINUTE, SECOND } from "../../src/worker/durations.ts";
import type { Random } from "../model/random.ts";
import { type Call, type Fault, RATE_LIMIT_SECONDS, SECONDARY_LIMIT_SECONDS } from "../stand-in/faults.ts";
import { READ_KINDS } from "../stand-in/world/past.ts";
import type { Stage } from "./stage.ts";
import type { Timeline } from "./timeline.ts";

const FAULTS = { "server-error": 4, timeout: 1, "secondary-limit": 1, "rate-limit": 1 };
const LIMITS = {
  "rate-limit": RATE_LIMIT_SECONDS * SECOND,
  "secondary-limit": SECONDARY_LIMIT_SECONDS * SECOND,
};
const LAGS = [0, 3 * SECOND, 5 * SECOND, 15 * SECOND, 30 * SECOND];
/** The Worker then gives the evaluation up, and starts another. */
const HANG_ENDS_AFTER = 3 * MINUTE;
/** The most that each kind of trouble strikes: in each call to GitHub, delivery or pause. */
const RATES = { fault: 0.12, mishap: 0.06, delivery: 0.5, restart: 0.05, archive: 0.5 };
/** The share of histories with none of those, so that nothing excuses a late verdict. */
const CALM_SHARE = 0.3;

export const isRead = (url: string, { method }: RequestInit) => method === "GET" || url.endsWith("/graphql");

/** All that goes wrong around the Worker in one history, at rates that the history draws for itself. */
export class Troubles {
  /** Whether something happened that only cron can put right, such as a delivery that never arrived. */
  needsCron = false;
  readonly #stage: Stage;
  readonly #random: Random;
  readonly #timeline: Timeline;
  readonly #tell: (kind: string, line: string) => void;
  #rates: Partial<typeof RATES> = {};
  #failingReads = 0;

  constructor(stage: Stage, random: Random, timeline: Timeline, tell: (kind: string, line: string) => void) {
    this.#stage = stage;
    this.#random = random;
    this.#timeline = timeline;
    this.#tell = tell;
    if (!random.chance(CALM_SHARE))
      for (const [kind, most] of Object.entries(RATES)) this.#rates[kind] = random.pick([0, most / 3, most]);
    this.#chooseLag();
    this.#chooseOddities();
    stage.github.fault = (call) => {
      const fault = this.#faultFor(call);
      if (!fault) return undefined;
      tell("faults", `${fault}: ${call.method} ${call.path}`);
      timeline.noteFailure(call.writes || fault in LIMITS ? "writes" : "reads", LIMITS[fault]);
      return fault;
    };
  }

  /** Sends what is waiting, in any order. Some are held back, sent twice, failed or dropped without a trace. */
  async deliver() {
    const { github } = this.#stage;
    const waiting = [...github.outbox];
    while (waiting.length > 0) {
      const [delivery] = waiting.splice(
        this.#strikes("delivery") ? this.#random.below(waiting.length) : 0,
        1,
      );
      const fate = this.#strikes("delivery")
        ? this.#random.weighted({ late: 3, repeated: 3, failed: 2, dropped: 1 })
        : "sent";
      if (fate !== "sent")
        this.#tell("deliveries", `${fate}: ${delivery.event} ${delivery.payload.action ?? ""}`);
      if (fate === "late") continue;
      const isLost = fate === "failed" || fate === "dropped";
      this.#timeline.noteDelivery(delivery, isLost);
      if (!isLost) await github.deliver(delivery);
      if (fate === "repeated") github.outbox.push(delivery);
      if (!isLost) continue;
      this.needsCron = true;
      // Nothing that cron lists shows a run or a pressed button, so those are at least in GitHub's log.
      if (fate === "failed" || ["workflow_run", "check_run"].includes(delivery.event)) github.lose(delivery);
      else github.outbox.splice(github.outbox.indexOf(delivery), 1);
    }
  }

  /** An object dies at any call. Reads can be slow, and those that only an evaluation makes can hang for good. */
  mishap(object: string, url: string, init: RequestInit) {
    if (!this.#strikes("mishap")) return undefined;
    const reads = isRead(url, init) && object.includes(":");
    const longest = /\/(compare|actions)\//.test(url) ? Infinity : 15 * SECOND;
    const mishap = reads ? this.#random.pick(["dies", "dies", 8 * SECOND, longest] as const) : "dies";
    this.#tell(
      mishap === "dies" ? "deaths" : "stalls",
      `${object} ${mishap} at ${init.method} ${url.replace(/.*\/api/, "")}`,
    );
    this.#timeline.noteFailure(
      reads ? "reads" : "writes",
      mishap === "dies" ? 0 : Math.min(mishap, HANG_ENDS_AFTER),
    );
    return mishap;
  }

  async maybeRestart(object: string) {
    if (!this.#strikes("restart")) return;
    this.#tell("restarts", object);
    this.#timeline.noteFailure("writes");
    await this.#stage.restart(object);
  }

  async shakeArchive() {
    const state = this.#strikes("archive") ? this.#random.pick(["down", "after-write"] as const) : "up";
    if (state !== "up") this.#tell("archive", state);
    await this.#stage.setArchive(state);
  }

  /** Lag and GitHub's oddities stay. */
  async end() {
    this.#rates = {};
    this.#failingReads = 0;
    await this.#stage.setArchive("up");
  }

  /** Our own writes are as late as any other. */
  #chooseLag() {
    const random = this.#random;
    const way = random.weighted({ none: 3, "all alike": 2, "by kind": 3, "anew in each call": 2 });
    if (way === "none") return;
    const most = random.pick([...LAGS.slice(1), LAGS.at(-1)]);
    const draw = () => random.pick([0, most, Math.min(most, random.pick(LAGS))]);
    const byKind = Object.fromEntries(READ_KINDS.map((kind) => [kind, way === "by kind" ? draw() : most]));
    this.#stage.github.lag = way === "anew in each call" ? draw : byKind;
    this.#timeline.lag = most;
    this.#tell("lags", `${way}, up to ${most / SECOND} s ${way === "by kind" ? JSON.stringify(byKind) : ""}`);
  }

  /** What GitHub does to some installations all the time. None of it may delay a verdict. */
  #chooseOddities() {
    const { github } = this.#stage;
    const oddities = {
      "our comments known only by their App": { botsAreViewers: false },
      "null nodes": { nullNodes: true },
      "queries that are too big": { maxQuerySize: this.#random.pick([700, 1500, 5000]) },
      "502 on large pages": { maxPageSize: this.#random.pick([5, 30, 99]) },
    };
    for (const [name, settings] of Object.entries(oddities)) {
      if (!this.#random.chance(0.12)) continue;
      Object.assign(github, settings);
      this.#tell(name, JSON.stringify(settings));
    }
  }

  #strikes(kind: keyof typeof RATES) {
    return kind in this.#rates && this.#random.chance(this.#rates[kind]);
  }

  #faultFor({ writes }: Call): Fault | undefined {
    if (!writes && this.#failingReads > 0) {
      this.#failingReads--;
      return "server-error";
    }
    if (writes && this.#strikes("fault")) return "timeout-after-write";
    if (!this.#strikes("fault")) return undefined;
    if (this.#random.chance(0.2)) this.#failingReads = this.#random.below(4);
    return this.#random.weighted(FAULTS);
  }
}
