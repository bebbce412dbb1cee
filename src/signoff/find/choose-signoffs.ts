import type { Signoff } from "../../core/signoff.ts";
import type { Authorization } from "../signers/authorization.ts";
import type { Requirement } from "../signers/requirements.ts";

/** A sign-off, with all that decides whether it is preferred to another. */
export interface Candidate {
  signoff: Signoff;
  authorizations: Authorization[];
  /** It keeps the author rule and the rule of approving reviews. */
  isEligible: boolean;
  isFresh: boolean;
  isComplete: boolean;
}

function faultScore({ isEligible, isFresh, isComplete }: Candidate): number {
  return (isEligible ? 0 : 4) + (isFresh ? 0 : 2) + (isComplete ? 0 : 1);
}

function hasNoFault(candidate: Candidate): boolean {
  return faultScore(candidate) === 0;
}

function bestFirst(candidates: readonly Candidate[]): Candidate[] {
  const time = ({ signoff }: Candidate): number => Date.parse(signoff.post.createdAt);
  return candidates.toSorted((one, other) => faultScore(one) - faultScore(other) || time(other) - time(one));
}

/**
 * Of one sign-off for each signer, those that count. A faulty one counts only where no better one meets the same
 * requirement, so that its faults are reported but block nothing. If nobody qualifies, one is kept to be rejected.
 */
export function chooseSignoffs(
  candidates: readonly Candidate[],
  requirements: readonly Requirement[],
): Candidate[] {
  const ranked = bestFirst(candidates);
  const eligible = ranked.filter(({ isEligible }) => isEligible);
  const chosen = new Set(eligible.filter((each) => hasNoFault(each) && each.authorizations.includes(true)));
  for (const [index, { count }] of requirements.entries()) {
    const certain = eligible.filter(({ authorizations }) => authorizations[index] === true);
    const possible = eligible.filter(({ authorizations }) => authorizations[index] instanceof Error);
    for (const candidate of [...certain, ...possible].slice(0, count)) chosen.add(candidate);
  }
  if (chosen.size > 0) return candidates.filter((candidate) => chosen.has(candidate));
  // Groups sign one after another, so for them an outsider's post is no reason to reject.
  const onlyGroups = requirements.length > 0 && requirements.every(({ group }) => group !== undefined);
  const nearest =
    ranked.find(({ authorizations }) => authorizations.includes(true)) ??
    ranked.find(({ signoff }) => !onlyGroups || signoff.post.declaredSignoff);
  return nearest ? [nearest] : [];
}
