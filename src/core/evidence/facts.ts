import * as z from "zod";

/** ISO 8601 in UTC. */
const time = z.string();
const commit = z.string();

export const pullSchema = z.object({
  /** `owner/name`; null for a local clone whose origin does not say. */
  repository: z.string().nullable(),
  /** Such as `https://github.com`. */
  serverUrl: z.string(),
  number: z.number().int().nullable(),
  title: z.string(),
  body: z.string(),
  author: z.string().nullable(),
  state: z.enum(["open", "closed", "merged"]),
  draft: z.boolean(),
  labels: z.array(z.string()),
  /** The target branch's name. For a layer of a stack, it is the stack's base. */
  baseRef: z.string().nullable(),
  headRef: z.string().nullable(),
  headRepository: z.string().nullable(),
  head: commit,
  mergeBase: commit,
  /** The target branch's tip, where the rules are read. */
  rulesCommit: commit,
  /** The default branch's tip, where the policy is read. */
  policyCommit: commit,
  /** When the target branch last changed to another one. */
  retargetedAt: time.nullable(),
  /** Comments that someone other than their author deleted, unless they are known to have had no box. */
  deletions: z.array(z.object({ author: z.string(), by: z.string(), at: time })).optional(),
  /** What a local run was not told. Those fields are empty, which proves nothing. */
  notGiven: z.array(z.enum(["title", "body", "labels"])).optional(),
});
export type Pull = z.infer<typeof pullSchema>;

const changedFileSchema = z.object({
  path: z.string(),
  status: z.enum(["added", "modified", "removed", "renamed"]),
  previousPath: z.string().optional(),
  /** The blob at the head, where the source knows it without another read. */
  blob: z.string().optional(),
});
/** One file of a change. A renamed file has its old name in `previousPath`. */
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const changeSchema = z.object({ mergeBase: commit, files: z.array(changedFileSchema) });
/** The files that a commit changes against its merge base. */
export type Change = z.infer<typeof changeSchema>;

export const blobSchema = z.object({
  id: z.string(),
  /** Null for a binary file, or one over `MAX_FILE_BYTES`. */
  text: z.string().nullable(),
});
export type FileBlob = z.infer<typeof blobSchema>;
export const MAX_FILE_BYTES = 4 * 1024 * 1024;

export const treeEntrySchema = z.object({ path: z.string(), blob: z.string() });
export type TreeEntry = z.infer<typeof treeEntrySchema>;

export const revisionSchema = z.object({ commit, committedAt: time });
export type Revision = z.infer<typeof revisionSchema>;

export const pullCommitSchema = z.object({ id: commit, parents: z.array(commit) });
export type PullCommit = z.infer<typeof pullCommitSchema>;

export const commitMessageSchema = pullCommitSchema.extend({
  message: z.string(),
  /** As the commit states it, which nothing verifies. */
  author: z.object({ name: z.string(), email: z.string() }),
});
/** A commit of the pull request, with its message and its author. */
export type CommitMessage = z.infer<typeof commitMessageSchema>;

export const postSchema = z.object({
  /** Unique across kinds. */
  id: z.string(),
  kind: z.enum(["review", "comment", "inline", "description"]),
  /** Null for a deleted account. */
  author: z.string().nullable(),
  authorIsBot: z.boolean(),
  body: z.string(),
  url: z.string().nullable(),
  createdAt: time,
  editedAt: time.nullable(),
  /** Everyone who ever edited it, the author included. */
  editors: z.array(z.string()),
  reviewState: z.enum(["approved", "changes-requested", "commented", "dismissed"]).nullable(),
  /** The head that it was written against; null where that cannot be determined. */
  commit: commit.nullable(),
  /** A commit of the target branch as it was then, where the merge base may have moved since; null if it is gone. */
  base: commit.nullable().optional(),
  /** Of a dismissed review. `byPush`: GitHub did it, because a push made the approval stale. */
  dismissal: z.object({ by: z.string(), at: time, byPush: z.boolean() }).optional(),
  /** The last edit by someone else. `ownBody` is the author's own last text, of `ownAt`; null if it was erased. */
  foreignEdit: z
    .object({ by: z.string(), at: time, ownBody: z.string().nullable(), ownAt: time.optional() })
    .optional(),
  /** Handed in as a sign-off (`--signoff`), so it is judged as one whatever it looks like. */
  declaredSignoff: z.boolean().optional(),
});
export type Post = z.infer<typeof postSchema>;

