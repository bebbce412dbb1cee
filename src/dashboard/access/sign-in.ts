import { createHash, randomBytes } from "node:crypto";
import { Hono } from "hono";
import { csrf } from "hono/csrf";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { DEFAULT_API_URL, serverUrlOf } from "../../github/api-url.ts";
import { CALL_TIMEOUT_MS, tokenClient } from "../../github/client.ts";
import type { DashboardContext, DashboardEnv } from "../env.ts";
import { CALLBACK_PATH, withQuery } from "../paths.ts";
import { SealedCookie } from "./sealed-cookie.ts";

/** As long as GitHub's user tokens last. */
const SESSION_SECONDS = 8 * 3600;
const ATTEMPT_SECONDS = 600;

export const sessionCookie = new SealedCookie(
  "signoff-session",
  z.object({ login: z.string(), token: z.string() }),
  SESSION_SECONDS,
);
const attemptCookie = new SealedCookie(
  "signoff-attempt",
  z.object({ state: z.string(), verifier: z.string(), next: z.string() }),
  ATTEMPT_SECONDS,
);

/** Only a path of our own: browsers read `//host` and `/\host` as another site. */
const nextSchema = z
  .string()
  .regex(/^\/(?![/\\])[!-~]{0,1000}$/)
  .catch("/");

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
  const state = randomBytes(16).toString("base64url");
  const verifier = randomBytes(32).toString("base64url");
  attemptCookie.write(context, { state, verifier, next: nextSchema.parse(context.req.query("next")) });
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
  const attempt = attemptCookie.read(context);
  attemptCookie.clear(context);
  const { code, state } = context.req.query();
  if (!attempt || state !== attempt.state)
    throw new HTTPException(401, { message: "That sign-in expired, or was not started in this browser." });
  if (!code) throw new HTTPException(401, { message: "The sign-in was cancelled on GitHub." });

  const token = await exchange(context, code, attempt.verifier);
  const github = tokenClient(token, { apiUrl: context.env.GITHUB_API_URL });
  const { login } = await github.rest("GET /user", {}, z.object({ login: z.string() }));
  sessionCookie.write(context, { login, token });
  return context.redirect(attempt.next);
}

export const signInRoutes = new Hono<DashboardEnv>()
  .get("/auth/sign-in", begin)
  .get(CALLBACK_PATH, finish)
  .post("/auth/sign-out", csrf(), (context) => {
    sessionCookie.clear(context);
    return context.redirect("/", 303);
  });
