import type { Notice } from "../../core/outcome.ts";
import { clip } from "../../text/phrases.ts";
import type { CheckResult, Evaluation } from "../evaluation.ts";
import { escapeMarkdown, oneLine } from "./escape.ts";
import { type RecordLink, renderReport } from "./report.ts";
import { checkName, groupResults } from "./results.ts";

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: "notice" | "warning" | "failure";
  title: string;
  message: string;
}

export interface CheckRunReport {
  status: "in_progress" | "completed";
  conclusion?: "success" | "failure";
  output: { title: string; summary: string; annotations: Annotation[] };
}

/** What one request takes. */
const MAX_ANNOTATIONS = 50;

function annotationsOf(result: CheckResult, head: string): Annotation[] {
  const annotate = (
    { path, line = 1, message }: Notice,
    level: Annotation["annotation_level"],
  ): Annotation => ({
    path,
    start_line: line,
    end_line: line,
    annotation_level: level,
    title: clip(checkName(result), 255),
    message: clip(oneLine(message), 2000),
  });
  // A line of another commit would point at the wrong place in the head.
  const findings = result.findings
    .filter(({ path, commit = head }) => path && commit === head)
    .slice(0, MAX_ANNOTATIONS)
    .map(({ path = "", line, level, message, fix = "" }) =>
      annotate(
        { path, line, message: `${message} ${fix}` },
        result.blocks && level !== "warn" ? "failure" : "warning",
      ),
    );
  return [...findings, ...(result.notices ?? []).map((notice) => annotate(notice, "notice"))];
}

export function renderCheckRun(evaluation: Evaluation, record: RecordLink = {}): CheckRunReport {
  const { verdict, summary, head } = evaluation;
  const { prominent, quiet } = groupResults(evaluation);
  const output = {
    title: clip(oneLine(`${verdict}: ${summary}`).replaceAll("`", ""), 200),
    summary: `${escapeMarkdown(clip(summary, 600))}\n\n${renderReport(evaluation, record)}`,
    annotations: [...prominent, ...quiet]
      .flatMap((result) => annotationsOf(result, head))
      .slice(0, MAX_ANNOTATIONS),
  };
  if (verdict === "PENDING") return { status: "in_progress", output };
  return { status: "completed", conclusion: verdict === "REJECTED" ? "failure" : "success", output };
}
