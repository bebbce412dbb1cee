import type { Evidence } from "../../../src/core/evidence/evidence.ts";
import type { Job, Run } from "../../../src/core/evidence/facts.ts";
import { HEAD } from "../../support/scenario.ts";

/** A workflow run with all that GitHub holds of it. */
export interface FakeRun {
  run: Run;
  jobs: Job[];
  /** The files of each artifact; null for one that has expired. */
  artifacts: Record<string, Record<string, string> | null>;
}

export const runUrl = (id: number | string) => `https://github.com/example/bench/actions/runs/${id}`;

export function job(name: string, conclusion: string | null = "success", attempt = 1): Job {
  return { name, attempt, completed: conclusion !== null, conclusion, startedAt: null, url: null };
}

/** A run with a higher id was created later: run 100 at 01:40 on the day of the scenario. */
export function fakeRun(
  id: number,
  jobs: Job[],
  fields: Partial<Run> = {},
  artifacts: FakeRun["artifacts"] = {},
): FakeRun {
  const run = {
    id: String(id),
    repository: "example/bench",
    workflowPath: ".github/workflows/test.yml",
    title: "Test",
    event: "pull_request",
    commit: HEAD,
    branch: "topic",
    completed: true,
    conclusion: "success",
    attempt: 1,
    createdAt: new Date(Date.parse("2026-12-01T00:00:00Z") + id * 60_000).toISOString(),
    url: runUrl(id),
    ...fields,
  };
  return { run, jobs, artifacts };
}

export function runsEvidence(fakes: FakeRun[]): Partial<Evidence> {
  const ofWorkflow = (file: string) =>
    fakes.map(({ run }) => run).filter(({ workflowPath }) => workflowPath.endsWith(`/${file}`));
  const byId = (id: string) => fakes.find(({ run }) => run.id === id);
  const artifacts = fakes
    .flatMap(({ run, artifacts }) => Object.entries(artifacts).map(([name, files]) => ({ run, name, files })))
    .map((artifact, index) => ({ ...artifact, id: String(index + 1) }));
  return {
    run: async (id) => byId(id)?.run ?? null,
    runsOn: async (file, commits) => ofWorkflow(file).filter(({ commit }) => commits.includes(commit)),
    dispatchedRuns: async (file, title) => ofWorkflow(file).filter((run) => run.title.includes(title)),
    jobs: async (id) => byId(id)?.jobs ?? [],
    artifacts: async (runId) =>
      artifacts
        .filter(({ run }) => run.id === runId)
        .map(({ id, name, files }) => ({ id, name, expired: !files })),
    artifactFiles: async (id) => artifacts.find((artifact) => artifact.id === id)?.files ?? {},
  };
}

/** The answer to `commits()` for a straight line of commits. */
export const commitsOf =
  (...ids: string[]) =>
  async () =>
    ids.map((id, index) => ({ id, parents: ids.slice(index - 1, index) }));
