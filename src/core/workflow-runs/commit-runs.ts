import { EvidenceError } from "../../text/evidence-error.ts";
import { groupBy } from "../../text/group-by.ts";
import type { Evidence } from "../evidence/evidence.ts";
import type { Run } from "../evidence/facts.ts";
import { decidingResults, type JobIdentity, type JobResult, newestFirst } from "./job-results.ts";

export const MAX_RUNS_READ = 100;

export interface ExpectedJob {
  /** Names it in a message. */
  label: string;
  matches(result: JobResult): boolean;
}

export interface JobRules {
  /** Each must have executed. */
  expected: ExpectedJob[];
  /** Whether a job that executed must be green. */
  matters(result: JobResult): boolean;
  identity?: JobIdentity;
}

/** What the runs on one commit show, taken together. `idle`: no job that matters executed. */
export interface CommitRunResult {
  commit: string;
  state: "green" | "running" | "failed" | "incomplete" | "idle";
  /** The run to show a reader. */
  run: Run;
  results: JobResult[];
  failed: JobResult[];
  missing: ExpectedJob[];
}

function weighJobs(jobs: JobResult[], rules: JobRules, newest: Run): CommitRunResult {
  const results = decidingResults(jobs, rules.identity ?? String).filter(rules.matters);
  const failed = results.filter(({ job }) => job.conclusion !== "success");
  const missing = rules.expected.filter(({ matches }) => !results.some(matches));
  const shown = failed[0] ?? results[0];
  const state = !shown ? "idle" : failed.length > 0 ? "failed" : missing.length > 0 ? "incomplete" : "green";
  return { commit: newest.commit, state, run: shown?.run ?? newest, results, failed, missing };
}

/** Reads a commit's runs from the newest back, and stops as soon as they are green or one is still going. */
async function tryCommit(
  evidence: Evidence,
  runs: [Run, ...Run[]],
  rules: JobRules,
): Promise<CommitRunResult> {
  const [newest] = runs;
  let jobs: JobResult[] = [];
  let trial = weighJobs(jobs, rules, newest);
  for (const run of runs) {
    if (!run.completed) return { ...trial, state: "running", run };
    if (run.conclusion === "skipped") continue;
    jobs = jobs.concat((await evidence.jobs(run.id)).map((job) => ({ job, run })));
    trial = weighJobs(jobs, rules, newest);
    if (trial.state === "green") break;
  }
  return trial;
}

/** A trial for each commit, the most recently run first, up to and including the first green one. */
export async function commitRunsUntilGreen(
  evidence: Evidence,
  runs: Run[],
  rules: JobRules,
): Promise<CommitRunResult[]> {
  const trials: CommitRunResult[] = [];
  let read = 0;
  for (const onCommit of groupBy(newestFirst(runs), ({ commit }) => commit)) {
    read += onCommit.filter((run) => run.conclusion !== "skipped").length;
    if (read > MAX_RUNS_READ)
      throw new EvidenceError("unreadable", `The search for a green run stopped at ${MAX_RUNS_READ} runs.`);
    const trial = await tryCommit(evidence, onCommit, rules);
    trials.push(trial);
    if (trial.state === "green") break;
  }
  return trials;
}
