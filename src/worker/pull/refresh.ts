import * as z from "zod";
import type { Pull } from "../../core/evidence/facts.ts";
import { findingFromError } from "../../core/outcome.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { time } from "../../github/fields.ts";
import { refusedWith } from "../../github/github-error.ts";
import { USUAL_LAG_MS } from "../../github/lag.ts";
import { ownerAndRepo } from "../../github/names.ts";
import type { PublishedState } from "../../github/published-state.ts";
import { currentHead } from "../../github/pulls.ts";
import { batchReads } from "../../github/read/batch.ts";
import { readBlobId } from "../../github/read/open-pulls.ts";
import { earliest, MINUTE } from "../durations.ts";
import { type News, UNLISTED } from "../messages.ts";
import {
  type Attempt,
  endsWithin,
  isIncomplete,
  keepFacts,
  openReading,
  passes,
  type Reading,
  requiredForPass,
  withTimeLimit,
} from "./attempt.ts";
import { blocking, type Gap, gapInMerge, gapsInEvidence, gapsInPull, mayLagUnseen, nextLook } from "./lag.ts";
import { findGroups, requestedGroups } from "./merge-queue.ts";
import { cancelLeftovers, recordAndPublish } from "./publish.ts";
import type { AttemptResult } from "./schedule.ts";
import { withdraw } from "./withdraw.ts";

/** An attempt that has not read all that it needs by then is given up. */
export const READ_WITHIN = 2 * MINUTE;
/** About four minutes of them, which is less than the time between two crons. */
const ATTEMPTS_BEFORE_GIVING_UP_POSTS = 7;

const NO_NEWS: News = { runs: [], pushes: [], justPushed: [] };

/** Evaluates the pull request as it is now, whatever the event was, and publishes the result if it still holds. */
export async function refresh(attempt: Attempt): Promise<AttemptResult> {
  const reading = openReading(attempt);
  const asked = attempt.objects.news(attempt.pull);
  const heard = asked.catch(() => NO_NEWS);
  // If this read fails, so does `evaluate`, which also says why.
  const published = await slowStep(
    attempt,
    reading.source.published().catch((error: unknown) => (wasDeleted(attempt, error) ? "deleted" : null)),
  );
  if (published === "deleted") return releaseIfStillMissing(attempt);
  if (attempt.memory.value.missingSince) attempt.memory.update({ missingSince: undefined });

  const end = published ? null : await endOfUnreadable(attempt);
  if (end) return finishClosed(attempt, reading, end.merged_at !== null);

  const news = await heard;
  const gaps = published ? await slowStep(attempt, gapsInPull(attempt, reading, news)) : [];
  const isBehind = blocking(gaps, reading.readAt).length > 0;
  // With an approval at stake it evaluates even so, or a stream of harmless events could hide the one that counts.
  if (isBehind && !(published?.open && mayBeGreen(attempt, published)))
    return waitFor(attempt, reading, gaps);
  if (published?.open === false) {
    const isMerged = (await reading.source.node()).state === "merged";
    return { ...(await finishClosed(attempt, reading, isMerged)), dueAt: nextLookFor(gaps, reading) };
  }

  const evaluation = await judge(attempt, reading);
  gaps.push(...(await gapInMerge(attempt, reading)));
  const allGaps = (): Gap[] => [...gaps, ...gapsInEvidence(reading, news)];
  if (blocking(allGaps(), reading.readAt).length > 0)
    return waitFor(attempt, reading, allGaps(), passes(evaluation.verdict));

  // Without the installation's news, it is not known whether the runs and rules that were read are the latest.
  await requiredForPass(evaluation.verdict, asked, NO_NEWS);
  const result = await publishIfCurrent(attempt, reading, evaluation);
  await asked;
  const isUnsure = mayLagUnseen(attempt, reading, news, evaluation);
  const lookAgainAt = isUnsure ? attempt.now() + USUAL_LAG_MS : null;
  return { ...result, dueAt: earliest(nextLookFor(allGaps(), reading), lookAgainAt) };
}

/** Waits for a step that writes nothing. If an event is overdue meanwhile, the verdict is withdrawn first. */
async function slowStep<Value>(attempt: Attempt, step: Promise<Value>): Promise<Value> {
  const { schedule, now } = attempt;
  const { withdrawAt } = schedule;
  if (withdrawAt !== null && !(await endsWithin(attempt, withdrawAt - now(), step)))
    await withdraw(attempt, schedule.problem);
  if (await endsWithin(attempt, schedule.startedAt + READ_WITHIN - now(), step)) return step;
  throw new Error(`The evaluation did not finish within ${READ_WITHIN / MINUTE} minutes.`);
}

