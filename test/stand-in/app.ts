import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { type Env, refuse } from "./access.ts";
import { graphql } from "./graphql/endpoint.ts";
import { published } from "./published.ts";
import { registry } from "./registry.ts";
import { actions, storage } from "./rest/actions.ts";
import { apps } from "./rest/apps.ts";
import { ci } from "./rest/ci.ts";
import { repositories } from "./rest/repositories.ts";
import { writes } from "./rest/writes.ts";
import { web } from "./web.ts";

const REPOSITORY = "/api/v3/repos/:owner/:repo";

/** Laid out as an Enterprise Server is, with web pages and both APIs on one host. Each request brings its world. */
export const app = new Hono<Env>()
  .use("/api/*", (c, next) =>
    c.req.header("user-agent") ? next() : refuse(403, "A User-Agent header is required."),
  )
  .use("/api/v3/*", async (c, next) => {
    const { world, caller } = c.env;
    if (c.req.path.includes("/repos/") && Number(c.req.query("per_page")) > world.maxPageSize)
      refuse(502, "Server Error");
    if (caller.kind !== "installation") return next();
    const { allowed, headers } = world.quota.charge("core", 1, world.now());
    if (!allowed) refuse(403, "API rate limit exceeded.", headers);
    await next();
    // `c.header` would copy the whole reply for each one.
    for (const [name, value] of Object.entries(headers)) c.res.headers.set(name, value);
  })
  .route("/api/v3", apps)
  .route(REPOSITORY, repositories)
  .route(REPOSITORY, ci)
  .route(REPOSITORY, writes)
  .route(`${REPOSITORY}/actions`, actions)
  .route("/", graphql)
  .route("/", published)
  .route("/", web)
  .route("/", storage)
  .route("/", registry)
  .notFound((c) => {
    const message = `The stand-in does not serve ${c.req.method} ${c.req.path}.`;
    c.env.world.unknownRoutes.push(message);
    return c.json({ message }, 501);
  })
  .onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    c.env.world.unknownRoutes.push(`The stand-in broke on ${c.req.method} ${c.req.path}: ${error.stack}`);
    return c.json({ message: error.message }, 501);
  });
