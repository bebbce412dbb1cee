import { type Command, InvalidArgumentError } from "commander";
import * as z from "zod";
import { apiUrlOf } from "../../github/api-url.ts";
import { numberArgument, readInput } from "../arguments.ts";
import { deploy } from "./deploy.ts";
import { checkInstallation } from "./installation-check.ts";
import { setUpApp } from "./set-up-app.ts";

function originArgument(value: string): string {
  if (z.url({ protocol: /^https?$/ }).safeParse(value).success) return new URL(value).origin;
  throw new InvalidArgumentError("Expected a URL that starts with https://.");
}

function withAddresses(command: Command): Command {
  return command
    .requiredOption("--url <url>", "the deployed Worker, as `npm run deploy` printed it", originArgument)
    .option("--github-url <url>", "your GitHub server", originArgument, "https://github.com");
}

interface CheckOptions {
  url: string;
  githubUrl: string;
  appId: number;
  key: string;
}

async function check({ url, githubUrl, appId, key }: CheckOptions): Promise<void> {
  const app = { appId, privateKey: await readInput(key), apiUrl: apiUrlOf(githubUrl) };
  process.exitCode = (await checkInstallation(app, url)) ? 0 : 1;
}

export function register(program: Command): void {
  const setup = program
    .command("setup")
    .description("deploy the Worker, create its GitHub App, and check both");
  withAddresses(setup.command("app", { isDefault: true }))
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
  withAddresses(setup.command("check"))
    .description("check an existing App's key, permissions and events, the Worker and the database")
    .requiredOption("--app-id <id>", "the App's numeric id", numberArgument)
    .requiredOption("--key <file>", "one of the App's private keys (- is standard input)")
    .action(check);
}
