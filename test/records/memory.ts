import type { Archive } from "../../src/records/archive.ts";
import { type Parts, readTexts } from "../../src/records/blobs.ts";
import type { RecordStorage } from "../../src/records/object-blobs.ts";
import type { AuditRecord, PullKey } from "../../src/records/record.ts";

/** Copies values in and out, as a Durable Object's storage does. */
export class MemoryStorage implements RecordStorage {
  readonly values = new Map<string, unknown>();

  get<Value>(key: string) {
    return structuredClone(this.values.get(key)) as Value | undefined;
  }

  put(key: string, value: unknown) {
    this.values.set(key, structuredClone(value));
  }

  delete(key: string) {
    this.values.delete(key);
  }

  list({ prefix }: { prefix: string }) {
    const keys = [...this.values.keys()].filter((key) => key.startsWith(prefix));
    return keys.sort().map((key): [string, unknown] => [key, this.get(key)]);
  }
}

export class MemoryArchive implements Archive {
  readonly records = new Map<string, AuditRecord>();
  readonly blobs = new Map<string, Parts>();

  async count({ repositoryId, pr }: PullKey) {
    return [...this.records.keys()].filter((key) => key.startsWith(`${repositoryId}:${pr}:`)).length;
  }

  async lacking(digests: readonly string[]) {
    return digests.filter((digest) => !this.blobs.has(digest));
  }

  async addBlobs(blobs: ReadonlyMap<string, Parts>) {
    for (const [digest, parts] of blobs) this.blobs.set(digest, parts);
  }

  texts(digests: readonly string[]) {
    return readTexts(digests, async (wanted) => {
      return new Map(
        wanted.filter((each) => this.blobs.has(each)).map((each) => [each, this.blobs.get(each)]),
      );
    });
  }

  async addRecords(records: readonly AuditRecord[]) {
    for (const record of records) {
      const { repositoryId, pr, seq } = record.entry;
      this.records.set(`${repositoryId}:${pr}:${seq}`, record);
    }
  }
}
