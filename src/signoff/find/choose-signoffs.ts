import type { Signoff } from "../../core/signoff.ts";
import type { Authorization } from "../signers/authorization.ts";
import type { Requirement } from "../signers/requirements.ts";

/** A sign-off, with all that decides whether it is preferred to another. */
export interface Contender {
  signoff: Signoff;
  authorizations: Authorization[];
  /** It keeps the author rule and the rule of approving reviews. */
  isEligible: boolean;
  isFresh: boolean;
  isComplete: boolean;
}

function flaws({ isEligible, isFresh, isComplete }: Contender): number {
  return (isEligible ? 0 : 4) + (isFresh ? 0 : 2) + (isComplete ? 0 : 1);
}

function isFlawless(contender: Contender): boolean {
  return flaws(contender) === 0;
}

function bestFirst(contenders: readonly Contender[]): Contender[] {
  const time = ({ signoff }: Contender): number => Date.parse(signoff.post.createdAt);
  return contenders.toSorted((one, other) => flaws(one) - flaws(other) || time(other) - time(one));
}

/**
 * Of one sign-off for each signer, those that count. A flawed one counts only where no better one meets the same
 * requirement, so that its flaws are reported but spoil nothing. If nobody qualifies, one is kept to be rejected.
 */
export function chooseSignoffs(
  contenders: readonly Contender[],
  requirements: readonly Requirement[],
): Contender[] {
  const ranked = bestFirst(contenders);
  const eligible = ranked.filter(({ isEligible }) => isEligible);
  const chosen = new Set(eligible.filter((each) => isFlawless(each) && each.authorizations.includes(true)));
  for (const [index, { count }] of requirements.entries()) {
    const certain = eligible.filter(({ authorizations }) => authorizations[index] === true);
    const possible = eligible.filter(({ authorizations }) => authorizations[index] instanceof Error);
    for (const contender of [...certain, ...possible].slice(0, count)) chosen.add(contender);
  }
  if (chosen.size > 0) return contenders.filter((contender) => chosen.has(contender));
  // Groups sign one after another, so for them an outsider's post is no reason to reject.
  const onlyGroups = requirements.length > 0 && requirements.every(({ group }) => group !== undefined);
  const nearest =
    ranked.find(({ authorizations }) => authorizations.includes(true)) ??
    ranked.find(({ signoff }) => !onlyGroups || signoff.post.declaredSignoff);
  return nearest ? [nearest] : [];
}
