import { mkdir, realpath, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import colors from "picocolors";
import pullRequestStarter from "../../../checklists/starter-pull-request.md";
import reviewStarter from "../../../checklists/starter-review.md";
import { CODEOWNERS_PLACES } from "../../core/evidence/codeowners.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { oneLine } from "../../engine/render/escape.ts";
import { Clone } from "../../git/clone.ts";
import { groupBy } from "../../text/group-by.ts";
import { clip, counted } from "../../text/phrases.ts";
import { textTable } from "../table.ts";
import { type WorkTree, workTreeAt } from "../work-tree.ts";
import { authorPolicy } from "./author-policy.ts";
import type { PlanRow } from "./checklist-plan.ts";
import {
  ANY_CHECKLIST,
  type FoundChecklist,
  filesIn,
  findChecklist,
  findPullTemplates,
  PULL_TEMPLATE,
  REVIEW_CHECKLIST,
  readChecklist,
} from "./find-checklist.ts";
import { findCi } from "./find-ci.ts";
import { readLayout } from "./repository-layout.ts";
import { reviewerPolicy } from "./reviewer-policy.ts";

type Filler = "author" | "reviewer";

interface InitOptions {
  repo: string;
  owner?: string;
  template?: string;
  filledBy?: Filler;
}

interface Templates {
  filledBy: Filler;
  found: [FoundChecklist, ...FoundChecklist[]];
}

const STARTERS = {
  author: { path: ".github/pull_request_template.md", text: pullRequestStarter },
  reviewer: { path: ".github/signoff-review.md", text: reviewStarter },
};
const CODEOWNERS_PATH = ".github/CODEOWNERS";
const NO_OWNER = "@YOUR_LOGIN";
const COMMIT_STEP = "Commit these files to the default branch: rules are never read from a pull request.";

function ownerArgument(value: string): string {
  if (!/^@?[\w.-]+(?:\/[\w.-]+)?$/.test(value))
    throw new InvalidArgumentError("Expected @login or @org/team.");
  return value.replace(/^@?/, "@");
}

function report(action: "Found" | "Wrote", text: string): void {
  console.log(`${action === "Wrote" ? colors.green(action) : action} ${text}`);
}

async function create({ root }: WorkTree, path: string, text: string): Promise<void> {
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), text, { flag: "wx" });
}

/** The file that `--template` names, from the current folder or else from the top of the checkout. */
async function readGiven(tree: WorkTree, given: string): Promise<FoundChecklist> {
  const root = await realpath(tree.root);
  for (const place of [resolve(given), resolve(root, given)]) {
    const path = relative(root, await realpath(place).catch(() => place));
    const isInside = !isAbsolute(path) && path.split(sep)[0] !== "..";
    const found = isInside && (await readChecklist(tree, path.replaceAll(sep, "/")));
    if (found) return found;
  }
  throw new Error(`There is no file ${given} in ${tree.root}. The template must be in the repository.`);
}

/** A reviewer's checklist comes first, then the pull request templates, and then any other checklist. */
async function findTemplates(tree: WorkTree, { template, filledBy }: InitOptions): Promise<Templates | null> {
  if (template !== undefined) {
    const found = await readGiven(tree, template);
    return { filledBy: filledBy ?? (PULL_TEMPLATE.test(found.path) ? "author" : "reviewer"), found: [found] };
  }
  const review = filledBy !== "author" && (await findChecklist(tree, REVIEW_CHECKLIST));
  if (review) return { filledBy: "reviewer", found: [review] };
  const [first, ...others] = filledBy === "reviewer" ? [] : await findPullTemplates(tree);
  if (first) return { filledBy: "author", found: [first, ...others] };
  const other = filledBy !== "author" && (await findChecklist(tree, ANY_CHECKLIST));
  return other ? { filledBy: "reviewer", found: [other] } : null;
}

async function ensureTemplates(tree: WorkTree, options: InitOptions): Promise<Templates> {
  const existing = await findTemplates(tree, options);
  const filledBy = existing?.filledBy ?? options.filledBy ?? "reviewer";
  const starter = STARTERS[filledBy];
  if (!existing && !(await tree.readFirst([starter.path]))) await create(tree, starter.path, starter.text);
  const found = existing?.found ?? [await readGiven(tree, join(tree.root, starter.path))];
  for (const { path, template } of found) {
    if (filledBy === "reviewer" && template.items.length === 0)
      throw new Error(`${path} has no boxes. Add items such as "- [ ] The tests pass", or remove the file.`);
    report(
      existing ? "Found" : "Wrote",
      `${path}, a checklist of ${counted(template.items.length, "item")}.`,
    );
  }
  if (!existing && !options.filledBy)
    console.log("It is for reviewers. For one that authors tick, start again with --filled-by author.");
  return { filledBy, found };
}

