import { Buffer } from "node:buffer";
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A row of D1, like a value in a Durable Object, holds 2 MB at most. */
const PART_BYTES = 500_000;

/** A text, compressed and cut to fit in rows. */
export type Parts = Uint8Array[];

export function compress(text: string): Parts {
  const bytes = deflateRawSync(text);
  return Array.from(
    { length: Math.ceil(bytes.length / PART_BYTES) },
    // A copy, since a view would be stored with the whole buffer behind it.
    (_, index) => new Uint8Array(bytes.subarray(index * PART_BYTES, (index + 1) * PART_BYTES)),
  );
}

export function decompress(parts: Parts): string {
  return inflateRawSync(Buffer.concat(parts)).toString("utf8");
}

/** Keeps texts by their SHA-256, which it returns. */
export interface BlobWriter {
  /** `gitId` lets a file that was seen before be known without reading it. */
  keep(text: string, gitId?: string): string;
}

/** Gives the texts that it has of those asked for, by digest. */
export type BlobReader = (digests: readonly string[]) => Promise<Map<string, string>>;
