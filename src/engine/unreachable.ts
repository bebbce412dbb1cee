import type { Evaluation } from "./evaluation.ts";

type Subject = Pick<Evaluation, "repository" | "serverUrl" | "pr" | "head" | "mode" | "checkName">;

/** An evaluation in which nothing has been found yet. */
export function blankEvaluation(subject: Subject, at: string): Evaluation {
  const { repository, serverUrl, pr, head, mode, checkName } = subject;
  return {
    verdict: "PENDING",
    summary: "",
    repository,
    serverUrl,
    pr,
    head,
    rulesCommit: "",
    at,
    mode,
    checkName,
    configured: true,
    partial: false,
    signoffs: [],
    checks: [],
    items: [],
    templateDate: null,
    overrides: [],
    hints: [],
    recheckAt: null,
  };
}

/** What stands in for a verdict while the pull request itself cannot be read. */
export function unreachable(subject: Subject, cause: string, at: string): Evaluation {
  return {
    ...blankEvaluation(subject, at),
    summary: `The pull request cannot be read now, and will be tried again. ${cause}`,
  };
}
