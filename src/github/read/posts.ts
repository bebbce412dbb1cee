import type * as z from "zod";
import type { Post } from "../../core/evidence/facts.ts";
import { bindPosts } from "./bindings.ts";
import { type KeptFacts, mergeFacts } from "./kept-facts.ts";
import { type NodeList, wholeList } from "./later-pages.ts";
import { isOwn } from "./own-comments.ts";
import {
  EDITS,
  editSchema,
  INLINE_COMMENTS,
  type ReviewNode,
  type TextNode,
  textSchema,
} from "./post-nodes.ts";
import type { PullNode } from "./pull-query.ts";
import type { Source } from "./source.ts";

/** GitHub's name for a deleted account. An edit by one is still somebody else's edit. */
const GHOST = "ghost";

const REVIEW_STATES = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
  DISMISSED: "dismissed",
} as const;

const edits: NodeList<z.infer<typeof editSchema>> = {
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

async function toPost(source: Source, kind: Post["kind"], node: TextNode): Promise<Post> {
  const authorIsBot = !!node.author?.endsWith("[bot]");
  // Bots sign nothing, and some edit their comments hundreds of times.
  const history =
    node.lastEditedAt && !authorIsBot ? await wholeList(source, node.id, edits, node.userContentEdits) : [];
  const editors = node.lastEditedAt ? [...history, node].map(({ editor }) => editor ?? GHOST) : [];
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
  };
}

/** A review and its inline comments, which all date from its submission and are bound to its commit. */
async function reviewPosts(source: Source, review: ReviewNode): Promise<Post[]> {
  const { state, commit, submittedAt: createdAt } = review;
  if (state === "PENDING" || createdAt === null) return [];
  const inline = await wholeList(source, review.id, inlineComments, review.comments);
  return Promise.all([
    toPost(source, "review", review).then((post) => ({
      ...post,
      createdAt,
      commit,
      reviewState: REVIEW_STATES[state],
    })),
    ...inline.map(async (node) => ({ ...(await toPost(source, "inline", node)), createdAt, commit })),
  ]);
}

export interface PostsRead {
  posts: Post[];
  kept: KeptFacts;
}

export async function readPosts(source: Source, pull: PullNode, earlier: KeptFacts): Promise<PostsRead> {
  const [timed, reviewed] = await Promise.all([
    Promise.all([
      toPost(source, "description", pull),
      ...pull.comments.filter((node) => !isOwn(node)).map((node) => toPost(source, "comment", node)),
    ]),
    Promise.all(pull.reviews.map((review) => reviewPosts(source, review))),
  ]);
  const found = [...timed, ...reviewed.flat()];
  const unbound = timed.filter(({ id, authorIsBot }) => !authorIsBot && earlier.bindings[id] === undefined);
  const kept = mergeFacts(earlier, {
    bindings: {
      ...(await bindPosts(source, pull, unbound, earlier)),
      // GitHub stops naming a review's commit once a force push has orphaned it.
      ...Object.fromEntries(reviewed.flat().flatMap(({ id, commit }) => (commit ? [[id, commit]] : []))),
    },
    editors: Object.fromEntries(
      found.filter(({ editors }) => editors.length > 0).map(({ id, editors }) => [id, editors]),
    ),
  });
  const posts = found
    .map((post) => ({
      ...post,
      commit: kept.bindings[post.id] ?? null,
      editors: kept.editors[post.id]?.toSorted() ?? [],
    }))
    .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
  return { posts, kept };
}
