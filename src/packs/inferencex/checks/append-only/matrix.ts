import { textAt } from "../../../../engine/pack-api.ts";
import type { Configs, Entry, Point } from "../../submission/model.ts";
import { fieldOf } from "../../submission/points.ts";
import { recipeIdentity } from "../../sweep/setting-changes.ts";

/** A row at one of its concurrencies: what the sweep generates, and the dashboard draws as one point. */
export interface Cell {
  point: Point;
  concurrency: number;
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
