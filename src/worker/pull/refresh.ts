import type { Pull } from "../../core/evidence/facts.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import type { PublishedState } from "../../github/published-state.ts";
import { currentHead } from "../../github/pulls.ts";
import { announce } from "./announce.ts";
import { type Attempt, type Ending, MAX_MISSES } from "./attempt.ts";
import { release, wasDeleted, wrapUp } from "./closing.ts";
import { askedGroups, findGroups } from "./merge-groups.ts";
import { failUnread } from "./outage.ts";
import { neededToPass, passes } from "./passing.ts";
import { isIncomplete, keepFacts, openReading, type Reading } from "./reading.ts";

/** Whether a delivery named a state that the API does not show yet. It may never, if the delivery was late. */
function apiLags({ memory }: Attempt, standing: PublishedState): boolean {
  const { named } = memory.value;
  if (!named || named.misses === null) return false;
  const shown = named.head === standing.head && named.open === standing.open;
  const misses = shown || named.misses >= MAX_MISSES ? null : named.misses + 1;
  memory.update({ named: { ...named, misses } });
  return misses !== null;
}

/** An overtaken evaluation is dropped, unless it takes back an approval: no stream of events may hold that off. */
function isOutdated(attempt: Attempt, { verdict }: Evaluation): boolean {
  const withdraws = !passes(verdict) && passes(attempt.ledger.latestVerdict()?.entry.verdict ?? null);
  return attempt.overtaken() && !withdraws;
}

async function hasMoved({ github, pull }: Attempt, evaluated: Pull): Promise<boolean> {
  const { head, baseRef, state } = await currentHead(github, pull);
  return head !== evaluated.head || baseRef !== evaluated.baseRef || state !== "open";
}

async function refreshOpen(attempt: Attempt, reading: Reading, lags: boolean): Promise<Ending> {
  const evaluation = await evaluate(reading.evidence, { packs: attempt.packs }).catch((error: unknown) =>
    failUnread(attempt, reading, error),
  );
  const { verdict, head, configured } = evaluation;
  keepFacts(attempt, reading);
  attempt.log("evaluation.finished", { verdict, head, ms: attempt.now() - reading.readAt });
  if (isOutdated(attempt, evaluation)) return "settled";
  if (!attempt.github.takesWrites || (lags && passes(verdict))) return "again";

  // Nothing is recorded that cannot be published.
  const [pull] = await Promise.all([reading.evidence.pull(), reading.source.standing()]);
  const queued = findGroups(attempt, pull);
  const groups = await neededToPass(verdict, queued, askedGroups(attempt));
  if (configured && (await neededToPass(verdict, hasMoved(attempt, pull), false))) return "again";
  if (isOutdated(attempt, evaluation)) return "settled";

  await announce(attempt, reading, evaluation, groups);
  await queued;
  return lags || isIncomplete(reading) || groups.length < attempt.memory.value.groups.length
    ? "again"
    : "settled";
}

/** Evaluates the pull request as it is now, whatever the event was, and publishes the result if it still holds. */
export async function refresh(attempt: Attempt): Promise<Ending> {
  const reading = openReading(attempt);
  // If this read fails, so does `evaluate`, which also records why.
  const standing = await reading.source
    .standing()
    .catch((error: unknown) => (wasDeleted(attempt, error) ? "deleted" : null));
  if (standing === "deleted") {
    await release(attempt);
    return "settled";
  }
  const lags = standing !== null && apiLags(attempt, standing);
  if (standing?.open !== false) return refreshOpen(attempt, reading, lags);
  await wrapUp(attempt);
  return lags ? "again" : "settled";
}
