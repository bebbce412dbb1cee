import { Buffer } from "node:buffer";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { sha256 } from "./digest.ts";

/** A row of D1, like a value in a Durable Object, holds 2 MB at most. */
const PART_BYTES = 500_000;

/** A blob as it is stored, cut to fit in rows: its compressed bytes, or else the list of its chunks. */
export type Parts = Uint8Array[];

/** Keeps texts by their SHA-256, which it returns. */
export interface BlobWriter {
  /** `gitId` lets a file that was seen before be known without reading it. */
  keep(text: string, gitId?: string): string;
}

/** Gives the texts that it has of those asked for, by digest. A damaged one does not match its digest. */
export type BlobReader = (digests: readonly string[]) => Promise<Map<string, string>>;

function inParts(bytes: Uint8Array): Parts {
  return Array.from(
    { length: Math.ceil(bytes.length / PART_BYTES) },
    // A copy, since a view would be stored with the whole buffer behind it.
    (_, index) => new Uint8Array(bytes.subarray(index * PART_BYTES, (index + 1) * PART_BYTES)),
  );
}

export function compress(content: string | Uint8Array): Parts {
  return inParts(deflateRawSync(content));
}

export function decompress(parts: Parts): Buffer {
  return inflateRawSync(Buffer.concat(parts));
}

// Where a chunk ends depends only on the 32 bytes before that place (a gear hash), so an edit to a large file
// changes the chunks around it and no others. Stored chunks stay readable only while these values stay the same.
const MIN_CHUNK_BYTES = 3072;
const MAX_CHUNK_BYTES = 16_384;
/** Past the minimum, one place in 2,048 ends a chunk. */
const BOUNDARY_BITS = 11;
let gear: Int32Array | undefined;

export function cutIntoChunks(bytes: Uint8Array): Uint8Array[] {
  gear ??= Int32Array.from({ length: 256 }, (_, byte) => Number.parseInt(sha256(`${byte}`).slice(0, 8), 16));
  const chunks: Uint8Array[] = [];
  for (let start = 0, end = 0, hash = 0; end < bytes.length; ) {
    hash = ((hash << 1) + (gear[bytes[end++] ?? 0] ?? 0)) | 0;
    const size = end - start;
    const isBoundary = size >= MIN_CHUNK_BYTES && hash >>> (32 - BOUNDARY_BITS) === 0;
    if (!isBoundary && size < MAX_CHUNK_BYTES && end < bytes.length) continue;
    chunks.push(bytes.subarray(start, end));
    start = end;
  }
  return chunks;
}

/** Opens a list of chunks. No compressed text starts with it, since deflate reserves that block type. */
const LIST_MARK = "ff";

/** The stored form of a blob whose chunks are blobs of their own. */
export function chunkList(digests: readonly string[]): Parts {
  return inParts(Buffer.from(LIST_MARK + digests.join(""), "hex"));
}

function chunksListedIn(parts: Parts): string[] | null {
  if (parts[0]?.[0] !== Number.parseInt(LIST_MARK, 16)) return null;
  return (
    Buffer.concat(parts)
      .toString("hex", 1)
      .match(/.{1,64}/g) ?? []
  );
}

function bytesOf(parts: Parts | undefined): Buffer {
  try {
    return decompress(parts ?? []);
  } catch {
    // The text then fails its digest, which is how all damage is reported.
    return Buffer.alloc(0);
  }
}

/** Reads texts from a store in which each blob is whole or a list of chunks. */
export async function readTexts(
  digests: readonly string[],
  read: (digests: readonly string[]) => Promise<ReadonlyMap<string, Parts>>,
): Promise<Map<string, string>> {
  const blobs = [...(await read(digests))].map(([digest, parts]) => ({
    digest,
    parts,
    listed: chunksListedIn(parts),
  }));
  const wanted = new Set(blobs.flatMap(({ listed }) => listed ?? []));
  const stored = wanted.size > 0 ? await read([...wanted]) : [];
  const chunks = new Map(Array.from(stored, ([digest, parts]) => [digest, bytesOf(parts)]));
  return new Map(
    blobs.map(({ digest, parts, listed }) => {
      const bytes = listed ? Buffer.concat(listed.flatMap((each) => chunks.get(each) ?? [])) : bytesOf(parts);
      return [digest, bytes.toString("utf8")];
    }),
  );
}
