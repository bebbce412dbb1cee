import { Hono } from "hono";
import { canSee, type Env, granted, notFound, refuse, requireCaller } from "../access.ts";
import { installationShape, type Reply, repositoryShape, type Schema, userShape } from "../shapes.ts";
import type { World } from "../world/world.ts";
import { paged } from "./paging.ts";

const HOUR_MS = 3_600_000;
const REDELIVERY_MS = 72 * HOUR_MS;

const installed = (world: World) => [...world.repositories.values()].filter((each) => each.installed);
const installations = (world: World) => (installed(world).length > 0 ? [installationShape(world)] : []);
const redeliverable = (world: World) =>
  world.attempts.filter(({ at }) => Date.parse(at) > world.now() - REDELIVERY_MS);

function appShape({ app, serverUrl, permissions, events }: World) {
  const html_url = `${serverUrl}/apps/${app.slug}`;
  return { id: app.id, slug: app.slug, html_url, permissions, events } satisfies Schema<"integration">;
}

export const apps = new Hono<Env>()
  .get("/app", (c) => c.json(appShape(requireCaller(c, "app").world)))
  .get("/app/hook/config", (c) => {
    const { world } = requireCaller(c, "app");
    return c.json({ url: world.webhookUrl, content_type: "json" } satisfies Schema<"webhook-config">);
  })
  .get("/app/installations", (c) => c.json(paged(c, installations(requireCaller(c, "app").world))))
  .get("/repos/:owner/:repo/installation", (c) => {
    const { world } = requireCaller(c, "app");
    const name = `${c.req.param("owner")}/${c.req.param("repo")}`.toLowerCase();
    return world.repositories.get(name)?.installed ? c.json(installationShape(world)) : notFound();
  })
  .post("/app/installations/:id/access_tokens", (c) => {
    const { world } = requireCaller(c, "app");
    if (Number(c.req.param("id")) !== world.installationId) notFound();
    const expiresAt = world.now() + HOUR_MS;
    const token = world.issueToken("ghs", { kind: "installation", login: world.botLogin, expiresAt });
    const expires_at = new Date(expiresAt).toISOString();
    return c.json(
      { token, expires_at, permissions: world.permissions } satisfies Schema<"installation-token">,
      201,
    );
  })
  .get("/app/hook/deliveries", (c) => {
    const { world } = requireCaller(c, "app");
    const items = paged(c, redeliverable(world).reverse(), "cursor").map(({ id, delivery, at, status }) => {
      const item = { guid: delivery.guid, event: delivery.event, delivered_at: at, status_code: status };
      // The id is a JSON number above 2^53, which `JSON.stringify` cannot write.
      return JSON.stringify(item satisfies Schema<"hook-delivery-item">).replace("{", `{"id":${id},`);
    });
    return c.body(`[${items}]`, 200, { "content-type": "application/json" });
  })
  .post("/app/hook/deliveries/:id/attempts", (c) => {
    const { world } = requireCaller(c, "app");
    const attempt = redeliverable(world).find(({ id }) => String(id) === c.req.param("id")) ?? notFound();
    world.outbox.push(attempt.delivery);
    return c.json({}, 202);
  })
  .post("/app-manifests/:code/conversions", (c) => {
    const { world } = c.env;
    const manifest = JSON.parse(world.codes.get(c.req.param("code"))?.manifest ?? notFound());
    world.codes.delete(c.req.param("code"));
    world.permissions = manifest.default_permissions;
    world.events = manifest.default_events;
    world.webhookUrl = manifest.hook_attributes.url;
    const {
      privateKey: pem,
      webhookSecret: webhook_secret,
      clientId: client_id,
      clientSecret: client_secret,
    } = world.app;
    return c.json({ ...appShape(world), pem, webhook_secret, client_id, client_secret }, 201);
  })
  .get("/installation/repositories", (c) => {
    const all = installed(requireCaller(c, "installation").world);
    return c.json({
      total_count: all.length,
      repositories: paged(c, all).map(repositoryShape),
    } satisfies Reply<"apps/list-repos-accessible-to-installation">);
  })
  .get("/orgs/:org/teams/:slug/memberships/:login", (c) => {
    const { org, slug, login } = c.req.param();
    if (!granted(c.env, "members")) refuse(403, "Resource not accessible by integration");
    const members = c.env.world.membersOf(`${org}/${slug}`) ?? [];
    if (!members.some((member) => member.toLowerCase() === login.toLowerCase())) notFound();
    return c.json({ role: "member", state: "active" } satisfies Schema<"team-membership">);
  })
  .get("/user", (c) => c.json(userShape(requireCaller(c, "user").caller.login)))
  .get("/user/installations", (c) => {
    const all = installations(requireCaller(c, "user").world);
    return c.json({
      total_count: all.length,
      installations: paged(c, all),
    } satisfies Reply<"apps/list-installations-for-authenticated-user">);
  })
  .get("/user/installations/:id/repositories", (c) => {
    const all = installed(requireCaller(c, "user").world).filter((each) => canSee(c.env, each));
    return c.json({
      total_count: all.length,
      repositories: paged(c, all).map(repositoryShape),
    } satisfies Reply<"apps/list-installation-repos-for-authenticated-user">);
  });
