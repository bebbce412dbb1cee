import type { ConfiguredCheck } from "../core/check.ts";
import { type CheckContext, touches } from "../core/check.ts";
import { testAnyCondition } from "../core/conditions.ts";
import {
  conclude,
  type Finding,
  findingFromError,
  LEVELS,
  type Level,
  notApplicable,
  type Outcome,
} from "../core/outcome.ts";
import type { Applicability } from "./empty-boxes.ts";
import type { Cause, CheckResult, Status } from "./evaluation.ts";

type Weighing = Pick<ConfiguredCheck, "id" | "title" | "number" | "advisory" | "judgement">;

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
export function weigh(settings: Weighing, outcome: Outcome): CheckResult {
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
export function withFindings(settings: Weighing, result: CheckResult, more: Finding[]): CheckResult {
  if (more.length === 0) return result;
  return {
    ...result,
    ...weigh(settings, { ...result, applicable: true, findings: [...result.findings, ...more] }),
  };
}

export interface RanCheck {
  result: CheckResult;
  /** False only if the rule is known not to touch the change. A check that is switched off has not looked. */
  applies: Applicability;
}

/** `forced` runs a check before the day on which it takes effect. */
export async function runCheck(
  context: CheckContext,
  configured: ConfiguredCheck,
  forced: boolean,
): Promise<RanCheck> {
  const { check, since } = configured;
  const skipped = (outcome: Outcome): RanCheck => ({ result: weigh(configured, outcome), applies: true });
  if (!touches(context, configured.paths))
    return {
      result: weigh(configured, notApplicable("The change touches none of its paths.")),
      applies: false,
    };
  if (!forced && since && context.now < since)
    return skipped({ ...notApplicable(`It takes effect on ${since}.`), recheckAt: `${since}T00:00:00.000Z` });
  if (check.meta.needsSignoff && context.signoffs.length === 0) {
    const waiting = conclude([{ level: "awaited", message: "It waits for a sign-off." }], "");
    return { result: { ...weigh(configured, waiting), needsSignoff: true }, applies: true };
  }
  try {
    const wanted = configured.if && (await testAnyCondition(context, configured.if));
    if (wanted?.holds === false) return skipped(notApplicable(wanted.reason));
    const exempt = configured.unless && (await testAnyCondition(context, configured.unless));
    if (exempt?.holds) return skipped(notApplicable(`It is exempt. ${exempt.reason}`));
    const outcome = await check.run(context, configured.options);
    const refusal: Finding[] =
      exempt?.refused && outcome.findings.length > 0 ? [{ level: "warn", message: exempt.reason }] : [];
    const result = weigh(configured, { ...outcome, findings: [...outcome.findings, ...refusal] });
    return { result, applies: result.status !== "not-applicable" };
  } catch (error) {
    const finding = findingFromError(error);
    return {
      result: weigh(configured, conclude([finding], "")),
      applies: finding.level === "awaited" ? "unknown" : true,
    };
  }
}
