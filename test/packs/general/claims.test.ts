// The checks for the claims that pull request templates make most often.
import { expect, test } from "vitest";
import { EvidenceError } from "../../../src/text/evidence-error.ts";
import { loadPolicy } from "../../support/all-packs.ts";
import { checkTable } from "../../support/check-table.ts";
import { policyWith, SMALL_POLICY, smallGate } from "../../support/small-gate.ts";

const entry = (id: string, options: object) => `  ${id}:\n    with: ${JSON.stringify(options)}\n`;
const using = (id: string, options: object, files = {}) => ({ ...policyWith(entry(id, options)), ...files });
const binary = (name: string) => ({
  file: async (_commit: string, path: string) => ({ id: path, text: path === name ? null : "" }),
});
/** For rows that replace `file`, through which the policy is otherwise read. */
const policyOf = (id: string, options: object) => SMALL_POLICY + entry(id, options);

const OLD = "# Changes\n\n- First.\n- Second one.\n";
const updated = (options: object) => using("file-updated", options, { "CHANGELOG.md": OLD });
const changelog = (text: string | null) => ({ "src/app.js": "two\n", "CHANGELOG.md": text });
const packages = updated({ files: "**/CHANGELOG.md", when: "**/src/**", "per-folder": "packages/*" });
const fragments = updated({ files: "news/{number}.*" });

checkTable("file-updated", smallGate({ base: updated({ files: ["CHANGELOG.md", "news/**"] }) }), [
  { name: "one of the files gains a line", head: changelog(`${OLD}- Third.\n`), status: "pass" },
  { name: "a new file", head: { "news/a.md": "新功能" }, status: "pass" },
  { name: "no such file changes", status: "fail", says: "adds nothing to `CHANGELOG.md` or `news/**`" },
  ...Object.entries({
    "a blank line": `${OLD}\n`,
    "an empty bullet": `${OLD}- \n`,
    "a comment": `${OLD}<!-- later\nperhaps -->\n`,
    "an entry is lost": "# Changes\n\n- First.\n",
    "entries swap": "# Changes\n\n- Second one.\n- First.\n",
    "spacing and line ends": OLD.replaceAll(" ", "  ").replaceAll("\n", "\r\n"),
  }).map(([name, text]) => ({ name, head: changelog(text), status: "fail" as const, says: "gains no text" })),
  { name: "the file is deleted", head: changelog(null), status: "fail" },
  {
    name: "the file only moves",
    head: { "CHANGELOG.md": null, "news/all.md": OLD },
    renames: { "news/all.md": "CHANGELOG.md" },
    status: "fail",
  },
  {
    name: "only a picture",
    policy: policyOf("file-updated", { files: "news/**" }),
    head: { "news/a.png": "x" },
    evidence: binary("news/a.png"),
    status: "unverified",
    cause: "judgement",
  },
  { name: "its own fragment", base: fragments, head: { "news/7.fix": "Fixed." }, status: "pass" },
  {
    name: "another's fragment",
    base: fragments,
    head: { "news/77.fix": "Fixed." },
    status: "fail",
    says: "news/7.*",
  },
  {
    name: "no number is known",
    base: fragments,
    pull: { number: null },
    status: "unverified",
    cause: "awaited",
  },
  {
    name: "each package has its entry",
    base: packages,
    head: { "packages/a/src/x": "1", "packages/a/CHANGELOG.md": "A", "packages/b/test/x": "1" },
    status: "pass",
  },
  {
    name: "the entry is in another package",
    base: packages,
    head: { "packages/a/src/x": "1", "packages/ab/CHANGELOG.md": "B" },
    status: "fail",
    says: "in `packages/a`",
  },
  { name: "nothing that needs it changes", base: packages, head: { "a.txt": "1" }, status: "not-applicable" },
  {
    name: "a test beside the code",
    base: updated({ files: "tests/**", "or-line": "#\\[test\\]" }),
    head: { "src/lib.rs": "#[test]\nfn parses() {}\n" },
    status: "pass",
  },
]);

const noTodo = { in: "src/**", "must-not-match": "\\bTODO\\b" };
checkTable(
  "added-lines",
  smallGate({ base: using("added-lines", noTodo, { "src/old.js": "// TODO old\n", "a.js": "// TODO\n" }) }),
  [
    { name: "an old line stays", head: { "src/old.js": "new\n  // TODO old\n" }, status: "pass" },
    { name: "a new one", head: { "src/app.js": "one\n// TODO later\n" }, status: "fail", at: "src/app.js:2" },
    { name: "outside the paths", head: { "notes.md": "TODO" }, status: "not-applicable" },
    {
      name: "a file moves in",
      head: { "a.js": null, "src/a.js": "// TODO\n" },
      renames: { "src/a.js": "a.js" },
      status: "fail",
    },
    {
      name: "a file that is not text",
      policy: policyOf("added-lines", noTodo),
      evidence: binary("src/app.js"),
      status: "unverified",
    },
    { name: "a required line", base: using("added-lines", { "must-match": "^two" }), status: "pass" },
    { name: "a missing line", base: using("added-lines", { "must-match": "^one" }), status: "fail" },
  ],
);

