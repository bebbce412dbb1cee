import * as z from "zod";
import { code, type PullContext, type Run } from "../../../../engine/pack-api.ts";
import { artifactRows } from "../../sweep/artifact-rows.ts";
import { hardwareOf, publishedEvals, publishedName } from "../../sweep/published.ts";
import { flag } from "../../sweep/results.ts";
import { seriesName } from "../../sweep/series.ts";

export interface Score {
  task: string;
  concurrency: number | null;
  score: number | null;
  standardError: number | null;
  /** In the dashboard's names, so that a sweep's row can be held against a published one. */
  setUp: { model: string; precision: string; hardware: string; framework: string; speculation: string };
  /** How the decode workers are split over GPUs. */
  topology: string;
}

export interface EvalRow extends Score {
  series: string;
  prefix: string;
  model: string;
}

export interface PublishedEval extends Score {
  date: string;
  url: string | null;
}

const fraction = z.number().min(0).max(1).nullish();

const scoreSchema = z.object({
  score: fraction,
  // The harness writes "N/A" for an error that it did not work out.
  score_se: fraction.catch(null),
  em_strict: fraction,
  em_strict_se: fraction.catch(null),
  n_eff: z.number().positive().nullish().catch(null),
});

const sharedSchema = z.object({
  framework: z.string(),
  precision: z.string(),
  task: z.string(),
  conc: z.number().nullish(),
  decode_tp: z.number().nullish(),
  decode_ep: z.number().nullish(),
  decode_dp_attention: flag,
});

const artifactRowSchema = z.object({
  ...sharedSchema.shape,
  ...scoreSchema.shape,
  model_prefix: z.string(),
  model: z.string().nullish(),
  hw: z.string(),
  spec_decoding: z.string().nullish(),
});

const publishedRowSchema = z.object({
  ...sharedSchema.shape,
  model: z.string(),
  hardware: z.string(),
  spec_method: z.string(),
  date: z.string(),
  run_url: z.string().nullable(),
  // One row that is out of range must not hold up every pull request for its model.
  metrics: scoreSchema.catch({}),
});

function scoreOf(
  row: z.infer<typeof sharedSchema>,
  metrics: z.infer<typeof scoreSchema>,
): Omit<Score, "setUp"> {
  const score = metrics.score ?? metrics.em_strict ?? null;
  const binomial = score !== null && metrics.n_eff ? Math.sqrt((score * (1 - score)) / metrics.n_eff) : null;
  return {
    task: row.task,
    concurrency: row.conc ?? null,
    score,
    standardError: metrics.score_se || metrics.em_strict_se || binomial,
    topology: `${row.decode_tp} ${row.decode_ep} ${row.decode_dp_attention}`,
  };
}

function fromArtifact(context: PullContext, row: z.infer<typeof artifactRowSchema>): EvalRow {
  return {
    ...scoreOf(row, row),
    series: seriesName({ ...row, prefix: row.model_prefix, runner: row.hw }),
    prefix: row.model_prefix,
    model: row.model ?? row.model_prefix,
    setUp: {
      model: publishedName(context, row.model_prefix),
      precision: publishedName(context, row.precision),
      hardware: hardwareOf(row.hw),
      framework: publishedName(context, row.framework),
      speculation: row.spec_decoding?.toLowerCase() || "none",
    },
  };
}

export function rowLabel({ series, concurrency }: EvalRow): string {
  return code(series) + (concurrency ? ` at concurrency ${concurrency}` : "");
}

/** The rows of several runs, newest first; a row that a newer run measured again is left out. */
export async function readEvalRows(
  context: PullContext,
  runs: Run[],
  artifact: string,
): Promise<EvalRow[] | null> {
  const perRun = await Promise.all(
    runs.map((run) => artifactRows(context.evidence, run, artifact, artifactRowSchema)),
  );
  if (perRun.every((rows) => rows === null)) return null;
  const keyOf = ({ series, task, concurrency, topology, setUp }: EvalRow): string =>
    `${series} ${setUp.speculation} ${topology} ${task} ${concurrency}`;
  return perRun.reduce<EvalRow[]>((kept, found) => {
    const measured = new Set(kept.map(keyOf));
    const rows = (found ?? []).map((row) => fromArtifact(context, row));
    return kept.concat(rows.filter((row) => !measured.has(keyOf(row))));
  }, []);
}

/** The published scores of the rows' models. */
export async function readPublishedEvals(
  context: PullContext,
  rows: EvalRow[],
  runs: Run[],
): Promise<PublishedEval[]> {
  const prefixes = rows.map(({ prefix }) => prefix);
  const fields = Object.keys(publishedRowSchema.shape);
  return (await publishedEvals(context, prefixes, fields, publishedRowSchema, runs)).map((row) => {
    const { model, precision, hardware, framework, spec_method: speculation } = row;
    const setUp = { model, precision, hardware, framework, speculation };
    return { ...scoreOf(row, row.metrics), setUp, date: row.date.slice(0, 10), url: row.run_url };
  });
}
