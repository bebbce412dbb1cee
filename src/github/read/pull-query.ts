import * as z from "zod";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { id, oid, pullState, STACK_FIELD, stack, time } from "../fields.ts";
import { type GraphqlError, graphqlFailure, parseReply } from "../github-error.ts";
import { PAGE_INFO, pageOf } from "../graphql-pages.ts";
import { BLOB_FIELDS, blobNodeSchema } from "./files.ts";
import { type NodeList, wholeList } from "./later-pages.ts";
import {
  ACTOR,
  actor,
  COMMENTS,
  REVIEWS,
  type ReviewNode,
  reviewSchema,
  TEXT_WITH_EDITS,
  type TextNode,
  textSchema,
} from "./post-nodes.ts";
import { inRepository, type Source } from "./source.ts";

const labelSchema = z.object({ name: z.string() }).transform(({ name }) => name);
const eventSchema = z.object({
  __typename: z.string(),
  createdAt: time,
  label: labelSchema.optional(),
  previousTitle: z.string().optional(),
  actor: actor.optional(),
  deletedCommentAuthor: actor.optional(),
  beforeCommit: oid.nullish(),
  afterCommit: oid.nullish(),
  review: z.object({ id: z.string() }).nullish(),
  pullRequestCommit: z.object({ id: z.string() }).nullish(),
});
export type EventNode = z.infer<typeof eventSchema>;

const on = "PullRequest";
const labels: NodeList<string> = {
  what: "labels",
  on,
  field: "labels",
  selection: `${PAGE_INFO} nodes { name }`,
  node: labelSchema,
};
const comments: NodeList<TextNode> = {
  what: "comments",
  on,
  field: "comments",
  selection: COMMENTS,
  node: textSchema,
};
const reviews: NodeList<ReviewNode> = {
  what: "reviews",
  on,
  field: "reviews",
  selection: REVIEWS,
  node: reviewSchema,
};
const events: NodeList<EventNode> = {
  what: "timeline events",
  on,
  field: "timelineItems",
  filter: `itemTypes: [
    LABELED_EVENT UNLABELED_EVENT HEAD_REF_FORCE_PUSHED_EVENT BASE_REF_CHANGED_EVENT AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT
    BASE_REF_FORCE_PUSHED_EVENT REVIEW_DISMISSED_EVENT COMMENT_DELETED_EVENT RENAMED_TITLE_EVENT
  ]`,
  selection: `${PAGE_INFO} nodes {
    __typename
    ... on LabeledEvent { createdAt actor ${ACTOR} label { name } }
    ... on UnlabeledEvent { createdAt label { name } }
    ... on HeadRefForcePushedEvent { createdAt beforeCommit { oid } afterCommit { oid } }
    ... on BaseRefForcePushedEvent { createdAt beforeCommit { oid } }
    ... on ReviewDismissedEvent { createdAt actor ${ACTOR} review { id } pullRequestCommit { id } }
    ... on CommentDeletedEvent { createdAt actor ${ACTOR} deletedCommentAuthor ${ACTOR} }
    ... on RenamedTitleEvent { createdAt previousTitle }
    ... on BaseRefChangedEvent { createdAt }
    ... on AutomaticBaseChangeSucceededEvent { createdAt }
  }`,
  node: eventSchema,
};

const firstPages = [labels, comments, reviews, events].map(
  ({ field, filter = "", selection }) => `${field}(first: 100 ${filter}) { ${selection} }`,
);

/** By GitHub's formula. Each of our other queries costs one point, unless a list has further pages. */
export const PULL_QUERY_POINTS = 3;

const QUERY = `query Pull($owner: String!, $repo: String!, $number: Int!, $appId: Int, $asApp: Boolean!) {
  repository(owner: $owner, name: $repo) {
    nameWithOwner
    defaultBranchRef {
      target { oid ... on Commit { policy: file(path: "${POLICY_PATH}") { object { ${BLOB_FIELDS} } } } }
    }
    pullRequest(number: $number) {
      ${TEXT_WITH_EDITS}
      title state isDraft updatedAt
      baseRefName baseRefOid baseRef { target { oid } } ${STACK_FIELD}
      headRefName headRefOid headRepository { nameWithOwner }
      ${firstPages.join("\n")}
      lastCommit: commits(last: 1) @include(if: $asApp) {
        nodes { commit { oid checkSuites(last: 10, filterBy: { appId: $appId }) {
          nodes { checkRuns(last: 50, filterBy: { checkType: LATEST }) { nodes { id: databaseId name status conclusion externalId } } }
        } } }
      }
    }
  }
}`;

function nodes<Node>(node: z.ZodType<Node>): z.ZodType<Node[]> {
  return z
    .object({ nodes: z.array(node.nullable()) })
    .transform((page) => page.nodes.filter((each) => each !== null));
}

const checkRunSchema = z
  .object({
    id,
    name: z.string(),
    status: z.string(),
    conclusion: z.string().nullable(),
    externalId: z.string().nullable(),
  })
  .transform(({ status, conclusion, ...run }) => ({
    ...run,
    completed: status === "COMPLETED",
    conclusion: conclusion?.toLowerCase() ?? null,
  }));
