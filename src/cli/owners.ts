import { resolve, sep } from "node:path";
import { type Command, Option } from "commander";
import colors from "picocolors";
import { CODEOWNERS_PLACES, type Codeowners, readCodeowners } from "../core/evidence/codeowners.ts";
import { snapshotAt } from "../core/evidence/snapshot.ts";
import { withClone } from "../git/clone.ts";
import { gitEvidence } from "../git/git-evidence.ts";

interface OwnersOptions {
  repo: string;
  rules: string;
  format: "text" | "json";
}

async function readFromClone({ repo, rules }: OwnersOptions): Promise<Codeowners | null> {
  return withClone(repo, async (clone) => {
    const evidence = await gitEvidence(clone, { base: rules, head: rules, at: new Date().toISOString() });
    return readCodeowners(snapshotAt(evidence, (await evidence.pull()).rulesCommit));
  });
}

/** A path as the shell or Windows gives it, written as git does. */
function fromRoot(path: string, repo: string): string {
  const root = resolve(repo) + sep;
  return (path.startsWith(root) ? path.slice(root.length) : path).replaceAll(sep, "/").replace(/^\.?\//, "");
}

async function owners(paths: string[], options: OwnersOptions): Promise<void> {
  const codeowners = await readFromClone(options);
  if (!codeowners) console.error(`${options.rules} has none of ${CODEOWNERS_PLACES.join(", ")}.`);
  for (const line of codeowners?.skippedLines ?? [])
    console.error(`${codeowners?.path}:${line} is not a valid rule, and GitHub skips it.`);

  const rules = paths.map((path) => ({ path, rule: codeowners?.ruleFor(fromRoot(path, options.repo)) }));
  if (options.format === "json") {
    console.log(
      JSON.stringify(Object.fromEntries(rules.map(({ path, rule }) => [path, rule?.owners ?? []])), null, 2),
    );
    return;
  }
  const width = Math.max(...paths.map(({ length }) => length));
  for (const { path, rule } of rules) {
    const source = rule ? colors.dim(`  ${codeowners?.path}:${rule.line}`) : "";
    console.log(`${path.padEnd(width)}  ${rule?.owners.join(" ") || colors.yellow("(no owner)")}${source}`);
  }
}

export function register(program: Command): void {
  program
    .command("owners")
    .description("print the code owners of paths")
    .argument("<path...>", "paths from the repository's root")
    .option("--repo <dir>", "a local clone, bare or not", ".")
    .option("--rules <ref>", "where CODEOWNERS is read", "HEAD")
    .addOption(new Option("--format <format>", "how to print").choices(["text", "json"]).default("text"))
    .action(owners);
}
