import { type Command, Option } from "commander";
import colors from "picocolors";
import { Clone } from "../../git/clone.ts";
import { addDays } from "../../text/dates.ts";
import { policyArgument, timeArgument } from "../arguments.ts";
import { progressBar } from "../progress-bar.ts";
import { type Audit, auditHistory } from "./audit-history.ts";
import { csvReport } from "./csv-report.ts";
import { htmlReport } from "./html-report.tsx";
import { textReport } from "./text-report.ts";

const FORMATS = {
  text: (audit: Audit): string => textReport(audit, colors),
  json: (audit: Audit): string => `${JSON.stringify(audit, null, 2)}\n`,
  csv: csvReport,
  html: htmlReport,
};

interface AuditArguments {
  repo: string;
  branch: string;
  since: string;
  until?: string;
  policy?: string;
  against?: string;
  format: keyof typeof FORMATS;
}

/** A day with no time counts to its end. */
function untilArgument(value: string): string {
  const time = timeArgument(value);
  return value.includes("T") ? time : timeArgument(addDays(value, 1));
}

async function audit({ repo, format, ...options }: AuditArguments): Promise<void> {
  if (options.until && options.until <= options.since) throw new Error("--until must be later than --since.");
  const policy = options.policy ? await policyArgument(options.policy) : undefined;
  const against = options.against ? await policyArgument(options.against) : undefined;
  const clone = new Clone(repo);
  const bar = progressBar(process.stderr, "merges");
  const audited = await auditHistory(clone, { ...options, policy, against, onProgress: bar.show }).finally(
    () => {
      bar.clear();
      clone.close();
    },
  );
  process.stdout.write(FORMATS[format](audited));
}

export function register(program: Command): void {
  program
    .command("audit")
    .description("judge a clone's merged pull requests, each by the rules in force when it merged")
    .requiredOption("--repo <dir>", "a local clone, bare or not; no network is used")
    .option("--branch <ref>", "the branch that they merged into", "HEAD")
    .requiredOption("--since <date>", "the first day (UTC), or a time", timeArgument)
    .option("--until <date>", "the last day (UTC), or a time", untilArgument)
    .option(
      "--policy <name|file>",
      "a built-in policy or a file (default: the repository's own at each merge)",
    )
    .option("--against <name|file>", "list the results that this proposed policy would change")
    .addOption(
      new Option("--format <format>", "how to print it").choices(Object.keys(FORMATS)).default("text"),
    )
    .addHelpText("after", "\nExits 2 if it could not audit, else 0, whatever it finds.")
    .action(audit);
}
