import "../support/offline.ts";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { Miniflare } from "miniflare";
import { migrate, runSql } from "../demo/migrate.ts";

const SCRIPT = `export default {
  async fetch(request, { DB }) {
    const statements = (await request.json()).map(({ sql, values }) => DB.prepare(sql).bind(...values));
    return DB.batch(statements).then((results) => Response.json(results), (error) => new Response(error, { status: 500 }));
  },
}`;

/** Miniflare's own binding makes a blocking call for each `prepare` and `bind`. This makes one call for a batch. */
function bindingTo(url: URL) {
  async function batch(statements: object[]) {
    // `fetch` costs more than the query does. No connection is kept, since workerd closes one that has been idle.
    const [response] = await once(
      request(url, { method: "POST", agent: false }).end(JSON.stringify(statements)),
      "response",
    );
    const body = await text(response);
    if (response.statusCode !== 200) throw new Error(body);
    return JSON.parse(body);
  }
  function statement(sql: string, values: unknown[] = []) {
    if (values.includes(undefined)) throw new Error("D1 cannot bind undefined.");
    const all = async () => (await batch([{ sql, values }]))[0];
    async function first(column?: string) {
      const [row] = (await all()).results;
      return (column ? row?.[column] : row) ?? null;
    }
    return { sql, values, bind: (...bound: unknown[]) => statement(sql, bound), all, run: all, first };
  }
  return { prepare: statement, batch } as unknown as D1Database;
}

/** A migrated D1 in workerd: empty, or as an earlier release left it. */
export async function openD1(earlier?: { dump: string; migrations: string[] }) {
  const miniflare = new Miniflare({
    modules: true,
    script: SCRIPT,
    d1Databases: ["DB"],
    host: "127.0.0.1",
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
  });
  // Miniflare's own proxy would compress each reply.
  const db = bindingTo(await miniflare.unsafeGetDirectURL());
  if (earlier) await runSql(db, earlier.dump);
  await migrate(db, earlier?.migrations);
  return { db, close: () => miniflare.dispose() };
}
