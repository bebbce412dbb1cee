import { beforeAll, expect, test } from "vitest";
import { APPROVED, POLICY, REJECTED, recordedPull } from "../records/recorded-pull.ts";
import { callSignoff, signoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

let exported: string;
let digest: string;

beforeAll(async () => {
  const { ledger, judge } = recordedPull();
  await judge(REJECTED);
  ({ digest } = await judge(APPROVED));
  exported = await ledger.export();
});

function replay(...args: string[]) {
  const files = { "export.json": exported, "lenient.yaml": POLICY.replace(/ {2}tests:\n[\s\S]*/, "") };
  return callSignoff(["replay", ...args], { cwd: temporaryRepository(files).directory });
}

test("an export that holds the comment's digest replays with no difference", async () => {
  const { status, stdout } = await replay("export.json", "--digest", digest.slice(0, 12).toUpperCase());
  expect([status, stdout]).toEqual([0, expect.stringContaining("2 verdicts replayed with no difference.")]);
});

test("--policy shows what another policy would have said, which is no failure", async () => {
  const { status, stdout } = await replay("export.json", "--policy", "lenient.yaml", "--format", "json");
  const verdicts = JSON.parse(stdout).verdicts.map(({ record, replayed }) => [
    record.entry.verdict,
    replayed.verdict,
  ]);
  expect([status, verdicts[0]]).toEqual([0, ["REJECTED", "APPROVED"]]);
});

test("an altered record, read from standard input, exits 1", () => {
  const input = exported.replace('"verdict":"REJECTED"', '"verdict":"APPROVED"');
  expect(signoff(["replay", "-"], { input })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("was altered"),
  });
});

test("a chain without the digest exits 1", async () => {
  const { status, stdout } = await replay("export.json", "--digest", "0".repeat(12));
  expect([status, stdout]).toEqual([1, expect.stringContaining("No record has the digest")]);
});

test.each([
  [["absent.json"], "no such file"],
  [["lenient.yaml"], "not JSON"],
  [["export.json", "--digest", "abc"], "12 to 64 hex digits"],
])("%j exits 2, saying why", async (args, why) => {
  expect(await replay(...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(why) });
});
