import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { CONFIG_FILE, DATABASE_BINDING, listFromWrangler, runWrangler, WHERE_TO_RUN } from "./wrangler.ts";

const EXECUTE = ["d1", "execute", DATABASE_BINDING, "--remote"];

/** A line of a TOML table that sets this key to a string. */
function linePattern(key: string): RegExp {
  return new RegExp(`^[ \\t]*${key}\\s*=\\s*(?:"(?<double>[^"]*)"|'(?<single>[^']*)')[^\\r\\n]*`, "m");
}

function setting(table: string, key: string): string | undefined {
  const { double, single } = linePattern(key).exec(table)?.groups ?? {};
  return double ?? single;
}

/** The text of our `[[d1_databases]]` table. A Worker of your own may have other databases. */
function databaseTable(config: string): string {
  const table = config
    .split(/^(?=[ \t]*\[)/m)
    .find(
      (each) => /^\s*\[\[\s*d1_databases\s*]]/.test(each) && setting(each, "binding") === DATABASE_BINDING,
    );
  if (table && setting(table, "database_name")) return table;
  throw new Error(
    `${WHERE_TO_RUN}: there is no ${CONFIG_FILE} whose [[d1_databases]] has the binding ${DATABASE_BINDING} and a database_name.`,
  );
}

async function databaseId(name: string): Promise<string | undefined> {
  const databases = await listFromWrangler(
    ["d1", "list", "--json"],
    z.object({ name: z.string(), uuid: z.string() }),
  );
  return databases.find((database) => database.name === name)?.uuid;
}

/** Migrations need the database's id in the configuration, and wrangler does not write it into TOML. */
async function bindDatabase(config: string, table: string): Promise<void> {
  const name = setting(table, "database_name") ?? "";
  const id =
    (await databaseId(name)) ?? (await runWrangler(["d1", "create", name]).then(() => databaseId(name)));
  if (!id)
    throw new Error(`The database ${name} was created, but wrangler does not list it yet. Run this again.`);
  const newline = config.includes("\r\n") ? "\r\n" : "\n";
  const bound = table
    .replace(linePattern("database_id"), "")
    .replace(linePattern("database_name"), `$&${newline}database_id = "${id}"`);
  await writeFile(
    CONFIG_FILE,
    config.replace(table, () => bound),
  );
  console.log(`Wrote the id of the database ${name} to ${CONFIG_FILE}.`);
}

/** The table is the one that `wrangler d1 migrations` keeps, so either can go on from the other. */
async function appliedMigrations(log: string): Promise<string[]> {
  const columns =
    "id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL";
  const replies = await listFromWrangler(
    [
      ...EXECUTE,
      "--json",
      "--command",
      `CREATE TABLE IF NOT EXISTS ${log}(${columns}); SELECT name FROM ${log}`,
    ],
    z.object({ results: z.array(z.object({ name: z.string() })) }),
  );
  return replies.flatMap(({ results }) => results.map(({ name }) => name));
}

/**
 * `wrangler d1 migrations apply` has the server split each migration, which can fail on triggers. A file is
 * imported whole instead, and with it the row that records it, so a failure leaves neither.
 */
async function migrate(table: string): Promise<void> {
  const folder = setting(table, "migrations_dir") ?? "migrations";
  const log = setting(table, "migrations_table") ?? "d1_migrations";
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(".sql")).sort();
  if (names.length === 0)
    throw new Error(
      `${folder} holds no migrations. Check migrations_dir in ${CONFIG_FILE}, and run \`npm install\`.`,
    );
  const applied = await appliedMigrations(log);
  const scratch = await mkdtemp(join(tmpdir(), "signoff-migrations-"));
  try {
    for (const name of names.filter((each) => !applied.includes(each))) {
      const sql = (await readFile(join(folder, name), "utf8")).replaceAll("\r\n", "\n");
      const file = join(scratch, name);
      await writeFile(file, `${sql}\nINSERT INTO ${log} (name) VALUES ('${name.replaceAll("'", "''")}');\n`);
      console.log(`Applying ${name}.`);
      await runWrangler([...EXECUTE, "--yes", "--file", file]);
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Migrations go first, so that new code never meets an old schema. */
export async function deploy(): Promise<void> {
  const config = await readFile(CONFIG_FILE, "utf8").catch(() => "");
  const table = databaseTable(config);
  if (!setting(table, "database_id")) await bindDatabase(config, table);
  await migrate(table);
  await runWrangler(["deploy"]);
}
