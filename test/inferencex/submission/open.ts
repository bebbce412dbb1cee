import { submissionOf } from "../../../src/inferencex/submission/submission.ts";
import { loadPolicy } from "../../../src/policy/load.ts";
import { openContext } from "../../../src/verdict/open-context.ts";
import { type Scenario, scenarioEvidence } from "../../support/scenario.ts";

export async function openSubmission(policy: string, scenario: Scenario) {
  return submissionOf(await openContext(scenarioEvidence(scenario), loadPolicy(policy)));
}

/** The launches of the first point that some new files bring. */
export async function launchesIn(policy: string, head: Scenario["head"]) {
  const submission = await openSubmission(policy, { head });
  return submission.head.launchesOf(submission.points[0]);
}
