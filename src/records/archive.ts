import type { BlobReader, Parts } from "./blobs.ts";
import type { AuditRecord, PullKey } from "./record.ts";

/** Where the records of all pull requests are gathered. Every write may be repeated. */
export interface Archive {
  /** How many of a pull request's records it holds. */
  count(pull: PullKey): Promise<number>;
  /** Those of the blobs that it does not hold. */
  lacking(digests: readonly string[]): Promise<string[]>;
  /** In order, so that a list of chunks is never held without them. */
  addBlobs(blobs: ReadonlyMap<string, Parts>): Promise<void>;
  /** All or none. Their blobs have been added. */
  addRecords(records: readonly AuditRecord[]): Promise<void>;
  texts: BlobReader;
}
