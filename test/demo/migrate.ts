import "../support/offline.ts";
import { readdir, readFile } from "node:fs/promises";
import { unstable_splitSqlQuery as splitSql } from "wrangler";

const FOLDER = new URL("../../src/records/migrations/", import.meta.url);

/** Runs a file of SQL, cut into statements as `wrangler d1 migrations apply` cuts it. */
export function runSql(db: D1Database, sql: string) {
  return db.batch(splitSql(sql).map((statement) => db.prepare(statement)));
}

/** Applies the migrations whose names are not among those `applied`. */
export async function migrate(db: D1Database, applied: string[] = []) {
  for (const name of (await readdir(FOLDER)).sort())
    if (!applied.includes(name)) await runSql(db, await readFile(new URL(name, FOLDER), "utf8"));
}
