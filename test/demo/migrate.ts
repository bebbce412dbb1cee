import { readdir, readFile } from "node:fs/promises";

const FOLDER = new URL("../../src/records/migrations/", import.meta.url);

/** Runs a file of SQL. D1 limits the length of one call, so it is cut before each statement that adds something. */
export function runSql(db: D1Database, sql: string) {
  return db.batch(
    sql
      .trim()
      .split(/(?<=;)\n+(?=INSERT |CREATE )/)
      .map((part) => db.prepare(part)),
  );
}

/** Applies the migrations whose names are not among those `applied`. */
export async function migrate(db: D1Database, applied: string[] = []) {
  for (const name of (await readdir(FOLDER)).sort())
    if (!applied.includes(name)) await runSql(db, await readFile(new URL(name, FOLDER), "utf8"));
}
