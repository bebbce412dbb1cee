import * as z from "zod";
import type { ChangedFile, CommitMessage } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { PAGE_SIZE, smallerPage } from "../page-sizes.ts";
import type { Source } from "./source.ts";

const MAX_COMMITS = 2000;
/** A comparison lists no more files than this, and does not say when there are more. */
export const COMPARED_FILES = 300;

const STATUSES: Record<string, ChangedFile["status"]> = {
  added: "added",
  copied: "added",
  removed: "removed",
  renamed: "renamed",
};

export const diffEntrySchema = z
  .object({
    filename: z.string(),
    status: z.string(),
    previous_filename: z.string().optional(),
    sha: z.string().nullable(),
  })
  .transform((file): ChangedFile => {
    const status = STATUSES[file.status] ?? "modified";
    return {
      path: file.filename,
      status,
      ...(status === "renamed" && { previousPath: file.previous_filename }),
      ...(status !== "removed" && file.sha && { blob: file.sha }),
    };
  });

const sha = z.object({ sha: z.string() }).transform((commit) => commit.sha);
const authorSchema = z.object({ name: z.string(), email: z.string() }).catch({ name: "", email: "" });
const commitsSchema = z.array(
  z
    .object({
      sha: z.string(),
      parents: z.array(sha),
      commit: z.object({ message: z.string(), author: authorSchema }),
    })
    .transform(({ sha: id, parents, commit }): CommitMessage => ({ id, parents, ...commit })),
);
const laterPageSchema = z.object({ commits: commitsSchema });
const comparisonSchema = z
  .object({
    merge_base_commit: sha,
    total_commits: z.number(),
    commits: commitsSchema,
    files: z.array(diffEntrySchema),
  })
  .transform(({ merge_base_commit, total_commits, ...first }) => ({
    mergeBase: merge_base_commit,
    totalCommits: total_commits,
    ...first,
  }));

/** The merge base, with the first of the commits and files. */
export type Comparison = z.infer<typeof comparisonSchema>;

/** Named by commit ids, so that a push during the evaluation cannot mix two states. */
export interface Range {
  base: string;
  head: string;
}

function readPage<Value>(
  { github, names }: Source,
  range: Range,
  page: number,
  size: number,
  schema: z.ZodType<Value>,
): Promise<Value> {
  return github.rest(
    "GET /repos/{owner}/{repo}/compare/{base}...{head}",
    { ...names, ...range, page, per_page: size },
    schema,
  );
}

function readFirstPage(source: Source, range: Range, size: number = PAGE_SIZE): Promise<Comparison> {
  return readPage(source, range, 1, size, comparisonSchema).catch((error: unknown) => {
    const smaller = smallerPage(size, error);
    if (!smaller) throw error;
    return readFirstPage(source, range, smaller);
  });
}

export function compare(source: Source, range: Range): Promise<Comparison> {
  return source
    .cacheOf<Comparison>("comparison")
    .through(`${range.base}...${range.head}`, () => readFirstPage(source, range));
}

/** A pull request's own list of commits stops at 250. A comparison's pages do not. */
export async function readCommits(
  source: Source,
  range: Range,
  { totalCommits, commits: first }: Comparison,
): Promise<CommitMessage[]> {
  if (first.length >= totalCommits) return first;
  if (totalCommits > MAX_COMMITS) {
    throw new EvidenceError(
      "unreadable",
      `The pull request has ${totalCommits} commits; at most ${MAX_COMMITS} are read.`,
    );
  }
  return source.cacheOf<CommitMessage[]>("commits").through(`${range.base}...${range.head}`, async () => {
    const commits = [...first];
    // The first page is full, and as large as GitHub would serve.
    const size = first.length || PAGE_SIZE;
    for (let page = 2; page <= Math.ceil(totalCommits / size); page++) {
      const later = await readPage(source, range, page, size, laterPageSchema);
      commits.push(...source.budget.hold(later.commits, "commit messages"));
    }
    if (commits.length === totalCommits) return commits;
    throw new EvidenceError("unreadable", `GitHub listed only ${commits.length} of ${totalCommits} commits.`);
  });
}
