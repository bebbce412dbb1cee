import { expect, test } from "vitest";
import type { Run } from "../../src/core/evidence/facts.ts";
import { renderGuide } from "../../src/engine/guide.ts";
import { packs } from "../support/packs.ts";
import { HEAD, scenarioEvidence } from "../support/scenario.ts";
import { policyWith, smallGate } from "../support/small-gate.ts";

const GUIDE = `guide:
  welcome: Welcome!
  label: run-all
  workflow: bench.yml
  artifact: ^results
  links:
    charts: https://charts.example/?run={run}
`;

const run = (id: string) =>
  ({
    id,
    commit: HEAD,
    completed: true,
    conclusion: "success",
    createdAt: `2026-12-0${id}`,
    url: `https://ci.example/${id}`,
  }) as Run;
const evidence = {
  runsOn: async () => [run("1"), run("3"), run("2")],
  artifacts: async (id: string) => (id === "3" ? [] : [{ id, name: "results", expired: false }]),
};
const guideFor = (lines: string) =>
  renderGuide(scenarioEvidence(smallGate({ base: policyWith(lines), evidence })), packs);

test("it welcomes, says who can sign without calling them, and links the newest run that has results", async () => {
  const guide = await guideFor(GUIDE);
  expect(guide).toMatch(/^Welcome!\n\n\*\*Who can sign\*\*\n- .*`@?owner`/);
  expect(guide).toContain("`run-all`");
  expect(guide).toContain("[charts](https://charts.example/?run=2)");
});

test("there is none unless the policy asks, or where no sign-off is needed", async () => {
  expect(await guideFor("")).toBeNull();
  expect(await guideFor(`${GUIDE}required:\n  paths: lib/**\n`)).toBeNull();
});
