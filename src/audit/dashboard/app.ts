import { Hono } from "hono";

export interface DashboardBindings {
  DB: D1Database;
  GITHUB_API_URL?: string;
  GITHUB_CLIENT_ID?: string;
  GITHUB_CLIENT_SECRET?: string;
}

export function dashboard(): Hono<{ Bindings: DashboardBindings }> {
  return new Hono();
}
