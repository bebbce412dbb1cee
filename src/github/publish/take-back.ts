import * as z from "zod";
import { unreachable } from "../../engine/unreachable.ts";
import { serverUrlOf } from "../api-url.ts";
import type { GitHubClient } from "../client.ts";
import { id } from "../fields.ts";
import { onRefusal } from "../github-error.ts";
import { ownerAndRepo, type PullRef } from "../names.ts";
import { markerOf, type OwnComment } from "../published-state.ts";
import { listOwnRuns, showsReport } from "./check-run.ts";
import { hasPassingStatus, publishCommitStatus } from "./commit-status.ts";
import { publish } from "./publish.ts";

const pullSchema = z.object({ state: z.string(), head: z.object({ sha: z.string() }) });

const commentSchema = z.object({
  id,
  body: z.string().default(""),
  user: z.object({ login: z.string() }).nullable(),
  performed_via_github_app: z.object({ id: z.number() }).nullish(),
});

/** Only ours are kept, since the others may be what made the pull request too large to read. */
async function listVerdictComments(github: GitHubClient, pull: PullRef): Promise<OwnComment[]> {
  const route = "GET /repos/{owner}/{repo}/issues/{issue_number}/comments";
  const query = { ...ownerAndRepo(pull.repository), issue_number: pull.number };
  const isOurs = ({ user, performed_via_github_app: app }: z.infer<typeof commentSchema>): boolean =>
    github.appId ? app?.id === github.appId : user?.login === "github-actions[bot]";
  const comments: OwnComment[] = [];
  for await (const page of github.pages(route, query, z.array(commentSchema)))
    for (const { id, body } of page.filter(isOurs))
      if (markerOf(body)?.kind === "verdict=") comments.push({ id, body, written: body });
  return comments;
}

/**
 * Ends whatever of ours passes on a pull request, for a job that has no verdict to put in its place. With a cause,
 * that is PENDING; without one, the policy is gone. The job remembers nothing and may have read no policy, so the
 * check's name is taken from what stands. Gives the names under which something was taken back.
 */
export async function takeBack(github: GitHubClient, pull: PullRef, cause: string | null): Promise<string[]> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
  const found = await github.rest(
    route,
    { ...ownerAndRepo(pull.repository), pull_number: pull.number },
    pullSchema,
  );
  if (found.state !== "open") return [];
  const head = found.head.sha;
  const listing = listVerdictComments(github, pull);
  const [runs, comments] = await Promise.all([
    listOwnRuns({ github, pull }, { commit: head }).catch(onRefusal([403], [])),
    // The check run must not wait for comments that cannot be read. That failure is thrown at the end.
    listing.catch(() => []),
  ]);
  const reports = runs.filter(showsReport);
  const nameOf = ({ body }: OwnComment): string => markerOf(body)?.checkName ?? "";
  const approving = comments.filter(({ body }) => /^.* verdict=(?:APPROVED|NOT)/.test(body)).map(nameOf);

  const ended: string[] = [];
  for (const checkName of new Set([...reports.map(({ name }) => name), ...comments.map(nameOf)])) {
    const hasStatus = await hasPassingStatus(github, pull, { name: checkName, commit: head });
    const gates = hasStatus || reports.some((run) => run.name === checkName && run.conclusion === "success");
    if (!gates && !approving.includes(checkName)) continue;
    const mode = cause === null ? "shadow" : gates ? "enforce" : "advise";
    const { repository, number: pr } = pull;
    const subject = { repository, serverUrl: serverUrlOf(github.apiUrl), pr, head, checkName, mode } as const;
    const pending = unreachable(subject, cause ?? "", new Date().toISOString());
    const own = comments.filter((comment) => nameOf(comment) === checkName);
    const published = { head, open: true, draft: false, comments: own, checkRuns: undefined };
    const writes = [
      publish(github, pull, pending, published, { quiet: true }),
      hasStatus && publishCommitStatus(github, pull, pending),
    ];
    await Promise.allSettled(writes);
    await Promise.all(writes);
    ended.push(checkName);
  }
  await listing;
  return ended;
}
