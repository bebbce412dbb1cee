import { Hono } from "hono";
import { type Env, repositoryFor } from "../access.ts";
import { type Schema, userShape } from "../shapes.ts";
import { paged } from "./paging.ts";

export const ci = new Hono<Env>().get("/commits/:commit/statuses", (c) => {
  const all = repositoryFor(c, "statuses").statuses.filter(({ commit }) => commit === c.req.param("commit"));
  return c.json(
    paged(c, all.reverse()).map(
      ({ context, state, by, url = null, description = null }) =>
        ({ context, state, description, target_url: url, creator: userShape(by) }) satisfies Schema<"status">,
    ),
  );
});
