import type { operations } from "@octokit/openapi-types";
import { type Context, Hono } from "hono";
import * as z from "zod";
import { type Env, notFound, refuse, repositoryFor, type Visit } from "../access.ts";
import {
  ACTIONS_APP,
  checkRunShape,
  commentShape,
  type Reply,
  type RequestBody,
  type Schema,
} from "../shapes.ts";
import { type CheckRun, foreignCheckRun, type Repository } from "../world/repository.ts";
import { paged } from "./paging.ts";
import { pullFor } from "./repositories.ts";

type Takes<Name extends keyof operations> = z.ZodType<RequestBody<Name>>;

const commentSchema = z.strictObject({
  body: z.string().min(1).max(65_536),
}) satisfies Takes<"issues/create-comment">;
const reactionSchema = z.strictObject({
  content: z.enum(["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"]),
}) satisfies Takes<"reactions/create-for-issue-comment">;
const annotationSchema = z.strictObject({
  path: z.string().min(1),
  start_line: z.int().min(1),
  end_line: z.int().min(1),
  annotation_level: z.enum(["notice", "warning", "failure"]),
  title: z.string().max(255).optional(),
  message: z.string().min(1).max(65_536),
});
const updateSchema = z.strictObject({
  status: z.enum(["queued", "in_progress", "completed"]).optional(),
  conclusion: z.enum(["success", "failure", "cancelled", "neutral", "skipped"]).optional(),
  external_id: z.string().optional(),
  details_url: z.url().optional(),
  output: z
    .strictObject({
      title: z.string(),
      summary: z.string().max(65_535),
      text: z.string().max(65_535).optional(),
      annotations: z.array(annotationSchema).max(50).default([]),
    })
    .optional(),
}) satisfies Takes<"checks/update">;
const createSchema = updateSchema.extend({ name: z.string(), head_sha: z.string() });

const statusSchema = z.strictObject({
  state: z.enum(["error", "failure", "pending", "success"]),
  context: z.string().default("default"),
  description: z
    .string()
    .max(140)
    .regex(/^[^\u{10000}-\u{10ffff}]*$/u)
    .optional(),
  target_url: z.url().optional(),
}) satisfies Takes<"repos/create-commit-status">;

async function bodyOf<Value>(c: Context, schema: z.ZodType<Value>) {
  const parsed = schema.safeParse(await c.req.json());
  return parsed.success ? parsed.data : refuse(422, `Validation Failed: ${z.prettifyError(parsed.error)}`);
}

function postFor(c: Context<Env>, kind: string, level: "read" | "write" = "write") {
  const posts = [...repositoryFor(c, "pull_requests", level).pulls.values()].flatMap((pull) => pull.posts);
  return posts.find((post) => post.kind === kind && String(post.id) === c.req.param("id")) ?? notFound();
}

const appOf = ({ world, caller }: Visit) =>
  caller.kind === "actions" ? ACTIONS_APP : { id: world.app.id, slug: world.app.slug };

function update(repository: Repository, run: CheckRun, fields: z.infer<typeof updateSchema>) {
  if (fields.status === "completed" && !fields.conclusion) refuse(422, "A completed run needs a conclusion.");
  // A completed run stays completed, whatever status is sent.
  if (run.status !== "completed")
    run.status = fields.conclusion ? "completed" : (fields.status ?? run.status);
  run.conclusion = fields.conclusion ?? run.conclusion;
  run.externalId = fields.external_id ?? run.externalId;
  run.detailsUrl = fields.details_url ?? run.detailsUrl;
  run.output = fields.output ? { title: fields.output.title, summary: fields.output.summary } : run.output;
  run.annotations.push(...(fields.output?.annotations ?? []));
  const check_run = checkRunShape(repository, run);
  if (fields.conclusion)
    repository.emit("check_run", `${run.app.slug}[bot]`, { action: "completed", check_run });
  return check_run;
}

