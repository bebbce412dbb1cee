import type { ConfiguredCheck } from "../core/check.ts";
import { type CheckContext, touches } from "../core/check.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import { testAnyCondition } from "../core/conditions.ts";
import { conclude, type Finding, findingFromError, notApplicable, type Outcome } from "../core/outcome.ts";
import { WAITS_FOR_SIGNOFF } from "../core/signoff.ts";
import { readDescription } from "../signoff/reading/description.ts";
import { currentVersion, requiredChecklists } from "../signoff/required-checklists.ts";
import type { Applicability } from "./empty-boxes.ts";
import type { CheckResult, Claim } from "./evaluation.ts";
import { weigh } from "./weigh.ts";

export interface RanCheck {
  result: CheckResult;
  /** False only if the rule is known not to touch the change. A check that is switched off has not looked. */
  applies: Applicability;
}

/** The result of a check that did not look at the change. */
function notRun(configured: ConfiguredCheck, outcome: Outcome): RanCheck {
  return { result: weigh(configured, outcome), applies: true };
}

function waitingForSignoff(configured: ConfiguredCheck): RanCheck {
  return {
    result: { ...weigh(configured, conclude([WAITS_FOR_SIGNOFF], "")), needsSignoff: true },
    applies: true,
  };
}

/** `forced` runs a check before the day on which it takes effect. */
export async function runCheck(
  context: CheckContext,
  configured: ConfiguredCheck,
  forced: boolean,
): Promise<RanCheck> {
  const { check, since } = configured;
  if (!touches(context, configured.paths))
    return {
      result: weigh(configured, notApplicable("The change touches none of its paths.")),
      applies: false,
    };
  if (!forced && since && context.now < since)
    return notRun(configured, {
      ...notApplicable(`It takes effect on ${since}.`),
      recheckAt: `${since}T00:00:00.000Z`,
    });
  if (check.meta.needsSignoff && context.signoffs.length === 0) return waitingForSignoff(configured);
  try {
    const wanted = configured.if && (await testAnyCondition(context, configured.if));
    if (wanted?.holds === false) return notRun(configured, notApplicable(wanted.reason));
    const exempt = configured.unless && (await testAnyCondition(context, configured.unless));
    if (exempt?.holds) return notRun(configured, notApplicable(`It is exempt. ${exempt.reason}`));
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

/** What the boxes say about the items that one check verifies. */
interface Claims {
  /** The ticked boxes of the description. */
  inDescription: Claim[];
  /** Some box is ticked, there or in a sign-off; or its box cannot be found, which never switches a check off. */
  isClaimed: boolean;
  /** Every ticked item says "if needed". */
  isConditional: boolean;
  /** One of its items is in a checklist that nobody has posted yet. */
  needsSignoff: boolean;
}

async function claimsOn(context: CheckContext, { verifies }: ConfiguredCheck): Promise<Claims> {
  const names = (ids: Iterable<string>): boolean => [...ids].some((id) => verifies.includes(id));
  const needed = (await requiredChecklists(context)).filter(({ checklist }) =>
    names(Object.keys(checklist.items)),
  );
  const reviewers = needed.filter(({ checklist }) => !isAuthorsChecklist(checklist));
  const descriptions = needed.length > reviewers.length ? await readDescription(context) : [];
  const inDescription = descriptions.flatMap(({ version, ticks }) =>
    ticks.flatMap(({ number, text, by }) => {
      const entries = [...(version.items[number - 1]?.entries ?? [])].filter(([id]) => verifies.includes(id));
      return entries.length > 0
        ? { text, by, conditional: entries.every(([, { conditional }]) => conditional) }
        : [];
    }),
  );
  const inSignoffs = context.signoffs.flatMap(({ checklist, boxes }) =>
    boxes
      .flatMap(({ state, ids }) => (state === "ticked" ? ids.filter((id) => verifies.includes(id)) : []))
      .map((id) => ({ conditional: context.policy.checklists[checklist]?.items[id]?.conditional })),
  );
  const versions = [...reviewers.map(currentVersion), ...descriptions.map(({ version }) => version)];
  const ticked = [...inDescription, ...inSignoffs];
  const isLost =
    needed.some((required) => !currentVersion(required)) ||
    versions.some((version) => names(version?.unmatched ?? []));
  return {
    inDescription: inDescription.map(({ text, by }) => ({ text, by })),
    isClaimed: ticked.length > 0 || isLost,
    isConditional: ticked.length > 0 && ticked.every(({ conditional }) => conditional),
    needsSignoff: reviewers.some(({ id }) => !context.signoffs.some(({ checklist }) => checklist === id)),
  };
}

/** A failure that a tick brought on has a second way out. */
function ofTick(finding: Finding, isConditional: boolean): Finding {
  if (finding.level !== "fail") return finding;
  const fix = finding.fix ? `${finding.fix} Or untick the box.` : "Fix that, or untick the box.";
  return { ...finding, level: isConditional ? "warn" : "fail", fix };
}

/** Runs a check as the boxes of its items ask, and names the claims that it shows to be false. */
export async function runOnClaims(
  context: CheckContext,
  configured: ConfiguredCheck,
  forced: boolean,
): Promise<RanCheck> {
  if (configured.verifies.length === 0 || !touches(context, configured.paths))
    return runCheck(context, configured, forced);
  const needsTick = configured["only-if-ticked"];
  let claims: Claims;
  try {
    claims = await claimsOn(context, configured);
  } catch (error) {
    return needsTick
      ? notRun(configured, conclude([findingFromError(error)], ""))
      : runCheck(context, configured, forced);
  }
  if (needsTick && !claims.isClaimed) {
    if (!claims.needsSignoff) return notRun(configured, notApplicable("Its box is not ticked."));
    return waitingForSignoff(configured);
  }

  const { result, applies } = await runCheck(context, configured, forced);
  const isFalse = result.status === (configured.advisory ? "warn" : "fail");
  if (!isFalse) return { result, applies };
  const isTicked = needsTick && (claims.isConditional || claims.inDescription.length > 0);
  const findings = result.findings.map((finding) =>
    isTicked ? ofTick(finding, claims.isConditional) : finding,
  );
  const weighed = weigh(configured, { ...result, applicable: true, findings });
  return {
    result: {
      ...result,
      ...weighed,
      ...(claims.inDescription.length > 0 && { claims: claims.inDescription }),
    },
    applies,
  };
}
