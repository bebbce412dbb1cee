import { clip } from "../../text/phrases.ts";
import { describeOpenPoints } from "../decide.ts";
import type { Evaluation, Verdict } from "../evaluation.ts";
import { escapeMarkdown, mention } from "./escape.ts";
import { type RecordLink, renderReport } from "./report.ts";

export type { RecordLink };

const HEADINGS: Record<Verdict, string> = {
  APPROVED: "## ✅✅✅ **APPROVED** ✅✅✅",
  REJECTED: "## ❌❌❌ **REJECTED** ❌❌❌",
  PENDING: "## ⏳ **PENDING**",
  "NOT REQUIRED": "## ➖ **NOT REQUIRED**",
};

/** The start of a verdict comment's hidden marker. */
export function markerPrefix(checkName: string): string {
  return `<!-- ${checkName} `;
}

/**
 * Whether the evaluation has anything to say in a comment. Before a sign-off, the check run says it all,
 * unless the author has something to fix in the description.
 */
export function deservesComment(evaluation: Evaluation): boolean {
  const { verdict, signoffs, hints, overrides, items, checks } = evaluation;
  const hasDescription = items.some(({ answers = [] }) =>
    answers.some(({ postId }) => postId === "description"),
  );
  const isForAuthor = hasDescription && checks.some(({ blocks, claims }) => blocks || claims);
  return verdict !== "NOT REQUIRED" && (isForAuthor || signoffs.length + hints.length + overrides.length > 0);
}

export function renderComment(evaluation: Evaluation, record: RecordLink = {}): string {
  const { verdict, checkName, head, signoffs, summary } = evaluation;
  const signers = [...new Set(signoffs.map(({ signer }) => mention(signer)))].slice(0, 10).join(" ");
  const openPoints = verdict === "APPROVED" && describeOpenPoints(evaluation.checks);
  const sentence = escapeMarkdown(clip(summary, 600));
  return [
    `${markerPrefix(checkName)}verdict=${verdict.replace(" ", "_")} head=${head} -->`,
    openPoints ? `## ⚠️ **APPROVED** with ${openPoints}` : HEADINGS[verdict],
    signers
      ? `${signers} — ${sentence.replace(/^[A-Z](?=[a-z ])/, (letter) => letter.toLowerCase())}`
      : sentence,
    "",
    renderReport(evaluation, record),
  ].join("\n");
}
