import { createPublicKey, verify } from "node:crypto";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { ROLES } from "../../src/core/evidence/facts.ts";
import type { Repository } from "./world/repository.ts";
import type { Caller, Permissions, World } from "./world/world.ts";

export interface Visit {
  world: World;
  caller: Caller;
}

export type Env = { Bindings: Visit };

const ACTIONS_PERMISSIONS: Permissions = {
  actions: "read",
  checks: "write",
  contents: "read",
  metadata: "read",
  pull_requests: "write",
  statuses: "write",
};

export function refuse(
  status: ContentfulStatusCode,
  message: string,
  headers: Record<string, string> = {},
): never {
  throw new HTTPException(status, { res: Response.json({ message }, { status, headers }) });
}

export const notFound = () => refuse(404, "Not Found");

function isAppJwt(world: World, token: string) {
  const [header, claims, signature] = token.split(".");
  if (!claims || !signature) return false;
  const signed = Buffer.from(`${header}.${claims}`);
  if (!verify("sha256", signed, createPublicKey(world.app.publicKey), Buffer.from(signature, "base64url")))
    return false;
  const { iss, iat, exp } = JSON.parse(Buffer.from(claims, "base64url").toString());
  const now = world.now() / 1000;
  return String(iss) === String(world.app.id) && iat <= now && exp > now && exp <= now + 600;
}

/** Null for a token that GitHub would not accept. */
export function identify(world: World, authorization: string | null): Caller | null {
  if (!authorization) return { kind: "anonymous", login: "" };
  const token = authorization.replace(/^(bearer|token) /i, "");
  const caller = world.tokens.get(token);
  if (caller) return (caller.expiresAt ?? Number.POSITIVE_INFINITY) > world.now() ? caller : null;
  return isAppJwt(world, token) ? { kind: "app", login: world.botLogin } : null;
}

export function canSee({ caller }: Visit, repository: Repository) {
  if (!repository.private) return true;
  if (caller.kind === "user") return repository.roleOf(caller.login) !== "none";
  return repository.installed && (caller.kind === "installation" || caller.kind === "actions");
}

export function granted({ world, caller }: Visit, permission: string) {
  if (caller.permissions) return caller.permissions[permission];
  if (caller.kind === "user") return permission === "checks" ? "read" : "write";
  if (caller.kind === "installation") return world.permissions[permission];
  return caller.kind === "actions" ? ACTIONS_PERMISSIONS[permission] : undefined;
}

export function may(
  visit: Visit,
  repository: Repository,
  permission: string,
  level: "read" | "write" = "read",
) {
  const { caller } = visit;
  const inside = caller.kind === "user" || (repository.installed && caller.kind !== "anonymous");
  if (!inside) return level === "read" && permission !== "metadata";
  if (caller.kind === "user" && permission === "metadata") {
    return ROLES.indexOf(repository.roleOf(caller.login)) >= ROLES.indexOf("write");
  }
  return [level, "write"].includes(granted(visit, permission) ?? "");
}

export function visibleRepository(c: Context<Env>) {
  const repository = c.env.world.repositories.get(
    `${c.req.param("owner")}/${c.req.param("repo")}`.toLowerCase(),
  );
  return repository && canSee(c.env, repository) ? repository : notFound();
}

/** The repository that the path names, if the caller may use it in this way. */
export function repositoryFor(c: Context<Env>, permission: string, level: "read" | "write" = "read") {
  const repository = visibleRepository(c);
  if (may(c.env, repository, permission, level)) return repository;
  return refuse(403, "Resource not accessible by integration", {
    "x-accepted-github-permissions": `${permission}=${level}`,
  });
}

export function requireCaller(c: Context<Env>, kind: Caller["kind"]) {
  if (c.env.caller.kind !== kind) refuse(401, "Requires authentication");
  return c.env;
}
