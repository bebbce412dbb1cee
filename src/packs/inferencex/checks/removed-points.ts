import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  groupBy,
  listed,
  notApplicable,
  oneOrMany,
  type PullContext,
  runsBehind,
} from "../../../engine/pack-api.ts";
import type { Configs, Entry, Submission } from "../submission/model.ts";
import { submissionOf } from "../submission/submission.ts";
import { findSweep, WAITS_FOR_SWEEP } from "../sweep/find-sweep.ts";
import { sweepPlan } from "../sweep/plan.ts";
import {
  artifactOption,
  type ConfiguredPoint,
  configuredPoints,
  kindOf,
  type Position,
  positionKey,
  positionLabel,
  publishedResults,
  type Result,
  shownMetric,
  sweepResults,
} from "../sweep/results.ts";

const metricsSchema = z.strictObject({
  artifact: artifactOption,
  throughput: oneOrMany(z.string()).describe("The field of a result; nested keys are joined by dots"),
  interactivity: oneOrMany(z.string()).describe("`1/field` is the reciprocal of a field"),
});
type Metrics = z.infer<typeof metricsSchema>;

const optionsSchema = z.strictObject({ "fixed-length": metricsSchema, agentic: metricsSchema });

export interface Measurement {
  throughput: number;
  interactivity: number;
}

/** A curve that loses points. */
interface Loss {
  removed: [ConfiguredPoint, ...ConfiguredPoint[]];
  /** The whole curve at the merge base. */
  before: ConfiguredPoint[];
  /** The curve at the head, and whatever else the same configs now run in that scenario. */
  after: ConfiguredPoint[];
}

function beats(one: Measurement, other: Measurement): boolean {
  const gains = [one.throughput - other.throughput, one.interactivity - other.interactivity];
  return gains.every((gain) => gain >= 0) && gains.some((gain) => gain > 0);
}

/** Whether a point lies on or under the frontier of others, drawn with straight lines and never past its ends. */
export function liesUnder(point: Measurement, others: Measurement[]): boolean {
  const { throughput, interactivity } = point;
  if (others.some((other) => other.throughput >= throughput && other.interactivity >= interactivity))
    return true;
  const frontier = others
    .filter((each) => !others.some((other) => beats(other, each)))
    .sort((one, other) => one.interactivity - other.interactivity);
  const slower = frontier.findLast((each) => each.interactivity < interactivity);
  const faster = frontier.find((each) => each.interactivity > interactivity);
  if (!slower || !faster) return false;
  const share = (interactivity - slower.interactivity) / (faster.interactivity - slower.interactivity);
  return slower.throughput + share * (faster.throughput - slower.throughput) >= throughput;
}

function at<Item extends Position>(items: Item[], position: Position): Item[] {
  const key = positionKey(position);
  return items.filter((item) => item.concurrency === position.concurrency && positionKey(item) === key);
}

/** A point that keeps its deployment and concurrency is retuned and not removed, even under another key. */
function lossesOf(context: PullContext, { base, head, changedEntries }: Submission): Loss[] {
  const pointsOf = (configs: Configs, entries: (Entry | null)[]): ConfiguredPoint[] =>
    configuredPoints(
      context,
      entries.flatMap((entry) => (entry ? configs.pointsOf(entry) : [])),
    );
  const old = pointsOf(
    base,
    changedEntries.map(({ before }) => before),
  );
  const now = pointsOf(
    head,
    changedEntries.map(({ after }) => after),
  );
  const counts = new Map(groupBy(now, positionKey).map((same) => [positionKey(same[0]), same.length]));
  const gone = groupBy(old, positionKey).filter(
    (same) => same.length > (counts.get(positionKey(same[0])) ?? 0),
  );
  return groupBy(
    gone.map(([first]) => first),
    ({ curve }) => curve,
  ).map((removed) => {
    const [
      {
        curve,
        point: { entry, scenario },
      },
    ] = removed;
    const keys = new Set(removed.map(({ point }) => point.entry.key));
    const isSuccessor = ({ point }: ConfiguredPoint): boolean =>
      keys.has(point.entry.key) && point.scenario.name === scenario.name;
    return {
      removed,
      before: pointsOf(base, base.entriesMentioning(entry.prefix)).filter((each) => each.curve === curve),
      after: pointsOf(head, head.entriesMentioning(entry.prefix)).filter(
        (each) => each.curve === curve || isSuccessor(each),
      ),
    };
  });
}

function measured(results: Result[], metrics: Metrics): (Position & Measurement)[] {
  return results.flatMap((result) => {
    const [throughput, interactivity] = [
      result.metric(metrics.throughput),
      result.metric(metrics.interactivity),
    ];
    return throughput && interactivity ? [{ ...result, throughput, interactivity }] : [];
  });
}

