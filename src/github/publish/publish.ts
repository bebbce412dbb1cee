import type { Evaluation } from "../../engine/evaluation.ts";
import { type CheckRunReport, renderCheckRun } from "../../engine/render/check-run.ts";
import { type RecordLink, renderComment } from "../../engine/render/comment.ts";
import type { GitHubClient } from "../client.ts";
import type { PullRef } from "../names.ts";
import type { PublishedState } from "../published-state.ts";
import { type CheckRunResult, cancelCheckRun, publishCheckRun } from "./check-run.ts";
import {
  type PublishedComment,
  publishVerdictComment,
  retireVerdictComments,
  type VerdictComment,
} from "./comments.ts";
import { RecentWrites } from "./recent-writes.ts";
import type { Target } from "./target.ts";

const NO_CHECKS_PERMISSION =
  "> [!WARNING]\n> The check run could not be written, because the `checks: write` permission is missing. " +
  "Until it is granted, this verdict does not gate the merge.";

/** The title of a check run that nothing keeps up to date any more. */
export const NOT_ENFORCED = "The policy was removed, or no longer enforces this check.";

export interface PublishOptions extends Pick<VerdictComment, "onReplace"> {
  record?: RecordLink;
  /** Shown instead of this evaluation's own report, as when several pull requests share the head. */
  checkRun?: CheckRunReport;
  /** Update our comment if there is one, but post none. */
  quiet?: boolean;
  /** The re-run button was pressed. */
  rerun?: boolean;
  /** What we wrote before, which GitHub may not list yet. */
  writes?: RecentWrites;
  /** Told once the check run is right, whatever becomes of the comment. */
  onCheckRun?: () => void;
}

export interface Published extends PublishedComment {
  checkRun: CheckRunResult;
}

/** Ends what an earlier policy published and this one does not keep up, or a dismissal would leave it green. */
async function retire(target: Target, evaluation: Evaluation, published: PublishedState): Promise<void> {
  const { configured, mode, checkName, head } = evaluation;
  // In Actions, what bears another name belongs to another workflow.
  const isOurs = (name: string): boolean => !!target.github.appId || name === checkName;
  const known = published.head === head ? published.checkRuns : undefined;
  const names = new Set([checkName, ...(known ?? []).map(({ name }) => name).filter(isOurs)]);
  if (configured && mode === "enforce") names.delete(checkName);
  for (const name of names)
    await cancelCheckRun(target, { name, commit: head }, { known, reason: NOT_ENFORCED });

  const keepsComment = (name: string): boolean => configured && mode !== "shadow" && name === checkName;
  await retireVerdictComments(target, published, (name) => isOurs(name) && !keepsComment(name));
}

/** Brings the check run and the verdict comment into line with an evaluation. What already stands is not rewritten. */
export async function publish(
  github: GitHubClient,
  pull: PullRef,
  evaluation: Evaluation,
  published: PublishedState,
  options: PublishOptions = {},
): Promise<Published> {
  const { record, quiet = false, rerun: renew, writes = new RecentWrites(), onReplace } = options;
  const { mode, configured, partial, head } = evaluation;
  if (partial) return { checkRun: "skipped", comment: "skipped" };

  const target = { github, pull, writes };
  const place = { name: evaluation.checkName, commit: head };
  const known = published.head === head ? published.checkRuns : undefined;
  const isShown = configured && mode !== "shadow";
  if (!published.open) {
    return {
      checkRun: isShown ? await cancelCheckRun(target, place, { known }) : "skipped",
      comment: "skipped",
    };
  }

  const report = options.checkRun ?? renderCheckRun(evaluation, record);
  const checkRun =
    configured && mode === "enforce"
      ? await publishCheckRun(target, { ...place, report, detailsUrl: record?.url, renew }, known)
      : "skipped";
  options.onCheckRun?.();
  await retire(target, evaluation, published);
  if (!isShown) return { checkRun, comment: "skipped" };

  const text =
    renderComment(evaluation, record) + (checkRun === "forbidden" ? `\n\n${NO_CHECKS_PERMISSION}` : "");
  const mayPost = !published.draft && !quiet;
  return {
    checkRun,
    ...(await publishVerdictComment(target, published, { evaluation, text, mayPost, onReplace })),
  };
}