const lastCommitSchema = nodes(
  z.object({
    commit: z.object({ oid: z.string(), checkSuites: nodes(z.object({ checkRuns: nodes(checkRunSchema) })) }),
  }),
);

const pullSchema = textSchema.extend({
  title: z.string(),
  state: pullState,
  isDraft: z.boolean(),
  updatedAt: time,
  baseRefName: z.string(),
  baseRefOid: z.string(),
  baseRef: z.object({ target: oid }).nullable(),
  stack,
  headRefName: z.string(),
  headRefOid: z.string(),
  headRepository: z.object({ nameWithOwner: z.string() }).nullable(),
  labels: pageOf(labelSchema),
  comments: pageOf(textSchema),
  reviews: pageOf(reviewSchema),
  timelineItems: pageOf(eventSchema),
  // Without the checks permission this part is an error, which publishing finds out and reports.
  lastCommit: lastCommitSchema.catch([]),
});

const replySchema = z.object({
  repository: z.object({
    nameWithOwner: z.string(),
    defaultBranchRef: z.object({
      target: z.object({ oid: z.string(), policy: z.object({ object: blobNodeSchema }).nullable() }),
    }),
    pullRequest: pullSchema,
  }),
});
type Reply = z.infer<typeof replySchema>["repository"];

export interface PullNode
  extends Omit<Reply["pullRequest"], "labels" | "comments" | "reviews" | "timelineItems"> {
  repository: string;
  /** The branch that the change lands on, and its commit that has the rules. In a stack, that is the stack's base. */
  landsOn: { branch: string; commit: string };
  defaultBranch: Reply["defaultBranchRef"]["target"];
  labels: string[];
  comments: TextNode[];
  reviews: ReviewNode[];
  timelineItems: EventNode[];
}

function isHarmless({ type, path }: GraphqlError): boolean {
  // A commit that a force push left behind may be gone.
  if (/^(?:policy|\w+Commit)$/.test(String(path?.at(-1))) && type === "NOT_FOUND") return true;
  return path?.[2] === "lastCommit" || (path?.[2] === "headRepository" && type === "FORBIDDEN");
}

/** The target branch's tip. Once merged, the tip holds the change itself, so the base as it last stood is used. */
export function baseOf(pull: Pick<PullNode, "state" | "baseRef" | "baseRefOid">): string {
  return pull.state === "merged" ? pull.baseRefOid : (pull.baseRef?.target ?? pull.baseRefOid);
}

const STACK_BASE = inRepository(`ref(qualifiedName: $ref) { target { oid } }
  pullRequest(number: $number) { stack { entries(first: 1) { nodes { pullRequest { baseRefOid } } } } }`);
const bottomLayerSchema = z.object({ pullRequest: z.object({ baseRefOid: z.string() }) });
const stackBaseSchema = z.object({
  ref: z.object({ target: oid }).nullable(),
  pullRequest: z.object({ stack: z.object({ entries: z.object({ nodes: z.tuple([bottomLayerSchema]) }) }) }),
});

/** GitHub judges every layer of a stack as if it targeted the stack's base, so a lower layer cannot change the rules. */
async function landingOf(
  source: Source,
  number: number,
  pull: Reply["pullRequest"],
): Promise<PullNode["landsOn"]> {
  const branch = pull.stack?.baseRefName ?? pull.baseRefName;
  if (branch === pull.baseRefName) return { branch, commit: baseOf(pull) };
  const variables = { ...source.names, number, ref: `refs/heads/${branch}` };
  const { ref, pullRequest } = await source.batch(STACK_BASE, variables, stackBaseSchema);
  const [bottom] = pullRequest.stack.entries.nodes;
  return { branch, commit: baseOf({ state: pull.state, baseRef: ref, ...bottom.pullRequest }) };
}

/** The pull request with all that hangs on it, and the policy: one call, unless a list has further pages. */
export async function queryPull(source: Source, number: number): Promise<PullNode> {
  const { github, names } = source;
  const { data, errors } = await github.partialGraphql(QUERY, {
    ...names,
    number,
    appId: github.appId,
    asApp: !!github.appId,
  });
  const error = errors.find((each) => !isHarmless(each));
  if (error) throw graphqlFailure(error);
  const { repository } = parseReply(replySchema, data, "the pull request's query");
  const pull = source.budget.hold(repository.pullRequest, "reviews and comments");
  const whole = await Promise.all([
    wholeList(source, pull.id, labels, pull.labels),
    wholeList(source, pull.id, comments, pull.comments),
    wholeList(source, pull.id, reviews, pull.reviews),
    wholeList(source, pull.id, events, pull.timelineItems),
    landingOf(source, number, pull),
  ]);
  return {
    ...pull,
    repository: repository.nameWithOwner,
    defaultBranch: repository.defaultBranchRef.target,
    labels: whole[0],
    comments: whole[1],
    reviews: whole[2],
    timelineItems: whole[3],
    landsOn: whole[4],
  };
}

/** The events of these GraphQL types, oldest first. */
export function eventsOf(pull: PullNode, ...types: string[]): EventNode[] {
  return pull.timelineItems.filter(({ __typename }) => types.includes(__typename));
}

export function timesOf(pull: PullNode, ...types: string[]): string[] {
  return eventsOf(pull, ...types).map(({ createdAt }) => createdAt);
}
