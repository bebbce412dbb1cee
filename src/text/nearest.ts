import { closest, distance } from "fastest-levenshtein";
import { code, codeList } from "./phrases.ts";

/** A sentence that points from a misspelt name to the valid one, or else lists the valid ones. */
export function suggestName(name: string, valid: readonly string[]): string {
  if (valid.length === 0) return "";
  const nearest = closest(name.toLowerCase(), valid);
  if (distance(name.toLowerCase(), nearest) <= Math.max(2, name.length / 2.5))
    return `Did you mean ${code(nearest)}?`;
  return `Valid: ${codeList(valid, { most: 30 })}.`;
}
