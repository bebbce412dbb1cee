import { createHash } from "node:crypto";
import { type Context, Hono } from "hono";
import { type Env, refuse } from "./access.ts";

const USER_TOKEN_SECONDS = 8 * 3600;

/** Sends the browser back with a one-time code, as if the person had pressed the button. */
function sendBack(c: Context<Env>, address: string, request: Record<string, string>) {
  const code = `code-${c.env.world.nextId()}`;
  c.env.world.codes.set(code, request);
  const url = new URL(address);
  url.searchParams.set("code", code);
  url.searchParams.set("state", c.req.query("state") ?? "");
  return c.redirect(url.href);
}

async function fieldsOf(c: Context): Promise<Record<string, string>> {
  const isJson = c.req.header("content-type")?.includes("json");
  return { ...c.req.query(), ...(isJson ? await c.req.json() : await c.req.parseBody()) };
}

/** The pages that a browser visits: signing in, and creating an App from a manifest. */
export const web = new Hono<Env>()
  .get("/login/oauth/authorize", (c) => {
    const { world } = c.env;
    const query = c.req.query();
    if (query.client_id !== world.app.clientId || !query.redirect_uri) return refuse(404, "Not Found");
    return sendBack(c, query.redirect_uri, { ...query, login: world.browserUser });
  })
  .post("/login/oauth/access_token", async (c) => {
    const { world } = c.env;
    const { client_id, client_secret, code = "", code_verifier = "", redirect_uri } = await fieldsOf(c);
    const grant = world.codes.get(code);
    world.codes.delete(code);
    const answer = (fields: Record<string, string | number>) =>
      c.req.header("accept")?.includes("json")
        ? c.json(fields)
        : c.text(
            String(
              new URLSearchParams(
                Object.entries(fields).map(([key, value]): [string, string] => [key, String(value)]),
              ),
            ),
          );
    const challenge = createHash("sha256").update(code_verifier).digest("base64url");
    if (client_id !== world.app.clientId || client_secret !== world.app.clientSecret)
      return answer({ error: "incorrect_client_credentials" });
    if (!grant?.login || (grant.code_challenge ?? challenge) !== challenge)
      return answer({ error: "bad_verification_code" });
    if (redirect_uri && redirect_uri !== grant.redirect_uri)
      return answer({ error: "redirect_uri_mismatch" });
    const expiresAt = world.now() + USER_TOKEN_SECONDS * 1000;
    const access_token = world.issueToken("ghu", { kind: "user", login: grant.login, expiresAt });
    return answer({ access_token, token_type: "bearer", scope: "", expires_in: USER_TOKEN_SECONDS });
  })
  .on("POST", ["/settings/apps/new", "/organizations/:org/settings/apps/new"], async (c) => {
    const { manifest = "{}" } = await fieldsOf(c);
    const { url, hook_attributes, redirect_url } = JSON.parse(manifest);
    if (!url || !hook_attributes?.url || !redirect_url) refuse(422, "Invalid GitHub App configuration");
    return sendBack(c, redirect_url, { manifest });
  });
