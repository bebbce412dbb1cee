import type {
  Artifact,
  Change,
  CiResult,
  CommitMessage,
  DescriptionEdit,
  FileBlob,
  IssueKind,
  Job,
  LabelEvent,
  LinkedPull,
  Membership,
  Post,
  PublishedRow,
  Pull,
  PullCommit,
  Revision,
  Role,
  RowQuery,
  Run,
  TreeEntry,
} from "./facts.ts";

/**
 * All that a check may read. Arguments and answers are JSON, so that any source can be recorded and replayed.
 * A list is whole and null means "known to be absent"; anything else is an `EvidenceError`.
 */
export interface Evidence {
  now(): Promise<string>;
  pull(): Promise<Pull>;
  /** What `head` changes against its merge base with `base`, which by default is the target branch. */
  change(head: string, base?: string): Promise<Change>;
  /** The pull request's commits, oldest first. */
  commits(): Promise<PullCommit[]>;
  /** The same commits, with what they say. */
  commitMessages(): Promise<CommitMessage[]>;
  /** Reviews, comments, inline comments and the description, oldest first, without the App's own. */
  posts(): Promise<Post[]>;
  /** The description's latest revisions (at most `MAX_DESCRIPTION_EDITS`), newest first. The oldest is the original. */
  descriptionEdits(): Promise<DescriptionEdit[]>;
  /** Everyone who pushed to the pull request's branch. Commit authors say nothing about that. */
  pushers(): Promise<string[]>;
  labelEvents(): Promise<LabelEvent[]>;

  file(commit: string, path: string): Promise<FileBlob | null>;
  /** The mode of each path, such as `100644`; null where the commit has no such file. */
  modes(commit: string, paths: string[]): Promise<(string | null)[]>;
  /** Every file below a folder ("" is the root), by full path. */
  tree(commit: string, folder: string): Promise<TreeEntry[]>;
  /** The latest commits (at most `MAX_REVISIONS`) that changed a path, newest first. */
  history(commit: string, path: string): Promise<Revision[]>;

  role(login: string): Promise<Role>;
  /** `team` is `org/slug`. */
  membership(team: string, login: string): Promise<Membership>;

  run(id: string): Promise<Run | null>;
  /** This repository's runs of a workflow file, such as `test.yml`, on any of the commits. */
  runsOn(workflow: string, commits: string[]): Promise<Run[]>;
  /** Runs of a workflow file that were dispatched since the pull request opened, with `title` in their title. */
  dispatchedRuns(workflow: string, title: string): Promise<Run[]>;
  /** The jobs of every attempt. */
  jobs(runId: string): Promise<Job[]>;
  /** A commit's check runs from every App, oldest first. */
  checkRuns(commit: string): Promise<CiResult[]>;
  /** A commit's latest status for each name and sender. */
  commitStatuses(commit: string): Promise<CiResult[]>;
  artifacts(runId: string): Promise<Artifact[]>;
  /** The text files of an artifact whose names end in `suffix`, by name. */
  artifactFiles(artifactId: string, suffix: string): Promise<Record<string, string>>;

  // A repository of the same owner, whose policy this one extends. `ref` is a commit, or `HEAD` for the default branch.
  sharedFile(repository: string, ref: string, path: string): Promise<FileBlob | null>;
  sharedHistory(repository: string, path: string): Promise<Revision[]>;

  // Outside look-ups. `evaluate` lets through only what the policy's `lookups` lists.
  linkedPull(repository: string, number: number): Promise<LinkedPull | null>;
  issueKind(repository: string, number: number): Promise<IssueKind>;
  /** `ref` is a commit, or `HEAD` for the default branch. */
  upstreamFile(repository: string, ref: string, path: string): Promise<FileBlob | null>;
  upstreamTree(repository: string, ref: string, folder: string): Promise<TreeEntry[]>;
  /** `reference` is a tag or a digest. */
  imageExists(host: string, name: string, reference: string): Promise<boolean>;
  /** Rows of a JSON list that a public site serves, such as published benchmark results. */
  publishedRows(url: string, query: RowQuery): Promise<PublishedRow[]>;
  /** The text of a public page. */
  publishedPage(url: string): Promise<string>;
}

export type Question = keyof Evidence;

export const MAX_DESCRIPTION_EDITS = 50;
export const MAX_REVISIONS = 30;
