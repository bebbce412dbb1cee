import type { Period } from "../../records/periods.ts";
import type { Item } from "../../records/summary.ts";
import { afterDay } from "../../text/dates.ts";
import { idList, type Repository } from "./repositories.ts";

/** The sign-offs to count: those of a period, perhaps of one signer, or only their answers to one item. */
export interface Counting extends Period {
  repositories: readonly Repository[];
  signer?: string;
  item?: number;
}

interface AnswerCounts {
  signoffs: number;
  ticks: number;
  /** Ticks that a check found false. */
  falseTicks: number;
  /** Boxes that were marked N/A, or excused in another way. */
  excused: number;
}

export interface SignerFigures extends AnswerCounts {
  signer: string;
  /** Overrides that were in force on their sign-offs. */
  overrides: number;
  medianSecondsToSign: number | null;
}

export interface StoredItem extends Item {
  repositoryId: number;
  repository: string;
}

export interface ItemFigures extends StoredItem, AnswerCounts {
  empty: number;
}

const OF_ANSWERS = `coalesce(sum(a.state = 'ticked'), 0) AS ticks, coalesce(sum(a.found_false), 0) AS falseTicks,
  coalesce(sum(a.state = 'excused'), 0) AS excused`;
const OF_SIGNOFFS = "sum(s.ticks) AS ticks, sum(s.false_ticks) AS falseTicks, sum(s.excused) AS excused";
const ITEM = `i.id, i.repository_id AS repositoryId, (SELECT name FROM repositories WHERE id = i.repository_id) AS repository,
  i.checklist, i.number, i.text, i.checks`;

function withChecks<Row extends { checks: string }>(row: Row): Omit<Row, "checks"> & { checks: string[] } {
  return { ...row, checks: JSON.parse(row.checks) };
}

function median(values: number[]): number | null {
  const sorted = values.sort((one, other) => one - other);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

/** Those with the most false ticks first. */
export async function readSigners(db: D1Database, counting: Counting): Promise<SignerFigures[]> {
  const { repositories, from, to, signer = null, item = null } = counting;
  const query = db.prepare(`
    SELECT s.signer, count(*) AS signoffs, ${item ? OF_ANSWERS : OF_SIGNOFFS}, sum(s.overrides) AS overrides,
      json_group_array(s.seconds_to_sign) FILTER (WHERE s.seconds_to_sign IS NOT NULL) AS seconds
    FROM signoffs s INDEXED BY ${signer ? "signoffs_by_signer" : "signoffs_by_time"}
      ${item ? "CROSS JOIN answers a ON a.item_id = ?5 AND a.at = s.at AND a.signoff_id = s.id" : ""}
    WHERE s.at >= ?1 AND s.at < ?2 AND s.repository_id IN (SELECT value FROM json_each(?3))
      AND ${signer ? "s.signer = ?4" : "?4 IS NULL"} AND ${item ? "true" : "?5 IS NULL"}
    GROUP BY s.signer ORDER BY falseTicks DESC, signoffs DESC, s.signer`);
  const { results } = await query
    .bind(from, afterDay(to), idList(repositories), signer, item)
    .all<Omit<SignerFigures, "medianSecondsToSign"> & { seconds: string }>();
  return results.map(({ seconds, ...row }) => ({ ...row, medianSecondsToSign: median(JSON.parse(seconds)) }));
}

/** The items that were answered in the period, or were in a template then, in their templates' order. */
export async function readItems(db: D1Database, counting: Counting): Promise<ItemFigures[]> {
  const { repositories, from, to, signer = null, item = null } = counting;
  const answers = signer
    ? `CROSS JOIN signoffs s INDEXED BY signoffs_by_signer ON s.signer = ?4 AND s.at >= ?1 AND s.at < ?2
       CROSS JOIN answers a ON a.item_id = i.id AND a.at = s.at AND a.signoff_id = s.id`
    : "LEFT JOIN answers a ON a.item_id = i.id AND a.at >= ?1 AND a.at < ?2 AND ?4 IS NULL";
  const query = db.prepare(`
    SELECT ${ITEM}, count(a.state) AS signoffs, ${OF_ANSWERS}, coalesce(sum(a.state = 'empty'), 0) AS empty
    FROM items i INDEXED BY items_by_repository ${answers}
    WHERE i.repository_id IN (SELECT value FROM json_each(?3)) AND i.id = coalesce(?5, i.id)
    GROUP BY i.repository_id, i.id HAVING signoffs > 0 OR i.seen_at >= ?1 OR i.id = ?5
    ORDER BY repository, i.checklist, i.number, i.seen_at DESC`);
  const { results } = await query
    .bind(from, afterDay(to), idList(repositories), signer, item)
    .all<Omit<ItemFigures, "checks"> & { checks: string }>();
  return results.map(withChecks);
}

export async function readItem(db: D1Database, id: number): Promise<StoredItem | null> {
  const query = db.prepare(`SELECT ${ITEM} FROM items i WHERE i.id = ?`);
  const row = await query.bind(id).first<Omit<StoredItem, "checks"> & { checks: string }>();
  return row && withChecks(row);
}
