import { type CountedPeriod, countByPeriod, type DayCount, type Period } from "../../records/periods.ts";
import { addDays } from "../../text/dates.ts";
import { type ListedRecord, listRecords } from "./list.ts";
import { idList, type Repository } from "./repositories.ts";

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
  /** By the names in the `tallies` table. */
  totals: Record<string, number>;
  verdicts: CountedPeriod[];
}

const IN_PERIOD = "repository_id IN (SELECT value FROM json_each(?)) AND day BETWEEN ? AND ?";
const TOTALS = `SELECT name, sum(count) AS count FROM tallies WHERE ${IN_PERIOD} GROUP BY name`;
const VERDICTS_BY_DAY = `SELECT day, name, sum(count) AS count FROM tallies
  WHERE ${IN_PERIOD} AND name LIKE 'verdict:%' GROUP BY day, name`;
const WAITS = `SELECT n.name AS repository, p.pr, p.title, p.waiting_since AS since, count(*) OVER () AS total
  FROM pulls p INDEXED BY pulls_waiting CROSS JOIN repositories n ON n.id = p.repository_id
  WHERE p.waiting_since < ? AND p.repository_id IN (SELECT value FROM json_each(?))
  ORDER BY p.waiting_since LIMIT ${MAX_LISTED_WAITS}`;

export function lastDays(now: string, days: number): Period {
  const to = now.slice(0, 10);
  return { from: addDays(to, 1 - days), to };
}

export async function readTotals(
  db: D1Database,
  repositories: readonly Repository[],
  { from, to }: Period,
): Promise<Record<string, number>> {
  const { results } = await db
    .prepare(TOTALS)
    .bind(idList(repositories), from, to)
    .all<Omit<DayCount, "day">>();
  return Object.fromEntries(results.map(({ name, count }) => [name, count]));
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
  now: string,
  days: number,
): Promise<Overview> {
  const period = lastDays(now, days);
  const ids = idList(repositories);
  const longAgo = new Date(Date.parse(now) - LONG_WAIT_HOURS * 3_600_000).toISOString();
  const [merges, overrides, waits, totals, byDay] = await Promise.all([
    listRecords(db, repositories, { ...period, kind: "unapproved-merge" }, LATEST),
    listRecords(db, repositories, { ...period, kind: "override" }, LATEST),
    db.prepare(WAITS).bind(longAgo, ids).all<Wait & { total: number }>(),
    readTotals(db, repositories, period),
    db.prepare(VERDICTS_BY_DAY).bind(ids, period.from, period.to).all<DayCount>(),
  ]);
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
