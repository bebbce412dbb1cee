import { expect, test } from "vitest";
import { evaluate, parseChecklist } from "../../src/index.ts";
import { callSignoff, signoff } from "../support/run-cli.ts";
import { SMALL_FILES, SMALL_SIGNOFF } from "../support/small-gate.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

function topicBranch(files = SMALL_FILES as Record<string, string>) {
  const repository = temporaryRepository(files);
  repository.git("checkout", "-b", "topic");
  repository.commit({ "src/app.js": "two\n", "src/ünï code.js": "new\n" });
  return repository;
}

const CHECK = ["check", "--base", "main", "--head", "topic", "--repo"];
const check = (directory: string, more: string[], input?: string) =>
  signoff([...CHECK, directory, ...more], { input });

test("the command and the library give the same JSON", async () => {
  const { directory } = topicBranch();
  const at = "2026-12-01T10:00Z";
  const printed = check(
    directory,
    ["--signoff", "-", "--signer", "@owner", "--at", at, "--pr", "3", "--format", "json"],
    SMALL_SIGNOFF,
  );
  const evaluation = await evaluate({
    repo: directory,
    base: "main",
    head: "topic",
    pr: 3,
    at: new Date(at),
    signoff: { signer: "owner", body: SMALL_SIGNOFF },
  });
  expect(evaluation.verdict).toBe("APPROVED");
  expect(JSON.parse(printed.stdout)).toEqual(evaluation);
  expect(parseChecklist(SMALL_SIGNOFF).items.map(({ ticked }) => ticked)).toEqual([true, true]);
});

test("without a sign-off it judges the change alone, from a bare clone or a subfolder too", () => {
  const { directory } = topicBranch();
  for (const place of [directory, `${directory}/.git`, `${directory}/src`]) {
    expect(check(place, ["--format", "markdown"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("**PENDING**"),
    });
  }
});

test.each([
  [["--head", "nowhere"], "The clone has no commit `nowhere`."],
  [["--repo", "/no/such/folder"], "/no/such/folder"],
  [["--policy", "inferencx"], "Did you mean `inferencex`?"],
  [["--only", "templte"], "Did you mean `template`?"],
  [["--at", "04/08/2026"], "Expected ISO 8601"],
  [["--signoff", "gone.md", "--signer", "owner"], "Cannot read gone.md"],
  [["--signoff", "-"], "--signoff needs --signer"],
  [["--signoff", "", "--signer", "owner"], "--signoff needs a file"],
  [["--signoff", ".", "--signer", "owner"], "it is a folder"],
  [["--publish"], "--publish needs a pull request's URL."],
])("%j exits 2, and one line says why", async (more, reason) => {
  const { status, stdout, stderr } = await callSignoff([...CHECK, topicBranch().directory, ...more]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(reason)]);
});

test("a head that adds nothing to the base is named as the cause", () => {
  expect(check(topicBranch().directory, ["--base", "topic", "--head", "main"]).stdout).toContain(
    "The change touches no file",
  );
});

test("a repository with no policy is told how to get one", () => {
  expect(check(topicBranch({ "src/app.js": "" }).directory, [])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("signoff init"),
  });
});
