import { checkTable } from "../../support/check-table.ts";
import { policyWith, SMALL_SIGNOFF, smallGate } from "../../support/small-gate.ts";

const policy = (lookups = "example/notes") =>
  policyWith(
    `  link:\n    with:\n      url: example/notes/pull/\n      what: the release notes\n      merged: true\nlookups:\n  repositories: ${lookups}\n`,
  );
const linking = (...urls: string[]) => [{ body: `${SMALL_SIGNOFF}\nNotes: ${urls.join(" and ")}` }];
const notes = (number: number) => `https://github.com/example/notes/pull/${number}`;
const STATES = { 1: "merged", 2: "open", 3: "closed" };
const linkedPull = async (_repository: string, number: number) =>
  STATES[number] ? { state: STATES[number], mergedAt: null, commit: "", paths: [] } : null;

checkTable("link", smallGate({ base: policy(), evidence: { linkedPull } }), [
  { name: "a merged pull request", posts: linking(`${notes(1)}/files`), status: "pass" },
  { name: "no link", status: "fail", says: "no link to the release notes" },
  {
    name: "an open pull request beside a merged one",
    posts: linking(notes(1), notes(2)),
    status: "fail",
    says: "is open",
  },
  { name: "closed without a merge", posts: linking(notes(3)), status: "fail", says: "is closed" },
  { name: "no such pull request", posts: linking(notes(4)), status: "fail", says: "can be found" },
  {
    name: "the same path on another host",
    posts: linking("https://elsewhere.example/example/notes/pull/1"),
    status: "fail",
  },
  {
    name: "a repository that the policy does not list",
    base: policy("example/other"),
    posts: linking(notes(1)),
    status: "unverified",
    says: "`lookups`",
  },
  { name: "no sign-off yet", posts: [], status: "unverified", cause: "awaited" },
]);

const saying = (words: string) => [{ body: `${SMALL_SIGNOFF}\n${words}` }];

checkTable(
  "link",
  smallGate({ base: policyWith("  link:\n    with: { url: example/bench/issues/\\d+ }\n") }),
  [
    { name: "a number", posts: saying("Fixes #123"), status: "pass" },
    { name: "a number with its repository", posts: saying("See example/bench#123."), status: "pass" },
    { name: "another repository's number", posts: saying("Fixes example/other#123"), status: "fail" },
  ],
  "a link to an issue",
);
