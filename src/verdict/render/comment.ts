import type { Evaluation } from "../evaluation.ts";

export interface RecordLink {
  /** The pull request's page on the dashboard. */
  url?: string;
  digest?: string;
}

/** The start of a verdict comment's hidden marker. */
export function markerPrefix(checkName: string): string {
  return `<!-- ${checkName} `;
}

/** Whether the evaluation has anything to say in a comment. Before a sign-off, the check run says it all. */
export function deservesComment(evaluation: Evaluation): boolean {
  const { verdict, signoffs, hints, overrides } = evaluation;
  return verdict !== "NOT REQUIRED" && signoffs.length + hints.length + overrides.length > 0;
}

export function renderComment(evaluation: Evaluation, _record: RecordLink = {}): string {
  return `${markerPrefix(evaluation.checkName)}verdict=${evaluation.verdict} head=${evaluation.head} -->\n${evaluation.verdict}`;
}
