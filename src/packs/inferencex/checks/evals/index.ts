import * as z from "zod";
import {
  type CheckContext,
  type CommitRunResult,
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  listed,
  oneOrMany,
  pattern,
  places,
  type Run,
  runsBehind,
} from "../../../../engine/pack-api.ts";
import type { Point } from "../../submission/model.ts";
import { isInGroups } from "../../sweep/expected-jobs.ts";
import { findSweep, isAwaited } from "../../sweep/find-sweep.ts";
import { parseJobName } from "../../sweep/job-names.ts";
import { nothingToSweep, sweepPlan } from "../../sweep/plan.ts";
import { seriesName } from "../../sweep/series.ts";
import { sweepRulesOf } from "../../sweep/sweep-rules.ts";
import { type EvalRow, readEvalRows } from "./eval-rows.ts";
import { evaluatedOtherwise } from "./evaluated-configs.ts";
import { belowThreshold, weakerThanBest } from "./scores.ts";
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
    .describe("How far a row may trail the best of its model and task"),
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
  const message = `The sweep's artifact ${code(artifact)} ${state} no eval score for ${listed(missing.map((name) => code(name)))}.`;
  return [{ level: "fail", message, fix: "Run the evals again, and see that they produce results." }];
}

/** An explanation belongs in the sign-off, and whether it is a good one is for a person to say. */
function gaps({ signoffs }: CheckContext, rows: EvalRow[], options: Options): Finding[] {
  const { "standard-errors": allowed, explanation } = options;
  if (allowed === undefined) return [];
  const explains = (line: string): boolean =>
    explanation.length > 0 && explanation.every((each) => each.test(line));
  const said = signoffs.flatMap(({ words }) => words.split("\n")).find(explains);
  return weakerThanBest(rows, allowed).map((finding) => {
    if (finding.level !== "fail") return finding;
    if (signoffs.length === 0) return { ...finding, level: "warn" };
    if (!said) return finding;
    return { level: "judgement", message: `${finding.message} The sign-off says: ${code(said)}.` };
  });
}

export const evals = defineCheck({
  meta: { id: "evals", title: "Evals" },
  options: optionsSchema,
  async run(context, options) {
    const plan = await sweepPlan(context);
    if (plan.evals.length === 0) return nothingToSweep(context, "evals");
    const [sweep, thresholds] = await Promise.all([
      findSweep(context),
      readThresholds(context.rules, options.thresholds, options.fallback),
    ]);
    const level = isAwaited(sweep, context.signoffs.length > 0) ? "awaited" : "fail";
    // Without a green sweep the scores of the last one still tell what went wrong.
    const latest = sweep.trials.find(({ state }) => state !== "idle");
    const trial = sweep.green ?? (sweep.trials.some(({ state }) => state === "running") ? undefined : latest);
    const runs = trial ? evalRuns(context, trial) : [];
    if (!trial || !runs[0])
      return conclude(
        [
          {
            level,
            message: "No finished sweep of this pull request has run the evals.",
            fix: "Sweep the head.",
          },
        ],
        "",
      );
    const entries = [...new Map(plan.evals.map(({ entry }) => [entry.key, entry])).values()];
    const [found, ...outdated] = await Promise.all([
      readEvalRows(context.evidence, runs, options.artifact),
      ...entries.map((entry) =>
        evaluatedOtherwise(context, trial.commit, entry, options["same-fields"], level),
      ),
    ]);
    const swept = new Set(plan.points.map(({ entry }) => seriesName(entry)));
    const rows = (found ?? []).filter(({ series }) => swept.has(series));
    const { id, url } = runs[0];
    const findings = [
      ...missingRows(found, plan.evals, options),
      ...belowThreshold(rows, thresholds),
      ...gaps(context, rows, options),
    ];
    const summary = `Run ${id} has ${counted(rows.length, "eval result")}, none below its threshold.`;
    return {
      ...conclude([...findings.map((finding) => ({ ...finding, url })), ...outdated.flat()], summary),
      url,
    };
  },
});
