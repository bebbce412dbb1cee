import * as z from "zod";
import { groupBy, oneOrMany } from "../../../../engine/pack-api.ts";
import type { Point } from "../../submission/model.ts";
import { seriesName } from "../../sweep/series.ts";
import type { Measurement } from "./frontier.ts";

export const metricsSchema = z.strictObject({
  artifact: z.string().min(1).describe("The artifacts that hold the results; * is a wildcard"),
  latency: oneOrMany(z.string()).describe("The field of a result; nested keys are joined by dots"),
  throughput: oneOrMany(z.string()),
});
export type Metrics = z.infer<typeof metricsSchema>;

export const resultSchema = z.looseObject({
  infmax_model_prefix: z.string(),
  hw: z.string(),
  framework: z.string(),
  precision: z.string(),
  spec_decoding: z.string().nullish(),
  isl: z.number().nullish(),
  osl: z.number().nullish(),
});
export type Result = z.infer<typeof resultSchema>;

export interface Curve {
  name: string;
  agentic: boolean;
  points: [Point, ...Point[]];
}

/** As the dashboard draws them: agentic points share a curve whatever their speculation. */
function curveName({ entry, scenario, speculation }: Point): string {
  const method = scenario.agentic || speculation === "none" ? [] : [speculation];
  return [
    entry.prefix,
    entry.precision,
    entry.hardware ?? entry.runner,
    entry.framework,
    ...method,
    scenario.name,
  ].join(" ");
}

export function curvesOf(points: Point[]): Curve[] {
  return groupBy(points, curveName).map((ofCurve) => ({
    name: curveName(ofCurve[0]),
    agentic: ofCurve[0].scenario.agentic,
    points: ofCurve,
  }));
}

function isOnCurve(result: Result, { points }: Curve, series: ReadonlySet<string>): boolean {
  const [{ scenario, speculation }] = points;
  if (!series.has(seriesName({ ...result, prefix: result.infmax_model_prefix, runner: result.hw })))
    return false;
  if (scenario.agentic) return true;
  return (
    result.isl === scenario.isl &&
    result.osl === scenario.osl &&
    (result.spec_decoding ?? "none") === speculation
  );
}

function metric(result: Result, fields: string[]): number | undefined {
  const valueAt = (field: string): unknown =>
    field
      .split(".")
      .reduce<unknown>((at, key) => (at instanceof Object ? Reflect.get(at, key) : undefined), result);
  return fields.map(valueAt).find((value): value is number => typeof value === "number" && value > 0);
}

/** A result with a missing or non-positive metric is no measurement. */
export function measurementsOn(curve: Curve, results: Result[], metrics: Metrics): Measurement[] {
  const series = new Set(curve.points.map(({ entry }) => seriesName(entry)));
  return results
    .filter((result) => isOnCurve(result, curve, series))
    .flatMap((result) => {
      const [latency, throughput] = [metric(result, metrics.latency), metric(result, metrics.throughput)];
      return latency && throughput ? [{ latency, throughput }] : [];
    });
}
