import { Buffer } from "node:buffer";
import type { Archive } from "./archive.ts";
import { type Parts, readTexts } from "./blobs.ts";
import { canonicalJson } from "./digest.ts";
import type { AuditRecord, PullKey } from "./record.ts";

const BATCH_BYTES = 1_000_000;

// A list goes in as one JSON parameter, since a statement may have only 100.
const LACKING = "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE digest = value)";
// Bytes travel as hex both ways, since D1 would send them as a JSON array of numbers.
const PARTS = `SELECT digest, hex(bytes) AS hex FROM blobs
  WHERE digest IN (SELECT value FROM json_each(?)) ORDER BY digest, part`;

export class D1Archive implements Archive {
  readonly #db: D1Database;

  constructor(db: D1Database) {
    this.#db = db;
  }

  async count({ repositoryId, pr }: PullKey): Promise<number> {
    const query = this.#db.prepare("SELECT seq FROM pulls WHERE repository_id = ? AND pr = ?");
    return (await query.bind(repositoryId, pr).first<number>("seq")) ?? 0;
  }

  async lacking(digests: readonly string[]): Promise<string[]> {
    const { results } = await this.#db
      .prepare(LACKING)
      .bind(JSON.stringify(digests))
      .all<{ value: string }>();
    return results.map(({ value }) => value);
  }

  async addBlobs(blobs: ReadonlyMap<string, Parts>): Promise<void> {
    const insert = this.#db.prepare(
      "INSERT OR IGNORE INTO blobs (digest, part, bytes) VALUES (?, ?, unhex(?))",
    );
    const batch: D1PreparedStatement[] = [];
    let bytes = 0;
    // A blob's parts stay in one batch, so that it is held whole or not at all.
    for (const [digest, parts] of blobs) {
      batch.push(
        ...parts.map((part, index) => insert.bind(digest, index, Buffer.from(part).toString("hex"))),
      );
      bytes += parts.reduce((sum, part) => sum + part.length, 0);
      if (bytes < BATCH_BYTES) continue;
      await this.#db.batch(batch.splice(0));
      bytes = 0;
    }
    if (batch.length > 0) await this.#db.batch(batch);
  }

  async addRecords(records: readonly AuditRecord[]): Promise<void> {
    const insert = this.#db.prepare(
      "INSERT INTO records (digest, entry) VALUES (?, ?) ON CONFLICT (repository_id, pr, seq) DO NOTHING",
    );
    await this.#db.batch(records.map(({ digest, entry }) => insert.bind(digest, canonicalJson(entry))));
  }

  texts(digests: readonly string[]): Promise<Map<string, string>> {
    return readTexts(digests, (wanted) => this.#blobs(wanted));
  }

  async #blobs(digests: readonly string[]): Promise<Map<string, Parts>> {
    const query = this.#db.prepare(PARTS).bind(JSON.stringify(digests));
    const { results } = await query.all<{ digest: string; hex: string }>();
    const blobs = new Map<string, Parts>();
    for (const { digest, hex } of results)
      blobs.set(digest, [...(blobs.get(digest) ?? []), Buffer.from(hex, "hex")]);
    return blobs;
  }
}
