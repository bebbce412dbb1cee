import { Buffer } from "node:buffer";
import { createHash, randomBytes } from "node:crypto";
import { Hono } from "hono";
import { csrf } from "hono/csrf";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { DEFAULT_API_URL, serverUrlOf } from "../../github/api-url.ts";
import { CALL_TIMEOUT_MS, tokenClient } from "../../github/client.ts";
import { sha256 } from "../../records/digest.ts";
import type { DashboardContext, DashboardEnv } from "../env.ts";
import { CALLBACK_PATH, withQuery } from "../paths.ts";
import { SealedCookie } from "./sealed-cookie.ts";

/** As long as GitHub's user tokens last. */
const SESSION_SECONDS = 8 * 3600;
const ATTEMPT_SECONDS = 600;

const sessionCookie = new SealedCookie(
  "signoff-session",
  z.object({ login: z.string(), token: z.string() }),
  SESSION_SECONDS,
);

/** Each sign-in has a cookie of its own, so that one in another tab does not end it. */
function attemptCookie(id: string): SealedCookie<{ state: string; verifier: string }> {
  const schema = z.object({ state: z.string(), verifier: z.string() });
  return new SealedCookie(`signoff-attempt-${id}`, schema, ATTEMPT_SECONDS);
}

/** Only a path of our own: browsers read `//host` and `/\host` as another site. */
const nextSchema = z
  .string()
  .regex(/^\/(?![/\\])[!-~]{0,1000}$/)
  .catch("/");

/** The state is a random id and the page that was asked for, so that even a sign-in that failed can lead back there. */
export function readState(state = ""): { id: string; next: string } {
  const [, id = "", next = ""] = /^([\w-]{22})\.([\w-]*)$/.exec(state) ?? [];
  return { id, next: nextSchema.parse(Buffer.from(next, "base64url").toString()) };
}

// GitHub reports a failed exchange with status 200.
const grantSchema = z.object({ access_token: z.string(), error: z.string() }).partial().catch({});

export function oauthApp({ env, req }: DashboardContext): {
  id: string;
  secret: string;
  url: string;
  callback: string;
} {
  const { GITHUB_CLIENT_ID: id, GITHUB_CLIENT_SECRET: secret } = env;
  if (!id || !secret) {
    const message =
      "Sign-in is not set up, so no data is served. Set the secrets GITHUB_CLIENT_ID and GITHUB_CLIENT_SECRET.";
    throw new HTTPException(503, { message });
  }
  const url = `${serverUrlOf(env.GITHUB_API_URL || DEFAULT_API_URL)}/login/oauth`;
  return { id, secret, url, callback: new URL(CALLBACK_PATH, req.url).href };
}

function begin(context: DashboardContext): Response {
  const { id, url, callback } = oauthApp(context);
  const attempt = randomBytes(16).toString("base64url");
  const state = `${attempt}.${Buffer.from(nextSchema.parse(context.req.query("next"))).toString("base64url")}`;
  const verifier = randomBytes(32).toString("base64url");
  attemptCookie(attempt).write(context, { state, verifier });
  return context.redirect(
    withQuery(`${url}/authorize`, {
      client_id: id,
      redirect_uri: callback,
      state,
      code_challenge: createHash("sha256").update(verifier).digest("base64url"),
      code_challenge_method: "S256",
    }),
  );
}

async function exchange(context: DashboardContext, code: string, verifier: string): Promise<string> {
  const { id, secret, url, callback } = oauthApp(context);
  const fields = {
    client_id: id,
    client_secret: secret,
    code,
    redirect_uri: callback,
    code_verifier: verifier,
  };
  const reply = await fetch(`${url}/access_token`, {
    method: "POST",
    headers: { accept: "application/json", "user-agent": "signoff-bot" },
    body: new URLSearchParams(fields),
    redirect: "manual",
    signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => null);
  const { access_token: token, error = "no answer" } = grantSchema.parse(reply);
  if (!token) throw new HTTPException(401, { message: `GitHub did not complete the sign-in (${error}).` });
  return token;
}

async function finish(context: DashboardContext): Promise<Response> {
  oauthApp(context);
  const { code, state } = context.req.query();
  const { id, next } = readState(state);
  const attempt = attemptCookie(id).read(context);
  attemptCookie(id).clear(context);
  if (!attempt || state !== attempt.state)
    throw new HTTPException(401, { message: "That sign-in expired, or was not started in this browser." });
  if (!code) throw new HTTPException(401, { message: "The sign-in was cancelled on GitHub." });

  const token = await exchange(context, code, attempt.verifier);
  const github = tokenClient(token, { apiUrl: context.env.GITHUB_API_URL });
  const { login } = await github.rest("GET /user", {}, z.object({ login: z.string() }));
  sessionCookie.write(context, { login, token });
  return context.redirect(next);
}

/** A copy of the cookie would work until it expires, so the session is noted as ended until then. */
async function signOut(context: DashboardContext): Promise<Response> {
  const { DB } = context.env;
  const { now } = context.var;
  const session = sessionCookie.read(context);
  sessionCookie.clear(context);
  const until = new Date(Date.parse(now) + SESSION_SECONDS * 1000).toISOString();
  if (session)
    await DB.batch([
      DB.prepare("DELETE FROM ended_sessions WHERE until < ?").bind(now),
      DB.prepare("INSERT OR REPLACE INTO ended_sessions VALUES (?, ?)").bind(sha256(session.token), until),
    ]);
  return context.redirect("/", 303);
}

/** Null if there is none, or it has expired or was signed out. */
export async function readSession(
  context: DashboardContext,
): Promise<{ login: string; token: string } | null> {
  const session = sessionCookie.read(context);
  if (!session) return null;
  const ended = context.env.DB.prepare("SELECT 1 FROM ended_sessions WHERE digest = ?");
  return (await ended.bind(sha256(session.token)).first()) ? null : session;
}

export const signInRoutes = new Hono<DashboardEnv>()
  .get("/auth/sign-in", begin)
  .get(CALLBACK_PATH, finish)
  .post("/auth/sign-out", csrf(), signOut);
