import type { Evaluation } from "../../engine/evaluation.ts";
import { D1Archive } from "../../records/d1-archive.ts";
import type { ChainHead } from "../../records/export.ts";
import { type AuditRecord, isVerdict, type PullKey, type VerdictRecord } from "../../records/record.ts";
import { chainBreaks } from "../../records/verify.ts";
import type { Repository } from "./repositories.ts";

/** The export has them all. */
const MAX_SHOWN_TEXTS = 20;

export interface StoredChain {
  title: string;
  head: ChainHead;
  /** Oldest first. */
  records: AuditRecord[];
}

export interface PullHistory extends StoredChain {
  repository: string;
  pr: number;
  /** Signs of an altered or removed record. */
  breaks: string[];
  /** The verdict that was asked for, or else the latest. */
  shown: VerdictRecord | null;
  evaluation: Evaluation | null;
  /** The latest sign-off texts, by digest. */
  texts: Record<string, string>;
}

export async function readChain(db: D1Database, { repositoryId, pr }: PullKey): Promise<StoredChain | null> {
  const ofPull = (sql: string): D1PreparedStatement => db.prepare(sql).bind(repositoryId, pr);
  // One batch is one transaction, so the end and the records agree even while a copy arrives.
  const [pulls, rows] = (await db.batch([
    ofPull("SELECT title, seq, digest FROM pulls WHERE repository_id = ? AND pr = ?"),
    ofPull("SELECT digest, entry FROM records WHERE repository_id = ? AND pr = ? ORDER BY seq"),
  ])) as [D1Result<ChainHead & { title: string }>, D1Result<{ digest: string; entry: string }>];
  const [pull] = pulls.results;
  if (!pull) return null;
  const { title, ...head } = pull;
  return {
    title,
    head,
    records: rows.results.map(({ digest, entry }) => ({ digest, entry: JSON.parse(entry) })),
  };
}

export async function readPullHistory(
  db: D1Database,
  repository: Repository,
  pr: number,
  seq: number | undefined,
): Promise<PullHistory | null> {
  const chain = await readChain(db, { repositoryId: repository.id, pr });
  if (!chain) return null;
  const { head, records } = chain;
  const shown =
    records.filter(isVerdict).findLast(({ entry }) => seq === undefined || entry.seq === seq) ?? null;
  if (seq !== undefined && !shown) return null;

  const signoffs = records.flatMap(({ entry }) => (entry.kind === "signoff" ? entry.text : []));
  const evaluationBlob = shown?.entry.evaluation ?? "";
  const blobs = await new D1Archive(db).texts([evaluationBlob, ...signoffs.slice(-MAX_SHOWN_TEXTS)]);
  const { [evaluationBlob]: evaluation = "null", ...texts } = Object.fromEntries(blobs);
  const breaks = chainBreaks(head, records);
  return {
    repository: repository.name,
    pr,
    ...chain,
    breaks,
    shown,
    evaluation: JSON.parse(evaluation),
    texts,
  };
}
