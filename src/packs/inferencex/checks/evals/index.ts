import * as z from "zod";
import {
  type CheckContext,
  type CommitRunResult,
  code,
  codeList,
  conclude,
  counted,
  defineCheck,
  type Finding,
  findingFromError,
  type Level,
  listed,
  nodeAt,
  notApplicable,
  type Outcome,
  oneOrMany,
  type PullContext,
  pattern,
  places,
  type Run,
  runOn,
  runsBehind,
  shortCommit,
  textAt,
} from "../../../../engine/pack-api.ts";
import type { Entry, Point } from "../../submission/model.ts";
import { driftedFields, sweptEntry } from "../../sweep/drift.ts";
import { isInGroups } from "../../sweep/expected-jobs.ts";
import { findSweep, isAwaited } from "../../sweep/find-sweep.ts";
import { parseJobName } from "../../sweep/job-names.ts";
import { nothingToSweep, type SweepPlan, selects, sweepPlan } from "../../sweep/plan.ts";
import { seriesName } from "../../sweep/series.ts";
import { sweepRulesOf } from "../../sweep/sweep-rules.ts";
import { newChangelogEntries } from "../changelog/change.ts";
import { type EvalRow, readEvalRows, readPublishedEvals } from "./eval-rows.ts";
import { belowThreshold, closestPublished, weakerThanBest, weakerThanPublished } from "./scores.ts";
import { readThresholds } from "./thresholds.ts";

const optionsSchema = z.strictObject({
  artifact: z.string().min(1).describe("The artifact that holds the eval results"),
  thresholds: places.describe("The file of thresholds on the target branch"),
  fallback: z.number().min(0).max(1).describe("The threshold of a task that the file does not list"),
  "same-fields": oneOrMany(z.string())
    .default([])
    .describe("Config fields that must be as they were evaluated"),
  "standard-errors": z
    .number()
    .positive()
    .optional()
    .describe("How far a row may trail the best of its model and task, and its published result"),
  explanation: oneOrMany(pattern)
    .default([])
    .describe("A line of the sign-off that has all of these explains such a gap"),
});
type Options = z.infer<typeof optionsSchema>;

function evalRuns(context: CheckContext, { results }: CommitRunResult): Run[] {
  const groups = Object.keys(sweepRulesOf(context)["eval-groups"]);
  return runsBehind(results.filter(({ job }) => isInGroups(parseJobName(job.name), groups)));
}

function missingRows(rows: EvalRow[] | null, due: Point[], { artifact }: Options): Finding[] {
  const scored = new Set(rows?.filter(({ score }) => score !== null).map(({ series }) => series));
  const missing = [...new Set(due.map(({ entry }) => seriesName(entry)))].filter((name) => !scored.has(name));
  if (missing.length === 0) return [];
  const state = !rows ? "is missing, so there is" : rows.length === 0 ? "is empty, so there is" : "has";
  const message = `The sweep's artifact ${code(artifact)} ${state} no eval score for ${codeList(missing)}.`;
  return [{ level: "fail", message, fix: "Run the evals again, and see that they produce results." }];
}

/** An explanation belongs in the sign-off, and whether it is a good one is for a person to say. */
function unlessExplained({ signoffs }: CheckContext, gaps: Finding[], { explanation }: Options): Finding[] {
  const explains = (line: string): boolean =>
    explanation.length > 0 && explanation.every((each) => each.test(line));
  const said = signoffs.flatMap(({ words }) => words.split("\n")).find(explains);
  return gaps.map((finding) => {
    if (finding.level !== "fail") return finding;
    if (signoffs.length === 0) return { ...finding, level: "warn" };
    if (!said) return finding;
    return { level: "judgement", message: `${finding.message} The sign-off says: ${code(said)}.` };
  });
}

/** Holds the rows against each other and against the published results, and says what that covered. */
async function compareScores(
  context: CheckContext,
  rows: EvalRow[],
  runs: Run[],
  options: Options,
): Promise<{ findings: Finding[]; covered: string }> {
  const allowed = options["standard-errors"];
  if (allowed === undefined || rows.length === 0) return { findings: [], covered: "" };
  const findings = unlessExplained(context, weakerThanBest(rows, allowed), options);
  if (!sweepRulesOf(context).published) return { findings, covered: "" };
  try {
    const published = await readPublishedEvals(context, rows, runs);
    const gaps = unlessExplained(context, weakerThanPublished(rows, published, allowed), options);
    const fresh = rows.filter((row) => !closestPublished(row, published)).length;
    const within =
      fresh < rows.length ? ` None trails its published result by over ${allowed} standard errors.` : "";
    const rest =
      fresh > 0 ? ` ${counted(fresh, "result has", "results have")} no published one to compare with.` : "";
    return { findings: [...findings, ...gaps], covered: within + rest };
  } catch (error) {
    // What the sweep's own rows show is still reported while the published results cannot be read.
    const finding = findingFromError(error);
    const message = `The published evals could not be read. ${finding.message}`;
    return { findings: [...findings, { ...finding, message }], covered: "" };
  }
}

