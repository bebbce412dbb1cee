import { expect, test } from "vitest";
import { evaluate } from "../../../src/engine/evaluate.ts";
import { Clone } from "../../../src/git/clone.ts";
import { gitEvidence } from "../../../src/git/git-evidence.ts";
import { checkTable } from "../../support/check-table.ts";
import { packs } from "../../support/packs.ts";
import { type Files, NOW, post } from "../../support/scenario.ts";
import { policyWith, SMALL_FILES, SMALL_SIGNOFF, smallGate } from "../../support/small-gate.ts";
import { temporaryRepository } from "../../support/temporary-repository.ts";

const EARLIER = "e".repeat(40);
const signedEarlier = { body: SMALL_SIGNOFF, commit: EARLIER };
const commits = { [EARLIER]: { "src/app.js": "other\n" } };

checkTable("freshness", smallGate(), [
  { name: "written against the head", status: "pass" },
  {
    name: "an empty commit came after",
    posts: [signedEarlier],
    commits: { [EARLIER]: { "src/app.js": "two\n" } },
    status: "pass",
  },
  {
    name: "a push changed a file",
    posts: [signedEarlier],
    commits,
    status: "fail",
    says: "`src/app.js` is edited differently",
  },
  {
    name: "an edit does not renew it",
    posts: [{ ...signedEarlier, editedAt: NOW, editors: ["owner"] }],
    commits,
    status: "fail",
  },
  {
    name: "the signer confirmed",
    posts: [signedEarlier, { body: "/signoff confirm" }],
    commits,
    status: "pass",
  },
  {
    name: "someone else confirmed",
    posts: [signedEarlier, { body: "/signoff confirm", author: "author" }],
    commits,
    status: "fail",
  },
  {
    name: "a writer edited the command in",
    posts: [signedEarlier, { body: "/signoff confirm", editors: ["author"] }],
    commits,
    status: "fail",
  },
  {
    name: "the command is in a dismissed review",
    posts: [signedEarlier, { body: "/signoff confirm", kind: "inline", reviewState: "dismissed" }],
    commits,
    status: "fail",
  },
  {
    name: "the command is only quoted",
    posts: [signedEarlier, { body: "> /signoff confirm" }],
    commits,
    status: "fail",
  },
  {
    name: "confirmed before the push",
    posts: [signedEarlier, { body: "/signoff confirm", commit: EARLIER }],
    commits,
    status: "fail",
  },
  {
    name: "the signed commit is gone",
    posts: [signedEarlier],
    status: "fail",
    says: "can no longer be read",
  },
  {
    name: "its commit cannot be determined",
    posts: [{ body: SMALL_SIGNOFF, commit: null }],
    status: "unverified",
    cause: "awaited",
    says: "/signoff confirm",
  },
  { name: "retargeted since", pull: { retargetedAt: NOW }, status: "fail", says: "another branch" },
  { name: "retargeted before", pull: { retargetedAt: "2026-01-01T00:00:00Z" }, status: "pass" },
]);

const script = (...steps: string[]) => `${steps.join("\n")}\n`;
const config = (one: string, two: string) =>
  `one:\n  image: ${one}\n  rows:\n    - 1\ntwo:\n  image: ${two}\n  rows:\n    - 1\n`;
const entry = (text: string, link = "XXX") => `- text: ${text}\n  link: ${link}\n`;

const START = {
  "run.sh": script("a", "b", "c", "d", "e"),
  "config.yaml": config("v1", "v1"),
  "log.yaml": entry("first", "1"),
};

interface History {
  name: string;
  signed: Files;
  main: Files;
  /** The pull request's files once it stands on the new main. */
  now: Files;
  stale?: string;
}

