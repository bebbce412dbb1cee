import type { Post, Pull } from "../../core/evidence/facts.ts";
import type { Hint } from "../../core/signoff.ts";
import { code, codeList, sameLogin } from "../../text/phrases.ts";
import type { RequiredChecklist } from "../required-checklists.ts";
import { mayBeSignoff, type Recognition, recognize } from "./recognize.ts";

/** Someone who posted what may be a checklist, or whose comment was deleted. */
export interface Person {
  login: string;
  /** What may be a checklist, newest first. */
  posts: Post[];
  /** Their reviews of any kind, oldest first. */
  reviews: Post[];
  /** The last time that someone else deleted a comment of theirs. */
  deletion?: NonNullable<Pull["deletions"]>[number];
}

/** What one person says now about one checklist. */
export interface Statement {
  /** Their newest checklist, unless it is withdrawn. */
  signoff?: Post;
  /** Their checklists that sign nothing, but whose declined items count. Each has its author's own text. */
  objections: Post[];
  /** A clause that says why their newest statement may be one that cannot be read. */
  lost?: string;
  hints: Hint[];
}

/** Why a checklist does not count, as a clause. */
type Cause = Pick<Hint, "kind" | "by" | "at"> & { why: string };

const SIGN_AGAIN = "To sign, post it again";

function otherEditors({ author, editors }: Post): string[] {
  return [...new Set(editors.filter((editor) => !sameLogin(editor, author)))];
}

/** A post as its author last wrote it; empty if that text is erased. */
function inOwnWords(post: Post): Post {
  return post.foreignEdit ? { ...post, body: post.foreignEdit.ownBody ?? "" } : post;
}

function isErased({ foreignEdit }: Post): boolean {
  return foreignEdit?.ownBody === null;
}

/** When its author last wrote in a post. */
function lastWritten({ createdAt, editedAt, foreignEdit }: Post): string {
  return foreignEdit?.ownAt ?? (editedAt && editedAt !== foreignEdit?.at ? editedAt : createdAt);
}

function isAfter(time: string, { createdAt }: Post): boolean {
  return Date.parse(time) >= Date.parse(createdAt);
}

/** Gives a test for whether a post stands where a checklist belongs. */
function placeTest(
  { checklist }: RequiredChecklist,
  posts: readonly Post[],
  needsOthers: boolean,
): (post: Post) => boolean {
  if (!checklist["in-description"]) return ({ kind }) => kind !== "description";
  // Others cannot write in the description, and its author needs another place once someone else has edited it.
  const edited = posts.find((post) => post.kind === "description" && otherEditors(post).length > 0);
  return ({ kind, author }) =>
    kind === "description" || needsOthers || sameLogin(author, edited?.author ?? null);
}

/** Sorts out who posted what, with no parsing, so that the work spent on a post can depend on its author. */
export function findPeople(
  pull: Pull,
  posts: readonly Post[],
  required: RequiredChecklist,
  needsOthers: boolean,
): Person[] {
  const isInPlace = placeTest(required, posts, needsOthers);
  const people = new Map<string, Person>();
  function personOf(login: string): Person {
    const person = people.get(login.toLowerCase()) ?? { login, posts: [], reviews: [] };
    people.set(login.toLowerCase(), person);
    return person;
  }
  for (const post of posts) {
    if (post.author === null || post.authorIsBot) continue;
    if (post.kind === "review") personOf(post.author).reviews.push(post);
    if (!post.declaredSignoff && !isInPlace(post)) continue;
    if (
      isErased(post) ||
      mayBeSignoff(inOwnWords(post), required) ||
      (post.foreignEdit && mayBeSignoff(post, required))
    )
      personOf(post.author).posts.unshift(post);
  }
  for (const deletion of needsOthers ? (pull.deletions ?? []) : [])
    if (!deletion.author.endsWith("[bot]")) personOf(deletion.author).deletion = deletion;
  return [...people.values()].filter((person) => person.posts.length > 0 || person.deletion);
}

/** A hint about one of a person's checklists. */
export function hintAbout(post: Post, login: string, checklist: string, { why, ...cause }: Cause): Hint {
  const { id, url, createdAt: at, commit } = post;
  const message = `The checklist that ${code(login)} posted does not count: ${why}.`;
  return { ...cause, message, login, checklist, post: { id, url, at, commit } };
}

