import { type Finding, groupBy } from "../../engine/pack-api.ts";

/** Many points share a script or a recipe, and its faults need saying only once. */
export function firstAtEachPlace(findings: Finding[]): Finding[] {
  return groupBy(findings, ({ level, path, line }) => `${level} ${path}:${line}`).map(([first]) => first);
}
