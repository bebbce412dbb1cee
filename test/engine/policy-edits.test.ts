import { expect, test } from "vitest";
import { renderCheckRun } from "../../src/engine/render/check-run.ts";
import { evaluateScenario } from "../support/scenario.ts";
import { policyWith, SMALL_POLICY, smallGate } from "../support/small-gate.ts";

async function annotationsFor(head: Record<string, string>, base = {}) {
  const evaluation = await evaluateScenario(smallGate({ head, base }));
  const { annotations } = renderCheckRun(evaluation).output;
  return {
    verdict: evaluation.verdict,
    annotations: annotations.map(
      (each) => `${each.annotation_level} ${each.path}:${each.start_line} ${each.message}`,
    ),
  };
}

test("an edit that breaks the policy is annotated, even where no sign-off is required", async () => {
  expect(
    await annotationsFor(policyWith("mdoe: shadow\n"), policyWith("required:\n  paths: src/**\n")),
  ).toEqual({
    verdict: "NOT REQUIRED",
    annotations: [
      expect.stringMatching(/^warning .github\/signoff.yaml:7 Unknown field `mdoe`. Did you mean `mode`\?/),
    ],
  });
});

test("each item is marked as verified or attested only", async () => {
  const policy = `${SMALL_POLICY.replace("checks:", "    items:\n      read: { match: every line }\nchecks:")}    verifies: read\n`;
  expect((await annotationsFor({ ".github/signoff.yaml": policy })).annotations).toEqual([
    "notice CHECKLIST.md:3 Verified by `codeowner`.",
    "notice CHECKLIST.md:4 Attested only: no check verifies it.",
  ]);
});
