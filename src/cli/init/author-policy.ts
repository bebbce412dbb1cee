// Writes the policy for pull request templates, with a comment on each guess.
import { posix } from "node:path";
import { stringify } from "yaml";
import {
  ChecklistPlan,
  type Entry,
  type Fields,
  freeId,
  oneLine,
  type PlannedCheck,
  type PlanRow,
  shareCheck,
} from "./checklist-plan.ts";
import type { Repository } from "./claim-checks.ts";
import type { FoundChecklist } from "./find-checklist.ts";

const UPDATE_BOTS: [settings: RegExp, login: string][] = [
  [/^\.github\/dependabot\.ya?ml$/, "dependabot[bot]"],
  [/^(?:\.github\/)?\.?renovate/, "renovate[bot]"],
];

/** A value on one line. A list of one is written as that one. */
function inline(value: unknown): string {
  const simplify = (_: unknown, each: unknown): unknown =>
    Array.isArray(each) && each.length === 1 ? each[0] : each;
  const text = stringify([value, 0], simplify, { collectionStyle: "flow", lineWidth: 0, blockQuote: false });
  // In a list, a text gets the quotes that it would need anywhere.
  return text
    .trim()
    .replace(/^\[ |, 0 \]$/g, "")
    .replace(/^\[ (?<inner>.*) \]$/, "[$<inner>]");
}

const indented = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

function block(key: string, lines: string[]): string[] {
  return lines.length > 0 ? [`${key}:`, ...indented(lines)] : [];
}

function fieldLines(fields: Fields): string[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${inline(value)}`,
  );
}

const guessLine = (comment: string | undefined): string[] =>
  comment ? [`# Guess: ${oneLine(comment)}`] : [];

function entryLines(entries: Entry[]): string[] {
  return entries.flatMap(({ id, comment, fields }) => [...guessLine(comment), `${id}: ${inline(fields)}`]);
}

function checklistLines({ path, placeholders, items, sections }: ChecklistPlan): string[] {
  return [
    ...fieldLines({ template: path, "filled-by": "author" }),
    ...(placeholders.length > 0
      ? [...guessLine("whoever ticks such an item must replace this text."), ...fieldLines({ placeholders })]
      : []),
    ...block("items", entryLines(items)),
    ...block("sections", entryLines(sections)),
  ];
}

function checkLines({
  id,
  comment,
  title,
  uses,
  verifies,
  paths,
  advisory,
  with: options,
}: PlannedCheck): string[] {
  const ticked = verifies.length > 0 && { verifies, "only-if-ticked": true };
  const fields = fieldLines({ uses, title, ...ticked, paths, advisory });
  return ["", ...guessLine(comment), ...block(id, [...fields, ...block("with", fieldLines(options))])];
}

/** A bot that updates dependencies writes its own description, and could never make a choice. */
function botLines(plans: ChecklistPlan[], { paths }: Repository): string[] {
  const mustChoose = plans.some(({ sections }) =>
    sections.some(({ fields }) => /^(?:exactly|at-least)/.test(String(fields.tick))),
  );
  const author = UPDATE_BOTS.filter(([file]) => paths.some((path) => file.test(path))).map(
    ([, login]) => login,
  );
  if (!mustChoose || author.length === 0) return [];
  const comment = "a bot does not fill in the template. Its pull requests still need an approval.";
  return ["", ...guessLine(comment), ...block("template", fieldLines({ unless: { author } }))];
}

/** A policy that works as it is, and the table of what it verifies. */
export function authorPolicy(
  templates: FoundChecklist[],
  repository: Repository,
  hasOwners: boolean,
): { text: string; rows: PlanRow[] } {
  const [checks, itemIds, checklistIds]: [PlannedCheck[], string[], string[]] = [[], [], []];
  const plans = templates.map((template) => new ChecklistPlan(template, repository, checks, itemIds));
  const rows = plans.flatMap((plan) => plan.rows);
  if (checks.length === 0) {
    const comment = "no box can be verified, so at least the description should say something.";
    shareCheck(checks, {
      id: "description",
      title: "Description",
      uses: "section-filled",
      advisory: true,
      with: { words: 3 },
      comment,
    });
    const subject = "The description holds more than the template";
    rows.push({ path: plans.at(-1)?.path ?? "", subject, verifiedBy: "description", ifFalse: "warns" });
  }
  const checklists = plans.flatMap((plan) => {
    const name = posix.parse(plan.path).name.replace(/[-_ ]?template/i, "");
    checklistIds.push(freeId(name, "pull-request", checklistIds));
    return block(checklistIds.at(-1) ?? "", checklistLines(plan));
  });
  const approval = hasOwners
    ? ["# A code owner of each changed path must approve.", "codeowner: {}"]
    : ["# Anyone with write access may approve. Once there is a CODEOWNERS file, add `codeowner: {}`."];
  const lines = [
    "# The author ticks the template, each tick is verified, and a reviewer approves as usual.",
    "# Read the guesses, and run `signoff validate` after each edit.",
    ...block("checklists", checklists),
    "",
    "# To run a check on every pull request, remove its `only-if-ticked`.",
    ...block("checks", [...approval, ...botLines(plans, repository), ...checks.flatMap(checkLines)]),
  ];
  return { text: `${lines.join("\n")}\n`, rows };
}
