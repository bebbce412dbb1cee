import type { Colors } from "picocolors/types";
import type { Evaluation } from "../evaluation.ts";

export function renderText(evaluation: Evaluation, _colors: Colors): string {
  return evaluation.checks.map((check) => `${check.id}: ${check.status}: ${check.summary}`).join("\n");
}
