import * as z from "zod";
import type { Pull } from "../../core/evidence/facts.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { time } from "../../github/fields.ts";
import { refusedWith } from "../../github/github-error.ts";
import { ownerAndRepo } from "../../github/names.ts";
import { readPolicyBlob } from "../../github/policy-blob.ts";
import type { PublishedState } from "../../github/published-state.ts";
import { currentHead } from "../../github/pulls.ts";
import { UNLISTED } from "../messages.ts";
import {
  type Attempt,
  type AttemptResult,
  isIncomplete,
  keepFacts,
  MAX_MISSES,
  openReading,
  passes,
  type Reading,
  requiredForPass,
} from "./attempt.ts";
import { findGroups, requestedGroups } from "./merge-queue.ts";
import { cancelLeftovers, recordAndPublish, reportOutage } from "./publish.ts";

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

/** Leaves a pull request as it is, except that no check run stays in progress and it holds up no other. */
async function release(attempt: Attempt): Promise<void> {
  const { pull, memory, objects } = attempt;
  memory.update({ last: undefined, groups: [], earlier: [], rerun: false });
  await objects.report(pull, null);
  await cancelLeftovers(attempt, []);
  attempt.log("pull.closed", {});
}

/** GitHub deletes pull requests, such as a spammer's. A 404 alone may be a glitch, so the survey must agree. */
function wasDeleted({ memory }: Attempt, error: unknown): boolean {
  return memory.value.reason.cause === UNLISTED && refusedWith(error, 404);
}

/** Records how a pull request ended, and releases it. */
async function finishClosed(attempt: Attempt): Promise<void> {
  const { github, pull, ledger, memory } = attempt;
  // An outage from here on must not turn its verdict PENDING.
  memory.update({ last: undefined });
  // A merge that outran the first evaluation is the very thing that the audit must show.
  if (ledger.latestVerdict() || (await readPolicyBlob(github, pull.repository))) await recordEnd(attempt);
  await release(attempt);
}

/** Whether a delivery named a state that the API does not show yet. It may never, if the delivery was late. */
function apiLags({ memory }: Attempt, published: PublishedState): boolean {
  const { named } = memory.value;
  if (!named || named.misses === null) return false;
  const shown = named.head === published.head && named.open === published.open;
  const misses = shown || named.misses >= MAX_MISSES ? null : named.misses + 1;
  memory.update({ named: { ...named, misses } });
  return misses !== null;
}

/** An overtaken evaluation is dropped, unless it takes back an approval: no stream of events may hold that off. */
function isOutdated(attempt: Attempt, { verdict }: Evaluation): boolean {
  const withdraws = !passes(verdict) && passes(attempt.ledger.latestVerdict()?.entry.verdict ?? null);
  return attempt.hasNewerEvent() && !withdraws;
}

async function hasMoved({ github, pull }: Attempt, evaluated: Pull): Promise<boolean> {
  const { head, baseRef, state } = await currentHead(github, pull);
  return head !== evaluated.head || baseRef !== evaluated.baseRef || state !== "open";
}

async function refreshOpen(attempt: Attempt, reading: Reading, lags: boolean): Promise<AttemptResult> {
  const evaluation = await evaluate(reading.evidence, { packs: attempt.packs }).catch((error: unknown) =>
    reportOutage(attempt, reading, error),
  );
  const { verdict, head, configured } = evaluation;
  keepFacts(attempt, reading);
  attempt.log("evaluation.finished", { verdict, head, ms: attempt.now() - reading.readAt });
  if (isOutdated(attempt, evaluation)) return "done";
  if (!attempt.github.takesWrites || (lags && passes(verdict))) return "again";

  // Nothing is recorded that cannot be published.
  const [pull] = await Promise.all([reading.evidence.pull(), reading.source.published()]);
  const queued = findGroups(attempt, pull);
  const groups = await requiredForPass(verdict, queued, requestedGroups(attempt));
  if (configured && (await requiredForPass(verdict, hasMoved(attempt, pull), false))) return "again";
  if (isOutdated(attempt, evaluation)) return "done";

  await recordAndPublish(attempt, reading, evaluation, groups);
  await queued;
  return lags || isIncomplete(reading) || groups.length < attempt.memory.value.groups.length
    ? "again"
    : "done";
}

/** Evaluates the pull request as it is now, whatever the event was, and publishes the result if it still holds. */
export async function refresh(attempt: Attempt): Promise<AttemptResult> {
  const reading = openReading(attempt);
  // If this read fails, so does `evaluate`, which also records why.
  const published = await reading.source
    .published()
    .catch((error: unknown) => (wasDeleted(attempt, error) ? "deleted" : null));
  if (published === "deleted") {
    await release(attempt);
    return "done";
  }
  const lags = published !== null && apiLags(attempt, published);
  if (published?.open !== false) return refreshOpen(attempt, reading, lags);
  await finishClosed(attempt);
  return lags ? "again" : "done";
}
