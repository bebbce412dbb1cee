// The Worker's routes on Probot's runtime. It prints its port.
import { serve } from "@hono/node-server";
import type { Services } from "../../src/worker/host.ts";
import { routes } from "../../src/worker/routes.ts";

const { KEY, SECRET } = process.env;
const env = { GITHUB_APP_ID: "1", GITHUB_PRIVATE_KEY: KEY, GITHUB_WEBHOOK_SECRET: SECRET };
// A delivery that needs no work uses no service.
const app = routes(() => ({}) as Services);
serve({ fetch: (request) => app.fetch(request, env), hostname: "127.0.0.1", port: 0 }, ({ port }) =>
  console.log(port),
);
