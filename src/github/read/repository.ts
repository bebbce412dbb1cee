import type { Evidence } from "../../core/evidence/evidence.ts";
import type { GitHubClient } from "../client.ts";
import { ownerAndRepo } from "../names.ts";
import { batchReads } from "./batch.ts";
import { readFile, readHistory } from "./files.ts";
import { ReadBudget } from "./read-budget.ts";
import { ReadCache } from "./read-cache.ts";
import { sharedPolicyEvidence } from "./shared-policy.ts";
import type { LagSigns, Source } from "./source.ts";
import { readModes, readTree } from "./trees.ts";

export interface SourceOptions {
  /** When the reading began, ISO 8601 in UTC. */
  now: string;
  cache?: ReadCache;
  /** Without one, it reads as much as it is asked for. */
  budget?: ReadBudget;
}

export type RepositoryFiles = Pick<
  Evidence,
  "file" | "modes" | "tree" | "history" | "sharedFile" | "sharedHistory"
>;

/** The sources of one reading on behalf of the repository `reader`. They share their queries and their budget. */
export function openSources(
  github: GitHubClient,
  reader: string,
  { now, cache = new ReadCache(), budget = new ReadBudget() }: SourceOptions,
): (repository: string) => Source {
  const batch = batchReads(github);
  const lag: LagSigns = {};
  return (repository) => ({
    github,
    batch,
    budget,
    now,
    lag,
    repository,
    names: ownerAndRepo(repository),
    // What one repository was allowed to read of another is not served to a third.
    cacheOf: (kind) => cache.section(reader, repository, kind),
  });
}

export function filesOf(source: Source, sourceFor: (repository: string) => Source): RepositoryFiles {
  return {
    file: (commit, path) => readFile(source, commit, path),
    modes: (commit, paths) => readModes(source, commit, paths),
    tree: (commit, folder) => readTree(source, commit, folder),
    history: (commit, path) => readHistory(source, commit, path),
    ...sharedPolicyEvidence(source, sourceFor),
  };
}

/** Reads a repository's files, and the shared ones that its policy extends, where there is no pull request. */
export function gitHubFiles(github: GitHubClient, repository: string, cache?: ReadCache): RepositoryFiles {
  const sourceFor = openSources(github, repository, { now: new Date().toISOString(), cache });
  return filesOf(sourceFor(repository), sourceFor);
}
