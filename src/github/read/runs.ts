import * as z from "zod";
import type { Evidence } from "../../core/evidence/evidence.ts";
import type { Artifact, Job, Run } from "../../core/evidence/facts.ts";
import { id, time } from "../fields.ts";
import { onRefusal } from "../github-error.ts";
import { isRecent } from "../lag.ts";
import { readArtifacts } from "./artifacts.ts";
import { countedList, ListTooLong } from "./counted-list.ts";
import type { PullNode } from "./pull-query.ts";
import { readEach } from "./read-each.ts";
import { notShownYet, type Source } from "./source.ts";

/** `updatedAt` is no evidence: it only tells how long its jobs and artifacts have been as they are. */
type DatedRun = Run & { updatedAt: string };

const runSchema = z
  .object({
    id,
    repository: z.object({ full_name: z.string() }),
    path: z.string(),
    display_title: z.string(),
    event: z.string(),
    head_sha: z.string(),
    head_branch: z.string().nullable(),
    status: z.string().nullable(),
    conclusion: z.string().nullable(),
    run_attempt: z.number().default(1),
    created_at: time,
    updated_at: time.optional(),
    html_url: z.string(),
  })
  .transform(
    (run): DatedRun => ({
      id: run.id,
      repository: run.repository.full_name,
      workflowPath: run.path.replace(/(?<=\.ya?ml)@.*/, ""),
      title: run.display_title,
      event: run.event,
      commit: run.head_sha,
      branch: run.head_branch,
      completed: run.status === "completed",
      conclusion: run.conclusion,
      attempt: run.run_attempt,
      createdAt: run.created_at,
      url: run.html_url,
      updatedAt: run.updated_at ?? run.created_at,
    }),
  );

const jobSchema = z
  .object({
    name: z.string(),
    run_attempt: z.number().default(1),
    status: z.string(),
    conclusion: z.string().nullable(),
    started_at: time.nullable(),
    completed_at: time.nullish(),
    html_url: z.string().nullable(),
  })
  .transform(
    (job): Job => ({
      name: job.name,
      attempt: job.run_attempt,
      completed: job.status === "completed",
      conclusion: job.conclusion,
      startedAt: job.started_at,
      completedAt: job.completed_at ?? undefined,
      url: job.html_url,
    }),
  );

/** Further back, a run under another branch's name counts only if the sign-off links it. */
const MAX_COMMITS_SEARCHED = 15;

const ACTIONS = "GET /repos/{owner}/{repo}/actions";
const listRuns = countedList({
  route: `${ACTIONS}/workflows/{workflow_id}/runs`,
  field: "workflow_runs",
  item: runSchema,
  cap: 1000,
});
const listJobs = countedList({ route: `${ACTIONS}/runs/{run_id}/jobs`, field: "jobs", item: jobSchema });

interface RunEvidence extends Pick<Evidence, "run" | "runsOn" | "dispatchedRuns" | "jobs" | "artifacts"> {
  runEndedAt(runId: string): string | undefined;
}

/** The commits whose latest run is green. */
function greenCommits(runs: Run[]): string[] {
  const oldestFirst = runs.toSorted((one, other) => Number(one.id) - Number(other.id));
  const latest = new Map(oldestFirst.map(({ commit, conclusion }) => [commit, conclusion]));
  return [...latest].flatMap(([commit, conclusion]) => (conclusion === "success" ? [commit] : []));
}

function undated({ updatedAt: _, ...run }: DatedRun): Run {
  return run;
}

/** Whether the jobs can be those that the run ended with. */
function accountFor(jobs: Job[], { attempt, conclusion }: Run): boolean {
  if (jobs.some(({ completed }) => !completed)) return false;
  if (conclusion !== "success" && conclusion !== "failure") return true;
  const latest = new Map(
    jobs.toSorted((one, other) => one.attempt - other.attempt).map((job) => [job.name, job]),
  );
  const allPassed = [...latest.values()].every((job) => job.conclusion === "success");
  return jobs.some((job) => job.attempt === attempt) && !(conclusion === "failure" && allPassed);
}

/** The list of jobs can lag behind its run, so one that was read just after the end is cached only until the lag is over. */
async function jobsOfFinished(source: Source, run: DatedRun): Promise<Job[]> {
  const mayLag = isRecent(run.updatedAt, source.now);
  source.lag.unsure ||= mayLag;
  const cached = source.cacheOf<Job[]>("jobs");
  const key = `${run.id}/${run.attempt}/${run.conclusion}/${mayLag ? "early" : "final"}`;
  const jobs = cached.get(key) ?? (await listJobs(source, { run_id: run.id, filter: "all" }));
  if (accountFor(jobs, run)) return cached.set(key, jobs);
  if (mayLag) throw notShownYet(source, `the jobs that run ${run.id} ended with`);
  return jobs;
}