/** Gives the owner of every path if it wrote the file, "" if there was one, and null if there is still none. */
async function ensureCodeowners(tree: WorkTree, given?: string, fallback?: string): Promise<string | null> {
  const existing = await tree.readFirst(CODEOWNERS_PLACES);
  if (existing) {
    report("Found", `${existing.path}, which says who may sign.`);
    return "";
  }
  const configured = (
    await new Clone(tree.root).git("config", "--get", "github.user").catch(() => "")
  ).trim();
  const owner = given ?? (fallback && configured ? `@${configured}` : fallback);
  if (!owner) return null;
  await create(
    tree,
    CODEOWNERS_PATH,
    `# Who may sign for which paths. The last line that matches wins.\n* ${owner}\n`,
  );
  report("Wrote", `${CODEOWNERS_PATH}, in which ${owner} owns every path.`);
  return owner;
}

async function writePolicy(tree: WorkTree, text: string): Promise<void> {
  await create(tree, POLICY_PATH, text);
  report("Wrote", `${POLICY_PATH}, the policy.`);
}

function printSteps(steps: string[]): void {
  console.log(
    `\n${colors.bold("Next:")}\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n")}`,
  );
}

function printTable(rows: [PlanRow, ...PlanRow[]]): void {
  // The item comes last, since emoji and some scripts are wider than their length says.
  const cells = rows.map(({ ifFalse, verifiedBy, subject }) => [
    ifFalse,
    verifiedBy,
    clip(oneLine(subject), 64),
  ]);
  console.log(
    `\n${textTable(`What is verified in ${rows[0].path}:`, ["If false", "Verified by", "Item"], cells)}`,
  );
}

async function setUpForAuthors(tree: WorkTree, { found }: Templates, owner?: string): Promise<void> {
  const hasOwners = (await ensureCodeowners(tree, owner)) !== null;
  const layout = await readLayout(tree);
  const { text, rows } = authorPolicy(found, { ...layout, ci: await findCi(tree, layout.paths) }, hasOwners);
  await writePolicy(tree, text);
  if (!hasOwners) console.log("There is no CODEOWNERS file, so anyone with write access may approve.");
  printSteps([
    `Read the guesses in ${POLICY_PATH}, and run \`signoff validate\` after an edit.`,
    COMMIT_STEP,
    "Try a branch: signoff check --repo . --base main --head BRANCH --title TEXT --description FILE --approved-by LOGIN",
  ]);
  for (const group of groupBy(rows, ({ path }) => path)) printTable(group);
}

async function setUpForReviewers(tree: WorkTree, { found }: Templates, given?: string): Promise<void> {
  const owner = await ensureCodeowners(tree, given, NO_OWNER);
  const workflows = (await filesIn(tree, ".github/workflows")).map((path) => posix.basename(path));
  const workflow = workflows.find((name) => /test|ci|build/i.test(name)) ?? workflows[0] ?? "test.yml";
  await writePolicy(tree, reviewerPolicy(found[0], workflow));
  printSteps([
    ...(owner === NO_OWNER
      ? [`In ${CODEOWNERS_PATH}, replace ${NO_OWNER} with the people or teams who may sign.`]
      : []),
    `Add a rule to ${POLICY_PATH} (it has two to uncomment), and run \`signoff validate\`.`,
    COMMIT_STEP,
    "Try a branch: signoff check --repo . --base main --head BRANCH --signoff FILE --signer LOGIN",
  ]);
}

async function init(options: InitOptions): Promise<void> {
  const tree = await workTreeAt(options.repo);
  if (await tree.readFirst([POLICY_PATH])) {
    return report("Found", `${POLICY_PATH}, so nothing was written.\n\nNext, run \`signoff validate\`.`);
  }
  const templates = await ensureTemplates(tree, options);
  await (templates.filledBy === "author" ? setUpForAuthors : setUpForReviewers)(
    tree,
    templates,
    options.owner,
  );
}

export function register(program: Command): void {
  program
    .command("init")
    .description("write a first policy from the repository's template, files and workflows")
    .option("--repo <dir>", "the checkout", ".")
    .option("--template <file>", "the template (default: a review checklist, else the pull request template)")
    .addOption(
      new Option(
        "--filled-by <who>",
        "who ticks it; where there is no such template, a starter is written",
      ).choices(["author", "reviewer"]),
    )
    .option(
      "--owner <login>",
      "who may sign, if CODEOWNERS has to be written: @login or @org/team",
      ownerArgument,
    )
    .action(init);
}
