import "../support/offline.ts";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { Miniflare, type Request as WorkerRequest } from "miniflare";
import { StandIn } from "../stand-in/stand-in.ts";
import { migrate } from "./migrate.ts";

export interface DeploymentOptions {
  /** Where the clock starts. */
  at: string;
  /** The dashboard asks for GitHub's sign-in, as a deployed one does. */
  signIn?: boolean;
  /** By default, a free one. */
  port?: number;
  /** Added to each call to the stand-in. */
  latencyMs?: number;
  /** A bundled Worker to run in place of the demo's. Its clock cannot be set. */
  script?: string;
  /** Opens workerd's inspector on this port of loopback. */
  inspectorPort?: number;
}

export type Deployment = Awaited<ReturnType<typeof deployLocally>>;

const PATIENCE_MS = 60_000;
const POLL_MS = 20;

const pathTo = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

let demoWorker: Promise<string> | undefined;

async function bundleWorker() {
  const { outputFiles } = await build({
    entryPoints: [pathTo("worker.ts")],
    bundle: true,
    write: false,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["node:*", "cloudflare:*"],
    loader: { ".yaml": "text", ".md": "text" },
  });
  return outputFiles[0]?.text ?? "";
}

let wranglerConfig: ReturnType<typeof readWranglerConfig> | undefined;

/** In a process of its own, since wrangler installs hooks that slow every later promise. */
async function readWranglerConfig() {
  const program = `const { workerOptions } = require("wrangler").unstable_getMiniflareWorkerOptions("wrangler.toml");
    console.log(JSON.stringify(workerOptions));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", program], { cwd: pathTo("../..") });
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** Claimed before workerd starts, because the Worker must be told its own address. 0 is any free port. */
export async function freePort(wanted: number) {
  const server = createServer().listen(wanted, "127.0.0.1");
  await once(server, "listening").catch((error: Error) => {
    throw new Error(`Port ${wanted} cannot be used (${error.message}).`);
  });
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Whatever host the Worker calls, the stand-in answers, so nothing leaves the machine. */
function answeredBy(github: StandIn) {
  return async (request: WorkerRequest) => {
    const { url, method } = request;
    const body = request.body && (await request.arrayBuffer());
    return github.fetch(url, { method, body, headers: [...request.headers] });
  };
}

/** The Worker in workerd, with wrangler.toml's D1 and Durable Objects, wired to a GitHub stand-in on loopback. */
export async function deployLocally({
  at,
  signIn = false,
  port: wanted = 0,
  latencyMs,
  script,
  inspectorPort,
}: DeploymentOptions) {
  let clockOffset = Date.parse(at) - Date.now();
  const github = new StandIn({ now: () => Date.now() + clockOffset, webhook: fetch, latencyMs });
  if (!script) demoWorker ??= bundleWorker();
  wranglerConfig ??= readWranglerConfig();
  const [contents, config] = await Promise.all([script ?? demoWorker, wranglerConfig]);
  const { compatibilityDate, compatibilityFlags, d1Databases, durableObjects } = config;
  const port = await freePort(wanted);
  const url = `http://127.0.0.1:${port}`;
  await github.listen();

  /** The Worker's log. */
  const log: string[] = [];
  const miniflare = new Miniflare({
    host: "127.0.0.1",
    port,
    inspectorPort,
    modules: [{ type: "ESModule", path: "worker.js", contents }],
    compatibilityDate,
    compatibilityFlags,
    d1Databases,
    durableObjects,
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
    outboundService: answeredBy(github),
    handleRuntimeStdio: (...streams) => {
      for (const input of streams) createInterface({ input }).on("line", (line) => log.push(line));
    },
    bindings: {
      GITHUB_APP_ID: String(github.app.id),
      GITHUB_PRIVATE_KEY: github.app.privateKey,
      GITHUB_WEBHOOK_SECRET: github.app.webhookSecret,
      GITHUB_CLIENT_ID: github.app.clientId,
      GITHUB_CLIENT_SECRET: github.app.clientSecret,
      GITHUB_API_URL: github.apiUrl,
      PUBLIC_URL: url,
      ...(signIn && { DEMO_SIGN_IN: "yes" }),
    },
  });

  async function close() {
    await miniflare.dispose().catch(() => {});
    await github.close();
  }

  /** Moves the clocks of the Worker and the stand-in, which tick on from there. */
  async function setClock(time: string) {
    const jump = Date.parse(time) - Date.now() - clockOffset;
    // An evaluation that is under way would find its token expired, and give a verdict that no story has.
    for (const caller of github.tokens.values()) if (caller.expiresAt && jump > 0) caller.expiresAt += jump;
    clockOffset += jump;
    await fetch(new URL("/demo/clock", await miniflare.ready), { method: "PUT", body: String(clockOffset) });
  }

  /** Moves the clocks on, to that long after the stand-in's last act. */
  function skip(ms: number) {
    const now = Math.max(github.now(), Date.parse(github.stamp({ act: false })));
    return setClock(new Date(now + ms).toISOString());
  }

  /** Delivers the webhooks that are due, until `look` finds something. */
  async function until<Found>(what: string, look: () => Found | Promise<Found>) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      await github.deliverAll();
      const found = await look();
      if (found) return found;
    }
    throw new Error(`Gave up waiting for ${what}. The Worker's log ends:\n${log.slice(-10).join("\n")}`);
  }

  try {
    const db = await miniflare.getD1Database("DB");
    // Deliveries skip Miniflare's own proxy, which a deployment does not have.
    github.webhookUrl = new URL("/webhook", await miniflare.unsafeGetDirectURL()).href;
    await Promise.all([migrate(db), setClock(at)]);
    return { url, github, db, log, setClock, skip, until, close };
  } catch (error) {
    await close();
    throw error;
  }
}
