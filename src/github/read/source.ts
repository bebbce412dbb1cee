import type { GitHubClient } from "../client.ts";
import type { BatchRead } from "./batch.ts";
import type { CacheSection } from "./read-cache.ts";

/** The ways in which one evaluation reads one repository. */
export interface Source {
  github: GitHubClient;
  batch: BatchRead;
  /** `owner/name`. */
  repository: string;
  /** The same, as the parameters of a route or a query. */
  names: { owner: string; repo: string };
  shelf<Value>(kind: string): CacheSection<Value>;
}

/** A selection on the repository, for a batched read that is given `names`. */
export function inRepository(selection: string): string {
  return `repository(owner: $owner, name: $repo) { ${selection} }`;
}

export function isCommitId(ref: string): boolean {
  return /^[0-9a-f]{40}$/.test(ref);
}
