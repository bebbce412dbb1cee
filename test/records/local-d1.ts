import "../support/offline.ts";
import { Miniflare } from "miniflare";
import { migrate } from "../demo/migrate.ts";

/** An empty, migrated D1 in workerd. */
export async function openD1() {
  const miniflare = new Miniflare({ modules: true, script: "export default {}", d1Databases: ["DB"] });
  const db = await miniflare.getD1Database("DB");
  await migrate(db);
  return { db, close: () => miniflare.dispose() };
}
