import { Hono } from "hono";
import { type Env, refuse } from "./access.ts";

/** Docker Hub's images are named by one host and served by another. */
const NAMED_AS: Record<string, string> = { "registry-1.docker.io": "docker.io" };

/** An image registry on whatever host is asked, with the anonymous token flow of the distribution API. */
export const registry = new Hono<Env>()
  .get("/registry-token", (c) => {
    if (c.req.header("authorization")) refuse(400, "The registry was sent a token.");
    return c.json({ token: `anonymous ${c.req.query("scope")}`.replace(" ", "-") });
  })
  .get("/v2/:name{.+}/manifests/:reference", (c) => {
    const { name, reference } = c.req.param();
    const { host, origin } = new URL(c.req.url);
    const scope = `repository:${name}:pull`;
    const authorization = c.req.header("authorization");
    if (!authorization) {
      const challenge = `Bearer realm="${origin}/registry-token",service="${host}",scope="${scope}"`;
      return c.body(null, 401, { "www-authenticate": challenge });
    }
    if (authorization !== `Bearer anonymous-${scope}`) refuse(400, "The registry was sent another's token.");
    const image = `${NAMED_AS[host] ?? host}/${name}${reference.includes(":") ? "@" : ":"}${reference}`;
    return c.body(null, c.env.world.images.has(image) ? 200 : 404);
  });
