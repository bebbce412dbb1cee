import { CODEOWNERS_PLACES } from "../../core/evidence/codeowners.ts";
import type { Evidence } from "../../core/evidence/evidence.ts";
import type { Change, FileBlob, LabelEvent, Post, Pull } from "../../core/evidence/facts.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { serverUrlOf } from "../api-url.ts";
import type { GitHubClient } from "../client.ts";
import type { PullRef } from "../names.ts";
import type { PublishedState } from "../published-state.ts";
import { readArtifactFiles } from "./artifacts.ts";
import { readPushers } from "./bindings.ts";
import { readChange } from "./change.ts";
import { readCheckRuns, readCommitStatuses } from "./ci-results.ts";
import { type Comparison, compare, readCommits } from "./comparison.ts";
import { readDescriptionEdits } from "./description-edits.ts";
import { knownBlob, readFile, takeFile } from "./files.ts";
import { imageExistsOrDid } from "./images.ts";
import { type KeptFacts, mergeFacts, NO_FACTS, withoutRemarks } from "./kept-facts.ts";
import { markOwnComments, readPublishedState } from "./own-comments.ts";
import { readMembership, roleReader } from "./people.ts";
import { GHOST } from "./post-nodes.ts";
import { readPosts } from "./posts.ts";
import { publishedPage, publishedRows } from "./published.ts";
import { baseOf, eventsOf, PULL_QUERY_POINTS, type PullNode, queryPull, timesOf } from "./pull-query.ts";
import { filesOf, openSources, type SourceOptions } from "./repository.ts";
import { runEvidence } from "./runs.ts";
import type { LagSigns, Source } from "./source.ts";
import { upstreamEvidence } from "./upstream.ts";

export interface ReadingOptions extends SourceOptions {
  kept?: KeptFacts;
  /** Turns the pull request back to an earlier state, before anything else is read. */
  rewind?(node: PullNode, source: Source): Promise<PullNode>;
}

/** One reading of a pull request. Nothing is fetched until it is asked for. */
export interface GitHubPull {
  evidence: Evidence;
  published(): Promise<PublishedState>;
  /** The reply to the first query, with its further pages. */
  node(): Promise<PullNode>;
  lag: LagSigns;
  /** When a run that was read last changed, if it has ended. */
  runEndedAt(runId: string): string | undefined;
  /** What was handed in, with what this reading has learnt. */
  kept(): KeptFacts;
  /** About how much it took of the REST or the GraphQL quota, whichever is more. */
  cost(): number;
}

function once<Value>(compute: () => Promise<Value>): () => Promise<Value> {
  let result: Promise<Value> | undefined;
  return () => (result ??= compute());
}

function describePull(node: PullNode, kept: KeptFacts): Omit<Pull, "serverUrl" | "number" | "mergeBase"> {
  return {
    repository: node.repository,
    title: node.title,
    body: node.body,
    author: node.author,
    state: node.state,
    draft: node.isDraft,
    labels: node.labels,
    baseRef: node.landsOn.branch,
    headRef: node.headRefName,
    headRepository: node.headRepository?.nameWithOwner ?? null,
    head: node.headRefOid,
    rulesCommit: node.landsOn.commit,
    policyCommit: node.defaultBranch.oid,
    retargetedAt: timesOf(node, "BaseRefChangedEvent", "AutomaticBaseChangeSucceededEvent").at(-1) ?? null,
    deletions: withoutRemarks(
      eventsOf(node, "CommentDeletedEvent").flatMap(
        ({ deletedCommentAuthor: author, actor, createdAt: at }) =>
          author && author !== actor ? [{ author, by: actor ?? GHOST, at }] : [],
      ),
      kept,
    ),
  };
}

function labelEventsOf({ timelineItems }: PullNode): LabelEvent[] {
  return timelineItems.flatMap(({ __typename, label, actor, createdAt: at }) =>
    label === undefined ? [] : [{ label, added: __typename === "LabeledEvent", at, by: actor ?? null }],
  );
}

