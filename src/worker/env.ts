import type { DurableObject } from "cloudflare:workers";
import type { DashboardBindings } from "../dashboard/app.ts";
import type { Objects } from "./messages.ts";
import type { Variables } from "./settings.ts";

export type PullRequestMethods = DurableObject<Env> & Pick<Objects, "wake">;
export type InstallationMethods = DurableObject<Env> & Pick<Objects, "signal" | "report" | "news" | "hold">;

/** The bindings of wrangler.toml, and the secrets. */
export interface Env extends Variables, DashboardBindings {
  PULL_REQUESTS: DurableObjectNamespace<PullRequestMethods>;
  INSTALLATIONS: DurableObjectNamespace<InstallationMethods>;
}
