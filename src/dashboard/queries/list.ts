import { VERDICTS, type Verdict } from "../../engine/evaluation.ts";
import type { AuditRecord } from "../../records/record.ts";
import { type Answer, label } from "../../records/summary.ts";
import { afterDay } from "../../text/dates.ts";
import type { ListFilter, Trait } from "../filters.ts";
import { IN_LIST, idList, type Repository } from "./repositories.ts";

export interface ListedSignoff {
  signer: string;
  /** The last one while it counted. */
  verdict: Verdict | null;
  /** The checks that ever blocked it. */
  blocking: string[];
  ticks: number;
  falseTicks: number;
  excused: number;
  overrides: number;
  secondsToSign: number | null;
  /** The answers that are not plain ticks. */
  remarks: Answer[];
}

export interface ListedRecord extends AuditRecord {
  /** The repository's name and the pull request's title as they are now. */
  repository: string;
  title: string;
  /** In the list of sign-offs. */
  signoff?: ListedSignoff;
  /** Of an override that has ended. */
  withdrawnAt?: string;
}

export interface RecordList {
  records: ListedRecord[];
  /** The `before` of the next page, if there is one. */
  next: string | null;
}

/** A filter whose check has been looked up, and the repositories that it covers. */
export interface Selection extends Omit<ListFilter, "check"> {
  repositories: readonly Repository[];
  checks?: readonly string[];
}

interface Row extends Pick<ListedRecord, "repository" | "title" | "digest"> {
  entry: string;
  cursor: string;
  signoff?: string;
  withdrawnAt?: string | null;
}

/** A condition, with the values of its parameters. */
type Condition = [sql: string, ...values: unknown[]];

/** A record needs one label of each list. The rarest is first, since the query walks it and looks up the others. */
function labelsOf({ kind = "verdict", verdict, signer, checks, repeats }: Selection): string[][] {
  const verdicts = verdict ? [verdict] : VERDICTS;
  const firsts = verdicts.flatMap((each) => (checks ?? [undefined]).map((check) => label.first(each, check)));
  const labels = [
    signer && [label.of(kind, "signer", signer)],
    repeats && kind === "verdict" && firsts,
    repeats && kind === "override" && [label.firstOverride],
    checks?.map((check) => label.of(kind, "check", check)),
    verdict && [label.of(kind, "verdict", verdict)],
  ].filter((each) => Array.isArray(each));
  return labels.length > 0 ? labels : [[kind]];
}

function labelConditions(selection: Selection): Condition[] {
  const [first = [], ...others] = labelsOf(selection);
  const also = `EXISTS (SELECT 1 FROM labels o WHERE o.label ${IN_LIST} AND o.at = l.at AND o.record_id = l.record_id)`;
  return [
    // With one label the index gives the order too.
    first.length === 1 ? ["l.label = ?", ...first] : [`l.label ${IN_LIST}`, JSON.stringify(first)],
    ...others.map((labels): Condition => [also, JSON.stringify(labels)]),
  ];
}

const TRAIT_CONDITIONS: Record<Trait, [ofSignoff: string, ofAnswer: string]> = {
  tick: ["l.ticks > 0", "a.state = 'ticked'"],
  "false-tick": ["l.false_ticks > 0", "a.found_false"],
  excuse: ["l.excused > 0", "a.state = 'excused'"],
  "empty-box": ["l.empty > 0", "a.state = 'empty'"],
  override: ["l.overrides > 0", "true"],
};

function signoffConditions({ signer, verdict, checks, item, with: trait }: Selection): Condition[] {
  const [ofSignoff, ofAnswer] = trait ? TRAIT_CONDITIONS[trait] : ["true", "true"];
  const answers = `EXISTS (SELECT 1 FROM answers a
    WHERE a.item_id = ? AND a.at = l.at AND a.signoff_id = l.id AND ${ofAnswer})`;
  const conditions: Condition[] = [[ofSignoff]];
  if (signer) conditions.push(["l.signer = ?", signer]);
  if (verdict) conditions.push(["l.verdict = ?", verdict]);
  if (checks)
    conditions.push([
      `EXISTS (SELECT 1 FROM json_each(l.blocking) WHERE value ${IN_LIST})`,
      JSON.stringify(checks),
    ]);
  if (item) conditions.push([answers, item]);
  return conditions;
}

