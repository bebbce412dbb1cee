import { describe, expect, test } from "vitest";
import type { Cause, Status } from "../../src/engine/evaluation.ts";
import { evaluateScenario, type Scenario } from "./scenario.ts";

export interface Row extends Scenario {
  name: string;
  status: Status;
  cause?: Cause;
  blocks?: boolean;
  /** Must occur in the summary or in a finding. */
  says?: string | RegExp;
  /** `path:line` of one finding. */
  at?: string;
}

/** Runs one check of a policy over rows, each of which adds to the shared scenario. */
export function checkTable(id: string, shared: Scenario, rows: Row[], title = id) {
  describe(title, () => {
    test.each(rows)("$status: $name", async (row) => {
      const scenario = {
        ...shared,
        ...row,
        base: { ...shared.base, ...row.base },
        evidence: { ...shared.evidence, ...row.evidence },
      };
      const result = (await evaluateScenario(scenario, [id])).checks.find((check) => check.id === id);
      const findings = result?.findings ?? [];
      const said = [
        result?.summary,
        ...findings.flatMap(({ message, fix, paste, url }) => [message, fix, paste, url]),
      ]
        .filter(Boolean)
        .join("\n");
      expect(result?.status, said).toBe(row.status);
      if (row.cause) expect(result?.cause, said).toBe(row.cause);
      if (row.blocks !== undefined) expect(result?.blocks, said).toBe(row.blocks);
      if (row.says) expect(said).toMatch(row.says);
      if (row.at) expect(findings.map(({ path, line }) => `${path}:${line}`)).toContain(row.at);
    });
  });
}
