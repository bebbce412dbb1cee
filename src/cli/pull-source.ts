import { type Command, InvalidArgumentError } from "commander";
import type { Evidence } from "../core/evidence/evidence.ts";
import { Clone } from "../git/clone.ts";
import { gitEvidence } from "../git/git-evidence.ts";
import { upstreamClones } from "../git/upstream-clones.ts";
import { numberArgument, readInput, timeArgument } from "./arguments.ts";

export interface SourceOptions {
  repo?: string;
  base?: string;
  head?: string;
  rules?: string;
  pr?: number;
  at?: string;
  signoff?: string;
  signer?: string;
  upstream?: [repository: string, directory: string][];
  policy?: string;
  apiUrl?: string;
}

const LOCAL_ONLY = ["repo", "base", "head", "rules", "pr", "signoff", "signer", "upstream"] as const;

function upstreamArgument(value: string, earlier: [string, string][] = []): [string, string][] {
  const parts = /^(?<name>[\w.-]+\/[\w.-]+)=(?<directory>.+)$/.exec(value)?.groups;
  if (!parts?.name || !parts.directory) throw new InvalidArgumentError("Expected OWNER/NAME=DIR.");
  return [...earlier, [parts.name.toLowerCase(), parts.directory]];
}

/** Adds the ways of naming a pull request: its URL, or a change in a local clone. */
export function withSourceOptions(command: Command): Command {
  return command
    .argument("[pull-url]", "a pull request on GitHub; the token comes from GITHUB_TOKEN")
    .option(
      "--api-url <url>",
      "GitHub's API (default: GITHUB_API_URL, or derived from the pull request's URL)",
    )
    .option("--repo <dir>", "a local clone, bare or not; no network is used")
    .option("--base <ref>", "the target branch")
    .option("--head <ref>", "the change")
    .option("--rules <ref>", "where the rules are read (default: --base)")
    .option("--pr <number>", "the pull request's number", numberArgument)
    .option(
      "--upstream <name=dir>",
      "a local clone of another repository, as OWNER/NAME=DIR",
      upstreamArgument,
    )
    .option("--policy <name|file>", "a built-in policy or a file (default: the repository's own)")
    .option("--at <time>", "the review time, ISO 8601 (default: now)", timeArgument);
}

async function withLocalEvidence<Result>(
  options: SourceOptions,
  use: (evidence: Evidence) => Promise<Result>,
): Promise<Result> {
  const { repo, base, head, rules, signer, at = new Date().toISOString() } = options;
  if (!repo || !base || !head) throw new Error("Give a pull request's URL, or --repo, --base and --head.");
  // An unset shell variable would otherwise pass for "no sign-off yet", which exits 0.
  if (options.signoff === "") throw new Error("--signoff needs a file, or - for standard input.");
  if (options.signoff && !signer) throw new Error("--signoff needs --signer LOGIN.");
  const signoff =
    options.signoff && signer
      ? { signer: signer.replace(/^@/, ""), body: await readInput(options.signoff) }
      : undefined;
  const clone = new Clone(repo);
  const upstreams = new Map(options.upstream?.map(([name, directory]) => [name, new Clone(directory)]));
  try {
    const pull = { number: options.pr ?? null };
    return await use(
      await gitEvidence(clone, {
        base,
        head,
        rules,
        at,
        signoff,
        pull,
        outside: upstreamClones(upstreams, at),
      }),
    );
  } finally {
    for (const each of [clone, ...upstreams.values()]) each.close();
  }
}

export async function withEvidence<Result>(
  url: string | undefined,
  options: SourceOptions,
  use: (evidence: Evidence) => Promise<Result>,
): Promise<Result> {
  if (!url) return withLocalEvidence(options, use);
  const misplaced = LOCAL_ONLY.find((name) => options[name] !== undefined);
  if (misplaced)
    throw new Error(`--${misplaced} is for a local clone, and cannot go with a pull request's URL.`);
  const { remoteEvidence } = await import("./remote-pull.ts");
  return use(await remoteEvidence(url, options));
}
