import { fitsWildcard } from "../../../../engine/pack-api.ts";
import type { Candidate } from "../../submission/candidates.ts";
import type { Subject } from "../../submission/subjects.ts";
import type { Condition } from "./rule-schema.ts";

/** All of a condition that can be told before the launch is read. */
export function mayFit(candidate: Candidate, { speculative: _, multinode, ...names }: Condition): boolean {
  return (
    (multinode === undefined || multinode === candidate.multinode) &&
    Object.entries(names).every(([trait, patterns]) => {
      const value = candidate[trait as keyof typeof names]?.toLowerCase();
      return value !== undefined && patterns.some((pattern) => fitsWildcard(pattern.toLowerCase(), value));
    })
  );
}

export function fits(subject: Subject, condition: Condition): boolean {
  const speculative = subject.declaresSpeculation || subject.launch.speculation !== null;
  return (condition.speculative ?? speculative) === speculative && mayFit(subject, condition);
}