function editedByOthers(post: Post): Cause | null {
  const editors = otherEditors(post);
  if (editors.length === 0) return null;
  const why = `${codeList(editors)} edited it, so it is no longer the signer's own. ${SIGN_AGAIN} in a new comment`;
  return { kind: "edited", by: post.foreignEdit?.by ?? editors[0], at: post.foreignEdit?.at, why };
}

function dismissed({ dismissal }: Post, what: string): Cause {
  const by = dismissal && !dismissal.byPush ? ` by ${code(dismissal.by)}` : "";
  return {
    kind: "dismissed",
    by: dismissal?.by,
    at: dismissal?.at,
    why: `${what} was dismissed${by}. ${SIGN_AGAIN}`,
  };
}

/** GitHub no longer shows what a dismissed review said, so any may have been a request for changes. */
function withdrawal(signoff: Post, { login, reviews }: Person): Cause | null {
  if (signoff.reviewState === "dismissed") return dismissed(signoff, "the review");
  const later = reviews.find(
    ({ reviewState, dismissal, createdAt }) =>
      isAfter(createdAt, signoff) &&
      (reviewState === "changes-requested" || (reviewState === "dismissed" && !dismissal?.byPush)),
  );
  if (!later) return null;
  if (later.reviewState === "dismissed") return dismissed(later, "their later review");
  return {
    kind: "changes-requested",
    by: login,
    at: later.createdAt,
    why: `its signer has requested changes. ${SIGN_AGAIN}`,
  };
}

/** Something that the person may have said after their newest checklist, and that someone else removed. */
function lostPost({ posts, deletion }: Person, newest: Post | undefined): Cause | null {
  if (deletion && (!newest || isAfter(deletion.at, newest)))
    return {
      kind: "deleted",
      by: deletion.by,
      at: deletion.at,
      why: `${code(deletion.by)} deleted a comment of theirs`,
    };
  const { by, at } =
    posts.find((post) => isErased(post) && (!newest || isAfter(lastWritten(post), newest)))?.foreignEdit ??
    {};
  return by
    ? { kind: "edited", by, at, why: `${code(by)} edited a post of theirs, and its earlier text is erased` }
    : null;
}

/** Reads a person's newest statement. At most `limit` of their posts are parsed. */
export function statementOf(
  person: Person,
  required: RequiredChecklist,
  all: readonly RequiredChecklist[],
  limit: number,
): Statement {
  const hint = (post: Post, cause: Cause): Hint => hintAbout(post, person.login, required.id, cause);
  const read = person.posts
    .slice(0, limit)
    .map((post): [Post, Recognition] => [post, recognize(inOwnWords(post), required, all)]);
  const [newest, ...older] = read.flatMap(([post, recognition]) => (recognition === "signoff" ? [post] : []));
  const newer = read.slice(0, newest && person.posts.indexOf(newest));
  const lost = lostPost(person, newest);
  const cause = newest && (editedByOthers(newest) ?? withdrawal(newest, person) ?? lost);

  const hints = older.map((post) =>
    hint(post, { kind: "replaced", at: newest?.createdAt, why: "they posted a newer one" }),
  );
  if (newest && cause) hints.push(hint(newest, cause));
  const [nearMiss] = newer.flatMap(([post, recognition]) => {
    if (typeof recognition === "object")
      return [hint(post, { kind: "near-miss", why: recognition.nearMiss })];
    const forged = post.foreignEdit && recognize(post, required, all) === "signoff" && editedByOthers(post);
    return forged ? [hint(post, forged)] : [];
  });
  if (nearMiss && (!newest || cause)) hints.push(nearMiss);

  // People paste the blank template to show what is wanted. After their own sign-off, it takes their ticks back.
  const [copy] =
    newer.find(([, each]) => (typeof each === "object" ? each.isCopy : each === "blank" && newest)) ?? [];
  const revised = read.slice(newer.length + 1).flatMap(([post, each]) => {
    const isCopy = typeof each === "object" ? each.isCopy : each !== "unrelated";
    return newest && isCopy && post.editedAt && isAfter(lastWritten(post), newest) ? [post] : [];
  });
  const unread =
    !newest && person.posts.length > limit
      ? `only their newest ${limit} posts with boxes were read`
      : undefined;
  return {
    signoff: cause ? undefined : newest,
    objections: [...(newest && cause ? [newest] : []), ...(copy ? [copy] : []), ...revised].map(inOwnWords),
    lost: lost?.why ?? unread,
    hints,
  };
}
