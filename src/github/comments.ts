import * as z from "zod";
import { markerPrefix } from "../engine/render/comment.ts";
import type { GitHubClient } from "./client.ts";
import { id } from "./fields.ts";
import { onRefusal } from "./github-error.ts";
import { ownerAndRepo, type PullRef } from "./names.ts";
import type { OwnComment, PublishedState } from "./published-state.ts";

const MAX_COMMENT_LENGTH = 65_536;

export type CommentResult = "unchanged" | "created" | "updated" | "skipped";
export type Reaction = "+1" | "-1" | "confused";

const createdSchema = z.object({ id });

/** Whether a text opens with one of our hidden markers, under any check name. */
export function hasMarker(body: string): boolean {
  return /^<!-- [\w ./-]{1,100} (?:verdict=|superseded|guide|reply-to=)/.test(body);
}

/** Our comments whose marker starts with `kind`. */
export function commentsMarked(published: PublishedState, checkName: string, kind: string): OwnComment[] {
  return published.comments.filter(({ written }) => written.startsWith(markerPrefix(checkName) + kind));
}

/** The text as GitHub will hold it, so that an unchanged comment compares equal. */
function asStored(text: string): string {
  return text.slice(0, MAX_COMMENT_LENGTH).replaceAll("\r\n", "\n").trim();
}

export async function createComment(github: GitHubClient, pull: PullRef, text: string): Promise<OwnComment> {
  const fields = { ...ownerAndRepo(pull.repository), issue: pull.number, body: asStored(text) };
  const created = await github.rest(
    "POST /repos/{owner}/{repo}/issues/{issue}/comments",
    fields,
    createdSchema,
  );
  return { id: created.id, body: fields.body, written: fields.body };
}

export async function updateComment(
  github: GitHubClient,
  pull: PullRef,
  comment: OwnComment,
  text: string,
): Promise<CommentResult> {
  if (asStored(comment.body) === asStored(text)) return "unchanged";
  const fields = { ...ownerAndRepo(pull.repository), id: comment.id, body: asStored(text) };
  // One that was deleted just now is put right by the evaluation that its deletion sets off.
  return github
    .send("PATCH /repos/{owner}/{repo}/issues/comments/{id}", fields)
    .then(() => "updated" as const, onRefusal([404], "skipped" as const));
}

export async function publishGuide(
  github: GitHubClient,
  pull: PullRef,
  published: PublishedState,
  checkName: string,
  markdown: string,
): Promise<CommentResult> {
  const text = `${markerPrefix(checkName)}guide -->\n${markdown}`;
  const [existing] = commentsMarked(published, checkName, "guide ");
  if (!published.open) return "skipped";
  if (existing) return updateComment(github, pull, existing, text);
  if (published.draft) return "skipped";
  await createComment(github, pull, text);
  return "created";
}

export async function replyOnce(
  github: GitHubClient,
  pull: PullRef,
  published: PublishedState,
  checkName: string,
  postId: string,
  markdown: string,
): Promise<CommentResult> {
  if (commentsMarked(published, checkName, `reply-to=${postId} `).length > 0) return "unchanged";
  await createComment(github, pull, `${markerPrefix(checkName)}reply-to=${postId} -->\n${markdown}`);
  return "created";
}

const REACTION_ROUTES: Record<string, string> = {
  comment: "POST /repos/{owner}/{repo}/issues/comments/{id}/reactions",
  inline: "POST /repos/{owner}/{repo}/pulls/comments/{id}/reactions",
};

/** GitHub keeps one reaction of a kind for each account. REST has none for reviews, so those get none. */
export async function react(
  github: GitHubClient,
  repository: string,
  postId: string,
  content: Reaction,
): Promise<void> {
  const [kind = "", id] = postId.split("-");
  const route = REACTION_ROUTES[kind];
  if (route)
    await github.send(route, { ...ownerAndRepo(repository), id, content }).catch(onRefusal([403, 404], null));
}
