import { type Command, InvalidArgumentError, Option } from "commander";
import colors from "picocolors";
import { withClone } from "../../git/clone.ts";
import type { SharedSource } from "../../policy/extends.ts";
import { addDays } from "../../text/dates.ts";
import { listed } from "../../text/phrases.ts";
import { policyArgument, timeArgument } from "../arguments.ts";
import { type ProgressBar, progressBar } from "../progress-bar.ts";
import { type Upstreams, upstreamOption, withUpstreams } from "../upstream.ts";
import type { Audit, AuditOptions, NamedPolicy, Span } from "./audit.ts";
import { csvReport } from "./csv-report.ts";
import { auditClone } from "./from-clone.ts";
import { htmlReport } from "./html-report.tsx";
import { judgedNothing, withResult } from "./summary.ts";
import { textReport } from "./text-report.ts";

const FORMATS = {
  text: (audit: Audit): string => textReport(audit, colors),
  json: (audit: Audit): string => `${JSON.stringify(audit, null, 2)}\n`,
  csv: csvReport,
  html: htmlReport,
};

/** What `--fail-on` can name, and how often an audit has it. */
const FAULTS: Record<string, (audit: Audit) => unknown[]> = {
  flagged: (audit) => withResult(audit, "flagged"),
  unknown: (audit) => [...withResult(audit, "cannot be known"), ...withResult(audit, "undecided")],
  overridden: (audit) => withResult(audit, "overridden"),
  direct: (audit) => audit.directPushes,
};

interface AuditArguments extends Span {
  repo?: string;
  branch: string;
  policy?: string;
  against?: string;
  upstream?: Upstreams;
  apiUrl?: string;
  presentTeams?: boolean;
  failOn?: string[];
  format: keyof typeof FORMATS;
}

/** A day with no time counts to its end. */
function untilArgument(value: string): string {
  const time = timeArgument(value);
  return value.includes("T") ? time : timeArgument(addDays(value, 1));
}

function faultsArgument(value: string, earlier: string[] = []): string[] {
  const names = value.split(",").map((name) => name.trim());
  if (names.every((name) => Object.hasOwn(FAULTS, name))) return [...earlier, ...names];
  throw new InvalidArgumentError(
    `Expected ${listed(Object.keys(FAULTS), { joiner: "or" })}, separated by commas.`,
  );
}

function refusalOf(
  url: string | undefined,
  { repo, since, until, from, to, upstream, presentTeams }: AuditArguments,
): string | null {
  if (!url === !repo) return "Give a repository's URL, or a clone with --repo.";
  if (from === "" || to === "") return "--from and --to need a branch, a tag or a commit.";
  if (since === undefined && from === undefined) return "Give --since DATE, or --from REF.";
  if (from !== undefined && (since || until)) return "--from cannot go with --since or --until.";
  if (since && until && until <= since) return "--until must be later than --since.";
  if (url && upstream) return "--upstream is for a local clone, and cannot go with a repository's URL.";
  return repo && presentTeams ? "--present-teams needs a repository's URL." : null;
}

async function optionsFor(
  given: AuditArguments,
  shared: SharedSource,
  bar: ProgressBar,
): Promise<AuditOptions> {
  const named = async (name?: string): Promise<NamedPolicy | undefined> =>
    name ? { name, policy: await policyArgument(name, shared) } : undefined;
  return {
    ...given,
    policy: await named(given.policy),
    against: await named(given.against),
    onProgress: bar.show,
  };
}

function fromClone(repo: string, given: AuditArguments, bar: ProgressBar): Promise<Audit> {
  return withUpstreams(given.upstream, async (othersAt) => {
    const shared = { repository: null, sharedFile: othersAt(new Date().toISOString()).sharedFile };
    const options = await optionsFor(given, shared, bar);
    return withClone(repo, (clone) => auditClone(clone, othersAt, options));
  });
}

async function fromGitHub(url: string, given: AuditArguments, bar: ProgressBar): Promise<Audit> {
  const [{ connectRepository }, { auditGitHub }] = await Promise.all([
    import("../remote-pull.ts"),
    import("./from-github.ts"),
  ]);
  const { github, repository, shared } = connectRepository(url, given);
  const options = {
    ...(await optionsFor(given, shared, bar)),
    presentTeams: given.presentTeams,
    onNotice: bar.say,
  };
  return auditGitHub(github, repository, options);
}

async function audit(url: string | undefined, given: AuditArguments): Promise<void> {
  const refusal = refusalOf(url, given);
  if (refusal) throw new Error(refusal);
  const bar = progressBar(process.stderr, "merges", { logs: url !== undefined });
  const audited = await (url
    ? fromGitHub(url, given, bar)
    : fromClone(given.repo ?? ".", given, bar)
  ).finally(bar.clear);
  process.stdout.write(FORMATS[given.format](audited));
  if (!given.failOn) return;
  const found = given.failOn.flatMap((name) => {
    const count = FAULTS[name]?.(audited).length;
    return count ? `${count} ${name}` : [];
  });
  if (found.length === 0 && judgedNothing(audited)) found.push("nothing could be judged");
  if (found.length === 0) return;
  console.error(`signoff: The audit does not pass: ${listed(found)}.`);
  process.exitCode = 1;
}

export function register(program: Command): void {
  program
    .command("audit")
    .description("judge merged pull requests, each as it stood when it merged")
    .argument("[repository-url]", "a repository on GitHub; the token comes from GITHUB_TOKEN")
    .option("--api-url <url>", "GitHub's API (default: GITHUB_API_URL, or that of github.com)")
    .option("--present-teams", "take today's team membership for that of the past")
    .option("--repo <dir>", "a local clone, bare or not; no network is used")
    .addOption(upstreamOption())
    .option("--branch <ref>", "the branch that they merged into", "HEAD")
    .option("--since <date>", "the first day (UTC), or a time", timeArgument)
    .option("--until <date>", "the last day (UTC), or a time", untilArgument)
    .option("--from <ref>", "account for every commit after this tag, branch or commit")
    .option("--to <ref>", "and up to this one (default: --branch)")
    .option(
      "--policy <name|file>",
      "a built-in policy or a file (default: the repository's own at each merge)",
    )
    .option("--against <name|file>", "list the results that this proposed policy would change")
    .option("--fail-on <results>", `exit 1 on any of: ${Object.keys(FAULTS).join(", ")}`, faultsArgument)
    .addOption(
      new Option("--format <format>", "how to print it").choices(Object.keys(FORMATS)).default("text"),
    )
    .addHelpText(
      "after",
      "\nGive --since or --from.\nExits 2 if it could not audit. With --fail-on, exits 1 on those results, or if nothing could be judged. Else 0.",
    )
    .action(audit);
}
