import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  groupBy,
  listed,
  oneOrMany,
  type PullContext,
  type Run,
  runsBehind,
} from "../../../engine/pack-api.ts";
import { submissionOf } from "../submission/submission.ts";
import { findSweep, WAITS_FOR_SWEEP } from "../sweep/find-sweep.ts";
import { nothingToSweep, sweepPlan } from "../sweep/plan.ts";
import {
  artifactOption,
  type ConfiguredPoint,
  configuredPoints,
  kindOf,
  publishedResults,
  type Result,
  sweepResults,
} from "../sweep/results.ts";
import { sweepRulesOf } from "../sweep/sweep-rules.ts";

const metricsSchema = z.strictObject({
  artifact: artifactOption,
  latency: oneOrMany(z.string()).describe("The field of a result; nested keys are joined by dots"),
  throughput: oneOrMany(z.string()),
});

const optionsSchema = z.strictObject({
  points: z.int().min(1).describe("How many points each frontier should have"),
  "fixed-length": metricsSchema,
  agentic: metricsSchema,
});
type Options = z.infer<typeof optionsSchema>;

interface Measurement {
  latency: number;
  throughput: number;
}

interface Frontier extends ConfiguredPoint {
  size: number;
  /** How many results lack a positive latency or throughput. */
  invalid: number;
}

/** How many measurements no faster one beats. As on the dashboard, a plateau counts and a repeat does not. */
export function frontierSize(measurements: Measurement[]): number {
  const ordered = measurements.toSorted(
    (one, other) => one.latency - other.latency || other.throughput - one.throughput,
  );
  let last: Measurement | undefined;
  let size = 0;
  for (const each of ordered) {
    if (last && (each.throughput < last.throughput || each.latency === last.latency)) continue;
    last = each;
    size += 1;
  }
  return size;
}

function countFrontier(point: ConfiguredPoint, results: Result[], options: Options): Frontier {
  const metrics = options[kindOf(point)];
  const own = results.filter(({ curve }) => curve === point.curve);
  const valid = own.flatMap(({ metric }) => {
    const [latency, throughput] = [metric(metrics.latency), metric(metrics.throughput)];
    return latency && throughput ? [{ latency, throughput }] : [];
  });
  return { ...point, size: frontierSize(valid), invalid: own.length - valid.length };
}

/** An append-only sweep runs only the new points. The earlier ones count if they were measured on the same image. */
async function earlierResults(
  context: PullContext,
  curves: ConfiguredPoint[],
  options: Options,
  run: Run,
): Promise<Result[]> {
  const { base } = await submissionOf(context);
  const entries = new Set(curves.flatMap(({ point }) => base.entriesMentioning(point.entry.prefix)));
  const images = new Map(curves.map(({ curve, point }) => [curve, point.entry.image.replace("#", "/")]));
  const earlier = configuredPoints(
    context,
    [...entries].flatMap((entry) => base.pointsOf(entry)),
  );
  const fields = [options["fixed-length"], options.agentic].flatMap(({ latency, throughput }) => [
    ...latency,
    ...throughput,
  ]);
  const results = await publishedResults(
    context,
    earlier.filter(({ curve }) => images.has(curve)),
    fields,
    run,
  );
  return results.filter(({ curve, image }) => image === images.get(curve));
}

function frontierFindings({ curve, size, invalid, point }: Frontier, wanted: number): Finding[] {
  const warn = (message: string): Finding[] => [
    {
      level: "warn",
      message,
      fix: "Measure more points, or ask an admin for a bypass before the merge: they comment `/signoff override pareto REASON`.",
      path: point.path,
      line: point.line,
    },
  ];
  const lost =
    invalid > 0 ? ` ${counted(invalid, "result has", "results have")} no valid latency or throughput.` : "";
  if (size === 0)
    return warn(`The sweep has no results for ${code(curve)}, so its frontier cannot be counted.${lost}`);
  if (size < wanted)
    return warn(`The frontier of ${code(curve)} has ${size} of the ${wanted} points recommended.${lost}`);
  return lost ? warn(`The frontier of ${code(curve)} has ${size} points, but may be incomplete.${lost}`) : [];
}

export const pareto = defineCheck({
  meta: { id: "pareto", title: "Pareto coverage" },
  options: optionsSchema,
  async run(context, options) {
    const { benchmarks, appendOnly } = await sweepPlan(context);
    const curves = groupBy(configuredPoints(context, benchmarks), ({ curve }) => curve).map(
      ([first]) => first,
    );
    if (curves.length === 0) return nothingToSweep(context, "points on a curve");
    const { green } = await findSweep(context);
    if (!green) return WAITS_FOR_SWEEP;
    const results = await sweepResults(context, runsBehind(green.results), curves, options);
    const measured = curves.filter(({ curve }) => results.some((result) => result.curve === curve));
    if (appendOnly && measured.length > 0 && sweepRulesOf(context).published)
      results.push(...(await earlierResults(context, measured, options, green.run)));
    const frontiers = curves.map((curve) => countFrontier(curve, results, options));
    const counts = frontiers.map(({ curve, size }) => `${size} on ${code(curve)}`);
    const { url } = green.run;
    const findings = frontiers.flatMap((frontier) => frontierFindings(frontier, options.points));
    return {
      ...conclude(
        findings.map((finding) => ({ ...finding, url })),
        `Each frontier has at least ${options.points} points: ${listed(counts)}.`,
      ),
      url,
    };
  },
});
