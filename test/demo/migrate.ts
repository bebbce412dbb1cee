import "../support/offline.ts";
import { readdir, readFile } from "node:fs/promises";
import { unstable_splitSqlQuery as splitSql } from "wrangler";

const FOLDER = new URL("../../src/records/migrations/", import.meta.url);

/** Applies the migrations, cut into statements as `wrangler d1 migrations apply` cuts them. */
export async function migrate(db: D1Database) {
  for (const name of (await readdir(FOLDER)).sort()) {
    const statements = splitSql(await readFile(new URL(name, FOLDER), "utf8"));
    await db.batch(statements.map((statement) => db.prepare(statement)));
  }
}
