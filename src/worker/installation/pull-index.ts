import * as z from "zod";
import {
  addressSchema,
  type PullAddress,
  pullKey,
  type Reason,
  reasonSchema,
  summarySchema,
} from "../messages.ts";
import { type ObjectStorage, StoredMap } from "../stored.ts";

/** Most urgent first. */
export const LANES = [
  /** News of this very pull request. */
  "direct",
  /** It changed, and no delivery said so. */
  "missed",
  /** These three are for a change of rules, by what is at stake. */
  "approved",
  "signed",
  "other",
  /** Nothing is known to have changed. */
  "routine",
] as const;
export type Lane = (typeof LANES)[number];

const entrySchema = z.object({
  pull: addressSchema,
  /** Null until its first evaluation. */
  summary: summarySchema.nullable(),
  /** As cron's latest list showed it. */
  listed: z.object({ head: z.string(), updatedAt: z.string() }).nullable(),
  queued: z.object({ at: z.number(), lane: z.enum(LANES), reason: reasonSchema }).nullable(),
  /** Wakes that failed in a row, and when to try again. */
  retry: z.object({ failures: z.number(), at: z.number() }).optional(),
});
export type Entry = z.infer<typeof entrySchema>;

/** The lane for a change of its rules. An exempt pull request is green, so it does not wait with the unsigned. */
export function laneOf({ summary }: Entry): Lane {
  if (summary?.verdict === "APPROVED") return "approved";
  return summary?.signed || summary?.verdict === "NOT REQUIRED" ? "signed" : "other";
}

export function isAtLeast(lane: Lane, other: Lane): boolean {
  return LANES.indexOf(lane) <= LANES.indexOf(other);
}

export function headOf({ summary, listed }: Entry): string | null {
  return summary?.head ?? listed?.head ?? null;
}

/** An installation's open pull requests. Every signal looks through them, so they are held in memory too. */
export class PullIndex {
  readonly #stored: StoredMap<Entry>;
  readonly #byRepository = new Map<number, Map<number, Entry>>();
  readonly #waiting = new Map<string, Entry>();

  constructor(storage: ObjectStorage) {
    this.#stored = new StoredMap(storage, "pull", entrySchema);
    for (const [, entry] of this.#stored.entries()) this.#hold(entry);
  }

  all(): Entry[] {
    return [...this.#byRepository.values()].flatMap((entries) => [...entries.values()]);
  }

  inRepository(repositoryId: number): Entry[] {
    return [...(this.#byRepository.get(repositoryId)?.values() ?? [])];
  }

  /** Those that are queued, or have a time to be checked again. */
  waiting(): Entry[] {
    return [...this.#waiting.values()];
  }

  get({ repositoryId, number }: PullAddress): Entry | undefined {
    return this.#byRepository.get(repositoryId)?.get(number);
  }

  update(pull: PullAddress, changes: Partial<Entry>): void {
    const entry = { summary: null, listed: null, queued: null, ...this.get(pull), ...changes, pull };
    this.#stored.put(pullKey(pull), entry);
    this.#hold(entry);
  }

  remove(pull: PullAddress): void {
    this.#stored.delete(pullKey(pull));
    this.#waiting.delete(pullKey(pull));
    this.#byRepository.get(pull.repositoryId)?.delete(pull.number);
  }

  /** A pull request is in the queue once, in the most urgent lane that it was given. */
  enqueue(pull: PullAddress, lane: Lane, { cause, delivery, quiet, rerun }: Reason, at: number): void {
    const waiting = this.get(pull)?.queued ?? { lane, reason: { quiet, rerun } };
    const reason = {
      cause,
      delivery,
      quiet: quiet && waiting.reason.quiet,
      rerun: rerun || waiting.reason.rerun,
    };
    this.update(pull, { queued: { at, lane: isAtLeast(lane, waiting.lane) ? lane : waiting.lane, reason } });
  }

  #hold(entry: Entry): void {
    const { pull, queued, summary } = entry;
    const entries = this.#byRepository.get(pull.repositoryId) ?? new Map<number, Entry>();
    this.#byRepository.set(pull.repositoryId, entries.set(pull.number, entry));
    if (queued || summary?.recheckAt) this.#waiting.set(pullKey(pull), entry);
    else this.#waiting.delete(pullKey(pull));
  }
}
