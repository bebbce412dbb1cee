import type { Post } from "../core/evidence/facts.ts";
import type { Evaluation } from "../engine/evaluation.ts";
import type { Chain } from "./chain.ts";
import { sha256 } from "./digest.ts";
import type { EntryOf } from "./record.ts";

type SignoffEntry = EntryOf<"signoff">;

/** The latest entry of each post that is or was a sign-off, by post id. */
export type KnownSignoffs = Record<string, SignoffEntry>;

/** What a post said before an edit, as the edit's delivery tells it. */
export interface EarlierText {
  postId: string;
  text: string;
}

interface Seen {
  evaluation: Evaluation;
  posts: Post[];
  /** Oldest first. */
  earlier: readonly EarlierText[];
}

/** The texts that a post has had since the one last recorded, the present one last. */
function newTexts(post: Post, known: SignoffEntry | undefined, earlier: readonly EarlierText[]): string[] {
  const passing = new Set(earlier.filter(({ postId }) => postId === post.id).map(({ text }) => text));
  const missed = [...passing].filter((text) => text !== post.body && sha256(text) !== known?.text);
  return missed.length > 0 || sha256(post.body) !== known?.text ? [...missed, post.body] : [];
}

/** Appends an entry for each sign-off that was written, edited or deleted, and brings `known` up to date. */
export function noteSignoffs(
  chain: Chain,
  known: KnownSignoffs,
  { evaluation, posts, earlier }: Seen,
): SignoffEntry[] {
  const all = [...Object.values(known), ...evaluation.signoffs];
  const noted: SignoffEntry[] = [];
  for (const [postId, signer] of new Map(all.map((each) => [each.postId, each.signer]))) {
    const post = posts.find(({ id }) => id === postId);
    const last = known[postId];
    if (!post) {
      if (last) noted.push(chain.append({ ...last, action: "deleted" }, evaluation.at).entry);
      delete known[postId];
      continue;
    }
    const texts = newTexts(post, last, earlier);
    for (const text of texts) {
      const { editors, url, commit, createdAt, editedAt } = post;
      const action = known[postId] ? "edited" : "written";
      const at = action === "written" && texts.length > 1 ? createdAt : (editedAt ?? createdAt);
      const event = { kind: "signoff", action, postId, signer, editors, url, commit } as const;
      const { entry } = chain.append({ ...event, text: chain.blobs.keep(text) }, at);
      known[postId] = entry;
      noted.push(entry);
    }
  }
  return noted;
}
