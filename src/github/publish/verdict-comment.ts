import type { Evaluation } from "../../engine/evaluation.ts";
import { deservesComment, markerPrefix } from "../../engine/render/comment.ts";
import type { GitHubClient } from "../client.ts";
import { type CommentResult, commentsMarked, createComment, updateComment } from "../comments.ts";
import type { PullRef } from "../names.ts";
import type { OwnComment, PublishedState } from "../published-state.ts";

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

function withAnnounced(text: string, verdict: string): string {
  return text.replace("\n", `\n<!-- announced=${verdict} -->\n`);
}

/**
 * Keeps one live verdict comment. It is replaced only when the verdict flips: PENDING is an edit,
 * so that a spell of waiting between two approvals notifies nobody.
 */
export async function publishVerdictComment(
  github: GitHubClient,
  pull: PullRef,
  published: PublishedState,
  { evaluation, text, mayPost, onReplace }: VerdictComment,
): Promise<PublishedComment> {
  const { checkName, verdict } = evaluation;
  const live = commentsMarked(published, checkName, "verdict=");
  const latest = live.at(-1);
  const decided = verdict === "APPROVED" || verdict === "REJECTED";
  const posts =
    mayPost && deservesComment(evaluation) && (!latest || (decided && announcedIn(latest) !== verdict));
  const kept = posts ? undefined : latest;
  if (posts) onReplace?.();

  // Old comments go first, so that a failure half way never leaves two verdicts standing.
  const superseded = `${markerPrefix(checkName)}superseded -->\n_Superseded by a later verdict, below._`;
  const outdated = [
    ...commentsMarked(published, checkName, "superseded "),
    ...live.filter((each) => each !== kept),
  ];
  for (const comment of outdated) await updateComment(github, pull, comment, superseded);

  if (posts) return { comment: "created", live: await createComment(github, pull, text) };
  if (!kept) return { comment: "skipped" };
  const announced = announcedIn(kept);
  const body = announced === verdict ? text : withAnnounced(text, announced);
  return {
    comment: await updateComment(github, pull, kept, body),
    live: { id: kept.id, body, written: body },
  };
}
