// `signoff-bot/testing`. Whatever is exported here keeps working in later releases.

import assert from "node:assert/strict";
import { stringify } from "yaml";
import type { Check } from "../core/check.ts";
import type { Pack } from "../core/pack.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import { evaluate } from "../engine/evaluate.ts";
import type { Cause, CheckResult, Status } from "../engine/evaluation.ts";
import { withBuiltInPacks } from "../packs/built-in.ts";
import { loadPolicy } from "../policy/load.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { type Scenario, scenarioEvidence } from "./scenario.ts";

export type { Files, Scenario } from "./scenario.ts";

/** One case: a pull request, and what the check must say about it. */
export interface Row extends Scenario {
  name: string;
  /** The check's options, where the row has no `policy` and its files hold none. */
  with?: Record<string, unknown>;
  status: Status;
  cause?: Cause;
  blocks?: boolean;
  /** Must occur in the summary or in a finding. */
  says?: string | RegExp;
  /** `path:line` of one finding. */
  at?: string;
}

/** What all rows share. A row's `base` and `evidence` add to these, and its other fields replace them. */
export interface Table extends Scenario, Pick<Row, "with"> {
  /** The `test` function of your test runner, such as `node:test` or Vitest. */
  test(name: string, run: () => Promise<void>): unknown;
  /** Packs whose checks, policies or fields the rows use. */
  packs?: readonly Pack[];
}

const builtIn = withBuiltInPacks();

function policyFor(id: string, options: Row["with"]): string {
  return stringify({
    checklists: { review: { template: "checklist.md" } },
    checks: { [id]: { with: options } },
  });
}

async function resultOf(id: string, packs: PackSet, row: Row): Promise<CheckResult | undefined> {
  const hasPolicyFile = Boolean({ ...row.base, ...row.rules }[POLICY_PATH]);
  const text = row.policy ?? (hasPolicyFile ? undefined : policyFor(id, row.with));
  const policy = text === undefined ? undefined : await loadPolicy(text, packs);
  const { checks } = await evaluate(scenarioEvidence(row), { packs, policy, only: [id] });
  return checks.find((check) => check.id === id);
}

function compare(result: CheckResult | undefined, { status, cause, blocks, says, at }: Row): void {
  const findings = result?.findings ?? [];
  const texts = findings.flatMap(({ message, fix, paste, url }) => [message, fix, paste, url]);
  const said = [result?.summary, ...texts].filter(Boolean).join("\n");
  const expected = { status, cause, blocks };
  for (const field of ["status", "cause", "blocks"] as const) {
    const message = `Expected ${field} ${expected[field]}, but it is ${result?.[field]}. The check said:\n${said}`;
    if (field === "status" || expected[field] !== undefined)
      assert.equal(result?.[field], expected[field], message);
  }
  if (says) {
    const isSaid = typeof says === "string" ? said.includes(says) : said.search(says) >= 0;
    assert.ok(isSaid, `Expected the check to say ${says}, but it said:\n${said}`);
  }
  const places = findings.map(({ path, line }) => `${path}:${line}`);
  if (at)
    assert.ok(places.includes(at), `Expected a finding at ${at}, but they are at: ${places.join(", ")}`);
}

/**
 * Registers one test for each row. A row runs through the same engine as a real pull request.
 *
 * @param check A check of your own, or the id of a check in the table's `policy` or `packs`.
 * @example
 * checkTable(fileCount, { test, with: { most: 1 } }, [
 *   { name: "one file", head: { "a.js": "1" }, status: "pass" },
 *   { name: "two files", head: { "a.js": "1", "b.js": "2" }, status: "fail", says: "Too many" },
 * ]);
 */
export function checkTable(check: Check | string, table: Table, rows: readonly Row[]): void {
  const { test, packs: given = [], ...shared } = table;
  if (typeof test !== "function")
    throw new Error("checkTable needs your test runner's function: checkTable(check, { test }, rows).");
  if (rows.length === 0) throw new Error("checkTable needs at least one row.");
  const id = typeof check === "string" ? check : check.meta.id;
  const isPacked = typeof check === "string" || given.some(({ checks }) => checks?.includes(check));
  const added = isPacked ? given : [...given, { name: "checkTable", checks: [check] }];
  const packs = added.length > 0 ? withBuiltInPacks(added) : builtIn;
  for (const own of rows) {
    const base = { ...shared.base, ...own.base };
    const row = { ...shared, ...own, base, evidence: { ...shared.evidence, ...own.evidence } };
    test(`${row.status}: ${row.name}`, async () => compare(await resultOf(id, packs, row), row));
  }
}
