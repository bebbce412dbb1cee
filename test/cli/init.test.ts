import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { authorPolicy } from "../../src/cli/init/author-policy.ts";
import { findCi } from "../../src/cli/init/find-ci.ts";
import { layoutOf } from "../../src/cli/init/repository-layout.ts";
import { claimsIn } from "../../src/cli/init/wording.ts";
import { coverageOf } from "../../src/engine/coverage.ts";
import { extractTemplate } from "../../src/signoff/checklist/template.ts";
import { globMatcher } from "../../src/text/globs.ts";
import { loadPolicy } from "../support/all-packs.ts";
import { signoff } from "../support/run-cli.ts";
import { evaluateScenario } from "../support/scenario.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

const TEMPLATE = ".github/pull_request_template.md";
const USUAL = { "CHANGELOG.md": "", "docs/a.md": "", "tests/a.js": "" };

const treeOf = (files: Record<string, string>) => ({
  root: "",
  readFirst: async ([path]) =>
    path in files ? { path, commit: "", blob: files[path], text: files[path] } : null,
});

/** The policy for these files, which must load and fit its templates. */
async function guess(templates: string | string[], others: Record<string, string> = USUAL) {
  const named = [templates].flat().map((text, index) => [index ? `.github/t${index}.md` : TEMPLATE, text]);
  const files = { ...others, ...Object.fromEntries(named) };
  const layout = layoutOf(Object.keys(files));
  const found = named.map(([path, text]) => ({ path, template: extractTemplate(text) }));
  const { text } = authorPolicy(found, { ...layout, ci: await findCi(treeOf(files), layout.paths) }, true);
  expect((await coverageOf(treeOf(files), loadPolicy(text))).flatMap(({ findings }) => findings)).toEqual([]);
  const { checklists, checks } = parse(text);
  return { checks, checklists, ...checklists["pull-request"] };
}

// `?` marks a claim whose false tick only warns.
test.each([
  ["I wrote unit tests for this", "tests"],
  ["Tests and docs were updated", "tests docs"],
  ["If the behaviour changes, add a test", "tests?"],
  ["I added tests, or explained why none fit", "tests?"],
  ["Tests cover the new code", "tests?"],
  ["I ran the tests and updated the manual's docs", "docs tests-pass"],
  ["I updated the docs and all tests pass", "docs tests-pass"],
  ["No tests are needed", ""],
  ["I added a test plan", ""],
  ["This needs a documentation change", ""],
  ["I read the documentation", ""],
  ["The documentation is up to date", "docs?"],
  ["I added docstrings", ""],
  ["I updated the docs in the docs repo", ""],
  ["I added a note under docs/changelog/", "changelog"],
  ["The title is fit for the changelog", ""],
  ["已添加单元测试", "tests?"],
  ["CI is green", "tests-pass"],
  ["The linter reports nothing", "lint"],
  ["My title uses Conventional Commits", "title"],
  ["My commits are Conventional Commits", "commits"],
  ["The title begins with the area, as in [parser]", "title-tag?"],
  ["Every commit is signed off", "dco"],
  ["My commits are signed with GPG", ""],
  ["Resolves #xxx", "issue"],
  ["I linked an issue or a design note", "issue?"],
  ["I searched the linked issues for duplicates", ""],
  ["I wrote a summary of the change", "description"],
  ["No TODOs remain", "no-todo"],
  ["I applied the right labels", "label?"],
  ["This is not a draft", "ready"],
])("%s claims: %s", (text, expected) => {
  const claims = claimsIn(text, { asides: "", namesFile: false, isConventional: false });
  expect(claims.map(({ topic, doubt }) => topic + (doubt ? "?" : "")).join(" ")).toBe(expected);
});

describe("the template's shape", () => {
  const kinds = "- [ ] Bug fix\n- [ ] Feature\n";
  const yesNo = "- [ ] Yes\n- [ ] No\n";

  test.each([
    [`## Kind\n<!-- Choose only one. -->\n${kinds}`, ["exactly-one"]],
    ["## Tried on\n\nTick one or more:\n\n- [ ] Linux\n- [ ] macOS\n", ["at-least-one"]],
    [`## Kind\n${kinds}- [ ] Other\n`, ["at-least-one"]],
    [`## Kind\n${kinds}`, ["any"]],
    [
      "## Rules\nMake only one change, and check each one of these:\n- [ ] It is small\n- [ ] It is neat\n",
      [],
    ],
    [`Is it breaking?\n${yesNo}\nIf so, was that agreed?\n${yesNo}`, ["exactly-one", "at-most-one"]],
    [
      `- Is it public?\n  - [ ] Yes\n    - If so, was it reviewed?\n      - [ ] Yes\n      - [ ] No\n  - [ ] No\n`,
      ["exactly-one", "exactly-one"],
    ],
    [yesNo, ["exactly-one"]],
  ])("choices %#", async (template, ticks) => {
    const { sections = {} } = await guess(template);
    expect(Object.values(sections).map(({ tick }) => tick)).toEqual(ticks);
  });

  test("a Yes claims what its question asks", async () => {
    const { items } = await guess(`Is it breaking?\n${yesNo}\nDid you add tests?\n${yesNo}`);
    expect(items).toEqual({ tests: { match: "Yes", under: "Did you add tests?" } });
  });

  test("text to replace is a placeholder, and an example of a format is not", async () => {
    const items = [
      "Closes #xxx",
      "I ran `try <AREA>`",
      "It is named `news/<ID>.md`",
      "The message starts with `Fix #issue`",
    ];
    const { placeholders } = await guess(items.map((item) => `- [ ] ${item}\n`).join(""));
    expect(placeholders).toEqual(["#xxx", "<AREA>"]);
  });

  test.each([
    ["If users will notice:", true],
    ["Tick a box also if it does not apply.", true],
    ["Tick what you did. If you are unsure, ask. Delete what does not apply.", undefined],
  ])("below %j an item is conditional: %s", async (lead, conditional) => {
    expect((await guess(`${lead}\n\n- [ ] I added tests\n`)).items.tests.conditional).toBe(conditional);
  });

  test("a reviewer's section", async () => {
    const { sections } = await guess("- [ ] It works\n\n## For the reviewer\n\n- [ ] I read it\n");
    expect(sections.reviewer).toEqual({ under: "For the reviewer", "ticked-by": "reviewer" });
  });

  test("several templates share a check", async () => {
    const { checks, checklists } = await guess([
      "- [ ] I added tests\n",
      "- [ ] A regression test is included\n",
    ]);
    expect(Object.keys(checklists)).toHaveLength(2);
    expect(checks).toEqual({ codeowner: {}, tests: expect.objectContaining({ verifies: "tests" }) });
  });

  test("an item's text stays text in the policy", async () => {
    const { items } = await guess('- [ ] Added tests: {a, "b"} #1 &c *d\n');
    expect(items.tests.match).toBe('Added tests: {a, "b"} #1 &c *d');
  });
});

