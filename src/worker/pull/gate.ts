import * as z from "zod";
import { RecentWrites, recentWritesSchema } from "../../github/publish/recent-writes.ts";
import { ReadBudget } from "../../github/read/read-budget.ts";
import { Ledger } from "../../records/ledger.ts";
import { describeError } from "../../text/describe-error.ts";
import { backoff, earliest, MINUTE, SECOND } from "../durations.ts";
import { MAX_CHARACTERS_HELD } from "../evaluation-queue.ts";
import { hear } from "../expectations.ts";
import type { Host } from "../host.ts";
import type { Log } from "../log.ts";
import { type PullAddress, pullKey, RELEASED, type Wake } from "../messages.ts";
import { StoredValue } from "../stored.ts";
import { withTimeLimit } from "../time-limit.ts";
import { type Attempt, READ_WITHIN } from "./attempt.ts";
import { type Memory, memorySchema, remember } from "./memory.ts";
import { refresh } from "./refresh.ts";
import { type AttemptResult, Schedule } from "./schedule.ts";
import { withdraw } from "./withdraw.ts";

/** The runtime would let an alarm hang for 15 minutes. Reading ends a minute earlier, so that no write is under way. */
const MAX_ATTEMPT_MS = READ_WITHIN + MINUTE;
/** The next event waits for the copy, so a D1 that hangs must not hold it for long. */
const MAX_COPY_MS = 30 * SECOND;

const copyingSchema = z.object({ failures: z.number().default(0), dueAt: z.number().default(0) });

/** The logic of one pull request's Durable Object. Events only mark it as due; all work is in `alarm`. */
export class Gate {
  readonly #host: Host;
  readonly #memory: StoredValue<Memory>;
  readonly #schedule: Schedule;
  readonly #writes: StoredValue<z.infer<typeof recentWritesSchema>>;
  readonly #copying: StoredValue<z.infer<typeof copyingSchema>>;

  constructor(host: Host) {
    this.#host = host;
    this.#memory = new StoredValue(host.storage, "memory", memorySchema);
    this.#schedule = new Schedule(host.storage);
    this.#writes = new StoredValue(host.storage, "writes", recentWritesSchema);
    this.#copying = new StoredValue(host.storage, "copying", copyingSchema);
  }

  async wake(wake: Wake): Promise<void> {
    const now = this.#host.now();
    const { expected = [], delivery, cause, act } = wake;
    const { heard, isAmbiguous } = hear(this.#memory.value.heard, expected, now);
    this.#memory.update({ ...remember(this.#memory.value, wake), heard });
    if (act) this.#ledger(wake.pull).noteAct({ ...act, at: act.at ?? new Date(now).toISOString() });
    for (const { kind, of, value } of expected)
      if (kind === "post" && value === "false")
        this.#recentWrites().forgetComment(of.replace("comment-", ""));
    // What another pull request's object has just written may not be listed yet.
    const looksAgain = isAmbiguous || cause === RELEASED || cause.startsWith("peer.");
    this.#schedule.noteEvent(now, { isRoutine: delivery === undefined, looksAgain });
    await this.#arm(wake.pull);
  }

  async alarm(): Promise<void> {
    const { pull } = this.#memory.value;
    if (!pull) return;
    const { now } = this.#host;
    const attempt = this.#newAttempt(pull);
    if (this.#schedule.noticeDeath(now())) attempt.log("evaluation.died", { error: this.#schedule.problem });
    await this.#withdrawIfOverdue(attempt);
    const { dueAt } = this.#schedule;
    if (dueAt !== null && dueAt <= now()) await this.#evaluateInTurn(attempt);
    await this.#copy(pull, attempt.log);
    await this.#arm(pull);
  }

  async #withdrawIfOverdue(attempt: Attempt): Promise<void> {
    const { withdrawAt, problem } = this.#schedule;
    if (withdrawAt !== null && withdrawAt <= attempt.now()) await withdraw(attempt, problem);
  }

  async #evaluateInTurn(attempt: Attempt): Promise<void> {
    const { evaluations, now, sleep, budget } = attempt;
    const key = pullKey(attempt.pull);
    try {
      while (!evaluations.tryStart(key, now(), { budget, alone: this.#schedule.lastAttemptDied })) {
        await sleep(evaluations.pauseFor(key));
        await this.#withdrawIfOverdue(attempt);
      }
      await this.#evaluate(attempt);
    } finally {
      evaluations.leave(key);
    }
  }

  async #evaluate(attempt: Attempt): Promise<void> {
    const { now, github, log } = attempt;
    const generation = this.#schedule.start(now());
    await this.#arm(attempt.pull);
    const hasNewerEvent = (): boolean => this.#schedule.generation !== generation;
    const result = await withTimeLimit(
      attempt,
      "The attempt",
      refresh({ ...attempt, hasNewerEvent }),
      MAX_ATTEMPT_MS,
    ).catch((error: unknown): AttemptResult => {
      log("evaluation.failed", { error: describeError(error) });
      this.#schedule.noteProblem(`The evaluation failed. ${describeError(error)}`);
      return { retry: true };
    });
    const heldUntil = github.retryAt ? Date.parse(github.retryAt) : 0;
    this.#schedule.finish(generation, now(), result, {
      heldUntil,
      writesHeldUntil: github.takesWrites ? 0 : heldUntil,
    });
  }

  #newAttempt(pull: PullAddress): Attempt {
    const host = this.#host;
    const { reason } = this.#memory.value;
    const ask = <Value>(call: Promise<Value>): Promise<Value> =>
      withTimeLimit(host, "A call to another object", call);
    const { wake, signal, report, news, hold } = host.objects;
    return {
      ...host,
      pull,
      github: host.app.installation(pull.installationId),
      objects: {
        wake,
        signal: (...args) => ask(signal(...args)),
        report: (...args) => ask(report(...args)),
        news: (...args) => ask(news(...args)),
        hold: (...args) => ask(hold(...args)),
      },
      ledger: this.#ledger(pull),
      memory: this.#memory,
      schedule: this.#schedule,
      writes: this.#recentWrites(),
      budget: new ReadBudget(MAX_CHARACTERS_HELD),
      log: (event, fields) =>
        host.log(event, { repository: pull.repository, pr: pull.number, ...reason, ...fields }),
      hasNewerEvent: () => false,
    };
  }

  #recentWrites(): RecentWrites {
    return new RecentWrites(this.#writes, this.#host.now);
  }

  /** D1 comes last and is never given up on, so its outage delays no verdict and loses no record. */
  async #copy(pull: PullAddress, log: Log): Promise<void> {
    const { now, archive } = this.#host;
    const ledger = this.#ledger(pull);
    const { failures, dueAt } = this.#copying.value;
    if (!ledger.uncopied || dueAt > now()) return;
    try {
      await withTimeLimit(this.#host, "The copy to D1", ledger.copyTo(archive), MAX_COPY_MS);
      if (failures > 0) this.#copying.update({ failures: 0 });
    } catch (error) {
      log("copy.failed", { error: describeError(error) });
      this.#copying.update({ failures: failures + 1, dueAt: now() + backoff(failures + 1) });
    }
  }

  #arm(pull: PullAddress): Promise<void> {
    const copyAt = this.#ledger(pull).uncopied ? this.#copying.value.dueAt : null;
    return this.#host.setAlarm(earliest(this.#schedule.dueAt, this.#schedule.withdrawAt, copyAt));
  }

  #ledger({ repositoryId, repository, number }: PullAddress): Ledger {
    return new Ledger(this.#host.storage, { repositoryId, repository, pr: number });
  }
}
