import * as z from "zod";
import type { Evidence } from "../core/evidence/evidence.ts";
import type { Evaluation } from "../engine/evaluation.ts";
import { apiUrlOf, DEFAULT_API_URL } from "../github/api-url.ts";
import { GitHubClient } from "../github/client.ts";
import type { PullRef } from "../github/names.ts";
import type { CheckRunResult } from "../github/publish/check-run.ts";
import { publishCommitStatus } from "../github/publish/commit-status.ts";
import { publish } from "../github/publish/publish.ts";
import { takeBack } from "../github/publish/take-back.ts";
import { gitHubPull } from "../github/read/github-pull.ts";
import { gitHubFiles } from "../github/read/repository.ts";
import type { SharedSource } from "../policy/extends.ts";
import { describeError } from "../text/describe-error.ts";
import { listed, shortCommit } from "../text/phrases.ts";

const PULL_URL =
  /^(?<scheme>https?:\/\/)?(?<host>[\w.:-]+)\/(?<repository>[\w.-]+\/[\w.-]+)\/pull\/(?<number>[1-9]\d{0,8})(?:[/?#].*)?$/i;

const REPOSITORY_URL =
  /^(?<scheme>https?:\/\/)?(?<host>[\w.:-]+)\/(?<repository>[\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/i;

export interface RemoteOptions {
  apiUrl?: string;
  at?: string;
  /** The App that the token belongs to, by which its own check runs and comments are known. */
  appId?: number;
}

function apiUrlFor(scheme: string, host: string | undefined, options: RemoteOptions): string {
  const usual = apiUrlOf(scheme + host);
  // The token goes only to a host that was named as the API, never to one that a pasted link happens to have.
  const apiUrl =
    options.apiUrl || process.env.GITHUB_API_URL || (usual.endsWith("//api.github.com") && DEFAULT_API_URL);
  if (!apiUrl)
    throw new Error(`${host} is not github.com. If it is your GitHub server, add --api-url ${usual}.`);
  if (!z.url({ protocol: /^https?$/ }).safeParse(apiUrl).success) {
    throw new Error(`The API's URL must start with https://, and ${apiUrl} does not.`);
  }
  return apiUrl;
}

export function tokenFromEnvironment(): string {
  const token = (process.env.GITHUB_TOKEN || process.env.GH_TOKEN)?.trim();
  if (!token)
    throw new Error("Set GITHUB_TOKEN. GitHub's GraphQL API needs a token even for a public repository.");
  if (/[^!-~]/.test(token))
    throw new Error("GITHUB_TOKEN holds a space, a line break or another stray character.");
  return token;
}

function clientFor(apiUrl: string, { appId }: RemoteOptions): GitHubClient {
  const token = tokenFromEnvironment();
  return new GitHubClient({ appId, token: async () => token }, { apiUrl });
}

export function locatePull(url: string, options: RemoteOptions): { apiUrl: string; pull: PullRef } {
  const { scheme = "https://", host, repository, number } = PULL_URL.exec(url.trim())?.groups ?? {};
  if (!repository)
    throw new Error(`${url} is not a pull request's URL, such as https://github.com/OWNER/NAME/pull/7.`);
  return { apiUrl: apiUrlFor(scheme, host, options), pull: { repository, number: Number(number) } };
}

function connect(url: string, options: RemoteOptions): { github: GitHubClient; pull: PullRef } {
  const { apiUrl, pull } = locatePull(url, options);
  return { github: clientFor(apiUrl, options), pull };
}

export function connectRepository(
  url: string,
  options: RemoteOptions,
): { github: GitHubClient; repository: string; shared: SharedSource } {
  const { scheme = "https://", host, repository } = REPOSITORY_URL.exec(url.trim())?.groups ?? {};
  if (!repository)
    throw new Error(`${url} is not a repository's URL, such as https://github.com/OWNER/NAME.`);
  const github = clientFor(apiUrlFor(scheme, host, options), options);
  const { sharedFile } = gitHubFiles(github, repository);
  return { github, repository, shared: { repository, sharedFile } };
}

export async function remoteEvidence(url: string, options: RemoteOptions): Promise<Evidence> {
  const { github, pull } = connect(url, options);
  return gitHubPull(github, pull, { now: options.at ?? new Date().toISOString() }).evidence;
}

/** A job's or an App's, and not a person's. */
function isBotToken(): boolean {
  return tokenFromEnvironment().startsWith("ghs_");
}

/** Leaves no approval standing when there is no verdict to publish. `cause` is null if the policy is gone. */
export async function takeBackRemotely(
  url: string,
  options: RemoteOptions,
  cause: string | null,
): Promise<void> {
  if (!isBotToken()) return;
  const { github, pull } = connect(url, options);
  try {
    const names = await takeBack(github, pull, cause);
    if (names.length > 0) console.error(`The earlier verdict of ${listed(names)} was taken back.`);
  } catch (error) {
    console.error(`An earlier verdict may still stand. ${describeError(error)}`);
  }
}

export async function publishRemotely(
  url: string,
  options: RemoteOptions,
  evaluation: Evaluation,
): Promise<void> {
  const { github, pull } = connect(url, options);
  // Nothing keeps two runs of the CLI apart, so what stands is read again just before writing.
  const published = await gitHubPull(github, pull, { now: evaluation.at }).published();
  if (published.head !== evaluation.head) {
    throw new Error(
      `Nothing was published: the head moved to ${shortCommit(published.head)} meanwhile. Run it again.`,
    );
  }
  // A person's token sets no status: nothing would keep it up, and it could block the merge for good.
  const setsStatus = published.open && isBotToken();
  const writes = [
    publish(github, pull, evaluation, published),
    setsStatus ? publishCommitStatus(github, pull, evaluation) : ("skipped" as const),
  ] as const;
  // A failure of one must not leave an approval standing in the other.
  await Promise.allSettled(writes);
  const [{ checkRun, comment }, status] = await Promise.all(writes);
  const outcome = (result: CheckRunResult, permission: string): string =>
    result === "forbidden" ? `not written, since the token lacks \`${permission}: write\`` : result;
  console.error(
    `Comment: ${comment}. Check run: ${outcome(checkRun, "checks")}. Commit status: ${outcome(status, "statuses")}.`,
  );
}
