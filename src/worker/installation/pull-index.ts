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

/** Most urgent first. `direct` is for news of this one pull request, and is not paced. */
export const LANES = ["direct", "signed", "other"] as const;
export type Lane = (typeof LANES)[number];

const entrySchema = z.object({
  pull: addressSchema,
  /** Null until its first evaluation. */
  summary: summarySchema.nullable(),
  /** As the latest survey saw it. */
  listed: z.object({ head: z.string(), updatedAt: z.string() }).nullable(),
  queued: z.object({ at: z.number(), lane: z.enum(LANES), reason: reasonSchema }).nullable(),
});
export type Entry = z.infer<typeof entrySchema>;

export function laneOf({ summary }: Entry): Lane {
  return summary?.signed ? "signed" : "other";
}

export function headOf({ summary, listed }: Entry): string | null {
  return summary?.head ?? listed?.head ?? null;
}

/** An installation's open pull requests. Every signal looks through them, so they are held in memory too. */
export class PullIndex {
  readonly #shelf: StoredMap<Entry>;
  readonly #entries: Map<string, Entry>;

  constructor(storage: ObjectStorage) {
    this.#shelf = new StoredMap(storage, "pull", entrySchema);
    this.#entries = new Map(this.#shelf.entries());
  }

  all(): Entry[] {
    return [...this.#entries.values()];
  }

  inRepository(repositoryId: number): Entry[] {
    return this.all().filter(({ pull }) => pull.repositoryId === repositoryId);
  }

  get(pull: PullAddress): Entry | undefined {
    return this.#entries.get(pullKey(pull));
  }

  update(pull: PullAddress, changes: Partial<Entry>): void {
    const entry = { summary: null, listed: null, queued: null, ...this.get(pull), ...changes, pull };
    this.#shelf.put(pullKey(pull), entry);
    this.#entries.set(pullKey(pull), entry);
  }

  remove(pull: PullAddress): void {
    this.#shelf.delete(pullKey(pull));
    this.#entries.delete(pullKey(pull));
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
    const urgent = LANES.indexOf(lane) < LANES.indexOf(waiting.lane) ? lane : waiting.lane;
    this.update(pull, { queued: { at, lane: urgent, reason } });
  }
}
