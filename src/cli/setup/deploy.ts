import { readFile, writeFile } from "node:fs/promises";
import * as z from "zod";
import { CONFIG_FILE, DATABASE_BINDING, listFromWrangler, runWrangler } from "./wrangler.ts";

const DATABASE_NAME = /^database_name\s*=\s*["'](?<name>[^"']+)["'].*/m;

async function databaseId(name: string): Promise<string | undefined> {
  const databases = await listFromWrangler(
    ["d1", "list", "--json"],
    z.object({ name: z.string(), uuid: z.string() }),
  );
  return databases.find((database) => database.name === name)?.uuid;
}

/** Migrations need the database's id in the configuration, and wrangler does not write it into TOML. */
async function bindDatabase(): Promise<void> {
  const config = await readFile(CONFIG_FILE, "utf8").catch(() => "");
  if (/^database_id\s*=/m.test(config)) return;
  const name = DATABASE_NAME.exec(config)?.groups?.name;
  if (!name)
    throw new Error(
      `Run this in a checkout of signoff-bot: there is no ${CONFIG_FILE} with a database_name.`,
    );
  const id =
    (await databaseId(name)) ?? (await runWrangler(["d1", "create", name]).then(() => databaseId(name)));
  if (!id)
    throw new Error(`The database ${name} was created, but wrangler does not list it yet. Run this again.`);
  await writeFile(CONFIG_FILE, config.replace(DATABASE_NAME, `$&\ndatabase_id = "${id}"`));
  console.log(`Wrote the id of the database ${name} to ${CONFIG_FILE}.`);
}

/** Migrations go first, so that new code never meets an old schema. */
export async function deploy(): Promise<void> {
  await bindDatabase();
  await runWrangler(["d1", "migrations", "apply", DATABASE_BINDING, "--remote"]);
  await runWrangler(["deploy"]);
}