/** Selects the time and the id of each row that matches. */
function matching(selection: Selection): { sql: string; id: string; values: unknown[] } {
  const { kind, from, to, before, repositories } = selection;
  const [table, id, own] =
    kind === "signoff"
      ? ["signoffs", "l.id", signoffConditions(selection)]
      : ["labels", "l.record_id", labelConditions(selection)];
  const end = afterDay(to ?? "9999");
  const [cursorAt = end, cursorId = 0] = before?.split("_") ?? [];
  const conditions: Condition[] = [
    ["l.at >= ?", from ?? ""],
    before && cursorAt < end ? [`(l.at, ${id}) < (?, ?)`, cursorAt, Number(cursorId)] : ["l.at < ?", end],
    [`l.repository_id ${IN_LIST}`, idList(repositories)],
    ...own,
  ];
  // A record may have several labels of one list.
  const distinct = kind !== "signoff" && labelsOf(selection)[0]?.length !== 1 ? "DISTINCT" : "";
  return {
    sql: `SELECT ${distinct} l.at, ${id} AS id FROM ${table} l WHERE ${conditions.map(([sql]) => sql).join(" AND ")}`,
    id,
    values: conditions.flatMap(([, ...values]) => values),
  };
}

const SIGNOFF = `json_object('signer', s.signer, 'verdict', s.verdict, 'blocking', json(s.blocking), 'ticks', s.ticks,
  'falseTicks', s.false_ticks, 'excused', s.excused, 'overrides', s.overrides, 'secondsToSign', s.seconds_to_sign,
  'remarks', json(s.remarks)) AS signoff`;
const WITHDRAWN_AT = `(SELECT w.at FROM records w
  WHERE r.kind = 'override' AND w.repository_id = r.repository_id AND w.pr = r.pr AND w.seq > r.seq AND w.kind = 'withdrawal'
    AND w.entry ->> 'postId' = r.entry ->> 'postId' AND w.entry ->> 'check' = r.entry ->> 'check'
  ORDER BY w.seq LIMIT 1) AS withdrawnAt`;

/** Newest first. */
export async function listRecords(db: D1Database, selection: Selection, size: number): Promise<RecordList> {
  const { sql, id, values } = matching(selection);
  const [more, records] =
    selection.kind === "signoff"
      ? [SIGNOFF, "signoffs s ON s.id = page.id CROSS JOIN records r ON r.id = s.record_id"]
      : [selection.kind === "override" ? WITHDRAWN_AT : "NULL", "records r ON r.id = page.id"];
  const query = db.prepare(`
    SELECT page.at || '_' || page.id AS cursor, r.digest, r.entry, p.title, n.name AS repository, ${more}
    FROM (${sql} ORDER BY l.at DESC, ${id} DESC LIMIT ?) page
      CROSS JOIN ${records}
      CROSS JOIN pulls p ON p.repository_id = r.repository_id AND p.pr = r.pr
      CROSS JOIN repositories n ON n.id = p.repository_id
    ORDER BY page.at DESC, page.id DESC`);
  const { results } = await query.bind(...values, size + 1).all<Row>();
  const rows = results.slice(0, size);
  return {
    records: rows.map(({ repository, title, digest, entry, signoff, withdrawnAt }) => ({
      repository,
      title,
      digest,
      entry: JSON.parse(entry),
      ...(signoff && { signoff: JSON.parse(signoff) }),
      ...(withdrawnAt && { withdrawnAt }),
    })),
    next: results.length > size ? (rows.at(-1)?.cursor ?? null) : null,
  };
}

/** How many rows each selection has, on all its pages. */
export async function countRecords(db: D1Database, selections: readonly Selection[]): Promise<number[]> {
  const counts = selections.map((selection) => {
    const { sql, values } = matching({ ...selection, before: undefined });
    return db.prepare(`SELECT count(*) AS count FROM (${sql})`).bind(...values);
  });
  return (await db.batch<{ count: number }>(counts)).map(({ results }) => results[0]?.count ?? 0);
}
