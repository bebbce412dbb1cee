import * as z from "zod";
import { type AppOptions, GitHubApp } from "../../github/app.ts";
import { CALL_TIMEOUT_MS, type GitHubClient } from "../../github/client.ts";
import { listInstallations } from "../../github/installations.ts";
import { ADDED_LATER, EVENTS, missingPermissions } from "../../github/permissions.ts";
import { webhookUrlOf } from "./manifest.ts";
import { type Result, report } from "./report.ts";
import { askWrangler, DATABASE_BINDING } from "./wrangler.ts";

const grantsSchema = z.object({ permissions: z.record(z.string(), z.string()), events: z.array(z.string()) });
type Grants = z.infer<typeof grantsSchema>;

/** Gives what is wrong, or nothing. */
type Probe = () => Promise<Result | string | undefined>;

function resultOfLacking(missing: string[], text: string): Result | undefined {
  if (missing.length === 0) return undefined;
  if (!missing.every((name) => name in ADDED_LATER)) return { state: "failed", text };
  const notes = [...new Set(missing)].map(
    (name) => `The App works without it. \`${name}\` ${ADDED_LATER[name]}.`,
  );
  return { state: "warned", text, notes };
}

function lacking(missing: string[]): Result | undefined {
  return resultOfLacking(missing, `the App lacks ${missing.join(", ")}. Add them in its settings.`);
}

async function webhookProblem(app: GitHubClient, workerUrl: string): Promise<string | undefined> {
  const { url } = await app.rest("GET /app/hook/config", {}, z.object({ url: z.string().optional() }));
  const expected = webhookUrlOf(workerUrl);
  return url === expected ? undefined : `deliveries go to ${url ?? "no address"}, not to ${expected}.`;
}

async function installationProblem(app: GitHubClient): ReturnType<Probe> {
  const installations = await listInstallations(app);
  if (installations.length === 0) return "the App is not installed anywhere yet.";
  const problems = installations.flatMap((installation) => {
    const account = installation.account?.login ?? installation.id;
    const missing = missingPermissions(installation);
    if (installation.suspended_at) return `it is suspended on ${account}.`;
    return missing.length > 0 ? `${account} has not accepted ${missing.join(", ")}.` : [];
  });
  if (installations.some(({ suspended_at }) => suspended_at)) return problems.join(" ");
  return resultOfLacking(installations.flatMap(missingPermissions), problems.join(" "));
}

async function workerProblem(workerUrl: string): Promise<string | undefined> {
  const url = `${workerUrl}/healthz`;
  const reply = await fetch(url, { signal: AbortSignal.timeout(CALL_TIMEOUT_MS) }).catch(() => null);
  if (!reply) return `${url} does not answer.`;
  const said = (await reply.text()).replace(/\s+/g, " ").slice(0, 200);
  return reply.ok ? undefined : `${url} answered ${reply.status}: ${said}`;
}

async function databaseProblem(): Promise<string | undefined> {
  const output = await askWrangler(["d1", "migrations", "list", DATABASE_BINDING, "--remote"]);
  return output.includes("No migrations to apply")
    ? undefined
    : "migrations are waiting. Run `npm run deploy`.";
}

/** Prints a line for each part of the installation, and says whether all are in order. */
export async function checkInstallation(options: AppOptions, workerUrl: string): Promise<boolean> {
  const app = new GitHubApp(options).client;
  const grants = (): Promise<Grants> => app.rest("GET /app", {}, grantsSchema);
  const probes: Record<string, Probe> = {
    key: () => grants().then(() => undefined),
    permissions: async () => lacking(missingPermissions(await grants())),
    events: () => grants().then(({ events }) => lacking(EVENTS.filter((event) => !events.includes(event)))),
    webhook: () => webhookProblem(app, workerUrl),
    installation: () => installationProblem(app),
    worker: () => workerProblem(workerUrl),
    database: databaseProblem,
  };
  let passed = true;
  for (const [name, probe] of Object.entries(probes)) {
    const found = await probe().catch((error: Error) => error.message);
    const result: Result =
      typeof found === "string" ? { state: "failed", text: found } : (found ?? { state: "passed" });
    passed = report(name, result) && passed;
  }
  return passed;
}
