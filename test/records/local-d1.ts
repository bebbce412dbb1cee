import "../support/offline.ts";
import { Miniflare } from "miniflare";
import { migrate, runSql } from "../demo/migrate.ts";

/** A migrated D1 in workerd: empty, or as an earlier release left it. */
export async function openD1(earlier?: { dump: string; migrations: string[] }) {
  const miniflare = new Miniflare({ modules: true, script: "export default {}", d1Databases: ["DB"] });
  const db = await miniflare.getD1Database("DB");
  if (earlier) await runSql(db, earlier.dump);
  await migrate(db, earlier?.migrations);
  return { db, close: () => miniflare.dispose() };
}
