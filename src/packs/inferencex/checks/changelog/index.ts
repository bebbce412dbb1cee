import * as z from "zod";
import {
  conclude,
  counted,
  defineCheck,
  type Finding,
  isUnreadable,
  notApplicable,
  type Outcome,
  oneOrMany,
  type PullContext,
  pattern,
} from "../../../../engine/pack-api.ts";
import { submissionOf } from "../../submission/submission.ts";
import { type ChangelogChange, changelogChange, changelogPlaces } from "./change.ts";
import { type ChangelogEntry, makesBenchmarks } from "./entry.ts";
import { fieldFindings } from "./fields.ts";
import { historyFindings, layoutFindings, ownPart } from "./history.ts";
import { linkFindings } from "./links.ts";
import { keyFindings, scenarioFindings } from "./selection.ts";

const optionsSchema = z.strictObject({
  placeholder: z.string().min(1).default("XXX").describe("What may stand for the pull request's number"),
  "optional-fields": oneOrMany(z.string()).default([]).describe("Fields besides keys, description and link"),
  "scenario-types": oneOrMany(z.string()).default([]).describe("Values that `scenario-type` may always hold"),
  "asks-for-evals": pattern.optional().describe("A description that says the entry is there to run evals"),
});
type Options = z.infer<typeof optionsSchema>;

function evalsOnlyFindings(
  context: PullContext,
  entry: ChangelogEntry,
  asksForEvals: RegExp | undefined,
): Finding[] {
  const said = entry.description.find(({ value }) => asksForEvals?.test(value));
  if (!said || context.paths.length > 1 || !makesBenchmarks(entry)) return [];
  const message =
    "The entry says that it triggers evals, but without `evals-only` it starts the whole benchmark sweep.";
  return [
    { level: "warn", message, path: entry.path, line: said.line, fix: "Add `evals-only: true` to it." },
  ];
}

async function selectionFindings(
  context: PullContext,
  added: ChangelogEntry[],
  options: Options,
): Promise<Finding[]> {
  if (added.length === 0) return [];
  const { head, problems } = await submissionOf(context);
  const keys = (await Promise.all(added.map((entry) => keyFindings(context, entry, head)))).flat();
  // A key may well be in a master config that could not be read.
  const unread = keys.length > 0 && problems.some(({ level }) => level === "unreadable");
  return [
    ...(unread ? problems : keys),
    ...added.flatMap((entry) => scenarioFindings(entry, head, options["scenario-types"])),
  ];
}

async function judge(context: PullContext, whole: ChangelogChange, options: Options): Promise<Outcome> {
  const [change, merged] = await Promise.all([
    ownPart(context, whole),
    context.rules.readFirst(changelogPlaces(context)),
  ]);
  const findings = [
    ...historyFindings(context, change),
    ...change.added.flatMap((entry) => [
      ...fieldFindings(entry, options["optional-fields"], merged?.text ?? ""),
      ...linkFindings(context, entry, options.placeholder),
      ...evalsOnlyFindings(context, entry, options["asks-for-evals"]),
    ]),
    ...(await selectionFindings(context, change.added, options)),
    ...layoutFindings(whole),
  ];
  return conclude(
    findings,
    `The changelog gains ${counted(change.added.length, "valid entry", "valid entries")}, and its history is intact.`,
  );
}

/** A changelog that does not parse is this check's failure; to other checks it is only missing evidence. */
function parseFinding(context: PullContext, error: unknown): Finding {
  if (!isUnreadable(error)) throw error;
  const { path, line, commit } = error.details;
  if (line === undefined || !changelogPlaces(context).includes(path ?? "")) throw error;
  if (commit === context.head.commit)
    return { level: "fail", message: error.message, path, line, fix: "Fix the YAML." };
  const message = `The changelog could not be compared with its earlier state. ${error.message}`;
  const fix = "Ask a maintainer to fix the changelog on the target branch.";
  return { level: "unreadable", message, fix, path, line, commit };
}

export const changelog = defineCheck({
  meta: { id: "changelog", title: "Changelog" },
  options: optionsSchema,
  async run(context, options) {
    try {
      const change = await changelogChange(context);
      return change ? await judge(context, change, options) : notApplicable("The changelog is unchanged.");
    } catch (error) {
      return conclude([parseFinding(context, error)], "");
    }
  },
});
