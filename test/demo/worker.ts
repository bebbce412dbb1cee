// The real Worker, but on the demo's clock and with the dashboard open. No deployment has this entry.
import { Hono } from "hono";
import { dashboard } from "../../src/dashboard/app.ts";
import { createWorker } from "../../src/worker/create-worker.ts";
import type { Env } from "../../src/worker/env.ts";

interface DemoEnv extends Env {
  /** Set to go through the real sign-in. */
  DEMO_SIGN_IN?: string;
}

// Locally, the Worker and its objects share one isolate, and so this variable.
let clockOffset = 0;
const now = () => Date.now() + clockOffset;

const worker = createWorker({ now });
const signedIn = dashboard({ now });
const open = dashboard({ now, identify: () => ({ login: null, canRead: async () => true }) });

const app = new Hono<{ Bindings: DemoEnv }>()
  .put("/demo/clock", async (c) => {
    clockOffset = Number(await c.req.text());
    return c.body(null, 204);
  })
  .on("ALL", ["/webhook", "/healthz"], (c) => worker.handler.fetch?.(c.req.raw, c.env, c.executionCtx))
  .all("*", (c) => (c.env.DEMO_SIGN_IN ? signedIn : open).fetch(c.req.raw, c.env));

export default { ...worker.handler, fetch: app.fetch };
export const { PullRequestObject, InstallationObject } = worker;