const histories: History[] = [
  {
    name: "main changed another file",
    signed: { "run.sh": script("a", "B") },
    main: { "other.txt": "x" },
    now: { "run.sh": script("a", "B") },
  },
  {
    name: "main changed the same file elsewhere",
    signed: { "run.sh": script("a", "b", "c", "D", "e") },
    main: { "run.sh": script("0", "a", "b", "c", "d", "e") },
    now: { "run.sh": script("0", "a", "b", "c", "D", "e") },
  },
  {
    name: "the merge undid main's edit",
    signed: { "run.sh": script("a", "b", "c", "D", "e") },
    main: { "run.sh": script("0", "a", "b", "c", "d", "e") },
    now: { "run.sh": script("a", "b", "c", "D", "e") },
    stale: "`run.sh` is edited differently",
  },
  {
    name: "the same line was added at another place",
    signed: { "run.sh": script("a", "new", "b", "c", "d", "e") },
    main: { "run.sh": script("a", "b", "c", "d", "e", "f") },
    now: { "run.sh": script("a", "b", "c", "new", "d", "e", "f") },
    stale: "`run.sh`",
  },
  {
    name: "main changed another key",
    signed: { "config.yaml": config("v2", "v1") },
    main: { "config.yaml": config("v1", "v5") },
    now: { "config.yaml": config("v2", "v5") },
  },
  {
    name: "the merge hid an edit",
    signed: { "config.yaml": config("v2", "v1") },
    main: { "config.yaml": config("v1", "v5") },
    now: { "config.yaml": config("v3", "v5") },
    stale: "`one.image` differs",
  },
  {
    name: "the same edit moved to another key",
    signed: { "config.yaml": config("v2", "v1") },
    main: { "other.txt": "x" },
    now: { "config.yaml": config("v1", "v2") },
    stale: "`two.image` differs",
  },
  {
    name: "a row landed in the entry that main added after it",
    signed: { "config.yaml": `${config("v1", "v1")}    - 2\n` },
    main: { "config.yaml": `${config("v1", "v1")}three:\n  rows:\n    - 1\n` },
    now: { "config.yaml": `${config("v1", "v1")}three:\n  rows:\n    - 1\n    - 2\n` },
    stale: "`two.rows` differs",
  },
  {
    name: "a log entry moved down and had its link filled in",
    signed: { "log.yaml": entry("first", "1") + entry("mine") },
    main: { "log.yaml": entry("first", "1") + entry("theirs", "2") },
    now: { "log.yaml": entry("first", "1") + entry("theirs", "2") + entry("mine", "3") },
  },
  {
    name: "a log entry was reworded",
    signed: { "log.yaml": entry("first", "1") + entry("mine") },
    main: {},
    now: { "log.yaml": entry("first", "1") + entry("better") },
    stale: "`log.yaml`",
  },
  {
    name: "an old log entry's link was changed",
    signed: { "log.yaml": entry("first", "1") + entry("mine") },
    main: {},
    now: { "log.yaml": entry("first", "9") + entry("mine") },
    stale: "`log.yaml`",
  },
  {
    name: "a file was added",
    signed: { "a.txt": "x" },
    main: {},
    now: { "a.txt": "x", "b.txt": "y" },
    stale: "`b.txt` is now added too",
  },
  {
    name: "a file was dropped",
    signed: { "a.txt": "x", "b.txt": "y" },
    main: {},
    now: { "a.txt": "x" },
    stale: "`b.txt` is no longer changed",
  },
  {
    name: "main took part of the change",
    signed: { "a.txt": "x", "b.txt": "y" },
    main: { "b.txt": "y" },
    now: { "a.txt": "x" },
  },
  {
    name: "a binary file differs",
    signed: { "a.bin": "\0one" },
    main: {},
    now: { "a.bin": "\0two" },
    stale: "`a.bin`",
  },
];

test.each(histories)("on a new base: $name", async ({ signed, main, now, stale }) => {
  const policy = policyWith("freshness:\n  append-only-lists: log.yaml\n  filled-in: link\n");
  const repository = temporaryRepository({ ...SMALL_FILES, ...policy, ...START });
  repository.git("checkout", "-b", "signed");
  const signedCommit = repository.commit(signed);
  repository.git("checkout", "main");
  repository.commit(main);
  repository.git("checkout", "-b", "topic");
  repository.commit(now);

  const clone = new Clone(repository.directory);
  const outside = { posts: async () => [post({ body: SMALL_SIGNOFF, commit: signedCommit })] };
  const evidence = await gitEvidence(clone, { base: "main", head: "topic", at: NOW, outside });
  const [result] = (await evaluate(evidence, { packs, only: ["freshness"] }).finally(() => clone.close()))
    .checks;
  expect(result.status, result.summary).toBe(stale ? "fail" : "pass");
  if (stale) expect(result.summary).toContain(stale);
});
