import * as z from "zod";
import type { Post } from "../../core/evidence/facts.ts";
import { isRecent } from "../lag.ts";
import { bindPosts, mayHaveMoved } from "./bindings.ts";
import { type KeptFacts, mergeFacts } from "./kept-facts.ts";
import { type NodeList, wholeList } from "./later-pages.ts";
import { isOwn } from "./own-comments.ts";
import {
  EDITS,
  type EditNode,
  editSchema,
  GHOST,
  INLINE_COMMENTS,
  type ReviewNode,
  type TextNode,
  textSchema,
} from "./post-nodes.ts";
import { eventsOf, type PullNode } from "./pull-query.ts";
import type { Source } from "./source.ts";

const REVIEW_STATES = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
  DISMISSED: "dismissed",
} as const;

const edits: NodeList<EditNode> = {
  what: "edits",
  on: "Comment",
  field: "userContentEdits",
  selection: EDITS,
  node: editSchema,
};
const inlineComments: NodeList<TextNode> = {
  what: "inline comments",
  on: "PullRequestReview",
  field: "comments",
  selection: INLINE_COMMENTS,
  node: textSchema,
};

const EDIT_TEXT = "node(id: $id) { ... on UserContentEdit { diff deletedAt } }";
/** Despite its name, `diff` is the whole text after the edit. */
const editTextSchema = z
  .object({ diff: z.string().nullable(), deletedAt: z.string().nullable() })
  .transform(({ diff, deletedAt }) => (deletedAt === null ? diff : null));

/** Any writer can edit a post, so what its author said is read from its history. */
async function foreignEditOf(
  source: Source,
  node: TextNode,
  history: EditNode[],
): Promise<Post["foreignEdit"]> {
  const edits = history.toSorted((one, other) => other.editedAt.localeCompare(one.editedAt));
  const foreign = edits.find(({ editor }) => editor !== node.author);
  if (!foreign) return undefined;
  const own = edits.find(({ editor }) => editor === node.author);
  const ownBody =
    node.editor === node.author
      ? node.body
      : own
        ? await source.batch(EDIT_TEXT, { id: own.id }, editTextSchema)
        : null;
  return {
    by: foreign.editor ?? GHOST,
    at: foreign.editedAt,
    ownBody: source.budget.hold(ownBody, "comments"),
    ownAt: own?.editedAt,
  };
}

async function toPost(source: Source, kind: Post["kind"], node: TextNode): Promise<Post> {
  const authorIsBot = !!node.author?.endsWith("[bot]");
  // Bots sign nothing, and some edit their comments hundreds of times.
  const history =
    node.lastEditedAt && !authorIsBot ? await wholeList(source, node.id, edits, node.userContentEdits) : [];
  const editors = node.lastEditedAt ? [...history, node].map(({ editor }) => editor ?? GHOST) : [];
  const foreignEdit = kind === "description" ? undefined : await foreignEditOf(source, node, history);
  return {
    id: kind === "description" ? kind : `${kind}-${node.fullDatabaseId}`,
    kind,
    author: node.author,
    authorIsBot,
    body: node.body,
    url: node.url,
    createdAt: node.createdAt,
    editedAt: node.lastEditedAt,
    editors,
    reviewState: null,
    commit: null,
    ...(foreignEdit && { foreignEdit }),
  };
}

function dismissalOf(pull: PullNode, review: ReviewNode): Pick<Post, "reviewState" | "dismissal"> {
  const event = eventsOf(pull, "ReviewDismissedEvent").find((each) => each.review?.id === review.id);
  if (!event) return { reviewState: "dismissed" };
  const dismissal = { by: event.actor ?? GHOST, at: event.createdAt, byPush: !!event.pullRequestCommit };
  return { reviewState: "dismissed", dismissal };
}

