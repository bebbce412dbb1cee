import type { Series } from "./series.ts";
import type { SweepRules } from "./sweep-rules.ts";

export interface JobName {
  group: string;
  /** The words after the group, in small letters. */
  details: string[];
}

/** A priority such as `p1.000`, which is worked out anew for each run. */
const PRIORITY = /^p-?\d+(?:\.\d+)?$/;

/** Reads `group / (matrix values) / p1.000 | details`. Matrix values hold a token that differs in each run. */
export function parseJobName(name: string): JobName {
  const [group = "", ...rest] = name.toLowerCase().split(/ \/(?= |$)/);
  const details = (rest.at(-1) ?? "").replace(/^\s*\([^()]*\)/, "").split(/[\s|]+/);
  return {
    group: group.replace(/\(.*/, "").trim(),
    details: details.filter((word) => word !== "" && !PRIORITY.test(word)),
  };
}

export function jobIdentity(name: string): string {
  const { group, details } = parseJobName(name);
  return [group, ...details].join(" ");
}

export function namesSeries({ details }: JobName, series: Series, rules: SweepRules): boolean {
  const has = (word: string | undefined): boolean =>
    word !== undefined && details.includes(word.toLowerCase());
  const { prefix, precision, runner, framework } = series;
  return [prefix, precision, runner].every(has) && [framework, rules["framework-names"][framework]].some(has);
}
