import * as z from "zod";
import { GitHubError } from "../github-error.ts";
import { LONGEST_LAG_MS, USUAL_LAG_MS } from "../lag.ts";
import type { OwnCheckRun, OwnComment } from "../published-state.ts";

const MAX_CHECK_RUNS = 20;
/** All share one stored value of 2 MB. */
const MAX_COMMENT_CHARACTERS = 300_000;

const checkRunSchema = z.object({
  name: z.string(),
  commit: z.string(),
  at: z.number(),
  /** As GitHub answered. Null if it did not, so that the write may or may not have happened. */
  run: z
    .object({
      id: z.string(),
      name: z.string(),
      completed: z.boolean(),
      conclusion: z.string().nullable(),
      externalId: z.string().nullable(),
    })
    .nullable(),
  externalId: z.string(),
});

/** `id` is null for a new comment that GitHub did not confirm. */
const commentSchema = z.object({ id: z.string().nullable(), text: z.string(), at: z.number() });

export const recentWritesSchema = z.object({
  checkRuns: z.array(checkRunSchema).default([]),
  comments: z.array(commentSchema).default([]),
});
type Writes = z.infer<typeof recentWritesSchema>;

interface Store {
  readonly value: Writes;
  update(changes: Partial<Writes>): void;
}

export interface CheckRunPlace {
  name: string;
  commit: string;
}

export function isSamePlace(one: CheckRunPlace, other: CheckRunPlace): boolean {
  return one.name === other.name && one.commit === other.commit;
}

/** GitHub answered, and did not do it. */
function wasRefused(error: unknown): boolean {
  return error instanceof GitHubError && error.status >= 400 && error.status < 500;
}

function inMemory(): Store {
  const value: Writes = { checkRuns: [], comments: [] };
  return { value, update: (changes) => void Object.assign(value, changes) };
}

/** What we wrote on one pull request, which corrects GitHub's lists for as long as they lag behind it. */
export class RecentWrites {
  /** A list differed from what we wrote, so it is worth reading again after the lag. */
  sawLag = false;
  readonly #store: Store;
  readonly #now: () => number;

  constructor(store: Store = inMemory(), now: () => number = Date.now) {
    this.#store = store;
    this.#now = now;
  }

  /** The check run that counts in a place, given the newest that is listed. Without `externalId`, its state is unknown. */
  checkRunAt(place: CheckRunPlace, listed: OwnCheckRun | undefined): OwnCheckRun | undefined {
    const ours = this.#checkRunWrite(place);
    if (!ours || !this.#isWithin(LONGEST_LAG_MS, ours)) return listed;
    const mayLag = this.#isWithin(USUAL_LAG_MS, ours);
    if (!ours.run) {
      this.sawLag ||= mayLag;
      return mayLag && listed && listed.externalId !== ours.externalId
        ? { ...listed, externalId: null }
        : listed;
    }
    if (!listed || Number(listed.id) < Number(ours.run.id)) return ours.run;
    // The object of another pull request with this head may have written after us.
    return listed.id === ours.run.id && !listed.completed && (mayLag || ours.run.completed)
      ? ours.run
      : listed;
  }

  /** Whether a check run may exist there that is neither confirmed nor listed. */
  mayHaveUnlistedCheckRun(place: CheckRunPlace): boolean {
    const ours = this.#checkRunWrite(place);
    const mayHave = ours?.run === null && this.#isWithin(USUAL_LAG_MS, ours);
    this.sawLag ||= mayHave;
    return mayHave;
  }

  /** Notes a write before it is sent, since it may succeed without our hearing of it. */
  async writeCheckRun(
    { name, commit }: CheckRunPlace,
    externalId: string,
    send: () => Promise<OwnCheckRun>,
  ): Promise<OwnCheckRun> {
    const write = { name, commit, externalId, run: null, at: this.#now() };
    const before = this.#checkRunWrite(write);
    const note = (entry: Writes["checkRuns"][number] | undefined): void => {
      const others = this.#store.value.checkRuns.filter((each) => !isSamePlace(each, write));
      this.#store.update({ checkRuns: [...others, ...(entry ? [entry] : [])].slice(-MAX_CHECK_RUNS) });
    };
    note(write);
    try {
      const run = await send();
      note({ ...write, run, at: this.#now() });
      return run;
    } catch (error) {
      if (wasRefused(error)) note(before);
      throw error;
    }
  }

  /** Our comments as they are, given how they are listed. */
  comments(listed: readonly OwnComment[]): OwnComment[] {
    const comments = new Map(listed.map((comment) => [comment.id, comment]));
    for (const { id, text } of this.#commentWrites()) {
      if (id === null) this.sawLag ||= !listed.some(({ written }) => written === text);
      if (id === null || comments.get(id)?.written === text) continue;
      this.sawLag = true;
      comments.set(id, { id, body: text, written: text });
    }
    return [...comments.values()].sort((one, other) => Number(one.id) - Number(other.id));
  }

  /** Whether a new comment that starts so was sent without an answer, and may still appear. */
  mayHaveUnlistedComment(start: string, listed: readonly OwnComment[]): boolean {
    return this.#commentWrites().some(
      ({ id, text }) =>
        id === null && text.startsWith(start) && !listed.some(({ written }) => written === text),
    );
  }

  /** Notes a write before it is sent. `send` gives the comment's id, or null if it is gone. */
  async writeComment<Id extends string | null>(
    existing: OwnComment | null,
    text: string,
    send: () => Promise<Id>,
  ): Promise<Id> {
    const before = this.#commentWrites();
    // A new comment that was not confirmed is settled once we write to it.
    const others = before.filter(({ id, text }) =>
      id === null ? text !== existing?.written : id !== existing?.id,
    );
    // Until the answer, only the hidden markers are known. No text equals those, so the next write is not skipped.
    const unconfirmed = existing ? existing.written.split("\n", 2).join("\n").concat("\n?") : text;
    this.#saveComments([...others, { id: existing?.id ?? null, text: unconfirmed, at: this.#now() }]);
    const withoutUnconfirmed = (): Writes["comments"] =>
      this.#commentWrites().filter((each) => each.id !== (existing?.id ?? null) || each.text !== unconfirmed);
    try {
      const id = await send();
      this.#saveComments([...withoutUnconfirmed(), ...(id === null ? [] : [{ id, text, at: this.#now() }])]);
      return id;
    } catch (error) {
      if (wasRefused(error)) this.#saveComments(before);
      throw error;
    }
  }

  /** Someone deleted the comment. */
  forgetComment(id: string): void {
    const kept = this.#store.value.comments.filter((each) => each.id !== id);
    if (kept.length < this.#store.value.comments.length) this.#saveComments(kept);
  }

  #checkRunWrite(place: CheckRunPlace): Writes["checkRuns"][number] | undefined {
    return this.#store.value.checkRuns.find((each) => isSamePlace(each, place));
  }

  #commentWrites(): Writes["comments"] {
    return this.#store.value.comments.filter((write) =>
      this.#isWithin(write.id === null ? USUAL_LAG_MS : LONGEST_LAG_MS, write),
    );
  }

  #saveComments(all: Writes["comments"]): void {
    let room = MAX_COMMENT_CHARACTERS;
    const fits = ({ text }: { text: string }): boolean => {
      room -= text.length;
      return room >= 0;
    };
    this.#store.update({ comments: all.toReversed().filter(fits).reverse() });
  }

  #isWithin(ms: number, { at }: { at: number }): boolean {
    return this.#now() - at < ms;
  }
}
