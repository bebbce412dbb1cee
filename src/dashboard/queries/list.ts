import type { AuditRecord } from "../../records/record.ts";
import type { ListFilter } from "../filters.ts";
import { idList, type Repository } from "./repositories.ts";

export interface ListedRecord extends AuditRecord {
  /** The repository's name and the pull request's title as they are now. */
  repository: string;
  title: string;
}

export interface RecordList {
  records: ListedRecord[];
  /** The `before` of the next page, if there is one. */
  next: string | null;
}

interface Row extends Omit<ListedRecord, "entry"> {
  entry: string;
  cursor: string;
}

const ALSO_LABELLED =
  "AND EXISTS (SELECT 1 FROM labels o WHERE o.label = ? AND o.at = l.at AND o.record_id = l.record_id)";

/** The rarest first, since the query walks the first label and looks up the others. */
function labelsOf({ kind = "verdict", verdict, signer, check }: ListFilter): string[] {
  const labels = [
    kind !== "verdict" && kind,
    signer && `signer:${signer.toLowerCase()}`,
    check && `check:${check}`,
    verdict && `verdict:${verdict}`,
  ].filter((label) => typeof label === "string");
  return labels.length > 0 ? labels : [kind];
}

/** Selects from `labels`, newest first, and ends in two more parameters: a limit and an offset. */
function matching(
  repositories: readonly Repository[],
  filter: ListFilter,
): { sql: string; values: unknown[] } {
  const [first, ...others] = labelsOf(filter);
  // "U" sorts after the "T" of every time on that day.
  const end = `${filter.to ?? "9999"}U`;
  const [cursorAt = end, cursorId = 0] = filter.before?.split("_") ?? [];
  const [at, id] = cursorAt < end ? [cursorAt, Number(cursorId)] : [end, 0];
  return {
    sql: `SELECT l.at, l.record_id FROM labels l
      WHERE l.label = ? AND l.at >= ? AND (l.at, l.record_id) < (?, ?)
        AND l.repository_id IN (SELECT value FROM json_each(?)) ${others.map(() => ALSO_LABELLED).join(" ")}
      ORDER BY l.at DESC, l.record_id DESC LIMIT ? OFFSET ?`,
    values: [first, filter.from ?? "", at, id, idList(repositories), ...others],
  };
}

export async function listRecords(
  db: D1Database,
  repositories: readonly Repository[],
  filter: ListFilter,
  size: number,
): Promise<RecordList> {
  const { sql, values } = matching(repositories, filter);
  const query = db.prepare(`
    SELECT page.at || '_' || r.id AS cursor, r.digest, r.entry, p.title, n.name AS repository
    FROM (${sql}) page
      CROSS JOIN records r ON r.id = page.record_id
      CROSS JOIN pulls p ON p.repository_id = r.repository_id AND p.pr = r.pr
      CROSS JOIN repositories n ON n.id = p.repository_id
    ORDER BY page.at DESC, page.record_id DESC`);
  const { results } = await query.bind(...values, size + 1, 0).all<Row>();
  const rows = results.slice(0, size);
  return {
    records: rows.map(({ repository, title, digest, entry }) => ({
      repository,
      title,
      digest,
      entry: JSON.parse(entry),
    })),
    next: results.length > size ? (rows.at(-1)?.cursor ?? null) : null,
  };
}

export async function matchesMoreThan(
  db: D1Database,
  repositories: readonly Repository[],
  filter: ListFilter,
  count: number,
): Promise<boolean> {
  const { sql, values } = matching(repositories, filter);
  return (
    (await db
      .prepare(sql)
      .bind(...values, 1, count)
      .first()) !== null
  );
}
