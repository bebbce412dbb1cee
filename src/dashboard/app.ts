import { Hono } from "hono";
import { setCookie } from "hono/cookie";
import { etag } from "hono/etag";
import { createMiddleware } from "hono/factory";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { gitHubViewer } from "./access/github-viewer.ts";
import { signInRoutes } from "./access/sign-in.ts";
import type { DashboardContext, DashboardEnv, Viewer } from "./env.ts";
import { ICON, STYLES } from "./pages/assets.ts";
import { ICON_PATH, STYLES_PATH } from "./paths.ts";
import { refuse } from "./refusal.tsx";
import { dataRoutes, wantsJson } from "./routes.tsx";

export type { DashboardBindings } from "./env.ts";

export interface DashboardOptions {
  /** Says who is asking, or throws. By default, GitHub does. */
  identify?: (context: DashboardContext) => Viewer | Promise<Viewer>;
  now?: (context: DashboardContext) => number;
}

// The pages have no script at all.
const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  referrerPolicy: "same-origin",
  xFrameOptions: "DENY",
});

/**
 * Chromium keeps even a `no-store` page for the back button, with whatever was typed into its form since, unless a
 * cookie has changed. So each page changes one, and going back shows fields that match the rows.
 */
const leaveBackCache = createMiddleware<DashboardEnv>(async (context, next) => {
  if (!wantsJson(context))
    setCookie(context, "signoff-page", crypto.randomUUID(), { path: "/", httpOnly: true, sameSite: "Lax" });
  await next();
});

/** Mount it last: it answers every path. */
export function dashboard({
  identify = gitHubViewer,
  now = () => Date.now(),
}: DashboardOptions = {}): Hono<DashboardEnv> {
  const asset = (text: string, type: string) => (context: DashboardContext) =>
    context.body(text, 200, { "content-type": type, "cache-control": "max-age=600" });
  return new Hono<DashboardEnv>()
    .use(headers)
    .get(STYLES_PATH, etag(), asset(STYLES, "text/css; charset=utf-8"))
    .get(ICON_PATH, etag(), asset(ICON, "image/svg+xml"))
    .use((context, next) => {
      context.header("cache-control", "no-store");
      context.set("now", new Date(now(context)).toISOString());
      return next();
    })
    .route("/", signInRoutes)
    .get("*", async (context, next) => {
      context.set("viewer", await identify(context));
      return next();
    })
    .get("*", leaveBackCache)
    .route("/", dataRoutes)
    .all("*", () => {
      throw new HTTPException(404, { message: "There is no such page." });
    })
    .onError(refuse);
}
