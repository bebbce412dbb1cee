import type { Evaluation } from "../engine/evaluation.ts";
import { groupBy } from "../text/group-by.ts";
import { clip } from "../text/phrases.ts";
import { D1Archive } from "./d1-archive.ts";
import { sha256 } from "./digest.ts";
import { entrySchema } from "./record.ts";
import { type CountedSignoff, type StoredEntry, Summary } from "./summary.ts";

/** A round takes whole chains, until it has this many records. */
const RECORDS_PER_ROUND = 500;
const PULLS_PER_ROUND = 100;
const EVALUATIONS_PER_READ = 250;
/** D1 takes 2 MB, and a character may need three bytes. */
const MAX_PARAMETER_LENGTH = 600_000;
const MAX_REMARK_LENGTH = 300;

interface BehindPull {
  repositoryId: number;
  pr: number;
  seq: number;
}

const BEHIND = `SELECT repository_id AS repositoryId, pr, seq FROM pulls INDEXED BY pulls_to_summarize
  WHERE summarized < seq LIMIT ?`;
const CHAINS = `SELECT r.id, r.entry FROM json_each(?)
  CROSS JOIN records r ON r.repository_id = value ->> 0 AND r.pr = value ->> 1 AND r.seq <= value ->> 2
  ORDER BY r.repository_id, r.pr, r.seq`;

/** Rows go in as one JSON parameter, since a statement may have only 100. */
function rowsOf(columns: number): string {
  const values = Array.from({ length: columns }, (_, index) => `value ->> ${index}`);
  return `SELECT ${values.join(", ")} FROM json_each(?) WHERE true`;
}

// Each write may be repeated, so two Workers that summarize one chain do no harm. If the one with the shorter
// chain writes last, it also sets `summarized` back, and the chain is taken again.
const WRITES = {
  labels: `INSERT OR IGNORE INTO labels ${rowsOf(4)}`,
  checks: `INSERT INTO checks ${rowsOf(4)}
    ON CONFLICT DO UPDATE SET title = excluded.title, seen_at = excluded.seen_at WHERE excluded.seen_at > seen_at`,
  items: `INSERT INTO items ${rowsOf(7)}
    ON CONFLICT DO UPDATE SET number = excluded.number, checks = excluded.checks, seen_at = excluded.seen_at
    WHERE excluded.seen_at > seen_at`,
  signoffs: `INSERT OR REPLACE INTO signoffs ${rowsOf(14)}`,
  answers: `INSERT OR REPLACE INTO answers ${rowsOf(5)}`,
  pulls: `UPDATE pulls SET summarized = value ->> 2 FROM json_each(?)
    WHERE repository_id = value ->> 0 AND pr = value ->> 1`,
};
type Rows = Record<keyof typeof WRITES, unknown[][]>;

function inParameters(rows: readonly unknown[][]): string[] {
  const json = JSON.stringify(rows);
  if (json.length <= MAX_PARAMETER_LENGTH || rows.length === 1) return rows.length > 0 ? [json] : [];
  const half = Math.floor(rows.length / 2);
  return [...inParameters(rows.slice(0, half)), ...inParameters(rows.slice(half))];
}

function signoffRow(repositoryId: number, signoff: CountedSignoff): unknown[] {
  const { id, recordId, at, signer, verdict, overrides, secondsToSign, blocking } = signoff;
  const answers = [...signoff.answers.values()];
  const count = (state: string): number => answers.filter((answer) => answer.state === state).length;
  const falseTicks = answers.filter(({ foundFalse }) => foundFalse).length;
  const remarks = answers
    .filter(({ state, foundFalse }) => state !== "ticked" || foundFalse)
    .map((answer) => ({
      ...answer,
      text: clip(answer.text, MAX_REMARK_LENGTH),
      words: clip(answer.words, MAX_REMARK_LENGTH),
    }));
  const counts = [count("ticked"), falseTicks, count("excused"), count("empty"), overrides.size];
  return [id, recordId, repositoryId, at, signer, verdict, ...counts, secondsToSign, [...blocking], remarks];
}

function addRows(rows: Rows, repositoryId: number, { labels, checks, items, signoffs }: Summary): void {
  for (const { name, record } of labels) rows.labels.push([name, record.entry.at, record.id, repositoryId]);
  for (const [id, { title, seenAt }] of checks) rows.checks.push([repositoryId, id, title, seenAt]);
  for (const { id, checklist, number, text, checks, seenAt } of items.values())
    rows.items.push([id, repositoryId, checklist, number, text, checks, seenAt]);
  for (const signoff of signoffs) {
    rows.signoffs.push(signoffRow(repositoryId, signoff));
    for (const { item, state, foundFalse } of signoff.answers.values())
      rows.answers.push([item, signoff.at, signoff.id, state, foundFalse]);
  }
}

/** A damaged record or evaluation is passed over, so that it holds up no other. Its own page reports it. */
async function summariesOf(db: D1Database, pulls: unknown[][]): Promise<[number, Summary][]> {
  const { results } = await db
    .prepare(CHAINS)
    .bind(JSON.stringify(pulls))
    .all<{ id: number; entry: string }>();
  const records = results.flatMap(({ id, entry: json }): StoredEntry[] => {
    const entry = entrySchema.safeParse(JSON.parse(json)).data;
    return entry ? [{ id, entry }] : [];
  });
  const chains = groupBy(records, ({ entry }) => `${entry.repositoryId} ${entry.pr}`);
  const summaries = chains.map(([{ entry }]): [number, Summary] => [entry.repositoryId, new Summary()]);
  const queue = chains.flatMap((chain, index) => chain.map((record) => ({ record, index })));
  const evaluationOf = ({ entry }: StoredEntry): string => (entry.kind === "verdict" ? entry.evaluation : "");
  while (queue.length > 0) {
    const next = queue.splice(0, EVALUATIONS_PER_READ);
    const texts = await new D1Archive(db).texts(next.map(({ record }) => evaluationOf(record)));
    const evaluations = new Map<string, Evaluation>();
    for (const [digest, text] of texts)
      if (sha256(text) === digest) evaluations.set(digest, JSON.parse(text));
    for (const { record, index } of next)
      summaries[index]?.[1].add(record, evaluations.get(evaluationOf(record)));
  }
  return summaries;
}

/** Brings the summary tables up to date, as far as `rounds` reach. True if nothing is left. */
export async function summarize(db: D1Database, rounds: number): Promise<boolean> {
  for (let round = 0; round < rounds; round++) {
    const { results: behind } = await db.prepare(BEHIND).bind(PULLS_PER_ROUND).all<BehindPull>();
    if (behind.length === 0) return true;
    const rows: Rows = { labels: [], checks: [], items: [], signoffs: [], answers: [], pulls: [] };
    let records = 0;
    for (const { repositoryId, pr, seq } of behind) {
      if (records < RECORDS_PER_ROUND) rows.pulls.push([repositoryId, pr, seq]);
      records += seq;
    }
    for (const [repositoryId, summary] of await summariesOf(db, rows.pulls))
      addRows(rows, repositoryId, summary);
    await db.batch(
      Object.entries(WRITES).flatMap(([table, sql]) =>
        inParameters(rows[table as keyof Rows]).map((json) => db.prepare(sql).bind(json)),
      ),
    );
    if (rows.pulls.length === behind.length && behind.length < PULLS_PER_ROUND) return true;
  }
  return false;
}
