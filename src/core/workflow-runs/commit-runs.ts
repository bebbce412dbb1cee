import { EvidenceError } from "../../text/evidence-error.ts";
import { groupBy } from "../../text/group-by.ts";
import { code, counted, listed, shortCommit } from "../../text/phrases.ts";
import type { Evidence } from "../evidence/evidence.ts";
import type { Run } from "../evidence/facts.ts";
import type { Finding } from "../outcome.ts";
import { decidingResults, type JobIdentity, type JobResult, newestFirst } from "./job-results.ts";

export const MAX_RUNS_READ = 100;

/** A job that a green commit must have executed. */
export interface ExpectedJob {
  /** Names it in a message. */
  label: string;
  matches(result: JobResult): boolean;
}

/** Which jobs decide whether a commit is green. */
export interface JobRules {
  /** Each must have executed. */
  expected: ExpectedJob[];
  /** Whether a job that executed must be green. */
  matters(result: JobResult): boolean;
  /** What else is missing, where that can be told only from all the jobs, skipped and outdated ones included. */
  alsoMissing?(jobs: JobResult[]): Pick<ExpectedJob, "label">[];
  identity?: JobIdentity;
}

/** What the runs on one commit show, taken together. `idle`: no job that matters executed. */
export interface CommitRunResult {
  commit: string;
  state: "green" | "running" | "failed" | "incomplete" | "idle";
  /** The run to show a reader. */
  run: Run;
  results: JobResult[];
  /** Empty in the state `failed` if `run` did not start. */
  failed: JobResult[];
  missing: Pick<ExpectedJob, "label">[];
}

function weighJobs(jobs: JobResult[], rules: JobRules, newest: Run): CommitRunResult {
  const results = decidingResults(jobs, rules.identity ?? String).filter(rules.matters);
  const failed = results.filter(({ job }) => job.conclusion !== "success");
  const unmet = rules.expected.filter(({ matches }) => !results.some(matches));
  const missing = unmet.length > 0 ? unmet : (rules.alsoMissing?.(jobs) ?? []);
  const shown = failed[0] ?? results[0];
  const state = !shown ? "idle" : failed.length > 0 ? "failed" : missing.length > 0 ? "incomplete" : "green";
  return { commit: newest.commit, state, run: shown?.run ?? newest, results, failed, missing };
}

/** Conclusions of a run that show no fault by themselves. */
const NO_FAULT = ["success", "cancelled", "skipped"];

async function resultsOf(evidence: Evidence, run: Run): Promise<JobResult[]> {
  return (await evidence.jobs(run.id)).map((job) => ({ job, run }));
}

/** The run failed, and no job of it shows why, as when its workflow file is not valid. */
function failedToStart({ conclusion, attempt }: Run, results: JobResult[]): boolean {
  const started = results.some(({ job }) => job.attempt === attempt);
  const isExplained = decidingResults(results, String).some(
    ({ job }) => !NO_FAULT.includes(job.conclusion ?? ""),
  );
  return !NO_FAULT.includes(conclusion ?? "") && !(started && isExplained);
}

/** Green runs may have skipped a job, or a leg of its matrix, that an older run executed. That result stands. */
async function withOlderRuns(
  evidence: Evidence,
  green: CommitRunResult,
  { jobs, older }: { jobs: JobResult[]; older: Run[] },
  rules: JobRules,
): Promise<CommitRunResult> {
  const rerun = older.find(({ completed, attempt }) => !completed && attempt > 1);
  if (rerun) return { ...green, state: "running", run: rerun };
  const earlier = (await Promise.all(older.map((run) => resultsOf(evidence, run)))).flat();
  // A job that was cancelled there may never have got its final name.
  const executed = earlier.filter(({ job }) => job.conclusion !== "cancelled");
  const all = weighJobs([...jobs, ...executed], rules, green.run);
  if (all.failed.length === 0) return green;
  return all.failed.some(({ job }) => job.completed) ? all : { ...all, state: "running" };
}

/** Reads a commit's runs from the newest back, until they are green or one is still going or did not start. */
async function judgeCommit(
  evidence: Evidence,
  runs: [Run, ...Run[]],
  rules: JobRules,
): Promise<CommitRunResult> {
  const [newest] = runs;
  const started = runs.filter(({ conclusion }) => conclusion !== "skipped");
  let jobs: JobResult[] = [];
  let result = weighJobs(jobs, rules, newest);
  for (const [index, run] of started.entries()) {
    if (!run.completed) return { ...result, state: "running", run };
    const own = await resultsOf(evidence, run);
    jobs = jobs.concat(own);
    result = weighJobs(jobs, rules, newest);
    if (result.state === "green")
      return withOlderRuns(evidence, result, { jobs, older: started.slice(index + 1) }, rules);
    // Older runs cannot make up for it, not even for a job that a later run cancelled.
    if (failedToStart(run, own))
      return result.failed.length > 0 ? result : { ...result, state: "failed", run };
  }
  return result;
}

/** A result for each commit, the most recently run first, up to and including the first green one. */
export async function commitRunsUntilGreen(
  evidence: Evidence,
  runs: Run[],
  rules: JobRules,
): Promise<CommitRunResult[]> {
  const results: CommitRunResult[] = [];
  let read = 0;
  for (const onCommit of groupBy(newestFirst(runs), ({ commit }) => commit)) {
    read += onCommit.filter((run) => run.conclusion !== "skipped").length;
    if (read > MAX_RUNS_READ)
      throw new EvidenceError("unreadable", `The search for a green run stopped at ${MAX_RUNS_READ} runs.`);
    const result = await judgeCommit(evidence, onCommit, rules);
    results.push(result);
    if (result.state === "green") break;
  }
  return results;
}

/** Such as "Run 123 on 1a2b3c4", to start a sentence. */
export function runOn({ run, commit }: CommitRunResult): string {
  return `Run ${run.id} on ${shortCommit(commit)}`;
}

function describeFailure(result: CommitRunResult): Finding {
  const { run, failed, missing } = result;
  if (result.state === "running")
    return { level: "awaited", message: `${runOn(result)} is still going.`, url: run.url };
  if (result.state === "incomplete") {
    const labels = missing.map(({ label }) => label);
    return {
      level: "fail",
      message: `${runOn(result)} did not execute ${listed(labels)}.`,
      fix: "Start a run that executes every expected job.",
      url: run.url,
    };
  }
  if (failed.length === 0) {
    const message = `${runOn(result)} failed to start its jobs (${run.conclusion}).`;
    return { level: "fail", message, fix: "Fix the cause, and run the workflow again.", url: run.url };
  }
  const jobs = failed.map(({ job }) => `${code(job.name)} (${job.conclusion ?? "unfinished"})`);
  return {
    level: "fail",
    message: `${runOn(result)} has ${counted(jobs.length, "job")} that did not succeed: ${listed(jobs, { most: 3 })}.`,
    fix: "Fix the cause, or re-run the failed jobs.",
    url: failed[0]?.job.url ?? run.url,
  };
}

/** Why none of the commits is green; null if none of them executed anything. */
export function runFailure(results: CommitRunResult[]): Finding | null {
  const shown =
    results.find(({ state }) => state === "running") ??
    results.find(({ state }) => state === "failed" || state === "incomplete");
  return shown ? describeFailure(shown) : null;
}
