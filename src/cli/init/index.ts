import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import colors from "picocolors";
import starterTemplate from "../../../checklists/starter-review.md";
import { CODEOWNERS_PLACES } from "../../core/evidence/codeowners.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { Clone } from "../../git/clone.ts";
import { counted } from "../../text/phrases.ts";
import { type WorkTree, workTreeAt } from "../work-tree.ts";
import { type FoundChecklist, filesIn, findChecklist } from "./find-checklist.ts";
import { firstPolicy } from "./first-policy.ts";

const TEMPLATE_PATH = ".github/signoff-review.md";
const CODEOWNERS_PATH = ".github/CODEOWNERS";
const NO_OWNER = "@YOUR_LOGIN";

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

async function ensureChecklist(tree: WorkTree): Promise<FoundChecklist> {
  const existing = await findChecklist(tree);
  if (!existing && !(await tree.readFirst([TEMPLATE_PATH])))
    await create(tree, TEMPLATE_PATH, starterTemplate);
  const checklist = existing ?? (await findChecklist(tree));
  if (!checklist)
    throw new Error(
      `${TEMPLATE_PATH} has no boxes. Add items such as "- [ ] The tests pass", or remove the file.`,
    );
  report(
    existing ? "Found" : "Wrote",
    `${checklist.path}, a checklist of ${counted(checklist.template.items.length, "item")}.`,
  );
  return checklist;
}

/** Gives the step that is left to the user, if any. */
async function ensureCodeowners(tree: WorkTree, given: string | undefined): Promise<string[]> {
  const existing = await tree.readFirst(CODEOWNERS_PLACES);
  if (existing) {
    report("Found", `${existing.path}, which says who may sign.`);
    return [];
  }
  const configured = (
    await new Clone(tree.root).git("config", "--get", "github.user").catch(() => "")
  ).trim();
  const owner = given ?? (configured ? `@${configured}` : NO_OWNER);
  await create(
    tree,
    CODEOWNERS_PATH,
    `# Who may sign for which paths. The last line that matches wins.\n* ${owner}\n`,
  );
  report("Wrote", `${CODEOWNERS_PATH}, in which ${owner} owns every path.`);
  return owner === NO_OWNER
    ? [`In ${CODEOWNERS_PATH}, replace ${NO_OWNER} with the people or teams who may sign.`]
    : [];
}

async function init(options: { repo: string; owner?: string }): Promise<void> {
  const tree = await workTreeAt(options.repo);
  if (await tree.readFirst([POLICY_PATH])) {
    return report("Found", `${POLICY_PATH}, so nothing was written.\n\nNext, run \`signoff validate\`.`);
  }
  const checklist = await ensureChecklist(tree);
  const ownerSteps = await ensureCodeowners(tree, options.owner);
  const workflows = (await filesIn(tree, ".github/workflows")).map((path) => posix.basename(path));
  const workflow = workflows.find((name) => /test|ci|build/i.test(name)) ?? workflows[0] ?? "test.yml";
  await create(tree, POLICY_PATH, firstPolicy(checklist, workflow));
  report("Wrote", `${POLICY_PATH}, the policy.`);
  const steps = [
    ...ownerSteps,
    `Add a rule to ${POLICY_PATH} (it has two to uncomment), and run \`signoff validate\`.`,
    "Commit these files to the default branch: rules are never read from a pull request.",
    "Try a branch: signoff check --repo . --base main --head BRANCH --signoff FILE --signer LOGIN",
  ];
  console.log(
    `\n${colors.bold("Next:")}\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n")}`,
  );
}

export function register(program: Command): void {
  program
    .command("init")
    .description("write a first policy, and a checklist and CODEOWNERS where there are none")
    .option("--repo <dir>", "the checkout", ".")
    .option(
      "--owner <login>",
      "who may sign, if CODEOWNERS has to be written: @login or @org/team",
      ownerArgument,
    )
    .action(init);
}
