import type { CheckResult, Evaluation } from "../engine/evaluation.ts";
import { canonicalJson } from "./digest.ts";

export interface Difference {
  /** A check's id, or null for the verdict itself. */
  check: string | null;
  before: string;
  after: string;
  /** What the later of the two says. */
  summary: string;
}

function stateOf(check: CheckResult | undefined): string {
  if (!check) return "not run";
  return check.status === "unverified" && check.blocks ? "unverified, blocking" : check.status;
}

/** The checks whose status or findings are not the same in two lists of results. */
export function checkDifferences(
  before: readonly CheckResult[],
  after: readonly CheckResult[],
): Difference[] {
  const ids = new Set([...before, ...after].map(({ id }) => id));
  return [...ids].flatMap((id) => {
    const [was, is] = [before, after].map((checks) => checks.find((check) => check.id === id));
    const same = stateOf(was) === stateOf(is) && canonicalJson(was?.findings) === canonicalJson(is?.findings);
    return same ? [] : { check: id, before: stateOf(was), after: stateOf(is), summary: is?.summary ?? "" };
  });
}

export function differences(before: Evaluation, after: Evaluation): Difference[] {
  const ofChecks = checkDifferences(before.checks, after.checks);
  if (before.verdict === after.verdict) return ofChecks;
  return [{ check: null, before: before.verdict, after: after.verdict, summary: after.summary }, ...ofChecks];
}
