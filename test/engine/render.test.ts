import fc from "fast-check";
import { createColors } from "picocolors";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import type { Finding } from "../../src/core/outcome.ts";
import { renderCheckRun } from "../../src/engine/render/check-run.ts";
import { renderComment } from "../../src/engine/render/comment.ts";
import { escapeMarkdown, fenced } from "../../src/engine/render/escape.ts";
import { renderText } from "../../src/engine/render/text.ts";
import { weigh } from "../../src/engine/weigh.ts";
import { propertyRuns } from "../support/property.ts";
import { evaluateScenario, HEAD, RULES } from "../support/scenario.ts";
import { smallGate } from "../support/small-gate.ts";

async function rejectedFor(findings: Finding[]) {
  const approved = await evaluateScenario(smallGate());
  const result = weigh(
    { id: "retired", title: "Retired models", number: 7, advisory: false, judgement: "stands" },
    { applicable: true, summary: "", findings },
  );
  return {
    ...approved,
    verdict: "REJECTED" as const,
    summary: "Blocking issue: Retired models.",
    checks: [...approved.checks, result],
  };
}

const finding: Finding = {
  level: "fail",
  message: "`tiny` ended on 2026-08-03.",
  fix: "Drop it.",
  path: "configs/a b.yaml",
  line: 12,
  related: [{ path: "MODELS.md", line: 3, commit: RULES }],
};

test("the comment leads with what blocks, where, and the next step", async () => {
  const blob = "https://github.com/example/bench/blob";
  expect(
    renderComment(await rejectedFor([finding]))
      .split("\n")
      .slice(0, 7),
  ).toEqual([
    `<!-- signoff verdict=REJECTED head=${HEAD} -->`,
    "## ❌❌❌ **REJECTED** ❌❌❌",
    "@owner — blocking issue: Retired models.",
    "",
    `❌ Check 7 (Retired models): FAIL — \`tiny\` ended on 2026-08-03. ([configs/a b.yaml:12](${blob}/${HEAD}/configs/a%20b.yaml#L12), [MODELS.md:3](${blob}/${RULES}/MODELS.md?plain=1#L3)) Drop it.`,
    "",
    "<details><summary>3 passed, 2 attested only</summary>",
  ]);
});

test("3,000 findings give a comment under GitHub's cap, with a link to the rest", async () => {
  const findings = Array.from({ length: 3000 }, (_, line) => ({
    ...finding,
    line,
    message: "界".repeat(5000),
    // V8 hashes a very long text by its length alone, so 3,000 of one length take seconds to tell apart.
    paste: "x\n".repeat(9000 + (line % 500)),
  }));
  const evaluation = await rejectedFor(findings);
  const comment = renderComment(evaluation, { url: "https://gate.example/record" });
  expect(Buffer.byteLength(comment)).toBeLessThan(65_536);
  expect(comment).toMatch(/\[299\d more in the record\]\(https:\/\/gate.example\/record\)/);
  expect(renderCheckRun(evaluation).output.annotations).toHaveLength(50);
});

test("the check run annotates lines of the head only", async () => {
  const report = renderCheckRun(await rejectedFor([finding, { ...finding, commit: RULES }]));
  expect(report).toMatchObject({ status: "completed", conclusion: "failure" });
  expect(report.output.annotations).toMatchObject([
    { path: "configs/a b.yaml", start_line: 12, annotation_level: "failure" },
  ]);
});

test("a pending verdict leaves the check run in progress", async () => {
  const report = renderCheckRun(await evaluateScenario(smallGate({ posts: [] })));
  expect([report.status, report.conclusion]).toEqual(["in_progress", undefined]);
});

test("terminal text gives the place and the fix, and no control character", async () => {
  const text = renderText(
    await rejectedFor([{ ...finding, message: "bad\u001b[2J value" }]),
    createColors(false),
  );
  expect(text).toContain(
    "FAIL retired\n  - bad [2J value\n    configs/a b.yaml:12\n    MODELS.md:3\n    Fix: Drop it.",
  );
});

const pieces = [
  "`",
  "``",
  "\\",
  "@admin",
  "</details>",
  "<!--",
  "\n",
  "/signoff override all x",
  "[a](b)",
  "![",
  "**",
  "# ",
  "> ",
  "- ",
  "1. ",
  "https://a.example/b_c",
  "&#64;",
  " ",
  "~~~",
  "x",
];
const hostileText = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
const parse = (markdown: string) => unified().use(remarkParse).parse(markdown);

test("people's text stays text: no markup, no mention, no command", () => {
  const staysText = fc.property(hostileText, (text) => {
    const escaped = escapeMarkdown(text);
    expect(escaped).not.toMatch(/^\s*\//m);
    visit(parse(escaped), (node) => {
      expect(["root", "paragraph", "text", "inlineCode", "link"]).toContain(node.type);
      if (node.type === "text") expect(node.value).not.toMatch(/@\w/);
      if (node.type === "link") expect(node.url).toMatch(/^https:\/\/a\.example/);
    });
  });
  fc.assert(staysText, { ...propertyRuns, numRuns: propertyRuns.numRuns * 10 });
});

test("text to paste cannot close its fence or issue a command", () => {
  const staysInside = fc.property(hostileText, (text) => {
    expect(parse(fenced(text)).children.map(({ type }) => type)).toEqual(["code"]);
    expect(fenced(text)).not.toMatch(/^\s*\//m);
  });
  fc.assert(staysInside, propertyRuns);
});
