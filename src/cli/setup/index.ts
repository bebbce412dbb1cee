import { type Command, InvalidArgumentError } from "commander";
import * as z from "zod";
import { apiUrlOf } from "../../github/api-url.ts";
import { type AppOptions, GitHubApp } from "../../github/app.ts";
import { type GitHubClient, tokenClient } from "../../github/client.ts";
import { ownerAndRepo, type PullRef } from "../../github/names.ts";
import { numberArgument, readInput } from "../arguments.ts";
import { locatePull, tokenFromEnvironment } from "../remote-pull.ts";
import { deploy } from "./deploy.ts";
import { checkInstallation } from "./installation-check.ts";
import { checkPull, watchingFetch } from "./pull-check.ts";
import { setUpApp } from "./set-up-app.ts";

function originArgument(value: string): string {
  if (z.url({ protocol: /^https?$/ }).safeParse(value).success) return new URL(value).origin;
  throw new InvalidArgumentError("Expected a URL that starts with https://.");
}

const URL_OPTION = [
  "--url <url>",
  "the deployed Worker, as `npm run deploy` printed it",
  originArgument,
] as const;
const GITHUB_OPTION = [
  "--github-url <url>",
  "your GitHub server",
  originArgument,
  "https://github.com",
] as const;

interface CheckOptions {
  url?: string;
  githubUrl: string;
  appId?: number;
  key?: string;
  pull?: string;
  apiUrl?: string;
}

async function asInstallation(options: AppOptions, { repository }: PullRef): Promise<GitHubClient> {
  const app = new GitHubApp(options);
  const route = "GET /repos/{owner}/{repo}/installation";
  const found = await app.client.restOrNull(route, ownerAndRepo(repository), z.object({ id: z.number() }));
  if (!found)
    throw new Error(`The App is not installed on ${repository}. Install it there, and run this again.`);
  return app.installation(found.id);
}

async function check(options: CheckOptions, command: Command): Promise<void> {
  const { url, githubUrl, appId, key, pull } = options;
  const needsApp = !pull || url || appId !== undefined || key;
  const missing = [
    !pull && !url && "--url <url>",
    needsApp && appId === undefined && "--app-id <id>",
    needsApp && !key && "--key <file>",
  ].find(Boolean);
  if (missing) command.error(`error: required option '${missing}' not specified`);

  const isServerNamed = command.getOptionValueSource("githubUrl") !== "default";
  const named = options.apiUrl ?? (isServerNamed ? apiUrlOf(githubUrl) : undefined);
  const target = pull ? locatePull(pull, { apiUrl: named }) : undefined;
  const apiUrl = target?.apiUrl ?? named ?? apiUrlOf(githubUrl);
  const app = appId !== undefined && key ? { appId, privateKey: await readInput(key), apiUrl } : undefined;
  let passed = !url || !app || (await checkInstallation(app, url));
  if (target) {
    const oddities = new Set<string>();
    const fetch = watchingFetch(oddities);
    const github = app
      ? await asInstallation({ ...app, fetch }, target.pull)
      : tokenClient(tokenFromEnvironment(), { apiUrl, fetch });
    passed = (await checkPull(github, target.pull, oddities)) && passed;
  }
  process.exitCode = passed ? 0 : 1;
}

export function register(program: Command): void {
  const setup = program
    .command("setup")
    .description("deploy the Worker, create its GitHub App, and check both");
  setup
    .command("app", { isDefault: true })
    .requiredOption(...URL_OPTION)
    .option(...GITHUB_OPTION)
    .description("create the GitHub App, store its secrets and check the installation (the default)")
    .option("--org <login>", "the organization that will own the App (default: your own account)")
    .option("--name <name>", "the App's name, which must be unique on GitHub (default: from --org)")
    .option("--replace", "create a new App although the Worker already has one")
    .option("--no-wait", "do not wait for the App to be installed")
    .action(setUpApp);
  setup
    .command("deploy")
    .description("create the database if need be, apply its migrations and deploy")
    .action(deploy);
  setup
    .command("check")
    .option(...URL_OPTION)
    .option(...GITHUB_OPTION)
    .description(
      "check an existing App's key, permissions and events, the Worker and the database, or the reads of --pull",
    )
    .option("--app-id <id>", "the App's numeric id", numberArgument)
    .option("--key <file>", "one of the App's private keys (- is standard input)")
    .option(
      "--pull <url>",
      "make every read that a verdict needs on this pull request, as the App or with GITHUB_TOKEN; writes nothing",
    )
    .option("--api-url <url>", "GitHub's API (default: from --github-url; with --pull, GITHUB_API_URL)")
    .action(check);
}