/** The rules demand evals, so only a maintainer can accept an entry that switches them off. */
async function switchedOff(context: CheckContext, points: Point[]): Promise<Finding[]> {
  return (await newChangelogEntries(context)).flatMap((entry): Finding[] => {
    const keys = new Set(
      points.filter((point) => selects(entry, point)).map((point) => code(point.entry.key)),
    );
    const field = entry.fields.find(
      ({ name }) => name === (entry.noEvals ? "no-evals" : "eval-min-prefill-ep"),
    );
    if (keys.size === 0 || !field) return [];
    return [
      {
        level: "exception",
        message: `With ${code(`${field.name}: ${field.value}`)}, the sweep runs no eval for ${listed([...keys])}, and the rules demand evals.`,
        fix: "Remove that line and sweep again, or ask a maintainer to accept it with `/signoff override evals REASON`.",
        path: entry.path,
        line: field.line,
      },
    ];
  });
}

/** A result row names no image, so the entry at the swept commit has to say what was evaluated. */
async function evaluatedOtherwise(
  context: PullContext,
  swept: string,
  entry: Entry,
  fields: string[],
  level: Level,
): Promise<Finding[]> {
  if (swept === context.pull.head) return [];
  const { key, path } = entry;
  const ran = `The evals ran on ${shortCommit(swept)}`;
  const fix = "Sweep the head again.";
  if (!(await sweptEntry(context, swept, entry)))
    return [{ level, message: `${ran}, before ${code(key)} was added.`, fix, path, line: entry.line }];
  const drifts = await driftedFields(
    context,
    swept,
    entry,
    fields.map((field) => [field]),
  );
  return drifts.map(({ field, origin, swept: old }) => {
    const present = nodeAt(entry.fields, ...field);
    const by = origin === "merge" ? "a merge of the target branch made it" : "it is now";
    return {
      level: origin === "merge" ? "warn" : level,
      message: `${ran}, where the ${code(field.join())} of ${code(key)} was ${code(textAt(old) ?? "unset")}; ${by} ${code(textAt(present) ?? "unset")}.`,
      fix,
      path,
      line: present?.line ?? entry.line,
    };
  });
}

async function judgeScores(context: CheckContext, plan: SweepPlan, options: Options): Promise<Outcome> {
  const [sweep, thresholds] = await Promise.all([
    findSweep(context),
    readThresholds(context.rules, options.thresholds, options.fallback),
  ]);
  if (sweep.green && sweep.evals.length === 0)
    return notApplicable(`${runOn(sweep.green)} ran before the workflow had evals for these points.`);
  const level = isAwaited(sweep, context.signoffs.length > 0) ? "awaited" : "fail";
  // Without a green sweep the scores of the last one still tell what went wrong.
  const latest = sweep.commits.find(({ state }) => state !== "idle");
  const swept = sweep.green ?? (sweep.commits.some(({ state }) => state === "running") ? undefined : latest);
  const runs = swept ? evalRuns(context, swept) : [];
  if (!swept || !runs[0]) {
    const message = "No finished sweep of this pull request has run the evals.";
    return conclude([{ level, message, fix: "Sweep the head." }], "");
  }
  const entries = [...new Map(sweep.evals.map(({ entry }) => [entry.key, entry])).values()];
  const [found, ...outdated] = await Promise.all([
    readEvalRows(context, runs, options.artifact),
    ...entries.map((entry) =>
      evaluatedOtherwise(context, swept.commit, entry, options["same-fields"], level),
    ),
  ]);
  const series = new Set(plan.points.map(({ entry }) => seriesName(entry)));
  const rows = (found ?? []).filter((row) => series.has(row.series));
  const compared = await compareScores(context, rows, runs, options);
  const { id, url } = runs[0];
  const findings = [
    ...missingRows(found, sweep.evals, options),
    ...belowThreshold(rows, thresholds),
    ...compared.findings,
  ];
  const tasks = listed([...new Set(rows.map(({ task }) => code(task)))]);
  const summary = `Run ${id} has ${counted(rows.length, "eval result")} on ${tasks}, none below its threshold.${compared.covered}`;
  return {
    ...conclude([...findings.map((finding) => ({ ...finding, url })), ...outdated.flat()], summary),
    url,
  };
}

export const evals = defineCheck({
  meta: { id: "evals", title: "Evals" },
  options: optionsSchema,
  async run(context, options) {
    const plan = await sweepPlan(context);
    const [skipped, outcome] = await Promise.all([
      switchedOff(context, plan.evalsSwitchedOff),
      plan.evals.length > 0
        ? judgeScores(context, plan, options).catch((error: unknown) =>
            conclude([findingFromError(error)], ""),
          )
        : nothingToSweep(context, "evals"),
    ]);
    return { ...outcome, findings: [...outcome.findings, ...skipped] };
  },
});
