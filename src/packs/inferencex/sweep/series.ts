import { code } from "../../../engine/pack-api.ts";
import type { Entry } from "../submission/model.ts";

/** All that job names and result rows say about a config: they hold no config key. */
export type Series = Pick<Entry, "prefix" | "precision" | "runner" | "framework">;

export function seriesName({ prefix, precision, runner, framework }: Series): string {
  return `${prefix} ${precision} ${runner} ${framework}`.toLowerCase();
}

export function seriesLabel(series: Series): string {
  return code(seriesName(series));
}
