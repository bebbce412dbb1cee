import * as z from "zod";
import { time } from "../../github/fields.ts";
import { refusedWith } from "../../github/github-error.ts";
import { ownerAndRepo } from "../../github/names.ts";
import { readPolicyBlob } from "../../github/policy-blob.ts";
import { UNLISTED } from "../messages.ts";
import type { Attempt } from "./attempt.ts";
import { stopSpinning } from "./spinning.ts";

const endSchema = z.object({
  head: z.object({ sha: z.string() }),
  closed_at: time.nullable(),
  merged_at: time.nullable(),
  merged_by: z.object({ login: z.string() }).nullable(),
});

async function recordEnd({ github, pull, ledger }: Attempt): Promise<void> {
  const route = "GET /repos/{owner}/{repo}/pulls/{number}";
  const end = await github.rest(route, { ...ownerAndRepo(pull.repository), number: pull.number }, endSchema);
  if (end.merged_at)
    ledger.recordMerge({ by: end.merged_by?.login ?? null, at: end.merged_at, head: end.head.sha });
  else if (end.closed_at) ledger.recordClose(end.closed_at);
}

/** Leaves a pull request as it is, except that nothing keeps spinning and it holds up no other. */
export async function release(attempt: Attempt): Promise<void> {
  const { pull, memory, objects } = attempt;
  memory.update({ last: undefined, groups: [], earlier: [], rerun: false });
  await objects.report(pull, null);
  await stopSpinning(attempt, []);
  attempt.log("pull.closed", {});
}

/** GitHub deletes pull requests, such as a spammer's. A 404 alone may be a glitch, so the survey must agree. */
export function wasDeleted({ memory }: Attempt, error: unknown): boolean {
  return memory.value.reason.cause === UNLISTED && refusedWith(error, 404);
}

/** Records how a pull request ended, and releases it. */
export async function wrapUp(attempt: Attempt): Promise<void> {
  const { github, pull, ledger, memory } = attempt;
  // An outage from here on must not turn its verdict PENDING.
  memory.update({ last: undefined });
  // A merge that outran the first evaluation is the very thing that the audit must show.
  if (ledger.latestVerdict() || (await readPolicyBlob(github, pull.repository))) await recordEnd(attempt);
  await release(attempt);
}
