import { entriesAt, fingerprint, textAt, type YamlNode } from "../../../../engine/pack-api.ts";
import type { Configs, Entry, Point } from "../../submission/model.ts";
import { fieldOf, ROWS_FIELD, SCENARIO_FIELDS } from "../../submission/points.ts";

/** A row at one of its concurrencies: what the sweep generates, and the dashboard draws as one point. */
export interface Cell {
  point: Point;
  concurrency: number;
}

function fieldsBut(node: YamlNode, isSkipped: (field: string) => boolean): string[] {
  return entriesAt(node)
    .filter(([field]) => !isSkipped(field))
    .map(([field, value]) => `${field}=${fingerprint(value)}`)
    .sort();
}

/** All that a row is generated from, but for its concurrencies. */
export function recipeIdentity({ entry, scenario, row }: Point): string {
  return JSON.stringify([
    entry.key,
    scenario.type,
    fieldsBut(entry.fields, (field) => SCENARIO_FIELDS.includes(field)),
    fieldsBut(scenario.fields, (field) => field === ROWS_FIELD),
    fieldsBut(row, (field) => field.startsWith("conc-")),
  ]);
}

/** Equal for rows that the dashboard draws as one curve on one image. */
export function curveIdentity(point: Point): string {
  const { entry, scenario } = point;
  const offloads = (textAt(fieldOf(point, "kv-offloading")) ?? "none") !== "none";
  const hardware = ["prefill.hardware", "decode.hardware"].map((field) => textAt(fieldOf(point, field)));
  const { model, prefix, precision, framework, runner, disaggregated, image } = entry;
  const speculation = scenario.agentic ? "" : point.speculation;
  return JSON.stringify([
    model,
    prefix,
    precision,
    framework,
    runner,
    disaggregated,
    image,
    scenario.name,
    offloads,
    speculation,
    hardware,
  ]);
}

export function cellsOf(configs: Configs, entry: Entry): Map<string, Cell> {
  const cells = configs.pointsOf(entry).flatMap((point) => {
    const identity = recipeIdentity(point);
    return point.concurrencies.map(
      (concurrency) => [`${identity} ${concurrency}`, { point, concurrency }] as const,
    );
  });
  return new Map(cells);
}

export function cellsOnlyIn(cells: Map<string, Cell>, others: Map<string, Cell>): Cell[] {
  return [...cells].filter(([identity]) => !others.has(identity)).map(([, cell]) => cell);
}
