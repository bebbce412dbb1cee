import type { Job, Run } from "../evidence/facts.ts";

export interface JobResult {
  job: Job;
  run: Run;
}

/** What a job is known by from one run to the next. */
export type JobIdentity = (name: string) => string;

/** A cancelled job gave no result, so it never displaces one that did. */
function weight({ job }: JobResult): number {
  return job.conclusion === "cancelled" ? 0 : 1;
}

function byAge(one: Run, other: Run): number {
  return Date.parse(one.createdAt) - Date.parse(other.createdAt) || Number(one.id) - Number(other.id);
}

export function newestFirst(runs: readonly Run[]): Run[] {
  return runs.toSorted((one, other) => byAge(other, one));
}

/** A re-run of an old run may execute after a newer run did. */
function byStart({ job: one }: JobResult, { job: other }: JobResult): number {
  return one.startedAt && other.startedAt ? Date.parse(one.startedAt) - Date.parse(other.startedAt) : 0;
}

function compare(one: JobResult, other: JobResult): number {
  const acrossRuns = one.run.id === other.run.id ? 0 : byStart(one, other);
  return (
    weight(one) - weight(other) ||
    acrossRuns ||
    byAge(one.run, other.run) ||
    one.job.attempt - other.job.attempt
  );
}

function newestOfEach(results: JobResult[], keyOf: (result: JobResult) => string): JobResult[] {
  const newest = new Map<string, JobResult[]>();
  for (const result of results) {
    const held = newest.get(keyOf(result));
    const order = held?.[0] ? compare(result, held[0]) : 1;
    if (order > 0) newest.set(keyOf(result), [result]);
    if (order === 0) held?.push(result);
  }
  return [...newest.values()].flat();
}

/**
 * The newest executed result of each job, across attempts and runs. Jobs of one run that share an identity
 * are all kept, so that re-running one of them cannot hide the failure of another.
 */
export function decidingResults(results: JobResult[], identity: JobIdentity): JobResult[] {
  const executed = results.filter(({ job }) => job.conclusion !== "skipped");
  const lastAttempts = newestOfEach(executed, ({ run, job }) => `${run.id} ${job.name}`);
  const runKey = ({ run, job }: JobResult): string => `${run.id} ${identity(job.name)}`;
  const deciding = new Set(newestOfEach(lastAttempts, ({ job }) => identity(job.name)).map(runKey));
  return lastAttempts.filter((result) => deciding.has(runKey(result)));
}

/** The runs that the results came from, newest first. */
export function runsBehind(results: JobResult[]): Run[] {
  return newestFirst([...new Map(results.map(({ run }) => [run.id, run])).values()]);
}
