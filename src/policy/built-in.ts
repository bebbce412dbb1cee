import today from "../../checklists/inferencex.yaml";
import august from "../../checklists/inferencex-2026-08.yaml";
import starter from "../../checklists/starter.yaml";

export const BUILT_IN_POLICIES: ReadonlyMap<string, string> = new Map([
  ["starter", starter],
  ["inferencex", today],
  ["inferencex-2026-08", august],
]);
