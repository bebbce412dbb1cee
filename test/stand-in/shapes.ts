// The world as REST replies and deliveries show it. Each shape is a part of GitHub's own, which `tsc` checks.
import type { components, operations } from "@octokit/openapi-types";
import { isBot } from "./world/editable.ts";
import type { Post } from "./world/post.ts";
import type { Pull } from "./world/pull.ts";
import type { CheckRun, Repository } from "./world/repository.ts";
import type { Run } from "./world/run.ts";
import type { World } from "./world/world.ts";

/** Any field may be left out, at any depth; none may be added or have another type. */
export type PartOf<Whole> = Whole extends readonly (infer Item)[]
  ? PartOf<Item>[]
  : Whole extends object
    ? { [Key in keyof Whole]?: PartOf<Whole[Key]> }
    : Whole;

export type Schema<Name extends keyof components["schemas"]> = PartOf<components["schemas"][Name]>;

type Json<Message> = Message extends { content: { "application/json": infer Body } } ? PartOf<Body> : never;
type Replies<Name extends keyof operations> = operations[Name]["responses"];

/** The body of an operation's reply with status 200. */
export type Reply<Name extends keyof operations> = Replies<Name> extends { 200: infer Ok } ? Json<Ok> : never;

export type RequestBody<Name extends keyof operations> = operations[Name] extends { requestBody: infer Body }
  ? Json<Body>
  : never;

export function userShape(login: string) {
  const id = [...login].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 99_999_989, 7);
  return {
    login,
    id,
    type: isBot(login) ? ("Bot" as const) : ("User" as const),
  } satisfies Schema<"simple-user">;
}

export function repositoryShape(repository: Repository) {
  return {
    id: repository.id,
    name: repository.name.replace(/.*\//, ""),
    full_name: repository.name,
    owner: { login: repository.owner },
    private: repository.private,
    html_url: repository.url,
    default_branch: repository.defaultBranch,
  } satisfies Schema<"repository">;
}

export function issueShape(pull: Pull) {
  return {
    number: pull.number,
    title: pull.title,
    state: pull.state === "open" ? ("open" as const) : ("closed" as const),
    user: userShape(pull.author),
    updated_at: pull.updatedAt,
    pull_request: { html_url: pull.url },
  } satisfies Schema<"issue">;
}

/** As lists and the deliveries of reviews have it. */
export function simplePullShape(pull: Pull) {
  const { pull_request: _, ...issue } = issueShape(pull);
  return {
    ...issue,
    id: pull.id,
    html_url: pull.url,
    body: pull.body || null,
    draft: pull.draft,
    labels: [...pull.labels].map((name) => ({ name })),
    created_at: pull.createdAt,
    closed_at: pull.closedAt,
    merged_at: pull.merged?.at ?? null,
    merge_commit_sha: pull.merged?.commit ?? null,
    head: { sha: pull.head, ref: pull.branch, repo: repositoryShape(pull.source) },
    base: { sha: pull.baseCommit, ref: pull.base, repo: repositoryShape(pull.repository) },
  } satisfies Schema<"pull-request-simple">;
}

export function pullShape(pull: Pull) {
  return {
    ...simplePullShape(pull),
    ...(pull.stack && {
      stack: { base: { ref: pull.stack.base, sha: pull.repository.tip(pull.stack.base) } },
    }),
    merged: pull.merged !== null,
    merged_by: pull.merged && userShape(pull.merged.by),
  } satisfies Schema<"pull-request">;
}

export const ACTIONS_APP = { id: 15368, slug: "github-actions" };

/** The App behind a bot's login. */
function appShape({ app }: World, login: string) {
  if (!isBot(login)) return null;
  const slug = login.replace("[bot]", "");
  return { id: [app, ACTIONS_APP].find((each) => each.slug === slug)?.id ?? userShape(login).id, slug };
}

export function commentShape(post: Post) {
  return {
    ...(post.kind === "comment" && {
      performed_via_github_app: appShape(post.repository.world, post.author),
    }),
    id: post.id,
    html_url: post.url,
    body: post.body,
    user: userShape(post.author),
    created_at: post.createdAt,
    updated_at: post.lastEdit?.at ?? post.createdAt,
  } satisfies Schema<"issue-comment"> & Schema<"pull-request-review-comment">;
}

/** As a delivery has it, with the state in small letters. */
export function reviewShape(post: Post) {
  return {
    id: post.id,
    html_url: post.url,
    body: post.body,
    user: userShape(post.author),
    state: post.state.toLowerCase(),
    commit_id: post.commit,
    submitted_at: post.createdAt,
  } satisfies Schema<"pull-request-review">;
}

/** Open pull requests with this head. Those from forks are never listed. */
function matchingPulls(repository: Repository, commit: string) {
  return [...repository.pulls.values()]
    .filter((pull) => pull.state === "open" && pull.head === commit && pull.source === repository)
    .map((pull) => ({
      id: pull.id,
      number: pull.number,
      head: { sha: pull.head, ref: pull.branch, repo: { id: repository.id } },
      base: { sha: pull.baseCommit, ref: pull.base, repo: { id: repository.id } },
    }));
}

export function runShape(run: Run) {
  const { repository } = run;
  const source = [...repository.pulls.values()].find(({ branch }) => branch === run.branch)?.source;
  return {
    id: run.id,
    path: `.github/workflows/${run.workflow}`,
    display_title: run.title,
    event: run.event,
    head_sha: run.commit,
    head_branch: run.branch,
    status: run.completed ? ("completed" as const) : ("in_progress" as const),
    conclusion: run.conclusion,
    run_attempt: run.attempt,
    created_at: run.createdAt,
    updated_at: run.updatedAt,
    html_url: run.url,
    repository: { id: repository.id, full_name: repository.name },
    head_repository: { id: (source ?? repository).id, full_name: (source ?? repository).name },
    pull_requests: matchingPulls(repository, run.commit),
  } satisfies Schema<"workflow-run">;
}

export function checkRunShape(repository: Repository, run: CheckRun) {
  return {
    id: run.id,
    name: run.name,
    head_sha: run.commit,
    status: run.status,
    // GitHub documents `stale`, but its schema leaves it out.
    conclusion: run.conclusion as Exclude<CheckRun["conclusion"], "stale">,
    external_id: run.externalId ?? "",
    app: run.app,
    output: { ...run.output, annotations_count: run.annotations.length },
    pull_requests: matchingPulls(repository, run.commit),
  } satisfies Schema<"check-run">;
}

export function installationShape(world: World) {
  const [first] = [...world.repositories.values()].filter(({ installed }) => installed);
  return {
    id: world.installationId,
    app_id: world.app.id,
    account: { login: first?.owner },
    permissions: world.permissions,
    events: world.events,
    suspended_at: null,
  } satisfies Schema<"installation">;
}
