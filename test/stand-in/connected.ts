import { onTestFinished } from "vitest";
import { gitHubPull, type ReadingOptions } from "../../src/evidence/github/github-pull.ts";
import { GitHubApp } from "../../src/github/app.ts";
import { StandIn } from "./stand-in.ts";
import type { Pull } from "./world/pull.ts";
import type { RepositoryOptions } from "./world/repository.ts";

/** For one test: a stand-in with a repository, and the App connected to it. What it cannot serve fails the test. */
export async function connected(options: RepositoryOptions = {}) {
  const clock = { now: Date.parse("2026-12-01T12:00:00Z") };
  const now = () => clock.now;
  const github = new StandIn({ now });
  const repository = await github.addRepository("example/bench", {
    files: { "README.md": "Bench\n" },
    ...options,
  });
  const { id: appId, privateKey } = github.app;
  const app = new GitHubApp({ appId, privateKey, apiUrl: github.apiUrl, fetch: github.fetch, now });
  const client = app.installation(github.installationId);
  const refOf = (pull: Pull) => ({ repository: pull.repository.name, number: pull.number });
  const read = (pull: Pull, reading: Partial<ReadingOptions> = {}) =>
    gitHubPull(client, refOf(pull), { now: new Date(now()).toISOString(), ...reading });
  onTestFinished(async () => {
    await github.close();
    if (github.unknownRoutes.length > 0) throw new Error(github.unknownRoutes.join("\n"));
  });
  /** The calls that `work` makes, besides getting a token. */
  async function callsOf(work: () => Promise<unknown>) {
    const before = github.calls.length;
    await work();
    return github.calls.slice(before).filter(({ path }) => !path.endsWith("/access_tokens"));
  }
  return { clock, github, repository, app, client, refOf, read, callsOf };
}
