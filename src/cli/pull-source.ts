import { type Command, InvalidArgumentError } from "commander";
import type { LoadedPolicy } from "../core/check.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import { sharedSourceOf } from "../engine/open-context.ts";
import { withClone } from "../git/clone.ts";
import { gitEvidence } from "../git/git-evidence.ts";
import { numberArgument, policyArgument, readInput, timeArgument } from "./arguments.ts";
import { type Upstreams, upstreamOption, withUpstreams } from "./upstream.ts";

export interface SourceOptions {
  repo?: string;
  base?: string;
  head?: string;
  rules?: string;
  pr?: number;
  at?: string;
  signoff?: string;
  signer?: string;
  title?: string;
  description?: string;
  author?: string;
  label?: string[];
  approvedBy?: string[];
  upstream?: Upstreams;
  policy?: string;
  apiUrl?: string;
}

const LOCAL_ONLY = [
  "repo",
  "base",
  "head",
  "rules",
  "pr",
  "signoff",
  "signer",
  "upstream",
  "title",
  "description",
  "author",
  "label",
  "approvedBy",
] as const;

function loginArgument(value: string): string {
  if (!/^@?[\w.-]+(?:\[bot\])?$/.test(value)) throw new InvalidArgumentError("Expected one login.");
  return value.replace(/^@/, "");
}

/** Adds the ways of naming a pull request: its URL, or a change in a local clone. */
export function withSourceOptions(command: Command): Command {
  return command
    .argument("[pull-url]", "a pull request on GitHub; the token comes from GITHUB_TOKEN")
    .option("--api-url <url>", "GitHub's API (default: GITHUB_API_URL, or that of github.com)")
    .option("--repo <dir>", "a local clone, bare or not; no network is used")
    .option("--base <ref>", "the target branch")
    .option("--head <ref>", "the change")
    .option("--rules <ref>", "where the rules are read (default: --base)")
    .option("--pr <number>", "the pull request's number", numberArgument)
    .addOption(upstreamOption())
    .option("--policy <name|file>", "a built-in policy or a file (default: the repository's own)")
    .option("--at <time>", "the review time, ISO 8601 (default: now)", timeArgument);
}

/** Adds the parts of a pull request that a clone does not hold. */
export function withPullOptions(command: Command): Command {
  return command
    .option("--title <text>", "the pull request's title")
    .option("--description <file>", "the pull request's description (- is standard input)")
    .option("--author <login>", "who opened the pull request", loginArgument)
    .option<string[]>("--label <name>", "a label that it has; may be repeated", (name, earlier = []) => [
      ...earlier,
      name,
    ])
    .option<string[]>(
      "--approved-by <login>",
      "who approved --head; may be repeated",
      (login, earlier = []) => [...earlier, loginArgument(login)],
    );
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
  if (options.description === "") throw new Error("--description needs a file, or - for standard input.");
  if (options.description === "-" && options.signoff === "-")
    throw new Error("Only one of --description and --signoff can read standard input.");
  const body = options.description && (await readInput(options.description));
  const signoff =
    options.signoff && signer
      ? { signer: signer.replace(/^@/, ""), body: await readInput(options.signoff) }
      : undefined;
  return withClone(repo, async (clone) => {
    const { pr: number = null, title, author = null, label: labels = [], approvedBy } = options;
    return withUpstreams(options.upstream, async (othersAt) =>
      use(
        await gitEvidence(clone, {
          base,
          head,
          rules,
          at,
          signoff,
          approvedBy,
          pull: { number, title, body, author, labels },
          outside: othersAt(at),
        }),
      ),
    );
  });
}

export async function withEvidence<Result>(
  url: string | undefined,
  options: SourceOptions,
  use: (evidence: Evidence) => Promise<Result>,
): Promise<Result> {
  if (!url) return withLocalEvidence(options, use);
  const misplaced = LOCAL_ONLY.find((name) => options[name] !== undefined);
  if (misplaced) {
    const flag = misplaced === "approvedBy" ? "approved-by" : misplaced;
    throw new Error(`--${flag} is for a local clone, and cannot go with a pull request's URL.`);
  }
  const { remoteEvidence } = await import("./remote-pull.ts");
  return use(await remoteEvidence(url, options));
}

/** The policy that `--policy` gives, with what it extends read as for this pull request. */
export async function givenPolicy(
  { policy }: SourceOptions,
  evidence: Evidence,
): Promise<LoadedPolicy | undefined> {
  return policy ? policyArgument(policy, await sharedSourceOf(evidence)) : undefined;
}
