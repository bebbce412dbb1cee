import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catalogue } from "../packs/inferencex/catalogue/sample.ts";
import { agentic, master, recipe, TODAY, todayEntry, todayRow } from "../packs/inferencex/fixtures.ts";
import { callSignoff, signoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

const tuned = (args = {}) => ({ [TODAY.recipe]: recipe({ args: { "tensor-parallel-size": 8, ...args } }) });
const FILES = {
  ".github/signoff.yaml": TODAY.policy,
  ".github/CODEOWNERS": "* @owner\n",
  "inferencex-e2e/docs/MODELS.md": catalogue(),
  "inferencex-e2e/docs/PR_REVIEW_CHECKLIST.md": "## Template\n\n```\n- [ ] I read it.\n```\n",
  [TODAY.master]: master({ lynx: todayEntry({ scenarios: agentic([todayRow()]) }) }),
  ...tuned(),
};
const dryRun = (cwd: string, ...flags: string[]) => callSignoff(["validate", "--dry-run", ...flags], { cwd });

test("a sound checkout passes, and each row says what it covered", () => {
  const { status, stdout } = signoff(["validate", "--dry-run"], {
    cwd: temporaryRepository(FILES).directory,
  });
  expect(stdout).toMatch(/^stream-interval .* in the launch of `lynx`/m);
  expect(stdout).not.toMatch(/^(?:runs|recipes) /m);
  expect(status).toBe(0);
});

test("what would fail is reported by check, from the files as they are on disk", async () => {
  const { directory, write } = temporaryRepository(FILES);
  write(tuned({ "stream-interval": 100 }));
  const { status, stdout } = await dryRun(directory);
  expect(stdout).toContain(`${TODAY.recipe}:6`);
  expect(stdout).toMatch(/^stream-interval +1 would fail$/m);
  expect(status).toBe(1);
});

test("a deleted recipe and a catalogue in an unknown form are reported as JSON too", async () => {
  const { directory, write } = temporaryRepository(FILES);
  write({ [TODAY.recipe]: null, "inferencex-e2e/docs/MODELS.md": "Ask us.\n" });
  expect(JSON.parse((await dryRun(directory, "--format", "json")).stdout).dryRun).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ id: "consistency", status: "fail" }),
      expect.objectContaining({ id: "deprecations", cause: "unreadable" }),
    ]),
  );
});

test("a folder outside git will do", async () => {
  const { directory } = temporaryRepository(FILES);
  rmSync(join(directory, ".git"), { recursive: true });
  expect((await dryRun(directory)).status).toBe(0);
});

test.each([
  ["no master config", { [TODAY.master]: null }, "There is nothing to judge"],
  [
    "no check that takes part",
    { ".github/signoff.yaml": "extends: starter\n" },
    "None of the policy's checks",
  ],
])("with %s it does not pass", async (_name, changes, message) => {
  const { directory, write } = temporaryRepository(FILES);
  write(changes);
  expect(await dryRun(directory)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
