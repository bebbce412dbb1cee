import { strToU8, zipSync } from "fflate";
import { type Context, Hono } from "hono";
import { type Env, notFound, refuse, repositoryFor } from "../access.ts";
import { type Reply, runShape, type Schema } from "../shapes.ts";
import { paged } from "./paging.ts";

const MAX_FILTERED_RUNS = 1000;
const DOWNLOAD_MS = 60_000;

function runFor(c: Context<Env>) {
  return repositoryFor(c, "actions").runs.find(({ id }) => String(id) === c.req.param("id")) ?? notFound();
}

export const actions = new Hono<Env>()
  .get("/workflows", (c) => {
    const paths = [...new Set(repositoryFor(c, "actions").runs.map((run) => runShape(run).path))];
    const workflows = paged(c, paths).map((path) => ({ path }));
    return c.json({ total_count: paths.length, workflows } satisfies Reply<"actions/list-repo-workflows">);
  })
  .get("/workflows/:workflow/runs", async (c) => {
    const repository = repositoryFor(c, "actions");
    const { head_sha, event, branch, created } = c.req.query();
    const all = repository.runs.filter(({ workflow }) => workflow === c.req.param("workflow"));
    const files = await repository.git.tree(repository.tip());
    if (all.length === 0 && !files.has(`.github/workflows/${c.req.param("workflow")}`)) notFound();
    const runs = all
      .filter((run) => (!head_sha || run.commit === head_sha) && (!event || run.event === event))
      .filter((run) => !branch || run.branch === branch)
      .filter((run) => !created || Date.parse(run.createdAt) >= Date.parse(created.replace(">=", "")))
      .reverse();
    return c.json({
      total_count: runs.length,
      workflow_runs: paged(c, runs.slice(0, MAX_FILTERED_RUNS)).map(runShape),
    } satisfies Reply<"actions/list-workflow-runs">);
  })
  .get("/runs", (c) => {
    const latest = Date.parse(c.req.query("created")?.replace("<=", "") ?? "9999");
    const runs = repositoryFor(c, "actions").runs.filter(
      ({ createdAt, commit }) =>
        Date.parse(createdAt) <= latest && commit === (c.req.query("head_sha") ?? commit),
    );
    return c.json({
      total_count: runs.length,
      workflow_runs: paged(c, runs.reverse()).map(runShape),
    } satisfies Reply<"actions/list-workflow-runs-for-repo">);
  })
  .get("/runs/:id", (c) => c.json(runShape(runFor(c))))
  .get("/runs/:id/jobs", (c) => {
    const run = runFor(c);
    const all = run.jobs.filter(({ attempt }) => c.req.query("filter") === "all" || attempt === run.attempt);
    const jobs = paged(c, all).map(
      (job): Schema<"job"> => ({
        id: job.id,
        name: job.name,
        run_attempt: job.attempt,
        status: job.conclusion ? "completed" : "in_progress",
        conclusion: job.conclusion,
        started_at: job.startedAt,
        completed_at: job.completedAt,
        html_url: `${run.url}/job/${job.id}`,
      }),
    );
    return c.json({ total_count: all.length, jobs } satisfies Reply<"actions/list-jobs-for-workflow-run">);
  })
  .get("/runs/:id/artifacts", (c) => {
    const all = runFor(c).artifacts;
    const artifacts = paged(c, all).map(
      ({ id, name, expired }): Schema<"artifact"> => ({ id, name, expired }),
    );
    return c.json({
      total_count: all.length,
      artifacts,
    } satisfies Reply<"actions/list-workflow-run-artifacts">);
  })
  .get("/artifacts/:id/zip", (c) => {
    const { world } = c.env;
    const all = repositoryFor(c, "actions").runs.flatMap((run) => run.artifacts);
    const artifact = all.find(({ id }) => String(id) === c.req.param("id")) ?? notFound();
    if (artifact.expired) refuse(410, "Artifact has expired");
    return c.redirect(`${world.serverUrl}/storage/${artifact.id}?expires=${world.now() + DOWNLOAD_MS}`);
  });

/** Where artifact downloads are sent on to. It is not GitHub's API, and must never see a token. */
export const storage = new Hono<Env>().get("/storage/:id", (c) => {
  const { world } = c.env;
  if (c.req.header("authorization")) refuse(400, "The storage host was sent a token.");
  if (!(Number(c.req.query("expires")) > world.now())) refuse(403, "The link has expired.");
  const all = [...world.repositories.values()].flatMap(({ runs }) => runs.flatMap((run) => run.artifacts));
  const { files } = all.find(({ id }) => String(id) === c.req.param("id")) ?? notFound();
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  return c.body(new Uint8Array(zip), 200, { "content-type": "application/zip" });
});
