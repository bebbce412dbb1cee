import type { Pull } from "../../core/evidence/facts.ts";
import { findingFromError } from "../../core/outcome.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { USUAL_LAG_MS } from "../../github/lag.ts";
import type { PublishedState } from "../../github/published-state.ts";
import { currentHead } from "../../github/pulls.ts";
import { earliest } from "../durations.ts";
import type { News } from "../messages.ts";
import {
  type Attempt,
  isIncomplete,
  keepFacts,
  openReading,
  passes,
  type Reading,
  requiredForPass,
} from "./attempt.ts";
import { endOfUnreadable, finishClosed, releaseIfStillMissing, wasDeleted } from "./closed.ts";
import { blocking, type Gap, gapInMerge, gapsInEvidence, gapsInPull, mayLagUnseen, nextLook } from "./lag.ts";
import { findGroups, requestedGroups } from "./merge-queue.ts";
import { recordAndPublish } from "./publish.ts";
import type { AttemptResult } from "./schedule.ts";
import { slowStep, withdraw } from "./withdraw.ts";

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
