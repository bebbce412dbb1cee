import colors from "picocolors";
import * as z from "zod";
import { type AppOptions, GitHubApp } from "../../github/app.ts";
import { CALL_TIMEOUT_MS, type GitHubClient } from "../../github/client.ts";
import { listInstallations } from "../../github/installations.ts";
import { EVENTS, PERMISSIONS, webhookUrlOf } from "./manifest.ts";
import { askWrangler, DATABASE_BINDING } from "./wrangler.ts";

const grantsSchema = z.object({ permissions: z.record(z.string(), z.string()), events: z.array(z.string()) });
type Grants = z.infer<typeof grantsSchema>;

/** Gives what is wrong, or nothing. */
type Probe = () => Promise<string | undefined>;

function missingPermissions({ permissions }: Grants, { members = true } = {}): string[] {
  return Object.entries(PERMISSIONS)
    .filter(
      ([name, level]) =>
        ![level, "write"].includes(permissions[name] ?? "") && (members || name !== "members"),
    )
    .map(([name, level]) => `${name}: ${level}`);
}

function lacking(missing: string[]): string | undefined {
  return missing.length > 0 ? `the App lacks ${missing.join(", ")}. Add them in its settings.` : undefined;
}

async function webhookProblem(app: GitHubClient, workerUrl: string): Promise<string | undefined> {
  const { url } = await app.rest("GET /app/hook/config", {}, z.object({ url: z.string().optional() }));
  const expected = webhookUrlOf(workerUrl);
  return url === expected ? undefined : `deliveries go to ${url ?? "no address"}, not to ${expected}.`;
}

async function installationProblem(app: GitHubClient): Promise<string | undefined> {
  const installations = await listInstallations(app);
  if (installations.length === 0) return "the App is not installed anywhere yet.";
  const problems = installations.flatMap((installation) => {
    const account = installation.account?.login ?? installation.id;
    // A person's account has no teams, and so no such permission.
    const missing = missingPermissions(installation, { members: installation.target_type !== "User" });
    if (installation.suspended_at) return `it is suspended on ${account}.`;
    return missing.length > 0 ? `${account} has not accepted ${missing.join(", ")}.` : [];
  });
  return problems.join(" ") || undefined;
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
    const problem = await probe().catch((error: Error) => error.message);
    console.log(problem ? `${colors.red("✗")} ${name}: ${problem}` : `${colors.green("✓")} ${name}`);
    passed &&= !problem;
  }
  return passed;
}