/** The description as one edit left it. */
export const descriptionEditSchema = z.object({
  by: z.string(),
  at: time,
  /** Null once someone has erased it from the history. */
  body: z.string().nullable(),
});
export type DescriptionEdit = z.infer<typeof descriptionEditSchema>;

export const ROLES = ["none", "read", "triage", "write", "maintain", "admin"] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

export function atLeast(role: Role, least: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}

/** `hidden`: the team does not exist, or the App may not read it. */
export const membershipSchema = z.enum(["member", "not-member", "hidden"]);
export type Membership = z.infer<typeof membershipSchema>;

export const runSchema = z.object({
  id: z.string(),
  repository: z.string(),
  /** Such as `.github/workflows/test.yml`. */
  workflowPath: z.string(),
  title: z.string(),
  event: z.string(),
  commit,
  branch: z.string().nullable(),
  completed: z.boolean(),
  conclusion: z.string().nullable(),
  attempt: z.number().int(),
  createdAt: time,
  url: z.string(),
});
/** A run of a GitHub Actions workflow, as of its latest attempt. */
export type Run = z.infer<typeof runSchema>;

export const jobSchema = z.object({
  name: z.string(),
  attempt: z.number().int(),
  completed: z.boolean(),
  conclusion: z.string().nullable(),
  startedAt: time.nullable(),
  completedAt: time.optional(),
  url: z.string().nullable(),
});
export type Job = z.infer<typeof jobSchema>;

export const ciResultSchema = z.object({
  name: z.string(),
  /** The slug of the App that made a check run, or the login that set a status. */
  source: z.string().nullable(),
  /** GitHub's word, such as `success`; null until it has ended. */
  conclusion: z.string().nullable(),
  endedAt: time.optional(),
  url: z.string().nullable(),
});
/** A check run or a commit status. */
export type CiResult = z.infer<typeof ciResultSchema>;

/** What a number such as `#7` names. `unknown`: this source has no issues to look in, as a clone has none. */
export const issueKindSchema = z.enum(["issue", "pull-request", "nothing", "unknown"]);
export type IssueKind = z.infer<typeof issueKindSchema>;

export const artifactSchema = z.object({ id: z.string(), name: z.string(), expired: z.boolean() });
/** What a workflow run uploaded. */
export type Artifact = z.infer<typeof artifactSchema>;

export const labelEventSchema = z.object({
  label: z.string(),
  added: z.boolean(),
  at: time,
  /** Who did it; null for a deleted account. */
  by: z.string().nullable().optional(),
  /** Handed in with `--label`, so whoever runs the command answers for who added it. */
  declared: z.boolean().optional(),
});
/** A label was added to the pull request, or removed from it. */
export type LabelEvent = z.infer<typeof labelEventSchema>;

export const linkedPullSchema = z.object({
  state: z.enum(["open", "closed", "merged"]),
  mergedAt: time.nullable(),
  /** The commit that holds its result: the merge commit once merged, else its head. */
  commit,
  paths: z.array(z.string()),
});
/** Another pull request, which may be in another repository. */
export type LinkedPull = z.infer<typeof linkedPullSchema>;

/** Which part of a published JSON list is wanted. Nested keys are joined by dots. */
export interface RowQuery {
  /** The field that holds the list, unless the whole answer is the list. */
  list?: string;
  /** A row is wanted if each of these fields has one of its values. */
  where?: Record<string, string[]>;
  fields: string[];
}

/** The wanted fields of one row; null for a field that it lacks. */
export const publishedRowSchema = z.record(z.string(), z.unknown());
export type PublishedRow = z.infer<typeof publishedRowSchema>;
