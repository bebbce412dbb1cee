import type { Archive } from "./archive.ts";
import { digestOf } from "./digest.ts";
import { ObjectBlobs, type RecordStorage } from "./object-blobs.ts";
import type { AuditEvent, AuditRecord, EntryOf, PullKey } from "./record.ts";

export interface RecordedPull extends PullKey {
  /** `owner/name`, as it is now. */
  repository: string;
}

interface Link extends AuditRecord {
  /** The blobs that no earlier record needed. */
  blobs: string[];
}

const RECORDS_PER_COPY = 20;

/** One pull request's hash-chained records, in its object's storage. */
export class Chain {
  readonly blobs: ObjectBlobs;
  readonly #storage: RecordStorage;
  readonly #pull: RecordedPull;

  constructor(storage: RecordStorage, { repositoryId, repository, pr }: RecordedPull) {
    this.blobs = new ObjectBlobs(storage);
    this.#storage = storage;
    this.#pull = { repositoryId, repository, pr };
  }

  get length(): number {
    return this.#storage.get<number>("audit:length") ?? 0;
  }

  /** Whether the archive may lack some records. */
  get uncopied(): boolean {
    return (this.#storage.get<number>("audit:copied") ?? 0) < this.length;
  }

  append<Event extends AuditEvent>(event: Event, at: string): AuditRecord<EntryOf<Event["kind"]>> {
    const seq = this.length + 1;
    const previous = this.#link(seq - 1)?.digest ?? null;
    const entry = { ...event, ...this.#pull, seq, previous, at: new Date(at).toISOString() };
    const record = { digest: digestOf(entry), entry };
    this.#storage.put(`audit:record:${seq}`, { ...record, blobs: this.blobs.takeAdded() });
    this.#storage.put("audit:length", seq);
    return record as unknown as AuditRecord<EntryOf<Event["kind"]>>;
  }

  *newestFirst(): Generator<AuditRecord> {
    for (let link = this.#link(this.length); link; link = this.#link(link.entry.seq - 1))
      yield { digest: link.digest, entry: link.entry };
  }

  /** The archive says how far it is, so a write that timed out and a new database both come right. */
  async copyTo(archive: Archive): Promise<void> {
    let copied = await archive.count(this.#pull);
    while (copied < this.length) {
      const links = Array.from({ length: RECORDS_PER_COPY }).flatMap(
        (_, index) => this.#link(copied + index + 1) ?? [],
      );
      if (links.length === 0) throw new Error(`Record ${copied + 1} is missing from the object's storage.`);
      const lacking = await archive.lacking(links.flatMap(({ blobs }) => blobs));
      await archive.addBlobs(new Map(lacking.map((digest) => [digest, this.blobs.parts(digest)])));
      await archive.addRecords(links.map(({ digest, entry }) => ({ digest, entry })));
      copied += links.length;
    }
    this.#storage.put("audit:copied", copied);
  }

  #link(seq: number): Link | undefined {
    return this.#storage.get<Link>(`audit:record:${seq}`);
  }
}
