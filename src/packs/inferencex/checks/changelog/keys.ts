import { fitsWildcard } from "../../../../engine/pack-api.ts";
import type { ChangelogEntry } from "./entry.ts";

/** Whether an entry sweeps a config, or one type of its scenarios. */
export function entrySelects(entry: ChangelogEntry, key: string, scenarioType?: string): boolean {
  const inScope = scenarioType === undefined || (entry.scenarioTypes?.includes(scenarioType) ?? true);
  return inScope && entry.keys.some(({ value }) => fitsWildcard(value, key));
}

export function makesBenchmarks(entry: ChangelogEntry): boolean {
  return !entry.evalsOnly && !entry.allEvals;
}

export function makesEvals(entry: ChangelogEntry): boolean {
  return !entry.appendOnly && !entry.noEvals;
}
