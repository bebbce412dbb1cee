import * as z from "zod";
import { USUAL_LAG_MS } from "../../github/lag.ts";
import { backoff, earliest, SECOND } from "../durations.ts";
import { type ObjectStorage, StoredValue } from "../stored.ts";

/** A lone event is evaluated at once. Those that follow it within this time share one evaluation. */
const BURST_WINDOW = SECOND;
/** A larger burst takes longer to arrive, so each of its events widens the window. */
const WINDOW_PER_EVENT = 50;
const MAX_BURST_WINDOW = 5 * SECOND;
/** Finds an attempt that died without a word. An alarm waits for the one that runs, so a slow attempt is safe. */
const WATCHDOG = 10 * SECOND;
/** About five hours of trying. After that, the next event or cron starts it again. */
const MAX_FAILURES = 20;
/** An event that has had no answer for this long turns the verdict PENDING. It leaves time for the usual lag. */
const ANSWER_WITHIN = USUAL_LAG_MS + 10 * SECOND;

const TOO_SLOW = "The evaluation is taking too long.";
const DIED = "The evaluation stopped before it finished. It may have run out of memory or CPU time.";

const scheduleSchema = z.object({
  /** Counts events, so that an evaluation can tell if one has arrived since it began. */
  generation: z.number().default(0),
  dueAt: z.number().nullable().default(null),
  startedAt: z.number().default(0),
  /** The end of a rate limit, which no event shortens. If only GraphQL is limited, writes are not held. */
  heldUntil: z.number().default(0),
  writesHeldUntil: z.number().default(0),
  failures: z.number().default(0),
  /** An alarm that finds `running` knows that the attempt has died. */
  attempt: z.enum(["finished", "running", "died"]).default("finished"),
  /** When the published verdict turns PENDING unless an evaluation has answered, and the cause to show then. */
  withdrawAt: z.number().nullable().default(null),
  problem: z.string().default(TOO_SLOW),
  /** One evaluation must begin at or after this time, since the API may lag in a way that cannot be seen. */
  lookAgainAt: z.number().default(0),
});

export interface AttemptResult {
  /** Asks for another attempt, after a wait that grows. */
  retry?: boolean;
  /** Asks for one at this time. */
  dueAt?: number | null;
}

/** When a pull request is next evaluated, and when its verdict is withdrawn if that does not succeed. */
export class Schedule {
  readonly #state: StoredValue<z.infer<typeof scheduleSchema>>;

  constructor(storage: ObjectStorage) {
    this.#state = new StoredValue(storage, "schedule", scheduleSchema);
  }

  get generation(): number {
    return this.#state.value.generation;
  }

  get dueAt(): number | null {
    const { dueAt, heldUntil } = this.#state.value;
    return dueAt === null ? null : Math.max(dueAt, heldUntil);
  }

  get withdrawAt(): number | null {
    const { withdrawAt, writesHeldUntil } = this.#state.value;
    return withdrawAt === null ? null : Math.max(withdrawAt, writesHeldUntil);
  }

  get startedAt(): number {
    return this.#state.value.startedAt;
  }

  get problem(): string {
    return this.#state.value.problem;
  }

  /** Since the last event or success, the running one included. */
  get attemptsInARow(): number {
    return this.#state.value.failures;
  }

  get lastAttemptDied(): boolean {
    return this.#state.value.attempt === "died";
  }

  /** A routine event, which no delivery brought, may wait its turn for as long as it takes. */
  noteEvent(now: number, { isRoutine, looksAgain }: { isRoutine: boolean; looksAgain: boolean }): void {
    const { generation, dueAt, startedAt, withdrawAt, lookAgainAt } = this.#state.value;
    const soonest = Math.max(now, Math.min(startedAt, now) + BURST_WINDOW);
    this.#state.update({
      generation: generation + 1,
      failures: 0,
      dueAt: earliest(dueAt, soonest),
      withdrawAt: earliest(withdrawAt, isRoutine ? null : now + ANSWER_WITHIN),
      lookAgainAt: looksAgain ? now + USUAL_LAG_MS : lookAgainAt,
    });
  }

  /** Call it as an alarm begins. If the last attempt died, its verdict is due to be withdrawn before the next. */
  noticeDeath(now: number): boolean {
    const { attempt, failures, withdrawAt } = this.#state.value;
    if (attempt !== "running") return false;
    const dueAt = failures > MAX_FAILURES ? null : now + backoff(failures);
    this.#state.update({
      attempt: "died",
      problem: DIED,
      dueAt,
      withdrawAt: withdrawAt === null ? null : now,
    });
    return true;
  }

  /** Counts the attempt as failed until it is finished, and gives the generation that it evaluates. */
  start(now: number): number {
    const { failures, withdrawAt } = this.#state.value;
    this.#state.update({
      attempt: "running",
      failures: failures + 1,
      startedAt: now,
      dueAt: now + WATCHDOG,
      withdrawAt: withdrawAt ?? now + ANSWER_WITHIN,
    });
    return this.generation;
  }

  /** What is published answers every event, or all but those from `since` on. */
  noteAnswered(since: number | null = null, problem = TOO_SLOW): void {
    this.#state.update({ withdrawAt: since === null ? null : since + ANSWER_WITHIN, problem });
  }

  /** It is closed, so a second look would find nothing to judge. */
  noteClosed(): void {
    this.#state.update({ lookAgainAt: 0, withdrawAt: null });
  }

  noteProblem(problem: string): void {
    this.#state.update({ problem });
  }

  /** The verdict could not be withdrawn. That is tried again before the next attempt. */
  postponeWithdrawal(now: number): void {
    const { dueAt } = this;
    this.#state.update({ withdrawAt: dueAt === null ? null : Math.max(dueAt, now + BURST_WINDOW) });
  }

  finish(
    generation: number,
    now: number,
    { retry, dueAt: wanted = null }: AttemptResult,
    limits: { heldUntil: number; writesHeldUntil: number },
  ): void {
    const { startedAt, lookAgainAt } = this.#state.value;
    const failures = retry ? this.#state.value.failures : 0;
    const retryAt = retry && failures <= MAX_FAILURES ? now + backoff(failures) : null;
    const missed = this.generation - generation;
    const window = Math.min(BURST_WINDOW + missed * WINDOW_PER_EVENT, MAX_BURST_WINDOW);
    const dueAt = earliest(
      retryAt,
      wanted,
      missed > 0 ? startedAt + window : null,
      lookAgainAt > startedAt ? lookAgainAt : null,
    );
    this.#state.update({ attempt: "finished", failures, dueAt, ...limits });
  }
}
