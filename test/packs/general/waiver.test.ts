import { createHash } from "node:crypto";
import { MAX_WAIVER_LENGTH } from "../../../src/core/waiver-file.ts";
import { checkTable } from "../../support/check-table.ts";
import { policyWith, SMALL_SIGNOFF, smallGate } from "../../support/small-gate.ts";

const policy = (more = "") =>
  policyWith(`  waiver:
    with:
      changed: vendor/**
      added: test\\.skip
      in: test/**
      file: waivers/{number}.md
      topics: { a reason: why|because, an end: until }
      links: { an issue: /issues/\\d }
${more}`);
const LINKED = policy("      linked: true\n");
const OWN = "waivers/7.md";
const ISSUE = "https://github.com/example/bench/issues/3";
const TEXT = `# Why\nThe parser drops blank lines.\n# Until\nThe next major release.\n\n${ISSUE}\n`;
const SKIP = "test.skip('slow');\n";
const vendored = { "vendor/lib.js": "two\n" };
const waived = (text = TEXT, path = OWN) => ({ ...vendored, [path]: text });
const linking = (url: string) => [{ body: `${SMALL_SIGNOFF}\nWaiver: ${url}` }];
const blob = (path: string, repository = "example/bench") =>
  `https://github.com/${repository}/blob/topic/${path}`;
const gate = smallGate({ base: { ...policy(), "vendor/lib.js": "one\n", "test/old.js": SKIP } });

checkTable(
  "waiver",
  gate,
  [
    { name: "nothing guarded", status: "not-applicable" },
    { name: "a guarded path", head: vendored, status: "fail", says: "a reason, an end and an issue" },
    { name: "a guarded file removed", head: { "vendor/lib.js": null }, status: "fail" },
    {
      name: "a guarded file renamed away",
      head: { "vendor/lib.js": null, "src/lib.js": "one\n" },
      renames: { "src/lib.js": "vendor/lib.js" },
      status: "fail",
    },
    { name: "an added line", head: { "test/new.js": `\n${SKIP}` }, status: "fail", at: "test/new.js:2" },
    { name: "a second such line", head: { "test/old.js": SKIP + SKIP }, status: "fail" },
    { name: "such a line in another folder", head: { "src/app.js": SKIP }, status: "not-applicable" },
    { name: "an old line", head: { "test/old.js": `setUp();\n${SKIP}` }, status: "not-applicable" },
    { name: "a removed line", head: { "test/old.js": "\n" }, status: "not-applicable" },
    {
      name: "an old line in a renamed file",
      head: { "test/old.js": null, "test/new.js": SKIP },
      renames: { "test/new.js": "test/old.js" },
      status: "not-applicable",
    },
    {
      name: "a file renamed into the folder that is read",
      base: { "drafts/new.js": SKIP },
      head: { "drafts/new.js": null, "test/new.js": SKIP },
      renames: { "test/new.js": "drafts/new.js" },
      status: "fail",
    },
  ],
  "what needs a waiver",
);

checkTable(
  "waiver",
  gate,
  [
    { name: "headings", head: waived(), status: "pass" },
    { name: "CRLF", head: waived(TEXT.replaceAll("\n", "\r\n")), status: "pass" },
    {
      name: "plain paragraphs",
      head: waived(`We edit it because the parser drops lines.\n\nIt stays until ${ISSUE} is closed.`),
      status: "pass",
    },
    {
      name: "labels on following lines",
      head: waived(`Why: the parser drops lines\nUntil: the next release\n${ISSUE}`),
      status: "pass",
    },
    {
      name: "an answer below its label",
      head: waived(`Why:\n\n- the parser drops lines\n\nUntil:\nthe next release\n\n${ISSUE}`),
      status: "pass",
    },
    {
      name: "a table",
      head: waived(`| Why | the parser drops lines |\n| Until | the next release |\n\n${ISSUE}`),
      status: "pass",
    },
    {
      name: "an empty label above a filled one",
      head: waived(`Why:\nUntil: the next major release\n\n${ISSUE}`),
      status: "fail",
      says: "does not give a reason.",
    },
    {
      name: "an empty label below a filled one",
      head: waived(`${ISSUE}\n\nWhy: the parser drops blank lines\nUntil:`),
      status: "fail",
      says: "does not give an end.",
    },
    {
      name: "an empty heading",
      head: waived(TEXT.replace("The parser drops blank lines.", "")),
      status: "fail",
      says: "does not give a reason.",
    },
    { name: "no link", head: waived(TEXT.replace(ISSUE, "")), status: "fail", says: "an issue" },
    { name: "another number", head: waived(TEXT, "waivers/8.md"), status: "fail", says: "another one" },
    {
      name: "any number, where it is unknown",
      head: waived(TEXT, "waivers/8.md"),
      pull: { number: null },
      status: "pass",
    },
    {
      name: "too long",
      head: waived(TEXT.padEnd(MAX_WAIVER_LENGTH + 1)),
      status: "unverified",
      blocks: true,
    },
  ],
  "the waiver's text",
);

checkTable(
  "waiver",
  { ...gate, base: { ...gate.base, ...LINKED }, head: waived() },
  [
    { name: "to the file", posts: linking(`${blob(OWN)}#why`), status: "pass" },
    {
      name: "to its place among the changed files",
      posts: linking(
        `https://github.com/example/bench/pull/7/files#diff-${createHash("sha256").update(OWN).digest("hex")}`,
      ),
      status: "pass",
    },
    { name: "in the author's fork", posts: linking(blob(OWN, "author/bench")), status: "pass" },
    { name: "none", status: "fail", says: `/${OWN}` },
    { name: "to another waiver", posts: linking(blob("waivers/77.md")), status: "fail" },
    { name: "no sign-off yet", posts: [], status: "pass" },
  ],
  "the sign-off's link",
);

checkTable(
  "waiver",
  smallGate({
    base: policyWith("  waiver:\n    with: { changed: vendor/**, file: 'waivers/{number}.md' }\n"),
  }),
  [
    { name: "any text", head: waived("It is needed.\n"), status: "pass" },
    ...["", " \n\n", "<!-- Say why. -->\n"].map((text) => ({
      name: JSON.stringify(text),
      head: waived(text),
      status: "fail" as const,
      says: "is empty",
    })),
  ],
  "a waiver with no topics",
);
