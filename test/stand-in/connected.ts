import { onTestFinished } from "vitest";
import { GitHubApp } from "../../src/github/app.ts";
import { gitHubPull, type ReadingOptions } from "../../src/github/read/github-pull.ts";
import { StandIn } from "./stand-in.ts";
import type { Pull } from "./world/pull.ts";
import type { RepositoryOptions } from "./world/repository.ts";

type Answer = (request: Request) => Response | undefined;

/** An object of `count` entries, such as files by path. */
export const many = (count: number, entry: (index: number) => [string, string | null]) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));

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
  const replaced = new Map<RegExp, Answer>();
  /** Answers the URLs that match in place of the stand-in, unless `answer` gives nothing. */
  const replace = (pattern: RegExp, answer: Answer) => replaced.set(pattern, answer);
  const fetch: typeof github.fetch = async (input, init) => {
    const request = new Request(input, init);
    const [, answer] = [...replaced].find(([pattern]) => pattern.test(request.url)) ?? [];
    return answer?.(request) ?? github.fetch(request);
  };
  const app = new GitHubApp({ appId, privateKey, apiUrl: github.apiUrl, fetch, now });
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
  return { clock, github, repository, app, client, refOf, read, callsOf, replace };
}
