import * as z from "zod";
import {
  addDays,
  code,
  EvidenceError,
  groupBy,
  type PullContext,
  type Run,
} from "../../../engine/pack-api.ts";
import type { Entry } from "../submission/model.ts";
import { sweepRulesOf } from "./sweep-rules.ts";

type Query = Parameters<PullContext["evidence"]["publishedRows"]>[1];

const modelSchema = z.object({ name: z.string(), dbKeys: z.array(z.string()) });

/** What the dashboard calls a model prefix, a precision or a framework. */
export function publishedName(context: PullContext, name: string): string {
  const names = new Map(Object.entries(sweepRulesOf(context).published?.names ?? {}));
  return names.get(name.toLowerCase()) ?? name.toLowerCase();
}

/** `cluster:mi355x-amds` gives `mi355x`. */
export function hardwareOf(runner: string): string {
  return runner
    .toLowerCase()
    .replace(/^.*:/, "")
    .replace(/[-_].*/, "");
}

async function readRows<Row>(
  context: PullContext,
  path: string,
  query: Query,
  schema: z.ZodType<Row>,
): Promise<Row[]> {
  const { published } = sweepRulesOf(context);
  if (!published)
    throw new EvidenceError(
      "unreadable",
      "A maintainer must add `published` to the options of `runs` in the policy.",
    );
  const url = `${published.api.replace(/\/$/, "")}/${path}`;
  const { data, error } = z.array(schema).safeParse(await context.evidence.publishedRows(url, query));
  if (data) return data;
  const field = code(String(error.issues[0]?.path[1]));
  throw new EvidenceError(
    "unreadable",
    `${code(url)} sent a row whose ${field} is in an unknown form. A maintainer must check whether that API has changed.`,
  );
}

/** Once a pull request is merged, its own results are published, so it is compared with the day before its sweep. */
function lastDay({ pull, now }: PullContext, sweep: Run | undefined): string | null {
  return pull.state === "merged" ? addDays((sweep?.createdAt ?? now).slice(0, 10), -1) : null;
}

/** The published benchmark rows for the models and hardware of some configs. */
export async function publishedBenchmarks<Row>(
  context: PullContext,
  entries: Entry[],
  fields: string[],
  schema: z.ZodType<Row>,
  sweep: Run | undefined,
): Promise<Row[]> {
  const models = await readRows(
    context,
    "views/options",
    { list: "models", fields: ["name", "dbKeys"] },
    modelSchema,
  );
  const date = lastDay(context, sweep);
  let rows: Row[] = [];
  // One model at a time, because each answer can take a good part of a Worker's memory.
  for (const ofModel of groupBy(entries, ({ prefix }) => prefix)) {
    const key = publishedName(context, ofModel[0].prefix);
    const model = models.find(({ dbKeys }) => dbKeys.includes(key))?.name;
    if (model === undefined) continue;
    const where = { model: [key], hardware: [...new Set(ofModel.map(({ runner }) => hardwareOf(runner)))] };
    const path = `benchmarks?${new URLSearchParams({ model, ...(date && { date }) })}`;
    rows = rows.concat(await readRows(context, path, { where, fields }, schema));
  }
  return rows;
}

/** The published eval rows of some models, without those that came from the sweep itself or after a merge. */
export async function publishedEvals<Row extends { date: string; run_url: string | null }>(
  context: PullContext,
  prefixes: string[],
  fields: string[],
  schema: z.ZodType<Row>,
  runs: Run[],
): Promise<Row[]> {
  const where = { model: [...new Set(prefixes.map((prefix) => publishedName(context, prefix)))] };
  const date = lastDay(context, runs[0]);
  const isOwn = ({ run_url }: Row): boolean => runs.some(({ id }) => run_url?.split("/").includes(id));
  const rows = await readRows(context, "evaluations", { where, fields }, schema);
  return rows.filter((row) => !isOwn(row) && (date === null || row.date.slice(0, 10) <= date));
}
