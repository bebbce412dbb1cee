import { type CheckContext, type ConfiguredCheck, touches } from "../core/check.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import { conclude, type Finding, findingFromError, notApplicable, type Outcome } from "../core/outcome.ts";
import { readDescription } from "../signoff/reading/description.ts";
import { currentVersion, requiredChecklists } from "../signoff/required-checklists.ts";
import type { Claim } from "./evaluation.ts";
import { type RanCheck, runCheck, weigh } from "./run-check.ts";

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
  const forms = (await requiredChecklists(context)).filter(({ checklist }) =>
    names(Object.keys(checklist.items)),
  );
  const reviewers = forms.filter(({ checklist }) => !isAuthorsChecklist(checklist));
  const descriptions = forms.length > reviewers.length ? await readDescription(context) : [];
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
    forms.some((form) => !currentVersion(form)) ||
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
  const skipped = (outcome: Outcome): RanCheck => ({ result: weigh(configured, outcome), applies: true });
  const needsTick = configured["only-if-ticked"];
  let claims: Claims;
  try {
    claims = await claimsOn(context, configured);
  } catch (error) {
    return needsTick
      ? skipped(conclude([findingFromError(error)], ""))
      : runCheck(context, configured, forced);
  }
  if (needsTick && !claims.isClaimed) {
    if (!claims.needsSignoff) return skipped(notApplicable("Its box is not ticked."));
    const { result } = skipped(conclude([{ level: "awaited", message: "It waits for a sign-off." }], ""));
    return { result: { ...result, needsSignoff: true }, applies: true };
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
