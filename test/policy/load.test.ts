import { expect, test } from "vitest";
import { MAX_POLICY_LENGTH } from "../../src/policy/document.ts";
import { BUILT_IN_POLICIES, loadPolicy } from "../support/all-packs.ts";
import { SMALL_POLICY } from "../support/small-gate.ts";

const idsOf = (text: string) => loadPolicy(text).checks.map(({ id }) => id);

test.each([...BUILT_IN_POLICIES.keys()])("one line extends %s", (name) => {
  expect(idsOf(`extends: ${name}`)).toEqual(expect.arrayContaining(["template", "codeowner", "freshness"]));
});

test("maps merge, lists replace, and `off` removes", () => {
  const policy = loadPolicy(
    "extends: inferencex\nrequired:\n  paths: lib/**\nchecks:\n  images: off\n  patches:\n    advisory: true\n",
  );
  expect(policy.required).toMatchObject({
    paths: ["lib/**"],
    "owners-beyond": expect.arrayContaining(["@SemiAnalysisAI/core"]),
  });
  expect(policy.checks.find(({ id }) => id === "images")).toBeUndefined();
  expect(policy.checks.find(({ id }) => id === "patches")).toMatchObject({ advisory: true, number: 10 });
});

test("someone must always vouch for the signer", () => {
  expect(idsOf("checklists:\n  review:\n    template: a.md\n")).toEqual(["template", "freshness", "signers"]);
});

test("a byte-order mark, CRLF and trailing spaces change nothing", () => {
  expect(idsOf(`\uFEFF${SMALL_POLICY.replaceAll("\n", "  \r\n")}`)).toEqual(idsOf(SMALL_POLICY));
});

test.each([
  ["extends: inferencx", ":1:1: There is no built-in policy `inferencx`. Did you mean `inferencex`?"],
  [`${SMALL_POLICY}mode: enforced`, ":7:1: `mode` cannot be `enforced`. Did you mean `enforce`?"],
  [`${SMALL_POLICY}    advisry: true`, ":7:5: Unknown field `advisry`. Did you mean `advisory`?"],
  [
    `${SMALL_POLICY}  docs:\n    uses: changed-togther`,
    ":8:5: There is no check `changed-togther`. Did you mean `changed-together`?",
  ],
  [
    `${SMALL_POLICY}  docs:\n    uses: changed-together\n    with: { when: a }`,
    ":9:5: `checks.docs.with.also` is missing.",
  ],
  [
    `${SMALL_POLICY}  docs:\n    uses: link\n    with:\n      url: "("`,
    ":10:7: `checks.docs.with.url`: Invalid regular expression",
  ],
  [
    `${SMALL_POLICY}    since: 03/08/2026`,
    ":7:5: `checks.codeowner.since`: expected a date such as 2026-08-03.",
  ],
  [`${SMALL_POLICY}    verifies: tests`, ":7:5: No checklist has an item `tests`."],
  [`${SMALL_POLICY}checks: {}`, ":7:1: Not valid YAML: Map keys must be unique."],
  [`\`\`\`yaml\n${SMALL_POLICY}\`\`\``, ":1:1: Not valid YAML: remove the Markdown code fence."],
  ["extends:\u00A0starter", ":1:8: Not valid YAML: replace the no-break space"],
  ["mode: shadow", ":1:1: `checklists` is missing."],
  ["", ":1:1: Expected fields"],
  [`${SMALL_POLICY}    with: &a { loop: *a }`, ":7:16: Unknown field `loop`."],
  [`# ${"x".repeat(MAX_POLICY_LENGTH)}`, "characters at most"],
])("problem %#: names its line, column and cause", (text, message) => {
  expect(() => loadPolicy(text)).toThrow(message);
});
