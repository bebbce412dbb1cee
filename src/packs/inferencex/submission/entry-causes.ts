import { entriesAt, fingerprint, firstDifference, nodeAt, type YamlNode } from "../../../engine/pack-api.ts";
import type { Cause, Point } from "./model.ts";
import { ROWS_FIELD, SCENARIO_FIELDS } from "./points.ts";

function changedFields(after: YamlNode, before: YamlNode, skipped: string[], path: string): Cause[] {
  const fields = new Set([...entriesAt(after), ...entriesAt(before)].map(([field]) => field));
  return [...fields]
    .filter((field) => !skipped.includes(field))
    .filter((field) => fingerprint(nodeAt(after, field)) !== fingerprint(nodeAt(before, field)))
    .map((field) => ({ kind: "entry-field", field, path, line: (nodeAt(after, field) ?? after).line }));
}

/** Equal for rows that run alike, if their entries do. */
export function rowIdentity({ scenario, row }: Point): string {
  return `${scenario.type} ${scenario.name} ${fingerprint(row)}`;
}

function sharedFields(one: YamlNode, other: YamlNode): number {
  return entriesAt(one).filter(([key, value]) => fingerprint(value) === fingerprint(nodeAt(other, key)))
    .length;
}

/** Where a row first differs from the row that it most resembles. */
function changedLine(point: Point, replaced: Point[]): number {
  const likeness = replaced.map(({ row }) => sharedFields(point.row, row));
  const nearest = replaced[likeness.indexOf(Math.max(...likeness))];
  return firstDifference(point.row, nearest?.row) ?? point.line;
}

/** Beyond this many replaced rows in a scenario, a changed row is reported at its first line. */
const MAX_COMPARED_ROWS = 50;

/** What the master config's own change does to each row of an entry that was there before. */
export function causesInEntry(after: Point[], before: Point[], entryBefore: YamlNode): Map<Point, Cause[]> {
  const [first] = after;
  if (!first) return new Map();
  const { path } = first;
  const shared = changedFields(first.entry.fields, entryBefore, SCENARIO_FIELDS, path);
  const twins = new Map(before.map((point) => [rowIdentity(point), point]));
  const kept = new Set(after.map(rowIdentity));
  const replaced = [...twins].filter(([identity]) => !kept.has(identity)).map(([, point]) => point);
  const scenarios = new Set(before.map(({ scenario }) => scenario.name));

  function causesOf(point: Point): Cause[] {
    const { scenario } = point;
    if (!scenarios.has(scenario.name))
      return [{ kind: "new-scenario", path, line: scenario.line }, ...shared];
    const twin = twins.get(rowIdentity(point));
    if (twin) return [...shared, ...changedFields(scenario.fields, twin.scenario.fields, [ROWS_FIELD], path)];
    const peers = replaced.filter((old) => old.scenario.name === scenario.name);
    const line = peers.length > MAX_COMPARED_ROWS ? point.line : changedLine(point, peers);
    return [...shared, { kind: "row", path, line }];
  }
  return new Map(after.map((point) => [point, causesOf(point)]));
}
