import * as z from "zod";
import type { BlobReader } from "./blobs.ts";
import { sha256 } from "./digest.ts";
import { blobsOfManifest } from "./manifest.ts";
import { type AuditRecord, digestSchema, type Entry } from "./record.ts";

export const EXPORT_FORMAT = "signoff-bot/records";
export const EXPORT_VERSION = 1;
const BLOBS_PER_READ = 10;

const headSchema = z.object({ seq: z.int().min(1), digest: digestSchema });
/** The last record of a chain, kept apart from it so that a chain cut short shows. */
export type ChainHead = z.infer<typeof headSchema>;

export const exportSchema = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.literal(EXPORT_VERSION),
  head: headSchema,
  /** Entries stay as they came until their digests are checked. */
  records: z.array(z.object({ digest: z.string(), entry: z.unknown() })),
  blobs: z.record(z.string(), z.string()),
});
export type RecordExport = z.infer<typeof exportSchema>;

export function blobsOfEntry(entry: Entry): string[] {
  if (entry.kind === "verdict") return [entry.evaluation, entry.evidence];
  return entry.kind === "signoff" ? [entry.text] : [];
}

/** A pull request's records and all their blobs as JSON, in pieces, since the whole may not fit in a Worker. */
export async function* exportText(
  head: ChainHead,
  records: readonly AuditRecord[],
  read: BlobReader,
): AsyncGenerator<string> {
  yield `{"format":"${EXPORT_FORMAT}","version":${EXPORT_VERSION},"head":${JSON.stringify(head)},\n`;
  yield `"records":[\n${records.map((record) => JSON.stringify(record)).join(",\n")}\n],\n"blobs":{`;

  const manifests = new Set(records.flatMap(({ entry }) => (entry.kind === "verdict" ? entry.evidence : [])));
  const wanted = new Set(records.flatMap(({ entry }) => blobsOfEntry(entry)));
  const queue = [...wanted];
  let separator = "\n";
  while (queue.length > 0) {
    for (const [digest, text] of await read(queue.splice(0, BLOBS_PER_READ))) {
      yield `${separator}"${digest}":${JSON.stringify(text)}`;
      separator = ",\n";
      for (const listed of manifests.has(digest) && sha256(text) === digest ? blobsOfManifest(text) : []) {
        if (!wanted.has(listed)) queue.push(listed);
        wanted.add(listed);
      }
    }
  }
  yield "\n}}\n";
}
