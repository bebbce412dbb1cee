import type { Evidence } from "../evidence.ts";
import type { Clone } from "./clone.ts";

/** Answers look-ups in other repositories from local clones of them (by `owner/name`), as they stood at a time. */
export function upstreamClones(_clones: ReadonlyMap<string, Clone>, _at: string): Partial<Evidence> {
  return {};
}
