import { EvidenceError } from "../../text/evidence-error.ts";
import type { GitHubClient } from "../client.ts";
import type { BatchRead } from "./batch.ts";
import type { ReadBudget } from "./read-budget.ts";
import type { CacheSection } from "./read-cache.ts";

/** Signs that the API is behind, which a reading finds without a delivery's help. */
export interface LagSigns {
  /** What the API must have and does not show yet. */
  missing?: string;
  /** It read something so new that a part may be missing, and nothing would tell. */
  unsure?: boolean;
}

/** The ways in which one evaluation reads one repository. */
export interface Source {
  github: GitHubClient;
  batch: BatchRead;
  /** `owner/name`. */
  repository: string;
  /** The same, as the parameters of a route or a query. */
  names: { owner: string; repo: string };
  cacheOf<Value>(kind: string): CacheSection<Value>;
  budget: ReadBudget;
  /** When the reading began, ISO 8601. */
  now: string;
  lag: LagSigns;
}

/** The error for a read that contradicts a newer one. */
export function notShownYet({ lag }: Source, what: string): EvidenceError {
  lag.missing = what;
  return new EvidenceError("awaited", `GitHub's API does not show ${what} yet.`);
}

/** A selection on the repository, for a batched read that is given `names`. */
export function inRepository(selection: string): string {
  return `repository(owner: $owner, name: $repo) { ${selection} }`;
}

export function isCommitId(ref: string): boolean {
  return /^[0-9a-f]{40}$/.test(ref);
}
