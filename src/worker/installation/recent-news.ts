import * as z from "zod";
import { LONGEST_LAG_MS, USUAL_LAG_MS } from "../../github/lag.ts";
import { type News, type Publishing, type Push, publishingSchema } from "../messages.ts";
import { type ObjectStorage, StoredMap } from "../stored.ts";
import { progressOf, type RunNews, runNewsSchema } from "../watch.ts";

const MAX_ITEMS = 1000;
const MAX_EARLIER_TIPS = 20;
/** It is part of a key, which holds 2 KB. */
const MAX_NAME_LENGTH = 255;

const itemSchema = z.object({
  repositoryId: z.number(),
  heardAt: z.number(),
  run: runNewsSchema.optional(),
  push: z
    .object({
      repository: z.string(),
      branch: z.string(),
      isDefault: z.boolean(),
      after: z.string(),
      earlier: z.array(z.string()),
    })
    .optional(),
});
type Item = z.infer<typeof itemSchema>;

/**
 * What an evaluation cannot learn from its own pull request's deliveries: the runs and pushes of the last minutes,
 * which the API may not show yet, and how each repository publishes its verdicts.
 */
export class RecentNews {
  readonly #stored: StoredMap<Item>;
  /** Oldest first. */
  readonly #items: Map<string, Item>;
  readonly #publishing: StoredMap<Publishing>;

  constructor(storage: ObjectStorage) {
    this.#stored = new StoredMap(storage, "news", itemSchema);
    this.#items = new Map(this.#stored.entries().sort(([, one], [, other]) => one.heardAt - other.heardAt));
    this.#publishing = new StoredMap(storage, "publishing", publishingSchema);
  }

  noteRun(repositoryId: number, run: RunNews, now: number): void {
    const key = `${repositoryId} run ${run.result ? `${run.commit} ${run.result.name.slice(0, MAX_NAME_LENGTH)}` : run.id}`;
    const known = this.#items.get(key)?.run;
    if (!known || run.result || progressOf(run) > progressOf(known))
      this.#put(key, { repositoryId, heardAt: now, run });
  }

  notePush({ repositoryId, repository, branch, isDefault, before, after }: Push, now: number): void {
    const key = `${repositoryId} push ${branch}`;
    const known = this.#items.get(key)?.push;
    const earlier = known?.earlier ?? [];
    const isLate = known && before !== known.after && [...earlier, known.after].includes(after);
    const tips = [...earlier, ...(known ? [known.after] : []), before];
    const push = { repository, branch, isDefault, after: isLate ? known.after : after };
    this.#put(key, {
      repositoryId,
      heardAt: now,
      push: { ...push, earlier: [...new Set(tips)].slice(-MAX_EARLIER_TIPS) },
    });
  }

  /** Null where the repository has no policy. */
  notePublishing(repositoryId: number, publishing: Publishing | null): void {
    const id = String(repositoryId);
    if (JSON.stringify(this.#publishing.get(id) ?? null) === JSON.stringify(publishing)) return;
    if (publishing) this.#publishing.put(id, publishing);
    else this.#publishing.delete(id);
  }

  about(repositoryId: number, now: number): Omit<News, "updatedAt"> {
    const items = [...this.#items.values()].filter(
      (item) => item.repositoryId === repositoryId && now - item.heardAt < LONGEST_LAG_MS,
    );
    const justPushed = [...this.#items.values()].flatMap(({ push, heardAt }) =>
      push?.isDefault && now - heardAt < USUAL_LAG_MS ? [push.repository.toLowerCase()] : [],
    );
    return {
      justPushed,
      runs: items.flatMap(({ run, heardAt }) => (run ? [{ ...run, heardAt }] : [])),
      pushes: items.flatMap(({ push, heardAt }) => (push ? [{ ...push, heardAt }] : [])),
      publishing: this.#publishing.get(String(repositoryId)),
    };
  }

  #put(key: string, item: Item): void {
    this.#items.delete(key);
    for (const [oldKey, { heardAt }] of this.#items) {
      if (this.#items.size < MAX_ITEMS && item.heardAt - heardAt < LONGEST_LAG_MS) break;
      this.#items.delete(oldKey);
      this.#stored.delete(oldKey);
    }
    this.#items.set(key, item);
    this.#stored.put(key, item);
  }
}
