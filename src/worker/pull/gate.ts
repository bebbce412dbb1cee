import * as z from "zod";
import { Ledger } from "../../records/ledger.ts";
import { describeError } from "../../text/describe-error.ts";
import { backoff, earliest } from "../durations.ts";
import type { Host } from "../host.ts";
import type { Log } from "../log.ts";
import type { PullAddress, Wake } from "../messages.ts";
import { StoredValue } from "../stored.ts";
import type { AttemptResult } from "./attempt.ts";
import { type Memory, memorySchema, remember } from "./memory.ts";
import { refresh } from "./refresh.ts";
import { Schedule } from "./schedule.ts";

const copyingSchema = z.object({ failures: z.number().default(0), dueAt: z.number().default(0) });

/** The logic of one pull request's Durable Object. Events only mark it as due; all work is in `alarm`. */
export class Gate {
  readonly #host: Host;
  readonly #memory: StoredValue<Memory>;
  readonly #schedule: Schedule;
  readonly #copying: StoredValue<z.infer<typeof copyingSchema>>;

  constructor(host: Host) {
    this.#host = host;
    this.#memory = new StoredValue(host.storage, "memory", memorySchema);
    this.#schedule = new Schedule(host.storage);
    this.#copying = new StoredValue(host.storage, "copying", copyingSchema);
  }

  async wake(wake: Wake): Promise<void> {
    this.#memory.update(remember(this.#memory.value, wake));
    this.#schedule.noteEvent(this.#host.now());
    await this.#arm(wake.pull);
  }

  async alarm(): Promise<void> {
    const { pull, reason } = this.#memory.value;
    if (!pull) return;
    const log: Log = (event, fields) =>
      this.#host.log(event, { repository: pull.repository, pr: pull.number, ...reason, ...fields });
    const { dueAt } = this.#schedule;
    if (dueAt !== null && dueAt <= this.#host.now()) await this.#evaluate(pull, log);
    await this.#copy(pull, log);
    await this.#arm(pull);
  }

  async #evaluate(pull: PullAddress, log: Log): Promise<void> {
    const { now, app } = this.#host;
    const generation = this.#schedule.start(now());
    await this.#arm(pull);
    const github = app.installation(pull.installationId);
    const hasNewerEvent = (): boolean => this.#schedule.generation !== generation;
    const parts = { pull, github, ledger: this.#ledger(pull), memory: this.#memory, log, hasNewerEvent };
    const ending = await refresh({ ...this.#host, ...parts }).catch((error: unknown): AttemptResult => {
      log("evaluation.failed", { error: describeError(error) });
      return "again";
    });
    const heldUntil = github.retryAt ? Date.parse(github.retryAt) : 0;
    this.#schedule.finish(generation, now(), { again: ending === "again", heldUntil });
  }

  /** D1 comes last and is never given up on, so its outage delays no verdict and loses no record. */
  async #copy(pull: PullAddress, log: Log): Promise<void> {
    const { now, archive } = this.#host;
    const ledger = this.#ledger(pull);
    const { failures, dueAt } = this.#copying.value;
    if (!ledger.uncopied || dueAt > now()) return;
    try {
      await ledger.copyTo(archive);
      if (failures > 0) this.#copying.update({ failures: 0 });
    } catch (error) {
      log("copy.failed", { error: describeError(error) });
      this.#copying.update({ failures: failures + 1, dueAt: now() + backoff(failures + 1) });
    }
  }

  #arm(pull: PullAddress): Promise<void> {
    const copyAt = this.#ledger(pull).uncopied ? this.#copying.value.dueAt : null;
    return this.#host.setAlarm(earliest(this.#schedule.dueAt, copyAt));
  }

  #ledger({ repositoryId, repository, number }: PullAddress): Ledger {
    return new Ledger(this.#host.storage, { repositoryId, repository, pr: number });
  }
}
