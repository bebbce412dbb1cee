import type { ConfiguredCheck } from "../core/check.ts";
import { type Finding, LEVELS, type Level, type Outcome } from "../core/outcome.ts";
import type { Cause, CheckResult, Status } from "./evaluation.ts";

type CheckSettings = Pick<ConfiguredCheck, "id" | "title" | "number" | "advisory" | "judgement">;

const CAUSES: Partial<Record<Level, Cause>> = {
  unreadable: "unreadable",
  exception: "judgement",
  awaited: "awaited",
  judgement: "judgement",
};

function distinctByWeight(findings: Finding[]): Finding[] {
  const distinct = new Map(findings.map((finding) => [JSON.stringify(finding), finding]));
  return [...distinct.values()].sort((one, other) => LEVELS.indexOf(one.level) - LEVELS.indexOf(other.level));
}

function statusOf(outcome: Outcome, worst: Level | undefined): Status {
  if (worst === undefined) return outcome.applicable ? "pass" : "not-applicable";
  return worst === "fail" || worst === "warn" ? worst : "unverified";
}

/** Gives an outcome the status and the effect that the policy asks for. */
export function weigh(settings: CheckSettings, outcome: Outcome): CheckResult {
  const soften = (finding: Finding): Finding =>
    settings.advisory && finding.level === "fail" ? { ...finding, level: "warn" } : finding;
  const findings = distinctByWeight(outcome.findings.map(soften));
  const has = (level: Level): boolean =>
    !settings.advisory && findings.some((finding) => finding.level === level);
  const [first] = findings;
  const more = findings.length > 1 ? ` (and ${findings.length - 1} more)` : "";
  return {
    id: settings.id,
    title: settings.title,
    number: settings.number,
    status: statusOf(outcome, first?.level),
    cause: first && CAUSES[first.level],
    blocks:
      has("fail") ||
      has("unreadable") ||
      has("exception") ||
      (settings.judgement === "blocks" && has("judgement")),
    awaited: has("awaited"),
    summary: first ? first.message + more : outcome.summary,
    findings,
    url: outcome.url,
    notices: outcome.notices,
    recheckAt: outcome.recheckAt,
  };
}

/** The same result, weighed again with further findings. */
export function withFindings(settings: CheckSettings, result: CheckResult, more: Finding[]): CheckResult {
  if (more.length === 0) return result;
  return {
    ...result,
    ...weigh(settings, { ...result, applicable: true, findings: [...result.findings, ...more] }),
  };
}
