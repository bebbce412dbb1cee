import { expect, test } from "vitest";
import { loadPolicy } from "../support/all-packs.ts";
import { checkTable } from "../support/check-table.ts";
import { evaluateScenario } from "../support/scenario.ts";
import { policyWith, SMALL_POLICY, smallGate } from "../support/small-gate.ts";

const failing = (condition: string) =>
  `  notes: { uses: file-updated, with: { files: NOTES.md }, ${condition} }\n`;
const labelled = (...adders: (string | null | undefined)[]) => ({
  pull: { labels: ["minor"] },
  evidence: { labelEvents: async () => adders.map((by) => ({ label: "minor", added: true, at: "", by })) },
});
const onRelease = policyWith(failing("if: [{ title: ^release, draft: false }, { label: ship }]"));

checkTable("notes", smallGate({ base: policyWith(failing("unless: { label: minor, role: write }")) }), [
  { name: "no label", status: "fail" },
  { name: "a writer's label", ...labelled("owner"), status: "not-applicable", says: "`owner` added" },
  {
    name: "a reader's label",
    ...labelled("author"),
    status: "fail",
    says: "counts only with `write` access",
  },
  { name: "a reader added it again", ...labelled("owner", "author"), status: "fail" },
  { name: "a deleted account's label", ...labelled(null), status: "fail" },
  { name: "a record that does not say whose", ...labelled(undefined), status: "fail" },
  { name: "the timeline lags", ...labelled(), status: "unverified", cause: "awaited" },
  { name: "all of one condition", base: onRelease, pull: { title: "Release 2" }, status: "fail" },
  {
    name: "only a part of it",
    base: onRelease,
    pull: { title: "Release 2", draft: true },
    status: "not-applicable",
  },
  { name: "the other condition", base: onRelease, pull: { labels: ["Ship"] }, status: "fail" },
  {
    name: "an exempt author",
    base: policyWith(failing("unless: { author: Author }")),
    status: "not-applicable",
  },
]);

test("an exempting label needs a role", () => {
  expect(() => loadPolicy(SMALL_POLICY + failing("unless: { label: minor }"))).toThrow("expected a `role`");
});

test("no condition switches off the check of who signed", () => {
  expect(() => loadPolicy(`${SMALL_POLICY}    if: { label: strict }\n`)).toThrow("takes no condition");
});

const exempting = policyWith("required:\n  unless: { label: minor, role: write }\n");

test("a label from someone with the role makes a sign-off unnecessary, and nobody else's does", async () => {
  const judged = (...adders: string[]) =>
    evaluateScenario(smallGate({ base: exempting, posts: [], ...labelled(...adders) }));
  expect(await judged("owner")).toMatchObject({ verdict: "NOT REQUIRED" });
  expect(await judged()).toMatchObject({ verdict: "PENDING" });
  expect(await judged("author")).toMatchObject({
    verdict: "PENDING",
    hints: [expect.stringContaining("counts only with `write` access")],
  });
});
