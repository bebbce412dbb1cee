import { LRUCache } from "lru-cache";
import { type BlobWriter, compress, decompress, type Parts } from "./blobs.ts";
import { sha256 } from "./digest.ts";

/** The part of a Durable Object's `storage.kv` that records need. Writes with no `await` between them are atomic. */
export interface RecordStorage {
  get<Value>(key: string): Value | undefined;
  put<Value>(key: string, value: Value): void;
  delete(key: string): void;
  /** In the order of the keys. */
  list(options: { prefix: string }): Iterable<[string, unknown]>;
}

// Most pull requests read the same rules files, so the objects of an isolate share this work.
const packedFiles = new LRUCache<string, { digest: string; parts: Parts }>({
  maxSize: 4 * 2 ** 20,
  sizeCalculation: ({ parts }) => parts.reduce((bytes, part) => bytes + part.length, 200),
});

/** The blobs of one pull request, in its object's storage. */
export class ObjectBlobs implements BlobWriter {
  readonly #storage: RecordStorage;
  readonly #added: string[] = [];

  constructor(storage: RecordStorage) {
    this.#storage = storage;
  }

  keep(text: string, gitId?: string): string {
    if (gitId !== undefined) return this.#keepFile(text, gitId);
    const digest = sha256(text);
    if (!this.has(digest)) this.#write(digest, compress(text));
    return digest;
  }

  /** The digests of the blobs that were new since the last call. */
  takeAdded(): string[] {
    return this.#added.splice(0);
  }

  parts(digest: string): Parts {
    const length = this.#storage.get<number>(`audit:blob:${digest}`) ?? 0;
    return Array.from({ length }).flatMap(
      (_, index) => this.#storage.get<Uint8Array>(`audit:blob:${digest}:${index}`) ?? [],
    );
  }

  text(digest: string): string {
    return decompress(this.parts(digest)).toString("utf8");
  }

  has(digest: string): boolean {
    return this.#storage.get(`audit:blob:${digest}`) !== undefined;
  }

  drop(digest: string): void {
    const length = this.#storage.get<number>(`audit:blob:${digest}`) ?? 0;
    for (let index = 0; index < length; index++) this.#storage.delete(`audit:blob:${digest}:${index}`);
    this.#storage.delete(`audit:blob:${digest}`);
  }

  /** Forgets which blob each git object is, and so must follow any `drop`. */
  forgetFiles(): void {
    for (const [key] of [...this.#storage.list({ prefix: "audit:file:" })]) this.#storage.delete(key);
  }

  #keepFile(text: string, gitId: string): string {
    const key = `audit:file:${gitId}:${text.length}`;
    const known = this.#storage.get<string>(key);
    if (known) return known;
    const packed = packedFiles.get(key) ?? { digest: sha256(text), parts: compress(text) };
    packedFiles.set(key, packed);
    if (!this.has(packed.digest)) this.#write(packed.digest, packed.parts);
    this.#storage.put(key, packed.digest);
    return packed.digest;
  }

  #write(digest: string, parts: Parts): void {
    for (const [index, part] of parts.entries()) this.#storage.put(`audit:blob:${digest}:${index}`, part);
    this.#storage.put(`audit:blob:${digest}`, parts.length);
    this.#added.push(digest);
  }
}
