import type { Post, Pull } from "../core/evidence/facts.ts";
import type { Evaluation, Override, SignoffSummary } from "../engine/evaluation.ts";
import { groupBy } from "../text/group-by.ts";
import { sameLogin } from "../text/phrases.ts";
import type { Chain } from "./chain.ts";
import { sha256 } from "./digest.ts";
import type { EntryOf, EventOf } from "./record.ts";

type SignoffEntry = EntryOf<"signoff">;
type Action = SignoffEntry["action"];

/** The latest entry of each post that is or was a sign-off, by post id. */
export type KnownSignoffs = Record<string, SignoffEntry>;

/** What a post said before an edit, as the edit's delivery tells it. */
export interface EarlierText {
  postId: string;
  text: string;
}

/** What a person did, as its delivery tells it. GitHub's API often does not say who it was. */
export interface Act {
  action: "posted" | "edited" | "deleted" | "dismissed" | "closed" | "reopened";
  by: string;
  at: string;
  postId?: string;
  /** The `editDigest` of the text that an edit left. */
  digest?: string;
  /** A deleted post that had boxes, in case no evaluation saw it. */
  deleted?: { author: string; createdAt: string; url: string | null; body: string };
}

/** One look at a pull request's posts. */
export interface Seen {
  evaluation: Evaluation;
  posts: readonly Post[];
  deletions: NonNullable<Pull["deletions"]>;
  /** Oldest first, as are the acts. */
  earlier: readonly EarlierText[];
  acts: readonly Act[];
}

interface Actor {
  /** Null where neither a delivery nor the API says. */
  by: string | null;
  at: string;
}

/** Hints of these kinds are about a post that was read as a sign-off, though it does not count. */
const WITHDRAWN = ["dismissed", "edited", "changes-requested", "replaced"];

/** Deliveries and the API need not agree on line ends. */
export function editDigest(text: string): string {
  return sha256(text.replaceAll("\r", "").trim());
}

function findAct({ acts }: Seen, postId: string, action: Act["action"], digest?: string): Act | undefined {
  return acts.findLast((act) => act.postId === postId && act.action === action && act.digest === digest);
}

function editor(seen: Seen, post: Post, text: string): Actor {
  const act = findAct(seen, post.id, "edited", editDigest(text));
  const { foreignEdit, editedAt, createdAt, editors } = post;
  const isLast = text === post.body;
  const foreign = isLast && foreignEdit?.at === editedAt ? foreignEdit.by : undefined;
  const by = act?.by ?? foreign ?? (editors.length === 1 ? editors[0] : null) ?? null;
  return { by, at: (isLast ? editedAt : act?.at) ?? editedAt ?? createdAt };
}

/** GitHub's timeline says who deleted someone else's comment, but not which. So it serves only if one deletion fits. */
function deleter(seen: Seen, postId: string, author: string, since: string): Actor {
  const fitting = seen.deletions.filter(
    (each) => sameLogin(each.author, author) && Date.parse(each.at) >= Date.parse(since),
  );
  const known = findAct(seen, postId, "deleted") ?? (fitting.length === 1 ? fitting[0] : undefined);
  return { by: known?.by ?? null, at: known?.at ?? seen.evaluation.at };
}

function dismisser(seen: Seen, post: Post): Actor | null {
  const known = post.dismissal ?? findAct(seen, post.id, "dismissed");
  if (known) return { by: known.by, at: known.at };
  return post.reviewState === "dismissed" ? { by: null, at: seen.evaluation.at } : null;
}

/** The acts that the posts do not show yet. The others have been recorded, or concern no record. */
export function actsNotShown({ acts, posts }: Seen): Act[] {
  return acts.filter(({ action, postId }, index) => {
    if (!postId) return true;
    const post = posts.find(({ id }) => id === postId);
    const later = acts.slice(index).filter((act) => act.postId === postId);
    if (!post) return !later.some((act) => act.action === "deleted");
    if (action === "edited") return !later.some(({ digest }) => digest === editDigest(post.body));
    return action === "deleted" || (action === "dismissed" && post.reviewState !== "dismissed");
  });
}

/** The texts that a post has had since the one last recorded, the present one last. */
function newTexts(post: Post, known: SignoffEntry | undefined, earlier: readonly EarlierText[]): string[] {
  const passing = new Set(earlier.filter(({ postId }) => postId === post.id).map(({ text }) => text));
  const missed = [...passing].filter((text) => text !== post.body && sha256(text) !== known?.text);
  return missed.length > 0 || sha256(post.body) !== known?.text ? [...missed, post.body] : [];
}

export type Signer = Pick<SignoffSummary, "postId" | "signer" | "checklist">;

/** Those whose sign-offs count, and others who answered an item: by declining it, or by a tick in a description. */
export function signersOf({ signoffs, items }: Evaluation): Signer[] {
  const answering = items.flatMap(({ checklist, answers = [] }) =>
    answers.flatMap(({ postId, signer }) => (signer ? { postId, signer, checklist } : [])),
  );
  const all = groupBy(
    [...signoffs, ...answering],
    (each) => `${each.postId} ${each.signer} ${each.checklist}`,
  );
  return all.map(([first]) => first);
}

/** The signer of each post that is or was a sign-off. One may be withdrawn before any evaluation has counted it. */
function signersByPost(known: KnownSignoffs, evaluation: Evaluation): Map<string, string> {
  const withdrawn = (evaluation.hintDetails ?? []).flatMap(({ kind, login, post }) =>
    WITHDRAWN.includes(kind) && login && post ? { postId: post.id, signer: login } : [],
  );
  const signers = new Map<string, string>();
  for (const { postId, signer } of [...Object.values(known), ...withdrawn, ...signersOf(evaluation)])
    if (!signers.has(postId)) signers.set(postId, signer);
  return signers;
}

