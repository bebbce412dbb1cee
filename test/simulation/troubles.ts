import type { Random } from "../model/random.ts";
import type { Call, Fault } from "../stand-in/faults.ts";
import type { Stage } from "./stage.ts";

const FAULTS = { "server-error": 4, timeout: 1, "secondary-limit": 1, "rate-limit": 1 };

/** All that goes wrong around the Worker in one history, at rates that the history draws for itself. */
export class Troubles {
  /** Whether some delivery never arrived, so that only cron can put things right. */
  needsCron = false;
  readonly #stage: Stage;
  readonly #random: Random;
  readonly #tell: (line: string) => void;
  #rates: { fault: number; delivery: number; restart: number; archive: number };
  #failingReads = 0;

  constructor(stage: Stage, random: Random, tell: (line: string) => void) {
    this.#stage = stage;
    this.#random = random;
    this.#tell = tell;
    const rate = (most: number) => random.pick([0, most / 3, most]);
    this.#rates = { fault: rate(0.12), delivery: rate(0.5), restart: rate(0.05), archive: rate(0.5) };
    stage.github.fault = (call) => {
      const fault = this.#faultFor(call);
      if (fault) tell(`${fault}: ${call.method} ${call.path}`);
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
      if (fate !== "sent") this.#tell(`${fate}: ${delivery.event} ${delivery.payload.action ?? ""}`);
      // Nothing that the survey lists shows a run or a pressed button, so those are at least in GitHub's log.
      const leavesTrace = fate === "failed" || ["workflow_run", "check_run"].includes(delivery.event);
      if (fate === "sent" || fate === "repeated") await github.deliver(delivery);
      if (fate === "repeated") github.outbox.push(delivery);
      if (fate !== "failed" && fate !== "dropped") continue;
      this.needsCron = true;
      if (leavesTrace) github.lose(delivery);
      else github.outbox.splice(github.outbox.indexOf(delivery), 1);
    }
  }

  async maybeRestart(object: string) {
    if (!this.#strikes("restart")) return;
    this.#tell(`restart of ${object}`);
    await this.#stage.restart(object);
  }

  async shakeArchive() {
    const state = this.#strikes("archive") ? this.#random.pick(["down", "after-write"] as const) : "up";
    if (state !== "up") this.#tell(`archive: ${state}`);
    await this.#stage.setArchive(state);
  }

  async end() {
    this.#rates = { fault: 0, delivery: 0, restart: 0, archive: 0 };
    this.#failingReads = 0;
    await this.#stage.setArchive("up");
  }

  #strikes(kind: "fault" | "delivery" | "restart" | "archive") {
    return this.#random.chance(this.#rates[kind]);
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
