// The audit of a repository on GitHub: each pull request as it stood when it merged, with its sign-offs and runs.

import { setTimeout as sleep } from "node:timers/promises";
import { serverUrlOf } from "../../github/api-url.ts";
import type { GitHubClient } from "../../github/client.ts";
import type { Merge } from "../../github/read/as-merged.ts";
import { type Landing, readLandings, resolveRef } from "../../github/read/branch-history.ts";
import { counted } from "../../text/phrases.ts";
import { type Audit, auditOf, isWithin, release } from "./audit.ts";
import { type GitHubAuditOptions, isTemporary, MergeJudge } from "./merge-judge.ts";
import { openProgress } from "./saved-progress.ts";

/** Merges that are read together. Few enough to stay clear of GitHub's limit on concurrent calls. */
const GROUP_SIZE = 8;
const MAX_TRIES = 3;
const RETRY_MS = 1000;

/** Waits out a rate limit however long it lasts, and tries other temporary faults a few times. */
async function patiently<Result>(
  work: () => Promise<Result>,
  onNotice: (message: string) => void,
): Promise<Result> {
  for (let tries = 1; ; ) {
    try {
      return await work();
    } catch (error) {
      if (!isTemporary(error) || error.status === 401) throw error;
      const { retryAt } = error.details;
      if (!retryAt && ++tries > MAX_TRIES) throw error;
      if (retryAt) onNotice(`GitHub's rate limit is used up. Waiting until ${retryAt}.`);
      await sleep(retryAt ? Date.parse(retryAt) - Date.now() : RETRY_MS * (tries - 1));
    }
  }
}

export async function auditGitHub(
  github: GitHubClient,
  name: string,
  options: GitHubAuditOptions,
): Promise<Audit> {
  const { policy, against, presentTeams, onProgress, onNotice } = options;
  const resolve = (ref: string): ReturnType<typeof resolveRef> =>
    patiently(() => resolveRef(github, name, ref), onNotice);
  const named = options.branch === "HEAD" ? null : options.branch.replace(/^(?:refs\/)?heads\//, "");
  // A tag's name in place of a branch's would match no guarded branch, and so exempt every merge.
  const {
    repository,
    defaultBranch,
    commit: present,
  } = await resolve(named ? `refs/heads/${named}` : "HEAD");
  const tip = options.to === undefined ? present : (await resolve(options.to)).commit;
  const from = options.from === undefined ? undefined : (await resolve(options.from)).commit;
  const branch = named ?? defaultBranch;
  const all = await patiently(
    () => readLandings(github, repository, { tip, from, since: options.since }),
    onNotice,
  );
  const landings = all.filter(({ at }) => isWithin(options, at));
  const merged = landings.flatMap(({ pull, parent, ...landing }) =>
    pull && parent ? [{ ...landing, pull, parent }] : [],
  );

  const settings = [
    release,
    github.apiUrl,
    repository,
    branch,
    policy?.name,
    policy?.policy.version,
    against?.policy.version,
    presentTeams,
  ];
  const saved = await openProgress([...settings, options.since, options.from], onNotice);
  const lastOf = ({ commits }: Landing): string => commits.at(-1)?.id ?? "";
  const waiting = merged.filter((landing) => !saved.pulls.has(lastOf(landing)));
  const pulls = new Map(saved.pulls);
  let done = merged.length - waiting.length;
  if (done > 0) onNotice(`Going on after ${counted(done, "merge")} that an earlier run judged.`);

  const judge = new MergeJudge(github, repository, present, options);
  const mergeOf = ({ pull, at, parent }: (typeof merged)[number]): Merge => ({
    repository,
    number: pull.number,
    at,
    parent,
    branch,
    isDefaultBranch: branch === defaultBranch,
  });
  // The first goes alone, and shows which rules the others will need.
  for (let size = 1; waiting.length > 0; size = GROUP_SIZE) {
    const group = waiting.splice(0, size);
    await judge.readAhead(group.map(mergeOf));
    const judged = await Promise.allSettled(
      group.map(async (landing) => {
        const {
          pull: { number: pr, title, mergedBy },
          at: mergedAt,
          commits,
        } = landing;
        const result = await patiently(() => judge.judge(mergeOf(landing)), onNotice);
        const pull = {
          pr,
          title,
          mergedAt,
          mergedBy,
          commit: lastOf(landing),
          commits: commits.map(({ id }) => id),
          ...result,
        };
        pulls.set(pull.commit, pull);
        await saved.add(pull);
        onProgress(++done, merged.length);
      }),
    );
    const failed = judged.find((each) => each.status === "rejected");
    if (failed && isTemporary(failed.reason))
      throw new Error(
        `${failed.reason.message} ${done} of ${counted(merged.length, "merge")} are judged. Run the same command to go on.`,
      );
    if (failed) throw failed.reason;
  }
  await saved.remove();

  const directPushes = landings
    .filter(({ pull, parent }) => !pull || !parent)
    .flatMap(({ at, commits }) =>
      commits.map(({ id, subject, author }) => ({ commit: id, at, title: subject, author })),
    );
  const inOrder = merged.flatMap((landing) => pulls.get(lastOf(landing)) ?? []);
  const serverUrl = serverUrlOf(github.apiUrl);
  return auditOf(
    { source: "github", repository, serverUrl, branch, pulls: inOrder, directPushes, presentTeams },
    options,
  );
}
