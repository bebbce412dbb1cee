import * as z from "zod";
import type { PullContext, Run } from "../../../engine/pack-api.ts";
import type { Point } from "../submission/model.ts";
import { offloadsKv } from "../submission/points.ts";
import { artifactRows } from "./artifact-rows.ts";
import { hardwareOf, publishedBenchmarks, publishedName } from "./published.ts";

/** Where a point lies on the dashboard. Configs, artifacts and published rows share no key, but all tell this. */
export interface Position {
  /** Such as `dsr1 fp8 h200 sglang mtp 8k1k`. */
  curve: string;
  /** Such as `TP8/EP8`, or `1P TP4 + 2D TP8 with KV offload`. */
  deployment: string;
  concurrency: number;
}

/** One concurrency of a config's row. */
export interface ConfiguredPoint extends Position {
  point: Point;
}

/** One measurement, from a sweep or from the published results. */
export interface Result extends Position {
  image: string | null;
  /** The first of the fields that holds a positive number. `1/field` is the reciprocal of a field. */
  metric(fields: string[]): number | undefined;
}

interface Workers {
  count: number;
  tp: number;
  ep: number;
  dpAttention: boolean;
}

interface Curve {
  prefix: string;
  precision: string;
  runner: string;
  framework: string;
  speculation: string;
  isl: number | null;
  osl: number | null;
}

/** As the dashboard draws them: agentic points, which have no lengths, share a curve whatever their speculation. */
function curveName(context: PullContext, curve: Curve): string {
  const { prefix, precision, runner, framework, speculation, isl, osl } = curve;
  const length = (tokens: number): string => (tokens % 1024 === 0 ? `${tokens / 1024}k` : `${tokens}t`);
  const scenario = isl && osl ? [speculation, length(isl) + length(osl)] : ["agentic"];
  return [prefix, precision, hardwareOf(runner), framework, ...scenario]
    .filter((word) => word !== "none")
    .map((word) => publishedName(context, word))
    .join(" ");
}

function deploymentName([first, second]: Workers[], offloads: boolean): string {
  const layout = ({ tp, ep, dpAttention }: Workers): string =>
    `TP${tp}${ep > 1 ? `/EP${ep}` : ""}${dpAttention ? "/DPA" : ""}`;
  if (!first) return "";
  const workers =
    second && second.count > 0
      ? `${first.count}P ${layout(first)} + ${second.count}D ${layout(second)}`
      : `${first.count > 1 ? `${first.count} x ` : ""}${layout(first)}`;
  return offloads ? `${workers} with KV offload` : workers;
}

export function deploymentOf(point: Point): string {
  return deploymentName(point.workers, offloadsKv(point) && point.scenario.agentic);
}

export function positionKey({ curve, deployment, concurrency }: Position): string {
  return `${curve} ${deployment} ${concurrency}`;
}

export function positionLabel({ deployment, concurrency }: Position): string {
  return `${deployment} at concurrency ${concurrency}`;
}

/** The points that lie on a curve. Other scenarios, such as video, have no tokens to draw. */
export function configuredPoints(context: PullContext, points: Point[]): ConfiguredPoint[] {
  return points.flatMap((point) => {
    const { entry, scenario, speculation } = point;
    if (!scenario.agentic && scenario.isl === null) return [];
    const { isl, osl } = scenario.agentic ? { isl: null, osl: null } : scenario;
    const curve = curveName(context, { ...entry, speculation, isl, osl });
    const deployment = deploymentOf(point);
    return point.concurrencies.map((concurrency) => ({ point, curve, deployment, concurrency }));
  });
}

const count = z.number().nullish();
/** The harness writes these as text, and the dashboard as booleans. */
export const flag = z
  .unknown()
  .optional()
  .transform((value) => String(value).toLowerCase() === "true");

const sharedFields = {
  framework: z.string(),
  precision: z.string(),
  isl: count,
  osl: count,
  conc: count,
  image: z.string().nullish(),
  disagg: flag,
  prefill_num_workers: count,
  prefill_tp: count,
  prefill_ep: count,
  prefill_dp_attention: flag,
  decode_num_workers: count,
  decode_tp: count,
  decode_ep: count,
  decode_dp_attention: flag,
};

const artifactRowSchema = z.looseObject({
  ...sharedFields,
  infmax_model_prefix: z.string(),
  hw: z.string(),
  spec_decoding: z.string().nullish(),
  kv_offloading: z.string().nullish(),
  tp: count,
  ep: count,
  dp_attention: flag,
});

const publishedRowSchema = z.looseObject({
  ...sharedFields,
  model: z.string(),
  hardware: z.string(),
  spec_method: z.string(),
  offload_mode: z.string().nullish(),
  conc: z.number(),
  prefill_tp: z.number(),
  date: z.string(),
});