/** A deleted post cannot be evaluated, so it is taken for a sign-off if it repeats most of a checklist's items. */
function repeatsChecklist(body: string, { items }: Evaluation): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/\P{L}+/gu, "");
  const whole = letters(body);
  const repeated = items.filter(({ text }) => whole.includes(letters(text).slice(0, 30)));
  return repeated.some(({ checklist }) => {
    const count = (list: typeof items): number => list.filter((item) => item.checklist === checklist).length;
    return count(repeated) * 2 > count(items);
  });
}

/** Appends an entry for all that happened to each sign-off, and brings `known` up to date. */
export function noteSignoffs(chain: Chain, known: KnownSignoffs, seen: Seen): SignoffEntry[] {
  const noted: SignoffEntry[] = [];
  function note(about: Omit<EventOf<"signoff">, "action">, action: Action, { by, at }: Actor): void {
    const { entry } = chain.append({ ...about, action, by }, at);
    known[about.postId] = entry;
    noted.push(entry);
  }
  const wasRecorded = (postId: string, action: Action): boolean =>
    chain.latest("signoff", (entry) => entry.postId === postId && entry.action === action) !== undefined;

  for (const { postId = "", deleted } of seen.acts) {
    if (!deleted || seen.posts.some(({ id }) => id === postId) || wasRecorded(postId, "written")) continue;
    if (!repeatsChecklist(deleted.body, seen.evaluation)) continue;
    const { author: signer, url, createdAt: at, body } = deleted;
    const about = { kind: "signoff" as const, postId, signer, editors: [], url, commit: null };
    note({ ...about, text: chain.blobs.keep(body) }, "written", { by: signer, at });
  }

  for (const [postId, answerer] of signersByPost(known, seen.evaluation)) {
    const post = seen.posts.find(({ id }) => id === postId);
    // Several people may tick a description, but one wrote it.
    const signer = (post?.kind === "description" && post.author) || answerer;
    if (!post) {
      const last = known[postId];
      if (last) note(last, "deleted", deleter(seen, postId, signer, last.at));
      delete known[postId];
      continue;
    }
    const { editors, url, commit, createdAt, editedAt } = post;
    const texts = newTexts(post, known[postId], seen.earlier);
    for (const text of texts) {
      const about = {
        kind: "signoff" as const,
        postId,
        signer,
        editors,
        url,
        commit,
        text: chain.blobs.keep(text),
      };
      if (known[postId]) note(about, "edited", editor(seen, post, text));
      else note(about, "written", { by: signer, at: texts.length > 1 ? createdAt : (editedAt ?? createdAt) });
    }
    const dismissal = dismisser(seen, post);
    if (dismissal && known[postId] && !wasRecorded(postId, "dismissed"))
      note(known[postId], "dismissed", dismissal);
  }
  return noted;
}

type OverrideEntry = EntryOf<"override" | "withdrawal">;

const keyOf = ({ postId, check }: Pick<Override, "postId" | "check">): string => `${postId} ${check}`;

/** Why a recorded override no longer counts; null where this look cannot tell that it does not. */
function endOf(
  { postId, at, by }: EntryOf<"override">,
  seen: Seen,
  readAll: boolean,
): (Actor & { cause: EntryOf<"withdrawal">["cause"] }) | null {
  const post = seen.posts.find(({ id }) => id === postId);
  if (!post) return { cause: "deleted", ...deleter(seen, postId, by, at) };
  const dismissal = dismisser(seen, post);
  if (dismissal) return { cause: "dismissed", ...dismissal };
  if (!readAll || seen.evaluation.verdict === "NOT REQUIRED") return null;
  const edit = editor(seen, post, post.body);
  if (post.editedAt && Date.parse(edit.at) > Date.parse(at)) return { cause: "edited", ...edit };
  return { cause: "lapsed", by: null, at: seen.evaluation.at };
}

/** Appends an entry for each override that was given, changed or withdrawn. */
export function noteOverrides(chain: Chain, seen: Seen, readAll: boolean): void {
  const recorded = new Map<string, OverrideEntry>();
  for (const { entry } of [...chain.newestFirst()].reverse())
    if (entry.kind === "override" || entry.kind === "withdrawal") recorded.set(keyOf(entry), entry);

  for (const override of seen.evaluation.overrides) {
    const { check, by, reason, postId, url } = override;
    const last = recorded.get(keyOf(override));
    recorded.delete(keyOf(override));
    const post = seen.posts.find(({ id }) => id === postId);
    const writtenAt = post?.editedAt ? editor(seen, post, post.body).at : override.at;
    const isEdited = !last || Date.parse(writtenAt) > Date.parse(last.at);
    if (last?.kind === "override" && last.reason === reason) continue;
    const change = last && ({ change: isEdited ? "edited" : "restated" } as const);
    const at = isEdited ? writtenAt : seen.evaluation.at;
    chain.append({ kind: "override", check, by, reason, postId, url, ...change }, at);
  }
  for (const last of recorded.values()) {
    if (last.kind !== "override") continue;
    const end = endOf(last, seen, readAll);
    if (!end) continue;
    const { check, by: overriddenBy, postId, url } = last;
    chain.append(
      { kind: "withdrawal", check, overriddenBy, postId, url, cause: end.cause, by: end.by },
      end.at,
    );
  }
}
