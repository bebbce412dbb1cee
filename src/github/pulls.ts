import * as z from "zod";
import type { GitHubClient } from "./client.ts";
import { oid, pullState, STACK_FIELD, stack } from "./fields.ts";
import { allNodes, gaplessPageOf, PAGE_INFO, type Page } from "./graphql-pages.ts";
import { ownerAndRepo, type PullRef } from "./names.ts";

const CURRENT_HEAD = `query CurrentHead($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) { head: headRefOid baseRef: baseRefName state ${STACK_FIELD} }
  }
}`;

const headSchema = z
  .object({ head: z.string(), baseRef: z.string(), state: pullState, stack })
  .transform(({ stack, ...pull }) => ({ ...pull, baseRef: stack?.baseRefName ?? pull.baseRef }));
export type CurrentHead = z.infer<typeof headSchema>;
const currentHeadSchema = z.object({ repository: z.object({ pullRequest: headSchema }) });

export async function currentHead(
  github: GitHubClient,
  { repository, number }: PullRef,
): Promise<CurrentHead> {
  const reply = await github.graphql(
    CURRENT_HEAD,
    { ...ownerAndRepo(repository), number },
    currentHeadSchema,
  );
  return reply.repository.pullRequest;
}

const QUEUE = `query Queue($owner: String!, $repo: String!, $branch: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    mergeQueue(branch: $branch) {
      entries(first: 100, after: $after) {
        ${PAGE_INFO}
        nodes { position groupHead: headCommit { oid } pullRequest { number head: headRefOid } }
      }
    }
  }
}`;

const queuedSchema = z
  .object({
    position: z.number(),
    groupHead: oid.nullable(),
    pullRequest: z.object({ number: z.number(), head: z.string() }),
  })
  .transform(({ pullRequest, ...entry }) => ({ ...entry, ...pullRequest }));
export type QueuedPull = z.infer<typeof queuedSchema>;
const queueSchema = z.object({
  repository: z.object({ mergeQueue: z.object({ entries: gaplessPageOf(queuedSchema) }).nullable() }),
});

/** A branch's merge queue, front first. An entry's `groupHead` holds it and all the entries before it. */
export async function queuedPulls(
  github: GitHubClient,
  repository: string,
  branch: string,
): Promise<QueuedPull[]> {
  async function readAfter(after: string | null): Promise<Page<QueuedPull>> {
    const reply = await github.graphql(QUEUE, { ...ownerAndRepo(repository), branch, after }, queueSchema);
    return reply.repository.mergeQueue?.entries ?? { nodes: [], next: null };
  }
  const entries = await allNodes("queued pull requests", await readAfter(null), readAfter);
  return entries.sort((one, other) => one.position - other.position);
}
