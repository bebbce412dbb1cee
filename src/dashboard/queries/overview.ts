import { VERDICTS } from "../../engine/evaluation.ts";
import { type CountedPeriod, countByPeriod, type DayCount, type Period } from "../../records/periods.ts";
import { label } from "../../records/summary.ts";
import { addDays } from "../../text/dates.ts";
import type { CheckNames } from "./checks.ts";
import { type ListedRecord, listRecords } from "./list.ts";
import { IN_LIST, idList, type Repository } from "./repositories.ts";

export const LONG_WAIT_HOURS = 48;
const MAX_LISTED_WAITS = 50;
const LATEST = 4;

export interface Wait {
  repository: string;
  pr: number;
  title: string;
  since: string;
}

export interface Overview extends Period {
  unapprovedMerges: ListedRecord[];
  overrides: ListedRecord[];
  /** Open now, whatever the period; the longest first. */
  waits: Wait[];
  waitCount: number;
  /** Of `verdict:VERDICT`, `check:ID` (rejections), `within:SECONDS`, `override`, `merge` and `unapproved-merge`. */
  totals: Record<string, number>;
  verdicts: CountedPeriod[];
}

const IN_REPOSITORIES = `repository_id ${IN_LIST}`;
// The tallies of verdicts, checks and overrides count each evaluation and edit, so those come from labels.
const TALLIES = `SELECT name, sum(count) AS count FROM tallies WHERE ${IN_REPOSITORIES} AND day BETWEEN ? AND ?
  AND (name LIKE 'within:%' OR name LIKE '%merge') GROUP BY name`;
const LABELLED = `FROM json_each(?) CROSS JOIN labels ON label = value
  WHERE ${IN_REPOSITORIES} AND at >= ? AND at < ? || 'U'`;
const LABELS = `SELECT key AS name, count(*) AS count ${LABELLED} GROUP BY key`;
const LABELS_BY_DAY = `SELECT substr(at, 1, 10) AS day, key AS name, count(*) AS count ${LABELLED} GROUP BY key, day`;
const WAITS = `SELECT n.name AS repository, p.pr, p.title, p.waiting_since AS since, count(*) OVER () AS total
  FROM pulls p INDEXED BY pulls_waiting CROSS JOIN repositories n ON n.id = p.repository_id
  WHERE p.waiting_since < ? AND p.repository_id ${IN_LIST}
  ORDER BY p.waiting_since LIMIT ${MAX_LISTED_WAITS}`;

export function lastDays(now: string, days: number): Period {
  const to = now.slice(0, 10);
  return { from: addDays(to, 1 - days), to };
}

export async function countUnsummarized(
  db: D1Database,
  repositories: readonly Repository[],
): Promise<number> {
  const query = db.prepare(
    `SELECT count(*) AS count FROM pulls INDEXED BY pulls_to_summarize WHERE summarized < seq AND ${IN_REPOSITORIES}`,
  );
  return (await query.bind(idList(repositories)).first<number>("count")) ?? 0;
}

/** The totals of one family, such as `check`, the highest first. */
export function ranked(totals: Record<string, number>, family: string): [name: string, count: number][] {
  return Object.entries(totals)
    .filter(([name]) => name.startsWith(`${family}:`))
    .map(([name, count]): [string, number] => [name.slice(family.length + 1), count])
    .sort(([, one], [, other]) => other - one);
}

export async function readOverview(
  db: D1Database,
  repositories: readonly Repository[],
  checks: CheckNames,
  now: string,
  days: number,
): Promise<Overview> {
  const period = lastDays(now, days);
  const ids = idList(repositories);
  const longAgo = new Date(Date.parse(now) - LONG_WAIT_HOURS * 3_600_000).toISOString();
  const count = (sql: string, labels?: string[][]): Promise<D1Result<DayCount>> =>
    db
      .prepare(sql)
      .bind(...(labels ? [JSON.stringify(Object.fromEntries(labels))] : []), ids, period.from, period.to)
      .all<DayCount>();
  const rejections = checks.all.map(({ id }) => [`check:${id}`, label.first("REJECTED", id)]);
  const [merges, overrides, waits, tallies, labelled, byDay] = await Promise.all([
    listRecords(db, { repositories, ...period, kind: "unapproved-merge" }, LATEST),
    listRecords(db, { repositories, ...period, kind: "override", repeats: "hide" }, LATEST),
    db.prepare(WAITS).bind(longAgo, ids).all<Wait & { total: number }>(),
    count(TALLIES),
    count(LABELS, [...rejections, ["override", label.firstOverride]]),
    count(
      LABELS_BY_DAY,
      VERDICTS.map((verdict) => [`verdict:${verdict}`, label.first(verdict)]),
    ),
  ]);
  const totals: Record<string, number> = {};
  for (const { name, count } of [tallies, labelled, byDay].flatMap(({ results }) => results))
    totals[name] = (totals[name] ?? 0) + count;
  return {
    ...period,
    unapprovedMerges: merges.records,
    overrides: overrides.records,
    waits: waits.results.map(({ total: _total, ...wait }) => wait),
    waitCount: waits.results[0]?.total ?? 0,
    totals,
    verdicts: countByPeriod(period, byDay.results),
  };
}
