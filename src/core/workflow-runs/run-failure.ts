import { code, counted, listed, shortCommit } from "../../text/phrases.ts";
import type { Finding } from "../outcome.ts";
import type { CommitRunResult } from "./commit-runs.ts";

export function runOn({ run, commit }: CommitRunResult): string {
  return `Run ${run.id} on ${shortCommit(commit)}`;
}

function describe(outcome: CommitRunResult): Finding {
  const { run, failed, missing } = outcome;
  if (outcome.state === "running")
    return { level: "awaited", message: `${runOn(outcome)} is still going.`, url: run.url };
  if (outcome.state === "incomplete") {
    const labels = missing.map(({ label }) => label);
    return {
      level: "fail",
      message: `${runOn(outcome)} did not execute ${listed(labels)}.`,
      fix: "Start a run that executes every expected job.",
      url: run.url,
    };
  }
  if (failed.length === 0) {
    const message = `${runOn(outcome)} failed to start its jobs (${run.conclusion}).`;
    return { level: "fail", message, fix: "Fix the cause, and run the workflow again.", url: run.url };
  }
  const jobs = failed.map(({ job }) => `${code(job.name)} (${job.conclusion ?? "unfinished"})`);
  return {
    level: "fail",
    message: `${runOn(outcome)} has ${counted(jobs.length, "job")} that did not succeed: ${listed(jobs, { most: 3 })}.`,
    fix: "Fix the cause, or re-run the failed jobs.",
    url: failed[0]?.job.url ?? run.url,
  };
}

/** Why none of the commits is green; null if none of them executed anything. */
export function runFailure(outcomes: CommitRunResult[]): Finding | null {
  const telling =
    outcomes.find(({ state }) => state === "running") ??
    outcomes.find(({ state }) => state === "failed" || state === "incomplete");
  return telling ? describe(telling) : null;
}
