// What landed on a branch, by GitHub's own links from commits to pull requests. Commit subjects prove nothing.
import * as z from "zod";
import { code, sameLogin } from "../../text/phrases.ts";
import type { GitHubClient } from "../client.ts";
import { oid, time } from "../fields.ts";
import { GitHubError } from "../github-error.ts";
import { PAGE_INFO, type Page, pageOf } from "../graphql-pages.ts";
import { ownerAndRepo } from "../names.ts";
import { ACTOR, actor } from "./post-nodes.ts";

/** Commit dates can be set freely, so a walk ends at a merge that GitHub dated, or after this many older commits. */
const MAX_OLDER_COMMITS = 100;

const pullSchema = z.object({
  number: z.number(),
  title: z.string(),
  mergedAt: time.nullable(),
  mergedBy: actor,
  mergeCommit: oid.nullable(),
  baseRepository: z.object({ nameWithOwner: z.string() }).nullable(),
});
const commitSchema = z.object({
  oid: z.string(),
  committedDate: time,
  messageHeadline: z.string(),
  author: z.object({ name: z.string().nullable() }).nullable(),
  parents: pageOf(oid),
  associatedPullRequests: pageOf(pullSchema),
});
type CommitNode = z.infer<typeof commitSchema>;

const HISTORY = `query History($owner: String!, $repo: String!, $tip: String!, $after: String) {
  repository(owner: $owner, name: $repo) { object(expression: $tip) { ... on Commit { history(first: 100, after: $after) {
    ${PAGE_INFO}
    nodes {
      oid committedDate messageHeadline author { name } parents(first: 2) { ${PAGE_INFO} nodes { oid } }
      associatedPullRequests(first: 10) {
        ${PAGE_INFO} nodes { number title mergedAt mergedBy ${ACTOR} mergeCommit { oid } baseRepository { nameWithOwner } }
      }
    }
  } } } }
}`;
const historySchema = z.object({
  repository: z.object({ object: z.object({ history: pageOf(commitSchema) }) }),
});

const RESOLVE = `query Resolve($owner: String!, $repo: String!, $ref: String!, $until: GitTimestamp) {
  repository(owner: $owner, name: $repo) {
    nameWithOwner defaultBranchRef { name }
    object(expression: $ref) { ...Latest ... on Tag { target { ...Latest } } }
  }
}
fragment Latest on Commit { history(first: 1, until: $until) { ${PAGE_INFO} nodes { oid } } }`;
const latestSchema = z.object({ history: pageOf(oid) }).transform(({ history }) => history.nodes[0] ?? null);
const resolvedSchema = z.object({
  repository: z.object({
    nameWithOwner: z.string(),
    defaultBranchRef: z.object({ name: z.string() }).nullable(),
    object: z.union([
      latestSchema,
      z.object({ target: latestSchema }).transform(({ target }) => target),
      z.null(),
    ]),
  }),
});

export interface Resolved {
  /** As GitHub spells it today. */
  repository: string;
  defaultBranch: string;
  commit: string;
}

/** The commit that a branch, tag or id names, or the last one before it that is dated up to `until`. */
export async function resolveRef(
  github: GitHubClient,
  name: string,
  ref: string,
  until?: string,
): Promise<Resolved> {
  const { repository } = await github.graphql(RESOLVE, { ...ownerAndRepo(name), ref, until }, resolvedSchema);
  const { nameWithOwner, defaultBranchRef, object } = repository;
  if (object && defaultBranchRef)
    return { repository: nameWithOwner, defaultBranch: defaultBranchRef.name, commit: object };
  const what = until ? `commit as early as ${until}` : `branch, tag or commit ${code(ref)}`;
  throw new GitHubError("unreadable", 404, `${code(name)} has no ${what}.`);
}

