import {
  conclude,
  notApplicable,
  type Outcome,
  oncePerEvaluation,
  type PullContext,
} from "../../../engine/pack-api.ts";
import { newChangelogEntries } from "../checks/changelog/change.ts";
import { type ChangelogEntry, entrySelects, makesBenchmarks, makesEvals } from "../checks/changelog/entry.ts";
import type { AffectedPoint, Point } from "../submission/model.ts";
import { submissionOf } from "../submission/submission.ts";
import { seriesName } from "./series.ts";
import { type JobGroup, sweepRulesOf } from "./sweep-rules.ts";

/** What the new changelog entries make the sweep run. */
export interface SweepPlan {
  /** Benchmarked, evaluated or both. */
  points: AffectedPoint[];
  benchmarks: AffectedPoint[];
  evals: AffectedPoint[];
  /** Benchmarked points whose evals a changelog entry switches off for their whole series. */
  evalsSwitchedOff: AffectedPoint[];
  /** Only what is new runs, so the plan does not tell how many jobs there are. */
  appendOnly: boolean;
}

/** The names of the job groups that would run a point. */
export function groupsFor(point: Point, groups: Record<string, JobGroup>, now: string): string[] {
  const takes = (group: JobGroup): boolean =>
    group.scenarios.includes(point.scenario.name) &&
    group.multinode === point.entry.multinode &&
    point.concurrencies.some((concurrency) => concurrency >= group["min-concurrency"]) &&
    now >= (group.since ?? "");
  return Object.entries(groups).flatMap(([name, group]) => (takes(group) ? [name] : []));
}

export function selects(entry: ChangelogEntry, point: Point): boolean {
  return entrySelects(entry, point.entry.key, point.scenario.type);
}

function benchmarks(entry: ChangelogEntry, point: AffectedPoint): boolean {
  const isNew = point.causes.some(
    ({ kind }) => kind === "row" || kind === "new-scenario" || kind === "new-entry",
  );
  return makesBenchmarks(entry) && selects(entry, point) && (isNew || !entry.appendOnly);
}

function evaluates(entry: ChangelogEntry, point: Point): boolean {
  const prefill = point.workers.find(({ role }) => role === "prefill");
  return (
    makesEvals(entry) && selects(entry, point) && (prefill?.ep ?? Infinity) >= (entry.evalMinPrefillEp ?? 0)
  );
}

export const sweepPlan = oncePerEvaluation(async (context: PullContext): Promise<SweepPlan> => {
  const evalGroups = sweepRulesOf(context)["eval-groups"];
  const [entries, { points }] = await Promise.all([newChangelogEntries(context), submissionOf(context)]);
  const isBenchmarked = (point: AffectedPoint): boolean => entries.some((entry) => benchmarks(entry, point));
  const hasEvalJob = (point: Point): boolean => groupsFor(point, evalGroups, context.now).length > 0;
  const isEvaluated = (point: Point): boolean =>
    entries.some((entry) => evaluates(entry, point)) && hasEvalJob(point);
  const evaluated = new Set(points.filter(isEvaluated).map(({ entry }) => seriesName(entry)));
  return {
    points: points.filter((point) => isBenchmarked(point) || isEvaluated(point)),
    benchmarks: points.filter(isBenchmarked),
    evals: points.filter(isEvaluated),
    evalsSwitchedOff: points.filter(
      (point) =>
        entries.some((entry) => !entry.appendOnly && benchmarks(entry, point)) &&
        hasEvalJob(point) &&
        !evaluated.has(seriesName(point.entry)),
    ),
    appendOnly: entries.some(({ appendOnly }) => appendOnly),
  };
});

/** A plan that is empty because a config could not be read is not an empty plan. */
export async function nothingToSweep(context: PullContext, what: string): Promise<Outcome> {
  const { problems } = await submissionOf(context);
  return problems.length > 0 ? conclude(problems, "") : notApplicable(`The change generates no ${what}.`);
}
