import type { Evaluation } from "../../engine/evaluation.ts";
import { renderGuide } from "../../engine/guide.ts";
import { publishGuide } from "../../github/comments.ts";
import type { Peer } from "../messages.ts";
import { watchOf } from "../watch.ts";
import type { Attempt } from "./attempt.ts";
import { answerCommands } from "./commands.ts";
import type { Group } from "./merge-groups.ts";
import { neededToPass } from "./passing.ts";
import { publishVerdict } from "./publish-verdict.ts";
import type { Reading } from "./reading.ts";
import { record } from "./record.ts";
import { stopSpinning } from "./spinning.ts";

/** Tells the installation's object what to wake this pull request for, and learns of its peers. */
async function report(
  { objects, pull }: Attempt,
  { evidence, exchanges, readAt }: Reading,
  { head, verdict, configured, signoffs, overrides, recheckAt }: Evaluation,
  groups: Group[],
): Promise<Peer[]> {
  const { baseRef, rulesCommit } = await evidence.pull();
  return objects.report(pull, {
    head,
    verdict,
    configured,
    signed: signoffs.length + overrides.length > 0,
    baseRef,
    rulesCommit,
    readAt,
    recheckAt: recheckAt === null ? null : Date.parse(recheckAt),
    watch: watchOf(exchanges, rulesCommit),
    groups: groups.map(({ commit }) => commit),
    ahead: groups.flatMap(({ ahead }) => ahead.map(({ number }) => number)),
  });
}

async function keepGuide(attempt: Attempt, reading: Reading, evaluation: Evaluation): Promise<void> {
  if (evaluation.verdict === "NOT REQUIRED") return;
  // The verdict already says what is wrong with a policy or with evidence that the guide cannot read.
  const guide = await renderGuide(reading.evidence, attempt.packs).catch(() => null);
  const standing = await reading.source.standing();
  if (guide) await publishGuide(attempt.github, attempt.pull, standing, evaluation.checkName, guide);
}

/** Records an evaluation, publishes it, and then says what else there is to say. */
export async function announce(
  attempt: Attempt,
  reading: Reading,
  evaluation: Evaluation,
  groups: Group[],
): Promise<void> {
  const { memory } = attempt;
  const recorded = evaluation.configured ? record(attempt, reading, evaluation) : null;
  if (!attempt.overtaken()) memory.update({ earlier: [] });
  if (!recorded) memory.update({ last: undefined });
  // Switching the gate on must not comment on every pull request that was touched while it was off.
  if (!recorded || evaluation.mode === "shadow") memory.update({ mayComment: false });

  const reported = report(attempt, reading, evaluation, groups);
  const peers = await neededToPass(evaluation.verdict, reported, []);
  const kept = recorded ? await publishVerdict(attempt, reading, recorded, peers, groups) : [];
  await reported;
  if (memory.value.mayComment && recorded && evaluation.mode !== "shadow") {
    const asked = reading.exchanges.length;
    await answerCommands(attempt, reading, evaluation);
    await keepGuide(attempt, reading, evaluation);
    if (reading.exchanges.length > asked) await report(attempt, reading, evaluation, groups);
  }
  await stopSpinning(attempt, kept);
}