/** A merged pull request with the commits that it put on the branch, or one commit that no pull request brought. */
export interface Landing {
  pull: { number: number; title: string; mergedBy: string | null } | null;
  at: string;
  /** Oldest first, along first parents. */
  commits: { id: string; subject: string; author: string | null }[];
  /** The branch just before; null for the first commit. */
  parent: string | null;
}

/** The commits along first parents, newest first. */
async function* firstParents(
  github: GitHubClient,
  repository: string,
  tip: string,
): AsyncGenerator<CommitNode> {
  const listed = new Map<string, CommitNode>();
  let page: Page<CommitNode> | undefined;
  for (let id: string | undefined = tip; id !== undefined; ) {
    const commit = listed.get(id);
    if (commit) {
      yield commit;
      id = commit.parents.nodes[0];
      continue;
    }
    if (page?.next === null) throw new GitHubError("awaited", 0, `GitHub's history lacks the commit ${id}.`);
    const variables = { ...ownerAndRepo(repository), tip, after: page?.next };
    page = (await github.graphql(HISTORY, variables, historySchema)).repository.object.history;
    for (const node of page.nodes) listed.set(node.oid, node);
  }
}

/** The commits that `tip` has and `from` lacks. */
async function commitsAfter(
  github: GitHubClient,
  repository: string,
  from: string,
  tip: string,
): Promise<Set<string>> {
  const page = z
    .object({ commits: z.array(z.object({ sha: z.string() })) })
    .transform(({ commits }) => commits);
  const range = { ...ownerAndRepo(repository), basehead: `${from}...${tip}` };
  const commits = await github.list("GET /repos/{owner}/{repo}/compare/{basehead}", range, page);
  return new Set(commits.map(({ sha }) => sha));
}

/** What landed up to `tip`, oldest first: all after the commit `from`, and at least all since the time `since`. */
export async function readLandings(
  github: GitHubClient,
  repository: string,
  { tip, from, since }: { tip: string; from?: string; since?: string },
): Promise<Landing[]> {
  const wanted = from === undefined ? undefined : await commitsAfter(github, repository, from, tip);
  const landings: Landing[] = [];
  // A rebase merge is several commits, and only the last is the pull request's merge commit.
  let rebased: Landing | undefined;
  let older = 0;
  for await (const node of firstParents(github, repository, tip)) {
    const pulls = node.associatedPullRequests.nodes.filter(({ baseRepository }) =>
      sameLogin(baseRepository?.nameWithOwner ?? null, repository),
    );
    const merged = pulls.find(({ mergedAt, mergeCommit }) => mergedAt && mergeCommit === node.oid);
    const commit = { id: node.oid, subject: node.messageHeadline, author: node.author?.name ?? null };
    const [parent = null, ...otherParents] = node.parents.nodes;
    if (
      !merged &&
      rebased &&
      otherParents.length === 0 &&
      pulls.some(({ number }) => number === rebased?.pull?.number)
    ) {
      rebased.commits.unshift(commit);
      rebased.parent = parent;
      continue;
    }
    if (wanted && !wanted.has(node.oid)) break;
    const at = merged?.mergedAt ?? node.committedDate;
    const pull = merged ? { number: merged.number, title: merged.title, mergedBy: merged.mergedBy } : null;
    const landing = { pull, at, commits: [commit], parent };
    landings.push(landing);
    rebased = pull && otherParents.length === 0 ? landing : undefined;
    older = since !== undefined && at < since ? older + 1 : 0;
    if (older > (pull ? 0 : MAX_OLDER_COMMITS)) break;
  }
  // Whatever its date says, a direct push came after the merge below it and before the one above it.
  let [ceiling, floor] = ["9", ""];
  for (const landing of landings) {
    if (landing.pull) ceiling = landing.at;
    else if (landing.at > ceiling) landing.at = ceiling;
  }
  for (const landing of landings.reverse()) {
    if (landing.pull) floor = landing.at;
    else if (landing.at < floor) landing.at = floor;
  }
  return landings;
}