type SharedRow = z.infer<z.ZodObject<typeof sharedFields>>;

function workersOf(row: SharedRow): Workers[] {
  const roles = row.disagg ? (["prefill", "decode"] as const) : (["prefill"] as const);
  return roles.map((role) => ({
    count: row[`${role}_num_workers`] ?? 1,
    tp: row[`${role}_tp`] ?? 1,
    ep: row[`${role}_ep`] ?? 1,
    dpAttention: row[`${role}_dp_attention`],
  }));
}

function metricOf(fields: string[], read: (field: string) => unknown): number | undefined {
  for (const field of fields) {
    const value = read(field.replace(/^1\//, ""));
    if (typeof value === "number" && value > 0) return field.startsWith("1/") ? 1 / value : value;
  }
  return undefined;
}

function fromArtifact(context: PullContext, row: z.infer<typeof artifactRowSchema>): Result {
  const { infmax_model_prefix: prefix, hw: runner, isl = null, osl = null } = row;
  const single = { count: 1, tp: row.tp ?? 1, ep: row.ep ?? 1, dpAttention: row.dp_attention };
  const read = (field: string): unknown =>
    field.split(".").reduce<unknown>((at, key) => (at instanceof Object ? Reflect.get(at, key) : null), row);
  return {
    curve: curveName(context, { ...row, prefix, runner, speculation: row.spec_decoding || "none", isl, osl }),
    deployment: deploymentName(
      row.prefill_tp ? workersOf(row) : [single],
      (row.kv_offloading || "none") !== "none",
    ),
    concurrency: row.conc ?? 0,
    image: row.image ?? null,
    metric: (fields) => metricOf(fields, read),
  };
}

export const artifactOption = z
  .string()
  .min(1)
  .describe("The artifacts that hold the results; * is a wildcard");

/** The artifacts that hold each kind of result; `*` is a wildcard. */
export interface ResultArtifacts {
  "fixed-length": { artifact: string };
  agentic: { artifact: string };
}

export function kindOf({ point }: ConfiguredPoint): keyof ResultArtifacts {
  return point.scenario.agentic ? "agentic" : "fixed-length";
}

/** What the runs measured on the curves of the points. Runs are never pooled: a curve comes from the newest that has it. */
export async function sweepResults(
  context: PullContext,
  runs: Run[],
  points: ConfiguredPoint[],
  artifacts: ResultArtifacts,
): Promise<Result[]> {
  const ofKinds = [...new Set(points.map(kindOf))].map(async (kind) => {
    const perRun = await Promise.all(
      runs.map(async (run) => {
        const rows = await artifactRows(context.evidence, run, artifacts[kind].artifact, artifactRowSchema);
        return (rows ?? []).map((row) => fromArtifact(context, row));
      }),
    );
    const curves = new Set(points.filter((point) => kindOf(point) === kind).map(({ curve }) => curve));
    return [...curves].flatMap(
      (name) =>
        perRun.map((all) => all.filter(({ curve }) => curve === name)).find((some) => some.length > 0) ?? [],
    );
  });
  return (await Promise.all(ofKinds)).flat();
}

/** The newest published results at the positions of the points, with the metrics that `fields` name. */
export async function publishedResults(
  context: PullContext,
  points: ConfiguredPoint[],
  fields: string[],
  sweep: Run | undefined,
): Promise<Result[]> {
  // Published metrics are flat, so a nested field can only be an artifact's.
  const flat = fields.map((field) => field.replace(/^1\//, "")).filter((field) => !field.includes("."));
  const wanted = [
    ...Object.keys(publishedRowSchema.shape),
    ...new Set(flat.map((field) => `metrics.${field}`)),
  ];
  const entries = points.map(({ point }) => point.entry);
  const rows = await publishedBenchmarks(context, entries, wanted, publishedRowSchema, sweep);
  const positions = new Set(points.map(positionKey));
  const newest = new Map<string, string>();
  return rows
    .toSorted((one, other) => other.date.localeCompare(one.date))
    .flatMap((row): Result[] => {
      const { model: prefix, hardware: runner, spec_method: speculation, isl = null, osl = null } = row;
      const result: Result = {
        curve: curveName(context, { ...row, prefix, runner, speculation, isl, osl }),
        deployment: deploymentName(workersOf(row), row.offload_mode === "on"),
        concurrency: row.conc,
        image: row.image ?? null,
        metric: (names) => metricOf(names, (field) => row[`metrics.${field}`]),
      };
      const key = positionKey(result);
      if (!newest.has(key)) newest.set(key, row.date);
      return positions.has(key) && newest.get(key) === row.date ? [result] : [];
    });
}

/** Three significant digits, which is more than a benchmark repeats. */
export function shownMetric(value: number): string {
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}