const title = (text: string, status: "pass" | "fail") => ({ name: text, pull: { title: text }, status });
const commits = (...messages: string[]) => ({
  commitMessages: async () =>
    messages.map((message, index) => ({
      id: String(index).repeat(40),
      parents: message.startsWith("Merge") ? ["a", "b"] : ["a"],
      message,
      author: { name: "Dev", email: "dev@example.invalid" },
    })),
});
const dco = using("message-format", { in: "commits", format: "dco" });
const SIGNED = "One\n\nSigned-off-by: Dev <dev@example.invalid>";

checkTable(
  "message-format",
  smallGate({ base: using("message-format", { in: "title", format: "conventional-commits" }) }),
  [
    title("fix: accept an empty list", "pass"),
    title("feat(api/v2)!: drop the old route", "pass"),
    title('Revert "fix: accept an empty list"', "pass"),
    title("Accept an empty list", "fail"),
    title("fix:no space", "fail"),
    title("fix(): empty scope", "fail"),
    title("Fix the parser: lists", "fail"),
    {
      ...title("misc: tidy", "fail"),
      base: using("message-format", { in: "title", format: "conventional-commits", types: ["fix", "feat"] }),
      says: "the type `misc`",
    },
    { ...title("WIP: x", "fail"), base: using("message-format", { in: "title", "must-not-match": "^wip" }) },
    { name: "a clone with no title", pull: { notGiven: ["title"] }, status: "unverified", says: "--title" },
    { name: "signed, and a merge", base: dco, evidence: commits(SIGNED, "Merge main"), status: "pass" },
    {
      name: "one is not signed",
      base: dco,
      evidence: commits(SIGNED, "Two"),
      status: "fail",
      says: "1111111, `Two`",
    },
    {
      name: "signed by someone else",
      base: dco,
      evidence: commits("One\n\nSigned-off-by: Other <other@example.invalid>"),
      status: "fail",
      says: "for its author",
    },
    {
      name: "a trailer in a sentence",
      base: dco,
      evidence: commits(SIGNED.replace("\n\n", " ")),
      status: "fail",
    },
    { name: "only merges", base: dco, evidence: commits("Merge main"), status: "not-applicable" },
    {
      name: "a pattern over each commit",
      base: using("message-format", { in: "commits", "must-match": "^ABC-\\d+" }),
      evidence: commits("ABC-1 One", "Two\n\nABC-2"),
      status: "fail",
    },
  ],
);

const results = (list: [name: string, conclusion: string | null, source?: string][]) => async () =>
  list.map(([name, conclusion, source = "builder"]) => ({ name, conclusion, source, url: null }));
const runs = (...list: Parameters<typeof results>[0]) => ({ checkRuns: results(list) });
const refused = () => Promise.reject(new EvidenceError("unreadable", "Grant `statuses: read`."));

checkTable(
  "ci-result",
  smallGate({
    base: using("ci-result", { name: ["unit", "lint*"], source: "builder" }),
    evidence: { checkRuns: results([]), commitStatuses: results([["lint/js", "success", "builder[bot]"]]) },
  }),
  [
    {
      name: "a check run and a status",
      evidence: runs(["Unit (22)", "success"], ["other", "failure"]),
      status: "pass",
    },
    {
      name: "one leg fails",
      evidence: runs(["unit (20)", "failure"], ["unit (22)", "success"]),
      status: "fail",
    },
    { name: "a namesake fails", evidence: runs(["unit", "failure"], ["unit", "success"]), status: "fail" },
    {
      name: "a cancelled run was replaced",
      evidence: runs(["unit", "cancelled"], ["unit", "success"]),
      status: "pass",
    },
    { name: "skipped", evidence: runs(["unit", "skipped"]), status: "fail" },
    { name: "neutral", evidence: runs(["unit", "neutral"]), status: "fail" },
    {
      name: "running again",
      evidence: runs(["unit", "success"], ["unit", null]),
      status: "unverified",
      cause: "awaited",
    },
    { name: "not reported", status: "unverified", cause: "awaited", says: "`unit` from `builder` has not" },
    { name: "from someone else", evidence: runs(["unit", "success", "author"]), status: "unverified" },
    {
      name: "our own check does not count",
      base: using("ci-result", { name: "*" }),
      evidence: { ...runs(["signoff", "success"]), commitStatuses: results([]) },
      status: "unverified",
    },
    {
      name: "no permission for statuses, and none needed",
      evidence: { ...runs(["unit", "success"], ["lint", "success"]), commitStatuses: refused },
      status: "warn",
      says: "statuses: read",
    },
    {
      name: "no permission for statuses, and one needed",
      evidence: { ...runs(["unit", "success"]), commitStatuses: refused },
      status: "unverified",
      blocks: true,
    },
  ],
);