export const latestCheckRuns = (repository: Repository, commit: string) => [
  ...new Map(
    repository.checkRuns
      .filter((run) => run.commit === commit)
      .map((run) => [`${run.app.id} ${run.name}`, run]),
  ).values(),
];

/** Each job of a workflow run is a check run too. */
const jobsAsCheckRuns = (repository: Repository, commit: string) =>
  repository.runs
    .filter((run) => run.commit === commit)
    .flatMap((run) => run.latestJobs)
    .map(({ id, name, conclusion }) => foreignCheckRun({ id, app: ACTIONS_APP, name, commit, conclusion }));

export const writes = new Hono<Env>()
  .post("/statuses/:commit", async (c) => {
    const repository = repositoryFor(c, "statuses", "write");
    const { target_url: url, ...status } = await bodyOf(c, statusSchema);
    repository.addStatus({ ...status, url, commit: c.req.param("commit"), by: c.env.caller.login });
    return c.json({}, 201);
  })
  .get("/issues/:number/comments", (c) => {
    const comments = pullFor(c, "read").posts.filter(({ kind }) => kind === "comment");
    return c.json(paged(c, comments).map(commentShape));
  })
  .post("/issues/:number/comments", async (c) => {
    const pull = pullFor(c, "write");
    return c.json(commentShape(pull.comment(c.env.caller.login, (await bodyOf(c, commentSchema)).body)), 201);
  })
  .get("/issues/comments/:id", (c) => c.json(commentShape(postFor(c, "comment", "read"))))
  .patch("/issues/comments/:id", async (c) => {
    const post = postFor(c, "comment");
    post.edit(c.env.caller.login, (await bodyOf(c, commentSchema)).body);
    return c.json(commentShape(post));
  })
  .post("/:area{issues|pulls}/comments/:id/reactions", async (c) => {
    const { reactions } = postFor(c, c.req.param("area") === "issues" ? "comment" : "inline");
    const { content } = await bodyOf(c, reactionSchema);
    const repeated = reactions.includes(content);
    if (!repeated) reactions.push(content);
    return c.json({ content } satisfies Schema<"reaction">, repeated ? 200 : 201);
  })
  .get("/commits/:commit/check-runs", (c) => {
    const repository = repositoryFor(c, "checks");
    const name = c.req.query("check_name");
    const commit = c.req.param("commit");
    const runs = [...latestCheckRuns(repository, commit), ...jobsAsCheckRuns(repository, commit)].filter(
      (run) => !name || run.name === name,
    );
    return c.json({
      total_count: runs.length,
      check_runs: paged(c, runs).map((run) => checkRunShape(repository, run)),
    } satisfies Reply<"checks/list-for-ref">);
  })
  .post("/check-runs", async (c) => {
    const repository = repositoryFor(c, "checks", "write");
    const { name, head_sha: commit, ...fields } = await bodyOf(c, createSchema);
    if (!(await repository.git.has(commit))) refuse(422, `No commit found for SHA: ${commit}`);
    const run: CheckRun = {
      id: c.env.world.nextId(),
      app: appOf(c.env),
      name,
      commit,
      status: "queued",
      conclusion: null,
      externalId: null,
      detailsUrl: null,
      output: { title: "", summary: "" },
      annotations: [],
    };
    repository.emit("check_run", c.env.caller.login, {
      action: "created",
      check_run: checkRunShape(repository, run),
    });
    const reply = update(repository, run, fields);
    repository.checkRuns.push(run);
    return c.json(reply, 201);
  })
  .patch("/check-runs/:id", async (c) => {
    const repository = repositoryFor(c, "checks", "write");
    const run = repository.checkRuns.find(({ id }) => String(id) === c.req.param("id")) ?? notFound();
    if (run.app.id !== appOf(c.env).id) refuse(403, "Invalid app_id");
    if (c.env.caller.kind === "actions" && !c.env.world.jobsShareCheckRuns) refuse(403, "Forbidden");
    return c.json(update(repository, run, await bodyOf(c, updateSchema)));
  });
