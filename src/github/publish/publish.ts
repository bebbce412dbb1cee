import type { Evaluation } from "../../engine/evaluation.ts";
import { type CheckRunReport, renderCheckRun } from "../../engine/render/check-run.ts";
import { type RecordLink, renderComment } from "../../engine/render/comment.ts";
import type { GitHubClient } from "../client.ts";
import type { PullRef } from "../names.ts";
import type { PublishedState } from "../published-state.ts";
import { type CheckRunResult, cancelCheckRun, publishCheckRun } from "./check-run.ts";
import { type PublishedComment, publishVerdictComment, type VerdictComment } from "./verdict-comment.ts";

const NO_CHECKS_PERMISSION =
  "> [!WARNING]\n> The check run could not be written, because the `checks: write` permission is missing. " +
  "Until it is granted, this verdict does not gate the merge.";

export interface PublishOptions extends Pick<VerdictComment, "onReplace"> {
  record?: RecordLink;
  /** Shown instead of this evaluation's own report, as when several pull requests share the head. */
  checkRun?: CheckRunReport;
  /** Update our comment if there is one, but post none. */
  quiet?: boolean;
}

export interface Published extends PublishedComment {
  checkRun: CheckRunResult;
}

/** Brings the check run and the verdict comment into line with an evaluation. What already stands is not rewritten. */
export async function publish(
  github: GitHubClient,
  pull: PullRef,
  evaluation: Evaluation,
  published: PublishedState,
  { record, checkRun: report, quiet = false, onReplace }: PublishOptions = {},
): Promise<Published> {
  const { mode, configured, partial } = evaluation;
  if (!configured || partial || mode === "shadow") return { checkRun: "skipped", comment: "skipped" };

  const place = { name: evaluation.checkName, commit: evaluation.head };
  const known = published.head === evaluation.head ? published.checkRuns : undefined;
  const wanted = { ...place, report: report ?? renderCheckRun(evaluation, record), detailsUrl: record?.url };
  const checkRun =
    published.open && mode === "enforce"
      ? await publishCheckRun(github, pull.repository, wanted, known)
      : await cancelCheckRun(github, pull.repository, place, known);
  if (!published.open) return { checkRun, comment: "skipped" };

  const warning = checkRun === "forbidden" && mode === "enforce" ? `\n\n${NO_CHECKS_PERMISSION}` : "";
  const text = renderComment(evaluation, record) + warning;
  const mayPost = !published.draft && !quiet;
  return {
    checkRun,
    ...(await publishVerdictComment(github, pull, published, { evaluation, text, mayPost, onReplace })),
  };
}
