import { type Command, Option } from "commander";
import colors from "picocolors";
import type { LoadedPolicy } from "../core/check.ts";
import { CODEOWNERS_PLACES } from "../core/evidence/codeowners.ts";
import type { Finding } from "../core/outcome.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import { type Coverage, coverageOf } from "../engine/coverage.ts";
import type { CheckResult } from "../engine/evaluation.ts";
import { oneLine } from "../engine/render/escape.ts";
import { withSharedTemplates } from "../engine/shared-templates.ts";
import { Clone } from "../git/clone.ts";
import type { SharedSource } from "../policy/extends.ts";
import { policyJsonSchema } from "../policy/json-schema.ts";
import { loadPolicy } from "../policy/load.ts";
import { PolicyError } from "../policy/policy-error.ts";
import { clip, counted } from "../text/phrases.ts";
import { policyArgument } from "./arguments.ts";
import { dryRun, renderDryRun } from "./dry-run.ts";
import { packs } from "./packs.ts";
import { textTable } from "./table.ts";
import { type Upstreams, upstreamOption, withUpstreams } from "./upstream.ts";
import { type WorkTree, workTreeAt } from "./work-tree.ts";

interface ValidateOptions {
  repo: string;
  policy?: string;
  format: "text" | "json";
  schema?: boolean;
  dryRun?: boolean;
  upstream?: Upstreams;
}

interface Problem {
  severity: "error" | "warning";
  message: string;
  path: string;
  line?: number;
  column?: number;
}

interface Report {
  valid: boolean;
  problems: Problem[];
  checklists: Omit<Coverage, "findings">[];
  checks: string[];
  dryRun?: CheckResult[];
}

async function readPolicy(
  tree: WorkTree,
  given: string | undefined,
  shared: SharedSource,
): Promise<LoadedPolicy> {
  if (given) return policyArgument(given, shared);
  const file = await tree.readFirst([POLICY_PATH]);
  if (!file) throw new Error(`There is no ${POLICY_PATH} in ${tree.root}. Run \`signoff init\`.`);
  return loadPolicy(file.text, packs, POLICY_PATH, shared);
}

async function missingCodeowners(tree: WorkTree, policy: LoadedPolicy): Promise<Finding[]> {
  if (
    !policy.checks.some(({ check }) => check.meta.id === "codeowner") ||
    (await tree.readFirst(CODEOWNERS_PLACES))
  )
    return [];
  return [{ level: "fail", message: "The `codeowner` check needs a CODEOWNERS file, and there is none." }];
}

async function inspect(
  tree: WorkTree,
  { policy: given, dryRun: isDryRun }: ValidateOptions,
  shared: SharedSource,
): Promise<Report> {
  try {
    const policy = await readPolicy(tree, given, shared);
    const coverage = await coverageOf(withSharedTemplates(tree, policy, shared), policy);
    const findings = [
      ...coverage.flatMap((each) => each.findings),
      ...(await missingCodeowners(tree, policy)),
    ];
    const problems = findings.map(
      ({ level, message, fix, path = given ?? POLICY_PATH, line }): Problem => ({
        severity: level === "warn" ? "warning" : "error",
        message: fix ? `${message} ${fix}` : message,
        path,
        line,
      }),
    );
    return {
      valid: problems.every(({ severity }) => severity === "warning"),
      problems,
      checklists: coverage.map(({ checklist, items }) => ({ checklist, items })),
      checks: policy.checks.map(({ id }) => id),
      dryRun: isDryRun ? await dryRun(tree.root, policy) : undefined,
    };
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    const problems = error.problems.map(
      (problem): Problem => ({ severity: "error", path: error.path, ...problem }),
    );
    return { valid: false, problems, checklists: [], checks: [] };
  }
}

function renderProblem({ severity, message, path, line, column }: Problem): string {
  const paint = severity === "error" ? colors.red : colors.yellow;
  return `${[path, line, column].filter(Boolean).join(":")}: ${paint(severity)}: ${oneLine(message)}`;
}

function renderTable({ checklist, items }: Report["checklists"][number]): string {
  const rows = items.map(({ line, ids, checks, text }) => [
    String(line),
    ids.join(", "),
    checks.join(", ") || "attested only",
    clip(oneLine(text), 64),
  ]);
  return textTable(
    `Checklist ${checklist} (${items[0]?.path})`,
    ["Line", "Item id", "Verified by", "Item"],
    rows,
  );
}

function renderReport({ valid, problems, checklists, checks, dryRun: results }: Report): string {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const closing = valid
    ? `${colors.green("The policy is valid.")} Checks: ${checks.join(", ")}.`
    : colors.red(`${counted(errors, "error")}.`);
  const tables = results ? [] : checklists.filter(({ items }) => items.length > 0).map(renderTable);
  return [...tables, problems.map(renderProblem).join("\n"), closing, results && renderDryRun(results)]
    .filter(Boolean)
    .join("\n\n");
}

async function validate(file: string | undefined, options: ValidateOptions): Promise<void> {
  if (options.schema) return console.log(JSON.stringify(policyJsonSchema(await packs.loadAll()), null, 2));
  const tree = await workTreeAt(options.repo);
  const repository = (await new Clone(tree.root).origin().catch(() => null))?.repository ?? null;
  const report = await withUpstreams(options.upstream, (othersAt) => {
    const { sharedFile } = othersAt(new Date().toISOString());
    return inspect(tree, { ...options, policy: file ?? options.policy }, { repository, sharedFile });
  });
  console.log(options.format === "json" ? JSON.stringify(report, null, 2) : renderReport(report));
  process.exitCode = report.valid && !report.dryRun?.some(({ blocks }) => blocks) ? 0 : 1;
}

export function register(program: Command): void {
  program
    .command("validate")
    .description("check the policy and its templates, and show which items are verified")
    .argument("[file]", "the same as --policy")
    .option("--repo <dir>", "the checkout, read as it is on disk", ".")
    .option("--policy <name|file>", `a built-in policy or a file (default: ${POLICY_PATH})`)
    .addOption(
      new Option("--format <format>", "how to print the result").choices(["text", "json"]).default("text"),
    )
    .addOption(upstreamOption())
    .option("--dry-run", "also judge every active benchmark config as if it were new")
    .option("--schema", "print the policy's JSON Schema, for editors")
    .addHelpText(
      "after",
      "\nExits 1 if there is an error or a dry run finds something that blocks, 2 if it could not look, else 0.",
    )
    .action(validate);
}
