import type { Evaluation } from "../../engine/evaluation.ts";
import type { BlobReader } from "../../records/blobs.ts";
import { D1Archive } from "../../records/d1-archive.ts";
import { sha256 } from "../../records/digest.ts";
import { blobsOfEntry, type ChainHead } from "../../records/export.ts";
import { blobsOfManifest } from "../../records/manifest.ts";
import {
  type AuditRecord,
  entrySchema,
  isVerdict,
  type PullKey,
  type VerdictRecord,
} from "../../records/record.ts";
import { blobBreaks, chainBreaks } from "../../records/verify.ts";
import type { Repository } from "./repositories.ts";

/** The export has them all. */
const MAX_SHOWN_TEXTS = 20;
/** Blobs are checked from the newest record back, until this much has been read. */
const MAX_CHECKED_LENGTH = 4_000_000;
const RECORDS_PER_CHECK = 10;

export interface StoredChain {
  title: string;
  head: ChainHead;
  /** Oldest first. */
  records: AuditRecord[];
}

export interface PullHistory extends StoredChain {
  repository: string;
  pr: number;
  /** Signs of an altered or removed record or blob. */
  breaks: string[];
  /** How many of the oldest records have blobs that were too much to check here. `signoff replay` checks all. */
  uncheckedRecords: number;
  /** The verdict that was asked for, or else the latest. */
  shown: VerdictRecord | null;
  /** Null if its blob is damaged. */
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

/** Reads the blobs of the records that are `shown`, and then of as many others as it can, newest first. */
async function readBlobs(
  shown: readonly AuditRecord[],
  records: readonly AuditRecord[],
  read: BlobReader,
): Promise<{ blobs: Record<string, string>; unread: AuditRecord[] }> {
  const blobs: Record<string, string> = {};
  let length = 0;
  async function add(digests: string[]): Promise<void> {
    const wanted = [...new Set(digests)].filter((digest) => !(digest in blobs));
    for (const [digest, text] of wanted.length > 0 ? await read(wanted) : []) {
      blobs[digest] = text;
      length += text.length;
    }
  }
  const unread = records.filter((record) => !shown.includes(record) && blobsOfEntry(record.entry).length > 0);
  let next = [...shown];
  do {
    await add(next.flatMap(({ entry }) => blobsOfEntry(entry)));
    const manifests = next.filter(isVerdict).flatMap(({ entry }) => intact(blobs, entry.evidence) ?? []);
    await add(manifests.flatMap(blobsOfManifest));
    next = length < MAX_CHECKED_LENGTH ? unread.splice(-RECORDS_PER_CHECK) : [];
  } while (next.length > 0);
  return { blobs, unread };
}

function intact(blobs: Record<string, string>, digest: string): string | undefined {
  const text = blobs[digest];
  return text !== undefined && sha256(text) === digest ? text : undefined;
}

export async function readPullHistory(
  db: D1Database,
  repository: Repository,
  pr: number,
  seq: number | undefined,
): Promise<PullHistory | null> {
  const chain = await readChain(db, { repositoryId: repository.id, pr });
  if (!chain) return null;
  // An entry that was altered beyond reading is reported, and cannot be shown.
  const records = chain.records.filter(({ entry }) => entrySchema.safeParse(entry).success);
  const shown =
    records.filter(isVerdict).findLast(({ entry }) => seq === undefined || entry.seq === seq) ?? null;
  if (seq !== undefined && !shown) return null;

  const signoffs = records.filter(({ entry }) => entry.kind === "signoff").slice(-MAX_SHOWN_TEXTS);
  const archive = new D1Archive(db);
  const { blobs, unread } = await readBlobs([...(shown ? [shown] : []), ...signoffs], records, (digests) =>
    archive.texts(digests),
  );
  const checked = records.filter((record) => !unread.includes(record)).map(({ entry }) => entry);
  const texts = signoffs
    .flatMap(({ entry }) => blobsOfEntry(entry))
    .map((digest) => [digest, intact(blobs, digest)]);
  return {
    repository: repository.name,
    pr,
    ...chain,
    records,
    breaks: [...chainBreaks(chain.head, chain.records), ...blobBreaks(checked, blobs)],
    uncheckedRecords: unread.length,
    shown,
    evaluation: JSON.parse(intact(blobs, shown?.entry.evaluation ?? "") ?? "null"),
    texts: Object.fromEntries(texts),
  };
}
