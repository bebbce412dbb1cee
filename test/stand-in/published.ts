import { Hono } from "hono";
import type { Env } from "./access.ts";

type Row = Record<string, unknown>;

/** What InferenceX's dashboard has published, and the pages of other sites by their path. */
export class Published {
  /** The dashboard's name for each model, with the model prefixes that it shows under that name. */
  models: Record<string, string[]> = {};
  benchmarks: Row[] = [];
  evaluations: Row[] = [];
  pages: Record<string, string> = {};
  /** Makes the API answer with this status. */
  outage: 403 | 429 | 500 | 503 | undefined;
}

/** The dashboard's public API on whatever host is asked, written from SemiAnalysisAI/InferenceX-app. */
export const published = new Hono<Env>()
  .use("/api/v1/*", async (c, next) => {
    const { outage } = c.env.world.published;
    if (c.req.header("authorization")) return c.json({ error: "The site was sent a token." }, 400);
    return outage ? c.json({ error: "Internal server error" }, outage) : next();
  })
  .get("/api/v1/views/options", (c) => {
    const models = Object.entries(c.env.world.published.models).map(([name, dbKeys]) => ({ name, dbKeys }));
    return c.json({ view: "options", apiVersion: "v1", models });
  })
  .get("/api/v1/evaluations", (c) => c.json(c.env.world.published.evaluations))
  .get("/api/v1/benchmarks", (c) => {
    const { models, benchmarks } = c.env.world.published;
    const { model = "", date = "9999" } = c.req.query();
    if (!Object.hasOwn(models, model)) return c.json({ error: "Unknown model" }, 400);
    return c.json(
      benchmarks.filter((row) => models[model]?.includes(String(row.model)) && String(row.date) <= date),
    );
  })
  .get("/:site/overview.md", (c) => {
    const page = c.env.world.published.pages[c.req.path];
    return page === undefined ? c.text("Not found", 404) : c.text(page);
  });
