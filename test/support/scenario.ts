import { evaluate } from "../../src/engine/evaluate.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { type Scenario, scenarioEvidence } from "../../src/testing/scenario.ts";
import { packs } from "./packs.ts";

export * from "../../src/testing/scenario.ts";

export async function evaluateScenario(scenario: Scenario, only?: string[]) {
  const policy = scenario.policy === undefined ? undefined : await loadPolicy(scenario.policy, packs);
  return evaluate(scenarioEvidence(scenario), { packs, policy, only });
}
