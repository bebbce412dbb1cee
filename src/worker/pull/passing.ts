import type { Verdict } from "../../engine/evaluation.ts";

export function passes(verdict: Verdict | null): boolean {
  return verdict === "APPROVED" || verdict === "NOT REQUIRED";
}

/** A step that only a passing verdict must wait for. Any other goes on without it, lest an old approval stand. */
export function neededToPass<Value>(verdict: Verdict, step: Promise<Value>, fallback: Value): Promise<Value> {
  return passes(verdict) ? step : step.catch(() => fallback);
}
