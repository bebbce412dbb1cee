import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { callSignoff, signoff } from "../support/run-cli.ts";
import { SMALL_FILES, SMALL_POLICY } from "../support/small-gate.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

const POLICY = ".github/signoff.yaml";

test("from an unrelated repository to a right REJECTED and a right APPROVED", () => {
  const { directory: cwd, git, commit } = temporaryRepository({ "src/app.js": "one\n" });
  const read = (path: string) => readFileSync(join(cwd, path), "utf8");
  expect(signoff(["init", "--owner", "lead"], { cwd }).stdout).toContain("Next:");

  const uncommented = read(POLICY).replace(/ {2}# changelog:[\s\S]*?CHANGELOG\.md/, (rule) =>
    rule.replaceAll("  # ", "  "),
  );
  commit({ [POLICY]: uncommented });
  const validation = signoff(["validate"], { cwd });
  expect(validation.status).toBe(0);
  expect(validation.stdout).toMatch(/changelog +The changelog tells/);
  expect(validation.stdout).toMatch(/attested only +The tests pass/);

  git("checkout", "-b", "topic");
  commit({ "src/app.js": "two\n" });
  const change = ["--repo", ".", "--base", "main", "--head", "topic"];
  const input = signoff(["draft", ...change], { cwd }).stdout.replaceAll("[ ]", "[x]");
  const check = (signer: string) =>
    signoff(["check", ...change, "--signoff", "-", "--signer", signer], { cwd, input });
  expect(check("lead")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^REJECTED[\s\S]*`CHANGELOG.md` does not/),
  });

  commit({ "CHANGELOG.md": "Two.\n" });
  expect(check("lead")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^APPROVED/) });
  expect(check("stranger")).toMatchObject({ status: 1, stdout: expect.stringContaining("FAIL codeowner") });
});

describe("init", () => {
  test("uses the template and CODEOWNERS that are there, and overwrites nothing", () => {
    const template =
      "\uFEFF## Before merging\r\n\r\n- [ ] Tests: added or updated\r\n- [ ] Tests: added for `edge` cases #1\r\n";
    const { directory: cwd, git } = temporaryRepository({
      ".github/PULL_REQUEST_TEMPLATE.md": template,
      "docs/CODEOWNERS": "* @lead\n",
    });
    expect(signoff(["init"], { cwd }).stdout).toContain(
      "Found .github/PULL_REQUEST_TEMPLATE.md, a checklist of 2 items.",
    );
    expect(git("status", "--short")).toBe(`?? ${POLICY}`);
    expect(JSON.parse(signoff(["validate", "--format", "json"], { cwd }).stdout)).toMatchObject({
      valid: true,
      problems: [],
    });
  });

  test("leaves an existing policy alone", () => {
    const { directory: cwd, git } = temporaryRepository({ [POLICY]: "extends: starter\n" });
    expect(signoff(["init"], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("nothing was written"),
    });
    expect(git("status", "--short")).toBe("");
  });
});

describe("validate", () => {
  test.each([
    [
      { [POLICY]: `${SMALL_POLICY}    advisry: true\n` },
      1,
      `${POLICY}:7:5: error: Unknown field \`advisry\`. Did you mean \`advisory\`?`,
    ],
    [{ [POLICY]: SMALL_POLICY.replace("CHECKLIST", "GONE") }, 1, "is not at `GONE.md`"],
    [{ "CHECKLIST.md": "No boxes.\n" }, 1, "CHECKLIST.md"],
    [
      {
        [POLICY]: SMALL_POLICY.replace(
          "checks:",
          "    items:\n      tests: { match: all tests pass }\nchecks:",
        ),
      },
      0,
      "warning: The policy's item `tests` matches no item",
    ],
  ])("problem %#", async (files, status, message) => {
    const { directory } = temporaryRepository({ ...SMALL_FILES, ...files });
    expect(await callSignoff(["validate", "--repo", directory])).toMatchObject({
      status,
      stdout: expect.stringContaining(message),
    });
  });

  test("the published JSON Schema is current (`npm run schema` renews it)", () => {
    expect(signoff(["validate", "--schema"]).stdout).toBe(
      readFileSync("checklists/policy.schema.json", "utf8"),
    );
  });
});
