import type { ChangedFile, PullCommit, Revision } from "../../../src/core/evidence/facts.ts";

/** Blob ids by path. */
export type Tree = ReadonlyMap<string, string>;

/** Where a repository's commits come from. Commits are named by their full ids. */
export interface GitBackend {
  has(commit: string): Promise<boolean>;
  tree(commit: string): Promise<Tree>;
  /** Such as `100644`; null where the commit has no such file. */
  mode(commit: string, path: string): Promise<string | null>;
  blob(id: string): Promise<Buffer | null>;
  mergeBase(one: string, other: string): Promise<string>;
  changedFiles(from: string, to: string): Promise<ChangedFile[]>;
  /** What `head` has and `base` lacks, oldest first. */
  commits(base: string, head: string): Promise<PullCommit[]>;
  history(commit: string, path: string): Promise<Revision[]>;
  /** The id for a name that only the back end knows, such as a short id or `refs/pull/1/head`. */
  resolve(name: string): Promise<string>;
  close(): void;
}
