import type { Context } from "hono";
import type { Repository } from "./queries/repositories.ts";

export interface DashboardBindings {
  DB: D1Database;
  GITHUB_API_URL?: string;
  GITHUB_CLIENT_ID?: string;
  GITHUB_CLIENT_SECRET?: string;
}

export interface Viewer {
  /** Null for a bearer token, which need not belong to a person. */
  login: string | null;
  canRead(repository: Repository): Promise<boolean>;
}

export interface DashboardEnv {
  Bindings: DashboardBindings;
  Variables: { viewer: Viewer; now: string };
}

export type DashboardContext = Context<DashboardEnv>;