export function gitHubPull(github: GitHubClient, ref: PullRef, options: ReadingOptions): GitHubPull {
  let { kept = NO_FACTS } = options;
  const sourceFor = openSources(github, ref.repository, options);
  const source = sourceFor(ref.repository);
  const { now, budget, lag } = source;

  let rulesCommit = "";
  const preloadOwners = once(() =>
    Promise.allSettled(CODEOWNERS_PLACES.map((path) => readFile(source, rulesCommit, path))),
  );
  const node = once(async () => {
    const present = await queryPull(source, ref.number);
    const pull = (await options.rewind?.(present, source)) ?? present;
    rulesCommit = pull.landsOn.commit;
    await markOwnComments(source, pull.comments);
    // A push moves `updatedAt`, so the head has been this one since then at the latest.
    kept = mergeFacts(kept, { heads: [{ commit: pull.headRefOid, at: pull.updatedAt }] });
    await takeFile(source, pull.defaultBranch.oid, POLICY_PATH, pull.defaultBranch.policy?.object ?? null);
    return pull;
  });
  const comparedWith = async (head: string, base?: string): Promise<Comparison> =>
    compare(source, { base: base ?? baseOf(await node()), head });
  const comparison = once(async () => comparedWith((await node()).headRefOid));
  const commitMessages = once(async () => {
    const pull = await node();
    return readCommits(source, { base: baseOf(pull), head: pull.headRefOid }, await comparison());
  });
  const posts = once(async (): Promise<Post[]> => {
    const comparing = comparison().then(
      ({ mergeBase }) => mergeBase,
      () => undefined,
    );
    const read = await readPosts(source, await node(), kept, comparing);
    kept = read.kept;
    return read.posts;
  });

  const { runEndedAt, ...runs } = runEvidence(source, node);
  const evidence: Evidence = {
    ...filesOf(source, sourceFor),
    now: async () => now,
    async pull(): Promise<Pull> {
      // Posts are wanted next, and may need a call of their own. A failure reaches whoever asks for them.
      const [pull, { mergeBase }] = await Promise.all([node(), comparison(), posts().catch(() => null)]);
      return {
        ...describePull(pull, kept),
        serverUrl: serverUrlOf(github.apiUrl),
        number: ref.number,
        mergeBase,
      };
    },
    async change(head, base): Promise<Change> {
      const isCurrent = base === undefined && head === (await node()).headRefOid;
      return readChange(
        source,
        head,
        await (isCurrent ? comparison() : comparedWith(head, base)),
        isCurrent ? ref.number : null,
      );
    },
    commits: async () => (await commitMessages()).map(({ id, parents }) => ({ id, parents })),
    commitMessages,
    posts,
    descriptionEdits: async () => readDescriptionEdits(source, await node()),
    pushers: async () => readPushers(source, await node(), kept),
    labelEvents: async () => labelEventsOf(await node()),
    async file(commit, path): Promise<FileBlob | null> {
      const isNewRule = commit === rulesCommit && knownBlob(source, commit, path) === undefined;
      // CODEOWNERS is nearly always wanted next, and costs no call if it goes with the first of the rules.
      if (isNewRule && !CODEOWNERS_PLACES.includes(path)) void preloadOwners();
      return readFile(source, commit, path);
    },
    role: roleReader(source),
    membership: (team, login) => readMembership(source, team, login),
    ...runs,
    checkRuns: (commit) => readCheckRuns(source, commit),
    commitStatuses: (commit) => readCommitStatuses(source, commit),
    artifactFiles: (artifactId, suffix) => readArtifactFiles(source, artifactId, suffix),
    ...upstreamEvidence(source, sourceFor),
    imageExists: (...image) =>
      imageExistsOrDid(
        source,
        image,
        () => kept,
        (facts) => {
          kept = mergeFacts(kept, facts);
        },
      ),
    publishedRows: async (url, query) =>
      budget.hold(await publishedRows(github.fetch, url, query), "published results"),
    publishedPage: (url) => publishedPage(github.fetch, url),
  };
  return {
    evidence,
    published: once(async () => readPublishedState(source, await node())),
    node,
    lag,
    runEndedAt,
    kept: () => kept,
    cost: () => Math.max(github.calls.rest, github.calls.graphql + PULL_QUERY_POINTS - 1),
  };
}
