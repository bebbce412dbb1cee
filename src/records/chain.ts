import type { Archive } from "./archive.ts";
import { chunkList, compress, cutIntoChunks, decompress, type Parts } from "./blobs.ts";
import { digestOf, sha256 } from "./digest.ts";
import { ObjectBlobs, type RecordStorage } from "./object-blobs.ts";
import type { AuditEvent, AuditRecord, Entry, EntryOf, PullKey } from "./record.ts";

export interface RecordedPull extends PullKey {
  /** `owner/name`, as it is now. */
  repository: string;
}

interface Link extends AuditRecord {
  /** The blobs that no earlier record needed. */
  blobs: string[];
}

const RECORDS_PER_COPY = 20;
/** Compressed. */
const GROUP_BYTES = 250_000;

/** Versions of a large file share most of their chunks, so only the new ones are sent and stored. */
async function copyInChunks(blobs: ReadonlyMap<string, Parts>, archive: Archive): Promise<void> {
  const chunks = new Map<string, Uint8Array>();
  const stored = [...blobs].map(([digest, parts]): [string, Parts] => {
    const pieces = cutIntoChunks(decompress(parts));
    if (pieces.length <= 1) return [digest, parts];
    const listed = pieces.map((piece) => {
      const chunk = sha256(piece);
      chunks.set(chunk, piece);
      return chunk;
    });
    return [digest, chunkList(listed)];
  });
  const lacking = chunks.size > 0 ? await archive.lacking([...chunks.keys()]) : [];
  const added = lacking.map((digest): [string, Parts] => [digest, compress(chunks.get(digest) ?? "")]);
  await archive.addBlobs(new Map([...added, ...stored]));
}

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

  /** The newest entry of that kind that `matches`. */
  latest<Kind extends Entry["kind"]>(
    kind: Kind,
    matches: (entry: EntryOf<Kind>) => boolean = () => true,
  ): AuditRecord<EntryOf<Kind>> | undefined {
    for (const record of this.newestFirst())
      if (record.entry.kind === kind && matches(record.entry as EntryOf<Kind>))
        return record as AuditRecord<EntryOf<Kind>>;
    return undefined;
  }

  /** Whether the last record is a merge or a closing. */
  get hasEnded(): boolean {
    const kind = this.#link(this.length)?.entry.kind;
    return kind === "merge" || kind === "close";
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
      for (const group of this.#heldInGroups(lacking)) await copyInChunks(group, archive);
      await archive.addRecords(links.map(({ digest, entry }) => ({ digest, entry })));
      copied += links.length;
    }
    if (this.hasEnded) await this.#dropBlobsHeldBy(archive);
    this.#storage.put("audit:copied", copied);
  }

  /** The entries stay, since a reopened pull request goes on from them, and so does the last evaluation. */
  async #dropBlobsHeldBy(archive: Archive): Promise<void> {
    const links = Array.from({ length: this.length }).flatMap((_, index) => this.#link(index + 1) ?? []);
    const last = this.latest("verdict")?.entry;
    const digests = links.flatMap(({ blobs }) => blobs).filter((digest) => digest !== last?.evaluation);
    const safe: string[] = [];
    for (const group of this.#heldInGroups(digests))
      for (const [digest, text] of await archive.texts([...group.keys()]))
        if (sha256(text) === digest) safe.push(digest);
    if (this.length > links.length) return;
    for (const digest of safe) this.blobs.drop(digest);
    this.blobs.forgetFiles();
  }

  /** Those of the blobs that the object still holds, in groups that fit in memory once they are decompressed. */
  *#heldInGroups(digests: readonly string[]): Generator<Map<string, Parts>> {
    let group = new Map<string, Parts>();
    let bytes = 0;
    for (const digest of new Set(digests)) {
      const parts = this.blobs.parts(digest);
      if (parts.length > 0) group.set(digest, parts);
      bytes += parts.reduce((sum, part) => sum + part.length, 0);
      if (bytes < GROUP_BYTES) continue;
      yield group;
      [group, bytes] = [new Map(), 0];
    }
    if (group.size > 0) yield group;
  }

  #link(seq: number): Link | undefined {
    return this.#storage.get<Link>(`audit:record:${seq}`);
  }
}