/** A review and its inline comments, which share its time, its commit and its dismissal. */
async function reviewPosts(
  source: Source,
  pull: PullNode,
  review: ReviewNode,
  kept: KeptFacts,
): Promise<Post[]> {
  const { state, submittedAt: createdAt } = review;
  if (state === "PENDING" || createdAt === null) return [];
  const commit = kept.bindings[`review-${review.fullDatabaseId}`] ?? review.commit;
  const shared = { createdAt, commit, ...(state === "DISMISSED" && dismissalOf(pull, review)) };
  const inline = await wholeList(source, review.id, inlineComments, review.comments);
  return Promise.all([
    toPost(source, "review", review).then((post) => ({
      ...post,
      reviewState: REVIEW_STATES[state],
      ...shared,
    })),
    ...inline.map(async (node) => ({ ...(await toPost(source, "inline", node)), ...shared })),
  ]);
}

/** The target branch's tip before the first force push that followed a post. */
function tipBeforeRewrite(pull: PullNode, { createdAt }: Post): string | null | undefined {
  const rewrite = eventsOf(pull, "BaseRefForcePushedEvent").find((push) => push.createdAt >= createdAt);
  return rewrite && (rewrite.beforeCommit ?? null);
}

function byPost<Value>(posts: Post[], pick: (post: Post) => Value | undefined): Record<string, Value> {
  return Object.fromEntries(
    posts.flatMap((post) => {
      const value = pick(post);
      return value === undefined ? [] : [[post.id, value]];
    }),
  );
}

export interface PostsRead {
  posts: Post[];
  kept: KeptFacts;
}

/** `comparing` gives the present merge base, if that can be read. */
export async function readPosts(
  source: Source,
  pull: PullNode,
  earlier: KeptFacts,
  comparing: Promise<string | undefined>,
): Promise<PostsRead> {
  const read = await Promise.all([
    toPost(source, "description", pull),
    ...pull.comments.filter((node) => !isOwn(node)).map((node) => toPost(source, "comment", node)),
    ...pull.reviews.map((review) => reviewPosts(source, pull, review, earlier)),
  ]);
  const found = read.flat();
  const isTimed = (post: Post): boolean => post.commit === null || mayHaveMoved(pull, post);
  const unbound = found.filter(
    (post) => !post.authorIsBot && earlier.bindings[post.id] === undefined && isTimed(post),
  );
  const [timed, mergeBase] = await Promise.all([bindPosts(source, pull, unbound, earlier), comparing]);
  // GitHub stops naming a review's commit once a force push has orphaned it, so those are kept too.
  const shown = byPost(found, (post) => (isTimed(post) ? undefined : post.commit));
  const bindings = { ...timed, ...shown, ...earlier.bindings };
  const kept = mergeFacts(earlier, {
    bindings,
    bases: byPost(found, (post) =>
      bindings[post.id] === pull.headRefOid && tipBeforeRewrite(pull, post) === undefined
        ? mergeBase
        : undefined,
    ),
    editors: byPost(found, ({ author, editors }) => {
      const others = editors.filter((editor) => editor !== author);
      return others.length > 0 ? others : undefined;
    }),
  });
  const posts = found.map((post) => {
    const base = kept.bases?.[post.id] ?? tipBeforeRewrite(pull, post);
    const commit = kept.bindings[post.id] ?? null;
    const isUnmoved = base === undefined || (base === mergeBase && commit === pull.headRefOid);
    const editors = [...new Set([...post.editors, ...(kept.editors[post.id] ?? [])])].sort();
    return { ...post, commit, editors, ...(!isUnmoved && { base }) };
  });
  posts.sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
  // A post moves `updatedAt`. If it has not, the head that was read may be older than the post, so nothing is final.
  const isAhead = posts.some(
    ({ createdAt }) => createdAt > pull.updatedAt && isRecent(createdAt, source.now),
  );
  source.lag.unsure ||= isAhead;
  return { posts, kept: isAhead ? { ...earlier, editors: kept.editors } : kept };
}
