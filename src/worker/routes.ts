import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { dashboard } from "../dashboard/app.ts";
import { describeError } from "../text/describe-error.ts";
import type { Env } from "./env.ts";
import type { Services } from "./host.ts";
import { consoleLog } from "./log.ts";
import { readSettings, type Settings, SettingsError } from "./settings.ts";
import { MAX_DELIVERY_BYTES, receive } from "./webhook/receive.ts";

interface Scope {
  Bindings: Env;
  Variables: { settings: Settings; services: Services };
}

export function routes(servicesFor: (env: Env, settings: Settings) => Services): Hono<Scope> {
  const app = new Hono<Scope>();
  const limit = bodyLimit({
    maxSize: MAX_DELIVERY_BYTES,
    onError: (c) => c.text(`The body is over ${MAX_DELIVERY_BYTES / 2 ** 20} MB.`, 413),
  });

  app.use(async (c, next) => {
    c.set("settings", readSettings(c.env));
    c.set("services", servicesFor(c.env, c.var.settings));
    await next();
  });
  app.post("/webhook", limit, (c) => receive(c.req.raw, c.var.settings, c.var.services));
  app.all("/webhook", (c) => c.text("Deliveries are sent with POST.", 405, { allow: "POST" }));
  app.get("/healthz", (c) => c.json({ ok: true }));
  app.route("/", dashboard());

  app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    consoleLog("request.failed", {
      delivery: c.req.header("x-github-delivery"),
      error: describeError(error),
    });
    return c.text(error instanceof SettingsError ? error.message : "Something went wrong.", 500);
  });
  return app;
}