const TEMPLATE = `## 📝 Summary

<!-- Say what changes. -->
Please replace this sentence with the reason
for your change, as in #500.

**Risks**:

**Rollout**:

## Checklist

- [ ] It is small.
`;
const template = { ".github/pull_request_template.md": TEMPLATE };
const body = (text: string) => ({ name: text, pull: { body: `${TEMPLATE}\n${text}` } });
const KINDS = { 41: "issue", 500: "issue", 7: "pull-request", 8: "pull-request" };

checkTable(
  "issue-link",
  smallGate({
    base: using("issue-link", {}, template),
    evidence: { issueKind: async (_, number) => KINDS[number] ?? "nothing" },
  }),
  [
    ...[
      "Fixes #41.",
      "(GH-41)",
      "_#41_",
      "Example/bench#41",
      "[it](https://github.com/example/bench/issues/41#top)",
      "#9 or #41",
    ].map((text) => ({ ...body(text), status: "pass" as const })),
    ...[
      "",
      "#xxx",
      "`#41`",
      "<!-- #41 -->",
      "```\n#41\n```",
      "&#41;",
      "https://a.example/example/bench/issues/41",
      "https://a.example/a/b#41",
    ].map((text) => ({ ...body(text), status: "fail" as const, says: "links no issue" })),
    { ...body("Fixes #9"), status: "fail", says: "no issue `#9`" },
    { ...body("This is #7"), status: "fail" },
    { ...body("Replaces #8"), status: "unverified", cause: "judgement" },
    { ...body("other/project#41"), status: "unverified", cause: "judgement", says: "`lookups`" },
    {
      ...body("In a clone, #41"),
      evidence: { issueKind: async () => "unknown" },
      status: "unverified",
      blocks: false,
    },
    { ...body("Refused: #41"), evidence: { issueKind: refused }, status: "unverified", blocks: true },
    { ...body("**Closes:** #41"), base: using("issue-link", { closing: true }), status: "pass" },
    { ...body("See #41"), base: using("issue-link", { closing: true }), status: "fail" },
  ],
);

const edited = (name: string, from: string | RegExp, to: string) => ({
  name,
  pull: { body: TEMPLATE.replace(from, to) },
});
const risks = using("section-filled", { heading: "Risks" }, template);
const whole = using("section-filled", { words: 3 }, template);

checkTable("section-filled", smallGate({ base: using("section-filled", { heading: "Summary" }, template) }), [
  { ...edited("its own words", "<!-- Say what changes. -->", "Lists parse."), status: "pass" },
  { ...edited("a log under its own heading", "<!--", "### Before\n```\ncrash\n```\n<!--"), status: "pass" },
  { ...edited("untouched", "", ""), status: "fail", says: "nothing besides the template's" },
  { ...edited("wrapped anew", "reason\nfor", "reason for"), status: "fail" },
  { ...edited("written inside the comment", "Say what changes.", "Lists parse."), status: "fail" },
  { ...edited("a stub", "<!-- Say what changes. -->", "TODO ..."), status: "fail" },
  { ...edited("words in the next section", "- [ ]", "Lists parse.\n- [ ]"), status: "fail" },
  { ...edited("the heading is gone", "## 📝 Summary", "Lists parse."), status: "fail", says: "is missing" },
  {
    ...edited("the rest of a label is no answer", "", ""),
    base: using("section-filled", { heading: "Please replace" }, template),
    status: "fail",
  },
  { ...edited("after a label", "**Risks**:", "**Risks**: none"), base: risks, status: "pass" },
  { ...edited("after the next label", "**Rollout**:", "**Rollout**: at once"), base: risks, status: "fail" },
  { ...edited("anywhere", /$/, "\nEmpty lists parse."), base: whole, status: "pass" },
  {
    ...edited("only a tick and a link", "[ ] It is small.", "[x] It is very small.\n\nFixes #4"),
    base: whole,
    status: "fail",
  },
  {
    name: "a clone with no description",
    pull: { notGiven: ["body"] },
    status: "unverified",
    cause: "awaited",
  },
]);

checkTable("pull-state", smallGate({ base: using("pull-state", { label: "kind/*", draft: false }) }), [
  { name: "labelled and ready", pull: { labels: ["Kind/Bug"] }, status: "pass" },
  { name: "a draft", pull: { labels: ["kind/bug"], draft: true }, status: "fail", says: "is a draft" },
  { name: "another label", pull: { labels: ["bug"] }, status: "fail", says: "no label `kind/*`" },
]);

test.each([
  ["file-updated", { files: "news/{pr}.md" }, "no other placeholder than {number}"],
  ["added-lines", {}, "`must-match` or `must-not-match`"],
  ["message-format", { in: "title", format: "dco" }, "`in: commits`"],
  ["ci-result", { name: [] }, "at least one name"],
  ["pull-state", {}, "`label`, `title`, `draft` or `author`"],
])("%s refuses options that could check nothing", (id, options, message) => {
  expect(() => loadPolicy(policyOf(id, options))).toThrow(message);
});
