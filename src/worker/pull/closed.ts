// A pull request that was merged, closed or deleted: its last records, and the end of our work on it.
import * as z from "zod";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { evaluate } from "../../engine/evaluate.ts";
import { time } from "../../github/fields.ts";
import { refusedWith } from "../../github/github-error.ts";
import { USUAL_LAG_MS } from "../../github/lag.ts";
import { ownerAndRepo } from "../../github/names.ts";
import { batchReads } from "../../github/read/batch.ts";
import { readBlobId } from "../../github/read/open-pulls.ts";
import { UNLISTED } from "../messages.ts";
import { withTimeLimit } from "../time-limit.ts";
import { type Attempt, isIncomplete, passes, READ_WITHIN, type Reading } from "./attempt.ts";
import { cancelLeftovers } from "./publish.ts";
import type { AttemptResult } from "./schedule.ts";
import { slowStep } from "./withdraw.ts";

/** About four minutes of them, which is less than the time between two crons. */
const ATTEMPTS_BEFORE_GIVING_UP_POSTS = 7;

const endSchema = z.object({
  head: z.object({ sha: z.string() }),
  closed_at: time.nullable(),
  merged_at: time.nullable(),
  merged_by: z.object({ login: z.string() }).nullable(),
});

type End = z.infer<typeof endSchema>;

function readEnd({ github, pull }: Attempt): Promise<End> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
  return github.rest(route, { ...ownerAndRepo(pull.repository), pull_number: pull.number }, endSchema);
}

/** One that stays unreadable, as with too many comments, can still be merged, and the audit must show that. */
export async function endOfUnreadable(attempt: Attempt): Promise<End | null> {
  if (attempt.schedule.attemptsInARow <= ATTEMPTS_BEFORE_GIVING_UP_POSTS) return null;
  const end = await slowStep(
    attempt,
    readEnd(attempt).catch(() => null),
  );
  return end?.merged_at || end?.closed_at ? end : null;
}

/**
 * A sign-off that is followed at once by a merge is in no evaluation yet, and the audit must still show it.
 * False if another try may read what this one could not.
 */
async function recordLastPosts(attempt: Attempt, reading: Reading, endedAt: string): Promise<boolean> {
  const { ledger, memory, packs, schedule } = attempt;
  // An evaluation that keeps dying must not keep the merge out of the record.
  if (schedule.attemptsInARow > 3) return true;
  const evaluating = withTimeLimit(
    attempt,
    "The evaluation",
    evaluate(reading.evidence, { packs }),
    READ_WITHIN,
  );
  const evaluation = await evaluating.catch(() => null);
  const lacksPosts = reading.exchanges.some(({ question, failure }) => question === "posts" && failure);
  if ((!evaluation || lacksPosts) && isIncomplete(reading)) return false;
  if (evaluation) ledger.recordLastPosts(evaluation, reading.exchanges, memory.value.earlier, endedAt);
  return true;
}

/** False if it must be tried again, as when this read lags behind the one that showed the end. */
async function recordEnd(attempt: Attempt, reading: Reading, isMerged: boolean): Promise<boolean> {
  const { ledger } = attempt;
  const end = await readEnd(attempt);
  const endedAt = end.merged_at ?? end.closed_at;
  // The delivery of a sign-off may come after that of the merge, or never.
  const last = ledger.latestVerdict()?.entry;
  const isSurprise = end.merged_at && !(last?.head === end.head.sha && passes(last.verdict));
  const mayLackPosts = endedAt && (ledger.hasUnseenPosts || isSurprise);
  if (mayLackPosts && !(await recordLastPosts(attempt, reading, endedAt))) return false;
  if (end.merged_at)
    ledger.recordMerge({ by: end.merged_by?.login ?? null, at: end.merged_at, head: end.head.sha });
  else if (end.closed_at) ledger.recordClose(end.closed_at);
  return (isMerged ? end.merged_at : end.closed_at) !== null;
}

/** Records how a pull request ended, and releases it. */
export async function finishClosed(
  attempt: Attempt,
  reading: Reading,
  isMerged: boolean,
): Promise<AttemptResult> {
  const { github, pull, ledger, memory } = attempt;
  // An outage from here on must not turn its verdict PENDING.
  memory.update({ last: undefined, closedAt: attempt.now() });
  // A merge that outran the first evaluation is the very thing that the audit must show.
  const isAudited =
    ledger.latestVerdict() || (await readBlobId(batchReads(github), pull.repository, POLICY_PATH));
  return isAudited && !(await recordEnd(attempt, reading, isMerged)) ? { retry: true } : release(attempt);
}

/** Leaves a pull request as it is, except that no check run stays in progress and it holds up no other. */
async function release(attempt: Attempt): Promise<AttemptResult> {
  const { pull, memory, objects, schedule } = attempt;
  memory.update({ last: undefined, closedAt: attempt.now(), groups: [], earlier: [], rerun: false });
  if (!attempt.hasNewerEvent()) schedule.noteClosed();
  await objects.report(pull, null);
  await cancelLeftovers(attempt, []);
  attempt.log("pull.closed", {});
  return { retry: memory.value.inProgressCheckRuns.length > 0 };
}

/** One that is new may be missing from both the list and the query, for as long as the API lags. */
export async function releaseIfStillMissing(attempt: Attempt): Promise<AttemptResult> {
  const { missingSince = attempt.now() } = attempt.memory.value;
  attempt.memory.update({ missingSince });
  const dueAt = missingSince + USUAL_LAG_MS;
  return attempt.now() < dueAt ? { dueAt } : release(attempt);
}

/** GitHub deletes pull requests, such as a spammer's. A 404 alone may be a glitch, so cron's list must agree. */
export function wasDeleted({ memory }: Attempt, error: unknown): boolean {
  return memory.value.reason.cause === UNLISTED && refusedWith(error, 404);
}
