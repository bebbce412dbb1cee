import { code, counted, listed, shortCommit } from "../../text/phrases.ts";
import type { Finding } from "../outcome.ts";
import type { CommitRunResult } from "./commit-runs.ts";

export function runOn({ run, commit }: CommitRunResult): string {
  return `Run ${run.id} on ${shortCommit(commit)}`;
}

function describe(trial: CommitRunResult): Finding {
  const { run, failed, missing } = trial;
  if (trial.state === "running")
    return { level: "awaited", message: `${runOn(trial)} is still going.`, url: run.url };
  if (trial.state === "incomplete") {
    const labels = missing.map(({ label }) => label);
    return {
      level: "fail",
      message: `${runOn(trial)} did not execute ${listed(labels)}.`,
      fix: "Start a run that executes every expected job.",
      url: run.url,
    };
  }
  const jobs = failed.map(({ job }) => `${code(job.name)} (${job.conclusion ?? "unfinished"})`);
  return {
    level: "fail",
    message: `${runOn(trial)} has ${counted(jobs.length, "job")} that did not succeed: ${listed(jobs, { most: 3 })}.`,
    fix: "Mend the cause, or re-run the failed jobs.",
    url: failed[0]?.job.url ?? run.url,
  };
}

/** Why none of the trials is green; null if none of them executed anything. */
export function runFailure(trials: CommitRunResult[]): Finding | null {
  const telling =
    trials.find(({ state }) => state === "running") ??
    trials.find(({ state }) => state === "failed" || state === "incomplete");
  return telling ? describe(telling) : null;
}
