import { digestOf, sha256 } from "./digest.ts";
import { blobsOfEntry, type ChainHead, type RecordExport } from "./export.ts";
import { blobsOfManifest } from "./manifest.ts";
import { type Entry, placeSchema } from "./record.ts";

/** What is wrong with a chain, in sentences; nothing if it is whole. */
export function chainBreaks(head: ChainHead, records: RecordExport["records"]): string[] {
  const breaks: string[] = [];
  let last: { seq: number; digest: string | null } = { seq: 0, digest: null };
  const noteGap = (next: number): number =>
    breaks.push(
      next === last.seq + 2
        ? `Record ${last.seq + 1} is missing.`
        : `Records ${last.seq + 1} to ${next - 1} are missing.`,
    );

  for (const { digest, entry: stored } of records) {
    const entry = digestOf(stored ?? null) === digest ? placeSchema.safeParse(stored).data : undefined;
    if (!entry) breaks.push(`Record ${last.seq + 1} was altered: it does not match its digest.`);
    else if (entry.seq > last.seq + 1) noteGap(entry.seq);
    else if (entry.seq <= last.seq) breaks.push(`Record ${entry.seq} is repeated or out of order.`);
    else if (entry.previous !== last.digest)
      breaks.push(`Record ${entry.seq} does not follow from the one before it, which was replaced.`);
    last = { seq: entry?.seq ?? last.seq + 1, digest };
  }

  if (head.seq > last.seq) noteGap(head.seq + 1);
  else if (head.seq < last.seq)
    breaks.push(`The chain is said to end at record ${head.seq}, but it goes on to record ${last.seq}.`);
  else if (head.digest !== last.digest) breaks.push("The last record is not the one that ends the chain.");
  return breaks;
}

/** What is wrong with the blobs that whole entries name. */
export function blobBreaks(entries: readonly Entry[], blobs: RecordExport["blobs"]): string[] {
  const intact = new Set(Object.keys(blobs).filter((digest) => sha256(blobs[digest] ?? "") === digest));
  return entries.flatMap((entry) => {
    const manifest = entry.kind === "verdict" && intact.has(entry.evidence) ? blobs[entry.evidence] : null;
    const needed = new Set([...blobsOfEntry(entry), ...(manifest ? blobsOfManifest(manifest) : [])]);
    return [...needed]
      .filter((digest) => !intact.has(digest))
      .map((digest) => {
        const fault = digest in blobs ? "was altered" : "is missing";
        return `Blob ${digest.slice(0, 12)} of record ${entry.seq} ${fault}.`;
      });
  });
}
