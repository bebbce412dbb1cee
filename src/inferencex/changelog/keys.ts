import type { ChangelogEntry } from "./entry.ts";

/** Whether a listed key names a config. Only `*` is a wildcard, and the whole key must match. */
export function keyMatches(pattern: string, key: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === key;
  if (!key.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = key.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return key.length - last.length >= position && key.endsWith(last);
}

/** Whether an entry sweeps a config, or one type of its scenarios. */
export function entrySelects(entry: ChangelogEntry, key: string, scenarioType?: string): boolean {
  const inScope = scenarioType === undefined || (entry.scenarioTypes?.includes(scenarioType) ?? true);
  return inScope && entry.keys.some(({ value }) => keyMatches(value, key));
}

export function makesBenchmarks(entry: ChangelogEntry): boolean {
  return !entry.evalsOnly && !entry.allEvals;
}

export function makesEvals(entry: ChangelogEntry): boolean {
  return !entry.appendOnly && !entry.noEvals;
}
