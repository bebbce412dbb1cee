import * as z from "zod";
import type { Evaluation } from "../../engine/evaluation.ts";
import { deservesComment, markerPrefix } from "../../engine/render/comment.ts";
import { id } from "../fields.ts";
import { GitHubError, onRefusal } from "../github-error.ts";
import { ownerAndRepo } from "../names.ts";
import { markerOf, type OwnComment, type PublishedState } from "../published-state.ts";
import type { Target } from "./target.ts";

const MAX_COMMENT_LENGTH = 65_536;
const SUPERSEDED = "_Superseded by a later verdict, below._";
const RETIRED = "_This verdict is withdrawn, because the policy was removed or no longer publishes it._";

export type CommentResult = "unchanged" | "created" | "updated" | "skipped";
export type Reaction = "+1" | "-1" | "confused";

/** Our comments that start with this part of a hidden marker. */
function commentsMarked({ writes }: Target, published: PublishedState, start: string): OwnComment[] {
  return writes.comments(published.comments).filter(({ written }) => written.startsWith(start));
}

/** The text as GitHub will hold it, so that an unchanged comment compares equal. */
function asStored(text: string): string {
  return text.slice(0, MAX_COMMENT_LENGTH).replaceAll("\r\n", "\n").trim();
}

/** Posts a comment, unless one with the same `start` may be on its way. */
async function create(
  { github, pull, writes }: Target,
  published: PublishedState,
  start: string,
  text: string,
): Promise<OwnComment> {
  if (writes.mayHaveUnlistedComment(start, published.comments))
    throw new GitHubError("awaited", 0, "GitHub did not confirm our last comment, and does not list it yet.");
  const body = asStored(text);
  const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
  const fields = { ...ownerAndRepo(pull.repository), issue_number: pull.number, body };
  const post = async (): Promise<string> => (await github.rest(route, fields, z.object({ id }))).id;
  return { id: await writes.writeComment(null, body, post), body, written: body };
}

async function update(
  { github, pull, writes }: Target,
  comment: OwnComment,
  text: string,
): Promise<CommentResult> {
  const body = asStored(text);
  if (asStored(comment.body) === body) return "unchanged";
  const route = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}";
  const patch = (): Promise<string | null> =>
    github
      .send(route, { ...ownerAndRepo(pull.repository), comment_id: comment.id, body })
      // One that was deleted just now is put right by the evaluation that its deletion sets off.
      .then(() => comment.id, onRefusal([404], null));
  return (await writes.writeComment(comment, body, patch)) ? "updated" : "skipped";
}

export interface VerdictComment {
  evaluation: Evaluation;
  text: string;
  /** Whether a new comment, which notifies people, may be posted. */
  mayPost: boolean;
  /** Told before the comment that stands is replaced. From then on, only a read can tell which one is live. */
  onReplace?: () => void;
}

export interface PublishedComment {
  comment: CommentResult;
  /** The verdict comment as it now stands. */
  live?: OwnComment;
}

/** The verdict that people were notified of when the comment was posted. It may show another by now. */
function announcedIn({ written }: OwnComment): string {
  const announced = /^.*\n<!-- announced=(?<verdict>[A-Z ]+) -->/.exec(written);
  return (announced ?? /verdict=(?<verdict>[A-Z]+)/.exec(written))?.groups?.verdict ?? "";
}

/**
 * Keeps one live verdict comment. It is replaced only when the verdict flips: PENDING is an edit,
 * so that a spell of waiting between two approvals notifies nobody.
 */
export async function publishVerdictComment(
  target: Target,
  published: PublishedState,
  { evaluation, text, mayPost, onReplace }: VerdictComment,
): Promise<PublishedComment> {
  const { checkName, verdict } = evaluation;
  const prefix = markerPrefix(checkName);
  const live = commentsMarked(target, published, `${prefix}verdict=`);
  const latest = live.at(-1);
  const decided = verdict === "APPROVED" || verdict === "REJECTED";
  const posts =
    mayPost && deservesComment(evaluation) && (!latest || (decided && announcedIn(latest) !== verdict));
  const kept = posts ? undefined : latest;
  if (posts) onReplace?.();

  // Old comments go first, so that a failure half way never leaves two verdicts standing.
  for (const comment of commentsMarked(target, published, `${prefix}superseded `)) {
    await update(target, comment, comment.written.endsWith(RETIRED) ? comment.written : ended(checkName));
  }
  for (const comment of live.filter((each) => each !== kept)) await update(target, comment, ended(checkName));

  if (posts) return { comment: "created", live: await create(target, published, `${prefix}verdict=`, text) };
  if (!kept) return { comment: "skipped" };
  const announced = announcedIn(kept);
  const body = announced === verdict ? text : text.replace("\n", `\n<!-- announced=${announced} -->\n`);
  return { comment: await update(target, kept, body), live: { id: kept.id, body, written: body } };
}

function ended(checkName: string, why = SUPERSEDED): string {
  return `${markerPrefix(checkName)}superseded -->\n${why}`;
}

/** Ends the verdict comments under check names that nothing keeps up to date any more. */
export async function retireVerdictComments(
  target: Target,
  published: PublishedState,
  isRetired: (checkName: string) => boolean,
): Promise<void> {
  for (const comment of target.writes.comments(published.comments)) {
    const marker = markerOf(comment.written);
    if (marker?.kind === "verdict=" && isRetired(marker.checkName))
      await update(target, comment, ended(marker.checkName, RETIRED));
  }
}

export async function publishGuide(
  target: Target,
  published: PublishedState,
  checkName: string,
  markdown: string,
): Promise<CommentResult> {
  const marker = `${markerPrefix(checkName)}guide -->`;
  const [existing] = commentsMarked(target, published, marker);
  if (!published.open) return "skipped";
  if (existing) return update(target, existing, `${marker}\n${markdown}`);
  if (published.draft) return "skipped";
  await create(target, published, marker, `${marker}\n${markdown}`);
  return "created";
}

export async function replyOnce(
  target: Target,
  published: PublishedState,
  checkName: string,
  postId: string,
  markdown: string,
): Promise<CommentResult> {
  const marker = `${markerPrefix(checkName)}reply-to=${postId} -->`;
  if (commentsMarked(target, published, marker).length > 0) return "unchanged";
  await create(target, published, marker, `${marker}\n${markdown}`);
  return "created";
}

const REACTION_ROUTES = {
  comment: "POST /repos/{owner}/{repo}/issues/comments/{comment_id}/reactions",
  inline: "POST /repos/{owner}/{repo}/pulls/comments/{comment_id}/reactions",
} as const;

/** GitHub keeps one reaction of a kind for each account. REST has none for reviews, so those get none. */
export async function react({ github, pull }: Target, postId: string, content: Reaction): Promise<void> {
  const [kind = "", id] = postId.split("-");
  const route = (kind === "comment" || kind === "inline") && REACTION_ROUTES[kind];
  const fields = { ...ownerAndRepo(pull.repository), comment_id: id, content };
  if (route) await github.send(route, fields).catch(onRefusal([403, 404], null));
}
