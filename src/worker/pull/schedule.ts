import * as z from "zod";
import { backoff, earliest, MINUTE, SECOND } from "../durations.ts";
import { type ObjectStorage, StoredValue } from "../stored.ts";

/** A lone event is evaluated at once. Those that follow it within this time share one evaluation. */
const BURST_WINDOW = SECOND;
/** A larger burst takes longer to arrive, so each of its events widens the window. */
const WINDOW_PER_EVENT = 50;
const MAX_BURST_WINDOW = 5 * SECOND;
/** Brings an attempt back if it dies without a word, since the runtime retries an alarm only six times. */
const WATCHDOG = MINUTE;
/** About five hours of trying. After that, the next event or the survey starts it again. */
const MAX_FAILURES = 20;

const scheduleSchema = z.object({
  /** Counts events, so that an evaluation can tell if it has been overtaken. */
  generation: z.number().default(0),
  dueAt: z.number().nullable().default(null),
  startedAt: z.number().default(0),
  /** The end of a rate limit, which no event shortens. */
  heldUntil: z.number().default(0),
  failures: z.number().default(0),
});

/** When a pull request is next evaluated. */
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

  noteEvent(now: number): void {
    const { generation, dueAt, startedAt } = this.#state.value;
    const soonest = Math.max(now, Math.min(startedAt, now) + BURST_WINDOW);
    this.#state.update({ generation: generation + 1, failures: 0, dueAt: earliest(dueAt, soonest) });
  }

  /** Counts the attempt as failed until it is finished, and gives the generation that it evaluates. */
  start(now: number): number {
    const failures = this.#state.value.failures + 1;
    const dueAt = failures > MAX_FAILURES ? null : now + WATCHDOG + backoff(failures);
    this.#state.update({ failures, dueAt, startedAt: now });
    return this.generation;
  }

  finish(generation: number, now: number, outcome: { again: boolean; heldUntil: number }): void {
    const { startedAt } = this.#state.value;
    const failures = outcome.again ? this.#state.value.failures : 0;
    const retryAt = outcome.again && failures <= MAX_FAILURES ? now + backoff(failures) : null;
    const missed = this.generation - generation;
    const window = Math.min(BURST_WINDOW + missed * WINDOW_PER_EVENT, MAX_BURST_WINDOW);
    const dueAt = earliest(retryAt, missed > 0 ? startedAt + window : null);
    this.#state.update({ failures, dueAt, heldUntil: outcome.heldUntil });
  }
}
