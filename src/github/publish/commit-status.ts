import * as z from "zod";
import type { Evaluation } from "../../engine/evaluation.ts";
import { renderCheckRun } from "../../engine/render/check-run.ts";
import { clip } from "../../text/phrases.ts";
import type { GitHubClient } from "../client.ts";
import { onRefusal } from "../github-error.ts";
import { ownerAndRepo, type PullRef } from "../names.ts";
import type { CheckRunResult } from "./check-run.ts";
import { NOT_ENFORCED } from "./publish.ts";
import type { CheckRunPlace } from "./recent-writes.ts";

const MAX_DESCRIPTION = 140;

const statusSchema = z.object({ context: z.string(), state: z.string(), description: z.string().nullish() });

/** GitHub refuses a description that is too long, or has a character of four bytes, such as an emoji. */
function describe(title: string): string {
  return clip(title.replace(/[\u{10000}-\u{10ffff}]/gu, ""), MAX_DESCRIPTION);
}

async function shownStatus(
  github: GitHubClient,
  { repository }: PullRef,
  { name, commit: ref }: CheckRunPlace,
): Promise<z.infer<typeof statusSchema> | undefined> {
  const route = "GET /repos/{owner}/{repo}/commits/{ref}/statuses";
  const newestFirst = await github.list(route, { ...ownerAndRepo(repository), ref }, z.array(statusSchema));
  return newestFirst.find(({ context }) => context.toLowerCase() === name.toLowerCase());
}

/** False too where the token may not read statuses, and so has set none. */
export function hasPassingStatus(...args: Parameters<typeof shownStatus>): Promise<boolean> {
  return shownStatus(...args).then((shown) => shown?.state === "success", onRefusal([403], false));
}

/**
 * Sets a commit status that says what the check run says, under the same name. A check run from Actions joins
 * another workflow's suite, where the merge box may not show it.
 */
export function publishCommitStatus(
  github: GitHubClient,
  pull: PullRef,
  evaluation: Evaluation,
): Promise<CheckRunResult> {
  const { checkName: context, head, mode, serverUrl } = evaluation;
  const names = ownerAndRepo(pull.repository);

  async function write(): Promise<CheckRunResult> {
    const shown = await shownStatus(github, pull, { name: context, commit: head });
    // A status cannot be removed, so one that is no longer kept up is only kept from passing.
    if (mode !== "enforce" && shown?.state !== "success" && shown?.state !== "pending") return "skipped";
    const { conclusion = "pending", output } = renderCheckRun(evaluation);
    const state = mode === "enforce" ? conclusion : "error";
    const description = describe(mode === "enforce" ? output.title : NOT_ENFORCED);
    // A commit takes at most 1,000 statuses of one name.
    if (shown?.state === state && shown.description === description) return "unchanged";
    const target_url = `${serverUrl}/${pull.repository}/pull/${pull.number}`;
    await github.send("POST /repos/{owner}/{repo}/statuses/{sha}", {
      ...names,
      sha: head,
      context,
      state,
      description,
      target_url,
    });
    return "written";
  }
  return write().catch(onRefusal([403], mode === "enforce" ? "forbidden" : "skipped"));
}