export function runEvidence(source: Source, readPull: () => Promise<PullNode>): RunEvidence {
  const seen = new Map<string, DatedRun>();
  const searches = new Map<string, Promise<Run[]>>();

  /** A workflow that does not exist has no runs. Its 404 is believed only if Actions can be read at all. */
  async function noSuchWorkflow(): Promise<Run[]> {
    await source.github.send(`${ACTIONS}/workflows`, { ...source.names, per_page: 1 });
    return [];
  }

  function search(workflow: string, filter: Record<string, string>): Promise<Run[]> {
    const key = JSON.stringify([workflow, filter]);
    const found =
      searches.get(key) ??
      listRuns(source, { workflow_id: workflow, exclude_pull_requests: true, ...filter })
        .catch(onRefusal([404], null))
        .then((runs) => {
          for (const run of runs ?? []) seen.set(run.id, run);
          return runs?.map(undated) ?? noSuchWorkflow();
        });
    searches.set(key, found);
    return found;
  }

  async function onEach(workflow: string, commits: string[]): Promise<Run[]> {
    return (await readEach(commits, (head_sha) => search(workflow, { head_sha }))).flat();
  }

  /** GitHub filters by one commit at a time, so the runs of earlier commits are looked for on the branch first. */
  async function runsOn(workflow: string, commits: string[]): Promise<Run[]> {
    const { headRefName: branch, headRefOid: head, headRepository, baseRefName } = await readPull();
    // A fork's branch may share the target branch's name, and so all of its runs.
    const byBranch = commits.length > 2 && commits.includes(head) && headRepository && branch !== baseRefName;
    if (!byBranch) return onEach(workflow, commits);
    const wanted = new Set(commits);
    // A branch's name that is used over and over may have more runs than GitHub lists.
    const onBranch = search(workflow, { branch }).catch((error: unknown) => {
      if (error instanceof ListTooLong) return [];
      throw error;
    });
    const lists = await Promise.all([onEach(workflow, [head]), onBranch]);
    const found = lists.flat().filter(({ commit }) => wanted.has(commit));
    // Another branch may have run a green commit again, and failed.
    for (const commit of greenCommits(found).reverse()) {
      found.push(...(await onEach(workflow, [commit])));
      if (greenCommits(found).includes(commit)) return found;
    }
    // A stacked pull request's commits may have run under another branch's name.
    return [...found, ...(await onEach(workflow, commits.slice(-MAX_COMMITS_SEARCHED)))];
  }

  return {
    runEndedAt(runId): string | undefined {
      const run = seen.get(runId);
      // Where GitHub gave no time of the last change, that of the start stands in for it.
      return run?.completed && run.updatedAt > run.createdAt ? run.updatedAt : undefined;
    },
    async run(runId): Promise<Run | null> {
      if (!/^\d{1,19}$/.test(runId)) return null;
      // A run that someone links is most often among those that are being listed.
      await Promise.allSettled(searches.values());
      const run =
        seen.get(runId) ??
        (await source.github.restOrNull(
          `${ACTIONS}/runs/{run_id}`,
          { ...source.names, run_id: runId },
          runSchema,
        ));
      if (run) seen.set(runId, run);
      return run && undated(run);
    },
    async runsOn(workflow, commits): Promise<Run[]> {
      return [...new Map((await runsOn(workflow, commits)).map((run) => [run.id, run])).values()];
    },
    async dispatchedRuns(workflow, title): Promise<Run[]> {
      const since = (await readPull()).createdAt.replace(".000", "");
      const runs = await search(workflow, { event: "workflow_dispatch", created: `>=${since}` });
      return runs.filter((run) => run.title.includes(title));
    },
    jobs(runId): Promise<Job[]> {
      const run = seen.get(runId);
      return run?.completed
        ? jobsOfFinished(source, run)
        : listJobs(source, { run_id: runId, filter: "all" });
    },
    artifacts(runId): Promise<Artifact[]> {
      const run = seen.get(runId);
      source.lag.unsure ||= !!run?.completed && isRecent(run.updatedAt, source.now);
      return readArtifacts(source, runId);
    },
  };
}
