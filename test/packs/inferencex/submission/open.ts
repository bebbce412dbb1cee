import { openContext } from "../../../../src/engine/open-context.ts";
import { submissionOf } from "../../../../src/packs/inferencex/submission/submission.ts";
import { loadPolicy } from "../../../support/all-packs.ts";
import { type Scenario, scenarioEvidence } from "../../../support/scenario.ts";

export async function openSubmission(policy: string, scenario: Scenario) {
  return submissionOf(await openContext(scenarioEvidence(scenario), loadPolicy(policy)));
}

/** The launches of the first point that some new files bring. */
export async function launchesIn(policy: string, head: Scenario["head"]) {
  const submission = await openSubmission(policy, { head });
  return submission.head.launchesOf(submission.points[0]);
}