function judgeLoss(
  { removed, before, after }: Loss,
  results: { published: Result[]; swept: Result[]; rerun: ConfiguredPoint[] },
  metrics: Metrics,
  commit: string,
): Finding[] {
  const [published, swept] = [measured(results.published, metrics), measured(results.swept, metrics)];
  const old = published.filter((result) => at(before, result).length > 0);
  const now = after.map((point) => at(at(results.rerun, point).length > 0 ? swept : published, point));
  const frontier = now.flat();
  const onFrontier = removed.flatMap((point) => {
    // Two recipes can share a position. The old result closest to the one that stays is taken to be its own.
    const distance = ({ throughput }: Measurement): number =>
      Math.min(
        ...at(frontier, point).map((kept) => Math.abs(kept.throughput - throughput)),
        Number.MAX_VALUE,
      );
    return at(old, point)
      .sort((one, other) => distance(one) - distance(other))
      .slice(at(after, point).length)
      .filter((each) => !old.some((other) => beats(other, each)) && !liesUnder(each, frontier))
      .map((result) => ({ ...result, point: point.point }));
  });
  const unpublished = removed.filter((point) => at(old, point).length <= at(after, point).length);
  const curve = code(removed[0].curve);
  const findings: Finding[] = [];
  if (onFrontier[0]) {
    const points = onFrontier.map(
      (each) =>
        `${positionLabel(each)} (${shownMetric(each.throughput)} tokens/s per GPU at ${shownMetric(each.interactivity)} tokens/s per user)`,
    );
    const missing = now.filter((some) => some.length === 0).length;
    const caveat = missing > 0 ? ` ${missing} of the ${now.length} remaining points have no result.` : "";
    findings.push({
      level: "fail",
      message: `The change removes ${counted(points.length, "point")} from the published frontier of ${curve} that the new frontier does not cover: ${listed(points)}.${caveat}`,
      fix: "Restore what was removed, or add points that are at least as good, and sweep again.",
      path: onFrontier[0].point.path,
      line: onFrontier[0].point.line,
      commit,
    });
  }
  if (unpublished[0])
    findings.push({
      level: "judgement",
      message: `The change removes ${listed(unpublished.map(positionLabel))} from ${curve}, and no published result shows whether that was on the frontier.`,
      fix: "Compare with the last sweep that measured it.",
      path: unpublished[0].point.path,
      line: unpublished[0].point.line,
      commit,
    });
  return findings;
}

export const removedPoints = defineCheck({
  meta: { id: "removed-points", title: "Removed points" },
  options: optionsSchema,
  async run(context, options) {
    const submission = await submissionOf(context);
    const { commit } = submission.base;
    const all = lossesOf(context, submission);
    const losses = all.filter(({ after }) => after.length > 0);
    const ended = all.filter(({ after }) => after.length === 0).map(({ removed }) => removed[0]);
    const findings = [...submission.problems];
    if (ended[0])
      findings.push({
        level: "judgement",
        message: `The change removes every point of ${listed(ended.map(({ curve }) => code(curve)))}, so there is no new frontier to compare with.`,
        fix: "Confirm that it is meant to be retired.",
        path: ended[0].point.path,
        line: ended[0].point.line,
        commit,
      });
    if (losses.length === 0)
      return findings.length > 0
        ? conclude(findings, "")
        : notApplicable("The change removes no point from a curve.");

    const curves = new Set(losses.flatMap(({ after }) => after.map(({ curve }) => curve)));
    const rerun = configuredPoints(context, (await sweepPlan(context)).benchmarks).filter(({ curve }) =>
      curves.has(curve),
    );
    const green = rerun.length > 0 ? (await findSweep(context)).green : undefined;
    if (rerun.length > 0 && !green) return conclude([...findings, ...WAITS_FOR_SWEEP.findings], "");
    const fields = Object.values(options).flatMap(({ throughput, interactivity }) => [
      ...throughput,
      ...interactivity,
    ]);
    const [published, swept] = await Promise.all([
      publishedResults(
        context,
        losses.flatMap(({ before, after }) => [...before, ...after]),
        fields,
        green?.run,
      ),
      sweepResults(context, runsBehind(green?.results ?? []), rerun, options),
    ]);
    for (const loss of losses)
      findings.push(
        ...judgeLoss(loss, { published, swept, rerun }, options[kindOf(loss.removed[0])], commit),
      );
    const removed = losses.flatMap((loss) => loss.removed);
    return conclude(
      findings,
      `By the published results, the frontier loses nothing with ${counted(removed.length, "removed point")}: ${listed(removed.map(positionLabel))}.`,
    );
  },
});
