import { type Cell, csvRows } from "../../records/csv.ts";
import type { Audit, AuditedPull } from "./audit.ts";
import { reasonFor } from "./summary.ts";

const PULL_COLUMNS = ["pr", "merged_at", "commit", "title", "result"];

function pullCells({ pr, mergedAt, commit, title, result }: AuditedPull): Cell[] {
  return [pr, mergedAt, commit, title, result];
}

/** A row for each finding, or one bare row for a pull request with none. */
function findingRows(pull: AuditedPull): Cell[][] {
  const found = pull.checks.flatMap(({ id, status, findings }) =>
    findings.map(({ level, path, line, message }): Cell[] => [id, status, level, path, line, message]),
  );
  return (found.length > 0 ? found : [Array(6).fill(null)]).map((cells) => [...pullCells(pull), ...cells]);
}

function changeRows(pull: AuditedPull): Cell[][] {
  const { changes = [] } = pull;
  return changes.map(({ check, before, after, summary }) => [
    ...pullCells(pull),
    check,
    before,
    after,
    summary,
  ]);
}

export function csvReport({ pulls, compared, source, from, directPushes }: Audit): string {
  if (compared)
    return csvRows([[...PULL_COLUMNS, "check", "before", "after", "summary"], ...pulls.flatMap(changeRows)]);
  const header = [...PULL_COLUMNS, "check", "status", "level", "path", "line", "message"];
  if (source === "clone" && from === undefined) return csvRows([header, ...pulls.flatMap(findingRows)]);
  const merged = pulls.flatMap((pull) =>
    findingRows(pull).map((row) => [...row, reasonFor(pull), pull.commits.join(" ")]),
  );
  const result = source === "clone" ? "no pull request" : "pushed directly";
  const direct = directPushes.map(({ commit, at, title }) => [
    null,
    at,
    commit,
    title,
    result,
    ...Array(7).fill(null),
    commit,
  ]);
  return csvRows([[...header, "reason", "commits"], ...merged, ...direct]);
}
