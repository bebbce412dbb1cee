import type { Finding } from "../../engine/pack-api.ts";

/** Many points share a script or a recipe, and its faults need saying only once. */
export function firstAtEachPlace(findings: Finding[]): Finding[] {
  const firsts = new Map<string, Finding>();
  for (const finding of findings) {
    const place = `${finding.level} ${finding.path}:${finding.line}`;
    if (!firsts.has(place)) firsts.set(place, finding);
  }
  return [...firsts.values()];
}
