import * as z from "zod";
import { code, type Evidence, type Run } from "../../../../engine/pack-api.ts";
import { artifactRows } from "../../sweep/artifact-rows.ts";
import { seriesName } from "../../sweep/series.ts";

const fraction = z.number().min(0).max(1).nullish();

const rowSchema = z
  .object({
    model_prefix: z.string(),
    model: z.string().nullish(),
    hw: z.string(),
    framework: z.string(),
    precision: z.string(),
    task: z.string(),
    conc: z.number().nullish(),
    score: fraction,
    // The harness writes "N/A" for an error that it did not work out.
    score_se: fraction.catch(null),
    em_strict: fraction,
    em_strict_se: fraction.catch(null),
    n_eff: z.number().positive().nullish().catch(null),
  })
  .transform((row) => {
    const score = row.score ?? row.em_strict ?? null;
    const binomial = score !== null && row.n_eff ? Math.sqrt((score * (1 - score)) / row.n_eff) : null;
    return {
      series: seriesName({ ...row, prefix: row.model_prefix, runner: row.hw }),
      prefix: row.model_prefix,
      model: row.model ?? row.model_prefix,
      task: row.task,
      concurrency: row.conc ?? null,
      score,
      standardError: row.score_se || row.em_strict_se || binomial,
    };
  });
export type EvalRow = z.infer<typeof rowSchema>;

export function rowLabel({ series, concurrency }: EvalRow): string {
  return code(series) + (concurrency ? ` at concurrency ${concurrency}` : "");
}

export function shownScore(score: number): string {
  return String(Number(score.toFixed(4)));
}

/** The rows of several runs, newest first; a row that a newer run measured again is left out. */
export async function readEvalRows(
  evidence: Evidence,
  runs: Run[],
  artifact: string,
): Promise<EvalRow[] | null> {
  const perRun = await Promise.all(runs.map((run) => artifactRows(evidence, run, artifact, rowSchema)));
  if (perRun.every((rows) => rows === null)) return null;
  const keyOf = ({ series, task, concurrency }: EvalRow): string => `${series} ${task} ${concurrency}`;
  return perRun.reduce<EvalRow[]>((kept, rows) => {
    const measured = new Set(kept.map(keyOf));
    return kept.concat((rows ?? []).filter((row) => !measured.has(keyOf(row))));
  }, []);
}
