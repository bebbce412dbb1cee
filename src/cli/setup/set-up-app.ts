import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { html } from "hono/html";
import * as z from "zod";
import { apiUrlOf } from "../../github/api-url.ts";
import { type AppOptions, GitHubApp } from "../../github/app.ts";
import { tokenClient } from "../../github/client.ts";
import { listInstallations } from "../../github/installations.ts";
import { checkInstallation } from "./installation-check.ts";
import { manifestFor } from "./manifest.ts";
import { askWrangler, listFromWrangler } from "./wrangler.ts";

/** In a folder that git ignores. */
export const PROGRESS_FILE = ".wrangler/signoff-setup.json";

/** GitHub shows these once, in its reply to the manifest's code. */
const createdAppSchema = z.object({
  id: z.number(),
  html_url: z.string(),
  pem: z.string(),
  webhook_secret: z.string(),
  client_id: z.string(),
  client_secret: z.string(),
});
type CreatedApp = z.infer<typeof createdAppSchema>;

const progressSchema = z.object({ apiUrl: z.string(), code: z.string(), app: createdAppSchema.optional() });
/** What an unfinished setup has got from GitHub, and could not get again. */
type Progress = z.infer<typeof progressSchema>;

async function loadProgress(): Promise<Progress | null> {
  try {
    return progressSchema.parse(JSON.parse(await readFile(PROGRESS_FILE, "utf8")));
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return null;
    // The parser's own message would quote the secrets.
    throw new Error(`${PROGRESS_FILE} cannot be read. Fix it, or remove it to start again.`);
  }
}

async function saveProgress(progress: Progress): Promise<Progress> {
  await mkdir(dirname(PROGRESS_FILE), { recursive: true });
  await writeFile(`${PROGRESS_FILE}.new`, JSON.stringify(progress), { mode: 0o600 });
  await rename(`${PROGRESS_FILE}.new`, PROGRESS_FILE);
  return progress;
}

function forgetProgress(): Promise<void> {
  return rm(PROGRESS_FILE, { force: true });
}

function formPage(action: string, manifest: object): string {
  return String(html`<!doctype html>
<html lang="en">
  <title>Create the GitHub App</title>
  <form method="post" action="${action}">
    <p>GitHub will show the App's name and ask you to confirm it.</p>
    <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}" />
    <button autofocus>Continue to GitHub</button>
  </form>
</html>`);
}

/**
 * GitHub takes a manifest only as a form that the person's browser posts. This serves that form on loopback,
 * and gives the one-time code with which GitHub sends the browser back.
 */
async function codeFromBrowser(newAppUrl: string, manifest: object): Promise<string> {
  const state = randomUUID();
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const form = formPage(`${newAppUrl}?state=${state}`, { ...manifest, redirect_url: `${origin}/created` });
  console.log(
    `Open this page in a browser on this machine to create the App:\n\n  ${origin}/?state=${state}\n`,
  );

  return new Promise((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url?.split("?")[1]);
      const code = query.get("code");
      response.setHeader("content-type", "text/html; charset=utf-8");
      if (query.get("state") !== state)
        return response.writeHead(403).end("Use the link that `signoff setup` printed.");
      if (!code) return response.end(form);
      resolve(code);
      return response.end("The App is created. Go back to the terminal.", () =>
        server.close().closeAllConnections(),
      );
    });
  });
}

const MAX_APP_NAME_LENGTH = 34;
const POLL_MS = 2000;
const MAX_POLLS = 300;

export interface SetupOptions {
  url: string;
  githubUrl: string;
  org?: string;
  name?: string;
  replace?: boolean;
  wait: boolean;
}

async function begin({ url, githubUrl, org, name, replace }: SetupOptions): Promise<Progress> {
  // Asked first, so that no App is made while its secrets would have nowhere to go.
  const secrets = await listFromWrangler(
    ["secret", "list", "--format", "json"],
    z.object({ name: z.string() }),
  );
  if (!replace && secrets.some((secret) => secret.name === "GITHUB_PRIVATE_KEY")) {
    throw new Error(
      "The Worker already has an App. Use `signoff setup check` to check it, or --replace for a new one.",
    );
  }
  const owner = org ? `/organizations/${encodeURIComponent(org)}` : "";
  const manifest = manifestFor(name ?? `signoff-${org ?? "bot"}`.slice(0, MAX_APP_NAME_LENGTH), url);
  const code = await codeFromBrowser(`${githubUrl}${owner}/settings/apps/new`, manifest);
  return saveProgress({ apiUrl: apiUrlOf(githubUrl), code });
}

async function collectApp({ apiUrl, code }: Progress): Promise<CreatedApp> {
  const app = await tokenClient(undefined, { apiUrl })
    .restOrNull("POST /app-manifests/{code}/conversions", { code }, createdAppSchema)
    .catch((error: Error) => {
      throw new Error(error.message.replaceAll(code, "CODE"));
    });
  if (!app)
    throw new Error(`GitHub's code has expired. Delete the App on GitHub and remove ${PROGRESS_FILE}.`);
  await saveProgress({ apiUrl, code, app });
  return app;
}

async function storeSecrets(app: CreatedApp, apiUrl: string, workerUrl: string): Promise<void> {
  const secrets = {
    GITHUB_APP_ID: String(app.id),
    GITHUB_PRIVATE_KEY: app.pem,
    GITHUB_WEBHOOK_SECRET: app.webhook_secret,
    GITHUB_CLIENT_ID: app.client_id,
    GITHUB_CLIENT_SECRET: app.client_secret,
    GITHUB_API_URL: apiUrl,
    PUBLIC_URL: workerUrl,
  };
  await askWrangler(["secret", "bulk"], JSON.stringify(secrets));
  console.log(`Stored in the Worker: ${Object.keys(secrets).join(", ")}.`);
}

async function waitForInstallation(options: AppOptions): Promise<void> {
  const { client } = new GitHubApp(options);
  for (let polls = 0; polls < MAX_POLLS && (await listInstallations(client)).length === 0; polls++)
    await sleep(POLL_MS);
}

async function finish(progress: Progress, { url, wait }: SetupOptions): Promise<boolean> {
  const created = progress.app ?? (await collectApp(progress));
  await storeSecrets(created, progress.apiUrl, url);
  console.log(
    `\nInstall the App on the repositories that it is to guard:\n\n  ${created.html_url}/installations/new\n`,
  );
  const app = { appId: created.id, privateKey: created.pem, apiUrl: progress.apiUrl };
  if (wait) await waitForInstallation(app);
  return checkInstallation(app, url);
}

/** Each step can be repeated, and what GitHub shows only once stays on disk until the last has passed. */
export async function setUpApp(options: SetupOptions): Promise<void> {
  const resume = `What GitHub handed out is kept in ${PROGRESS_FILE}; run the same command to go on.`;
  const earlier = await loadProgress();
  if (earlier) console.log(`Going on from ${PROGRESS_FILE}.`);
  const passed = await finish(earlier ?? (await begin(options)), options).catch((error: Error) => {
    throw new Error(`${error.message} ${resume}`);
  });
  if (passed) await forgetProgress();
  console.log(
    passed ? "\nReady. Next, run `signoff init` in a repository and commit the policy." : `\n${resume}`,
  );
  process.exitCode = passed ? 0 : 1;
}
