import type { Evaluation } from "../evaluation.ts";
import type { RecordLink } from "./comment.ts";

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
  /** At most 50 annotations, which is what one request takes. */
  output: { title: string; summary: string; annotations: Annotation[] };
}

export function renderCheckRun({ verdict, summary }: Evaluation, _record: RecordLink = {}): CheckRunReport {
  const output = { title: verdict, summary, annotations: [] };
  if (verdict === "PENDING") return { status: "in_progress", output };
  return { status: "completed", conclusion: verdict === "REJECTED" ? "failure" : "success", output };
}