describe("the repository", () => {
  test("fragments that are named after the pull request", async () => {
    const { checks } = await guess("- [ ] I added a news file named after the PR number\n", {
      "news/1.fix": "",
    });
    const fits = globMatcher([checks.changelog.with.files.replace("{number}", "7")]);
    const paths = ["news/7.fix", "news/next/pr-7.md", "news/17.fix", "news/70.fix"];
    expect(paths.filter(fits)).toEqual(paths.slice(0, 2));
  });

  const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, ""]));
  const ENTRY = "- [ ] I added a changelog entry\n";

  test.each([
    [ENTRY, ["NEWS.rst", "news/1.fix", "src/history/a.js"], { files: ["news/**", "NEWS.rst"] }],
    [ENTRY, ["p/a/CHANGELOG.md", "p/b/CHANGELOG.md"], { files: "**/CHANGELOG.md", "per-folder": "p/*" }],
    [ENTRY, ["p/a/CHANGELOG.md", "p/b/CHANGELOG.md", "p/c/x.js"], { "per-folder": ["p/a", "p/b"] }],
    ["- [ ] I added tests\n", ["a/b_test.go", "vendor/x/tests/y.go"], { files: "**/*_test.*" }],
    ["- [ ] I updated `docs/a.md`\n", ["docs/a.md", "docs/b.md"], { files: "docs/a.md" }],
  ])("files %#", async (template, paths, options) => {
    expect(Object.values((await guess(template, empty(...paths))).checks).at(-1).with).toMatchObject(options);
  });

  test.each([
    ["on: [pull_request]\njobs: { test: {}, test-nightly: { if: x }, docs: {} }", { with: { name: "test" } }],
    [
      "on: pull_request\njobs: { a: { name: 'Build ${{ matrix.os }}', steps: [{ run: go test }] } }",
      { with: { name: "Build *" } },
    ],
    ["on: pull_request\njobs: { test: { name: '${{ matrix.os }}' } }", { uses: "workflow-run" }],
    ["on: { pull_request: { paths-ignore: ['**.md'] } }\njobs: { test: {} }", { paths: ["**", "!**/*.md"] }],
    ["on: schedule\njobs: { test: {} }", undefined],
    ["on: [", undefined],
  ])("workflows %#", async (workflow, expected) => {
    const { checks } = await guess("- [ ] The tests pass\n", { ".github/workflows/ci.yml": workflow });
    expect(checks["tests-pass"]).toEqual(expected && expect.anything());
    expect(checks["tests-pass"] ?? {}).toMatchObject(expected ?? {});
  });
});

test("--template picks the file, and an audit uses the policy before it is committed", () => {
  const {
    directory: cwd,
    git,
    commit,
  } = temporaryRepository({ ...USUAL, "forms/change.md": "- [ ] I added tests\n" });
  commit({ "src/a.js": "new" });
  git("commit", "--amend", "--message", "Add a (#5)");
  expect(signoff(["init", "--template", "gone.md"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no file gone.md"),
  });
  const { stdout } = signoff(["init", "--template", "forms/change.md", "--filled-by", "author"], { cwd });
  expect(stdout).toMatch(/blocks +tests +I added tests\n$/);
  const audit = signoff(["audit", "--repo", ".", "--since", "2020-01-01", "--format", "json"], { cwd });
  expect(JSON.parse(audit.stdout)).toMatchObject({ beforePolicy: 1, pulls: [{ pr: 5 }] });
});

test("the built-in policy fits its template", async () => {
  const template = readFileSync("checklists/starter-pull-request.md", "utf8");
  const body = template.replace("<!--", "Empty lists parse.\n<!--").replace(/\[ \] (?=Bug|I added)/g, "[x] ");
  const judged = (head: object) =>
    evaluateScenario({
      policy: "extends: starter-pull-request",
      base: { [TEMPLATE]: template, ".github/CODEOWNERS": "* @owner\n" },
      head: { "a.test.js": "test", ...head },
      pull: { body },
      posts: [{ kind: "review", reviewState: "approved" }],
    });
  expect(await judged({})).toMatchObject({ verdict: "REJECTED", summary: "Blocking issue: Changelog." });
  expect(await judged({ "CHANGELOG.md": "Fixed." })).toMatchObject({ summary: "The approval holds." });
});
