import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type Evidence,
  type Finding,
  type Run,
  runsBehind,
} from "../../../../engine/pack-api.ts";
import { artifactRows } from "../../sweep/artifact-rows.ts";
import { findSweep } from "../../sweep/find-sweep.ts";
import { nothingToSweep, sweepPlan } from "../../sweep/plan.ts";
import { type Curve, curvesOf, type Metrics, measurementsOn, metricsSchema, resultSchema } from "./curves.ts";
import { frontierSize } from "./frontier.ts";

const optionsSchema = z.strictObject({
  points: z.int().min(1).describe("How many points each frontier should have"),
  "fixed-length": metricsSchema,
  agentic: metricsSchema,
});

interface Count {
  curve: Curve;
  size: number;
}

/** Runs are never pooled: a curve is counted in the newest run that measured it. */
async function countFrontiers(
  evidence: Evidence,
  runs: Run[],
  curves: Curve[],
  metrics: Metrics,
): Promise<Count[]> {
  if (curves.length === 0) return [];
  const perRun = await Promise.all(
    runs.map((run) => artifactRows(evidence, run, metrics.artifact, resultSchema)),
  );
  return curves.map((curve) => {
    const sizes = perRun.map((results) => frontierSize(measurementsOn(curve, results ?? [], metrics)));
    return { curve, size: sizes.find((size) => size > 0) ?? 0 };
  });
}

function shortCurve({ curve, size }: Count, wanted: number, appendOnly: boolean): Finding {
  const { path, line } = curve.points[0];
  if (size === 0)
    return {
      level: "warn",
      message: `The sweep has no results for ${code(curve.name)}, so its frontier cannot be counted.`,
      path,
      line,
    };
  const message = `The frontier of ${code(curve.name)} has ${size} of the ${wanted} points recommended.`;
  if (appendOnly)
    return {
      level: "judgement",
      message: `${message} Its published points count too, and are not in the sweep.`,
      path,
      line,
    };
  return {
    level: "warn",
    message,
    fix: "Add concurrencies, or ask an admin to override this check with a reason.",
    path,
    line,
  };
}

export const pareto = defineCheck({
  meta: { id: "pareto", title: "Pareto coverage" },
  options: optionsSchema,
  async run(context, options) {
    const { benchmarks, appendOnly } = await sweepPlan(context);
    if (benchmarks.length === 0) return nothingToSweep(context, "benchmark points");
    const { green } = await findSweep(context);
    if (!green) return conclude([{ level: "awaited", message: "It waits for a green sweep." }], "");
    const [curves, runs] = [curvesOf(benchmarks), runsBehind(green.results)];
    const counts = await Promise.all([
      countFrontiers(
        context.evidence,
        runs,
        curves.filter(({ agentic }) => !agentic),
        options["fixed-length"],
      ),
      countFrontiers(
        context.evidence,
        runs,
        curves.filter(({ agentic }) => agentic),
        options.agentic,
      ),
    ]);
    const short = counts.flat().filter(({ size }) => size < options.points);
    return conclude(
      short.map((count) => ({ ...shortCurve(count, options.points, appendOnly), url: green.run.url })),
      `Each frontier has at least ${options.points} points (${counted(curves.length, "curve")}).`,
    );
  },
});
