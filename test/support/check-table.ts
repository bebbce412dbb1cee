import { describe, test } from "vitest";
import { checkTable as publicCheckTable, type Row, type Scenario } from "../../src/testing/index.ts";

export type { Row };

/** The public `checkTable`, under a heading of Vitest's. */
export function checkTable(id: string, shared: Scenario, rows: Row[], title = id) {
  describe(title, () => publicCheckTable(id, { ...shared, test }, rows));
}