async function judge(attempt: Attempt, reading: Reading): Promise<Evaluation> {
  try {
    const evaluation = await slowStep(attempt, evaluate(reading.evidence, { packs: attempt.packs }));
    const { verdict, head } = evaluation;
    attempt.log("evaluation.finished", { verdict, head, ms: attempt.now() - reading.readAt });
    return evaluation;
  } catch (error) {
    const published = await reading.source.published().catch(() => undefined);
    await withdraw(attempt, findingFromError(error).message, published);
    throw error;
  }
}

function mayBeGreen({ memory }: Attempt, { checkRuns }: PublishedState): boolean {
  // Another pull request may have left an approval on this head.
  return memory.value.last?.passes ?? checkRuns?.some(({ conclusion }) => conclusion === "success") ?? true;
}

function nextLookFor(gaps: readonly Gap[], { readAt }: Reading): number | null {
  return earliest(...gaps.map((gap) => nextLook(gap, readAt)));
}

/** The API is behind. Nothing is published from this reading, and an approval stays only if it looks safe. */
async function waitFor(
  attempt: Attempt,
  reading: Reading,
  gaps: Gap[],
  stillPasses = true,
): Promise<AttemptResult> {
  const waited = blocking(gaps, reading.readAt);
  const alarming = waited.find((gap) => gap.alarming);
  const what = (alarming ?? waited[0])?.what;
  const cause = `GitHub's API does not show ${what} yet.`;
  attempt.log("evaluation.postponed", { waitingFor: what });
  const published = await reading.source.published();
  if (published.open && mayBeGreen(attempt, published) && (alarming || !stillPasses))
    await withdraw(attempt, cause, published);
  else {
    const since = earliest(
      ...waited.map(({ heardAt }) => heardAt),
      attempt.hasNewerEvent() ? reading.readAt : null,
    );
    attempt.schedule.noteAnswered(since, cause);
  }
  return { dueAt: nextLookFor(gaps, reading) };
}

async function hasMoved({ github, pull }: Attempt, evaluated: Pull): Promise<boolean> {
  const { head, baseRef, state } = await currentHead(github, pull);
  return head !== evaluated.head || baseRef !== evaluated.baseRef || state !== "open";
}

async function publishIfCurrent(
  attempt: Attempt,
  reading: Reading,
  evaluation: Evaluation,
): Promise<AttemptResult> {
  const { verdict, configured } = evaluation;
  // A newer event makes it obsolete, unless it takes an approval back: no stream of events may hold that off.
  const isObsolete = (): boolean =>
    attempt.hasNewerEvent() && (passes(verdict) || !attempt.memory.value.last?.passes);
  const drop = (): AttemptResult => {
    attempt.schedule.noteAnswered(reading.readAt);
    return {};
  };
  if (isObsolete()) return drop();
  keepFacts(attempt, reading);
  if (!attempt.github.takesWrites) return { retry: true };

  // Nothing is recorded that cannot be published.
  const [pull] = await Promise.all([reading.evidence.pull(), reading.source.published()]);
  const queued = findGroups(attempt, pull);
  const groups = await slowStep(attempt, requiredForPass(verdict, queued, requestedGroups(attempt)));
  if (configured && (await slowStep(attempt, requiredForPass(verdict, hasMoved(attempt, pull), false))))
    return { retry: true };
  if (isObsolete()) return drop();

  await recordAndPublish(attempt, reading, evaluation, groups);
  await queued;
  return { retry: isIncomplete(reading) || groups.length < attempt.memory.value.groups.length };
}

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
async function endOfUnreadable(attempt: Attempt): Promise<End | null> {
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
async function finishClosed(attempt: Attempt, reading: Reading, isMerged: boolean): Promise<AttemptResult> {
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
async function releaseIfStillMissing(attempt: Attempt): Promise<AttemptResult> {
  const { missingSince = attempt.now() } = attempt.memory.value;
  attempt.memory.update({ missingSince });
  const dueAt = missingSince + USUAL_LAG_MS;
  return attempt.now() < dueAt ? { dueAt } : release(attempt);
}

/** GitHub deletes pull requests, such as a spammer's. A 404 alone may be a glitch, so cron's list must agree. */
function wasDeleted({ memory }: Attempt, error: unknown): boolean {
  return memory.value.reason.cause === UNLISTED && refusedWith(error, 404);
}
