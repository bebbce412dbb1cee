import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { freePort } from "../demo/local-deployment.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import { scratch } from "./measure.ts";

const PATIENCE_MS = 30_000;

/** Every address is on loopback. It sends metrics only where `datadog` is set, and that is left out. */
function settingsFor({ app, serverUrl, apiUrl }: StandIn, port: number, folder: string) {
  return {
    server: { address: "127.0.0.1", port, public_url: `http://127.0.0.1:${port}` },
    logging: { level: "info" },
    github: {
      web_url: serverUrl,
      v3_api_url: apiUrl,
      v4_api_url: `${serverUrl}/api/graphql`,
      app: { integration_id: app.id, webhook_secret: app.webhookSecret, private_key: app.privateKey },
      oauth: { client_id: app.clientId, client_secret: app.clientSecret },
    },
    sessions: { key: "nobody-signs-in-during-this-run." },
    // No page is opened, so it needs no templates.
    files: { static: folder, templates: folder },
  };
}

/** Starts a binary of palantir/policy-bot as the App of a stand-in that is listening. Gives a way to stop it. */
export async function startPolicyBot(binary: string, github: StandIn) {
  const [port, folder] = [await freePort(0), mkdtempSync(join(scratch, "policy-bot-"))];
  const settings = join(folder, "settings.yml");
  writeFileSync(settings, stringify(settingsFor(github, port, folder)));
  // Variables such as GITHUB_V3_API_URL or HTTP_PROXY would send it elsewhere.
  const child = spawn(resolve(binary), ["server", "--config", settings], { cwd: folder, env: {} });
  const log: string[] = [];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => log.push(String(text)));
  await once(child, "spawn").catch((error: Error) => {
    throw new Error(`policy-bot cannot be started from ${binary} (${error.message}).`);
  });
  const closed = once(child, "close");
  async function stop() {
    child.kill("SIGKILL");
    await closed;
  }

  const url = `http://127.0.0.1:${port}`;
  const answers = () =>
    fetch(`${url}/api/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  for (const deadline = Date.now() + PATIENCE_MS; !(await answers()); await sleep(20)) {
    if (child.exitCode === null && Date.now() < deadline) continue;
    await stop();
    throw new Error(`policy-bot did not start. Its log:\n${log.join("")}`);
  }
  github.webhookUrl = `${url}/api/github/hook`;
  return { log, stop };
}
