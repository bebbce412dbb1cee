import type { Visit } from "../access.ts";
import { pullFiles } from "../rest/repositories.ts";
import { type Editable, GHOST, isBot, type Revision } from "../world/editable.ts";
import type { Post } from "../world/post.ts";
import type { Pull, TimelineEvent } from "../world/pull.ts";
import { connection, type Range } from "./connection.ts";
import { commitNode, refNode } from "./git-objects.ts";

const TYPES = { comment: "IssueComment", review: "PullRequestReview", inline: "PullRequestReviewComment" };
const CAPS = { commits: 250, files: 3000 };

/** Unlike REST, GraphQL names a bot without `[bot]`. */
function actorNode(login: string | undefined) {
  if (!login || login === GHOST) return null;
  return { __typename: isBot(login) ? "Bot" : "User", login: login.replace("[bot]", "") };
}

function editableFields(text: Editable) {
  return {
    id: `node-${text.id}`,
    fullDatabaseId: String(text.id),
    author: actorNode(text.author),
    body: text.body,
    createdAt: text.createdAt,
    editor: actorNode(text.lastEdit?.by),
    lastEditedAt: text.lastEdit?.at ?? null,
    viewerDidAuthor: (_: unknown, { world, caller }: Visit) =>
      caller.login === text.author && (world.botsAreViewers || !isBot(text.author)),
    // Newest first. The original text is listed too, but only once there has been an edit.
    userContentEdits: (range: Range) =>
      connection(text.lastEdit ? text.revisions.toReversed() : [], range, (revision) =>
        editNode(text, revision),
      ),
  };
}

export function editNode(text: Editable, revision: Revision) {
  return {
    __typename: "UserContentEdit",
    id: `edit-${text.id}-${text.revisions.indexOf(revision)}`,
    editor: actorNode(revision.by),
    editedAt: revision.at,
    deletedAt: revision.body === null ? revision.at : null,
    diff: revision.body,
  };
}

function eventNode(
  { repository }: Pull,
  { type, at, label, by, before, after, post, pushed }: TimelineEvent,
) {
  return {
    __typename: type,
    createdAt: at,
    label: { name: label },
    actor: actorNode(by),
    previousTitle: before,
    beforeCommit: before && commitNode(repository, before),
    afterCommit: after && commitNode(repository, after),
    review: post && postNode(post),
    deletedCommentAuthor: actorNode(post?.author),
    pullRequestCommit: pushed ? { id: `commit-${pushed}` } : null,
  };
}

export function postNode(post: Post): object {
  return {
    __typename: TYPES[post.kind],
    ...editableFields(post),
    url: post.url,
    state: post.state,
    submittedAt: post.state === "PENDING" ? null : post.createdAt,
    commit: () => commitNode(post.repository, post.commit),
    // No team is ever asked for a review here.
    onBehalfOf: (range: Range) => connection([], range, (team) => team),
    comments: (range: Range) =>
      connection(
        post.pull.posts.filter(({ review }) => review === post),
        range,
        postNode,
      ),
  };
}

export function pullNode(pull: Pull) {
  const { repository } = pull;
  // Read now, so that one reply shows one state even if the world moves while it is put together.
  const { head, baseCommit } = pull;
  const posts =
    (kind: Post["kind"]) =>
    (range: Range & { states?: string[] }, { caller }: Visit) =>
      connection(
        pull.posts
          .filter((post) => post.kind === kind && (post.state !== "PENDING" || post.author === caller.login))
          .filter(({ state }) => range.states?.includes(state) ?? true),
        range,
        postNode,
      );
  return {
    __typename: "PullRequest",
    ...editableFields(pull),
    number: pull.number,
    url: pull.url,
    title: pull.title,
    state: pull.state.toUpperCase(),
    isDraft: pull.draft,
    updatedAt: pull.updatedAt,
    closedAt: pull.closedAt,
    merged: pull.merged !== null,
    mergedAt: pull.merged?.at ?? null,
    mergedBy: actorNode(pull.merged?.by),
    mergeCommit: pull.merged && commitNode(repository, pull.merged.commit),
    baseRepository: { nameWithOwner: repository.name },
    baseRefName: pull.base,
    baseRefOid: baseCommit,
    baseRef: refNode(repository, pull.base),
    stack: pull.stack && {
      baseRefName: pull.stack.base,
      entries: (range: Range) =>
        connection(pull.stack?.layers ?? [], range, (number): object => {
          const layer = repository.pulls.get(number);
          return { pullRequest: layer && pullNode(layer) };
        }),
    },
    headRefName: pull.branch,
    headRefOid: head,
    headRepository: { nameWithOwner: pull.source.name },
    isCrossRepository: pull.source !== repository,
    labels: (range: Range) => connection([...pull.labels], range, (name) => ({ name })),
    comments: posts("comment"),
    reviews: posts("review"),
    changedFiles: async () => (await pullFiles(pull)).length,
    files: async (range: Range) =>
      connection((await pullFiles(pull)).slice(0, CAPS.files), range, ({ path }) => ({ path })),
    commits: async (range: Range) =>
      connection(
        (await repository.git.commits(baseCommit, head)).slice(0, CAPS.commits),
        range,
        ({ id }) => ({
          commit: commitNode(repository, id),
        }),
      ),
    timelineItems: (range: Range & { itemTypes?: string[] }) =>
      connection(
        pull.timeline.filter(
          ({ type }) => range.itemTypes?.includes(type.replace(/\B[A-Z]/g, "_$&").toUpperCase()) ?? true,
        ),
        range,
        (event) => eventNode(pull, event),
      ),
  };
}
