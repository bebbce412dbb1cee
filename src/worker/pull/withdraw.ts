import type { Exchange } from "../../core/evidence/recorded.ts";
import { renderCheckRun } from "../../engine/render/check-run.ts";
import { unreachable } from "../../engine/unreachable.ts";
import { USUAL_LAG_MS } from "../../github/lag.ts";
import { publish } from "../../github/publish/publish.ts";
import type { PublishedState } from "../../github/published-state.ts";
import { describeError } from "../../text/describe-error.ts";
import { MINUTE } from "../durations.ts";
import { endsWithin } from "../time-limit.ts";
import { type Attempt, READ_WITHIN } from "./attempt.ts";
import type { Memory } from "./memory.ts";
import { publishWithGroups, requestedGroups } from "./merge-queue.ts";
import { noteInProgress, record } from "./publish.ts";

/** What a delivery said of the head or the state, unless a reading since then must have known better. */
function delivered({ heard, last, closedAt }: Memory, kind: "head" | "open"): string | undefined {
  const readAt = last?.readAt ?? closedAt ?? 0;
  return heard.find((said) => said.kind === kind && said.heardAt + USUAL_LAG_MS > readAt)?.value;
}

/** Before its first evaluation, the head may still be green from another pull request. */
async function beforeFirstEvaluation({ objects, pull, memory }: Attempt): Promise<Memory["last"]> {
  const head = delivered(memory.value, "head");
  const publishing = head && (await objects.news(pull)).publishing;
  return publishing ? { ...publishing, head, passes: true, postIds: [], readAt: 0 } : undefined;
}

async function publishPending(attempt: Attempt, cause: string, read?: PublishedState): Promise<void> {
  const { github, pull, memory, writes, objects } = attempt;
  if (delivered(memory.value, "open") === "false" || read?.open === false) return;
  const last = memory.value.last ?? (await beforeFirstEvaluation(attempt));
  if (!last) return;
  if (!github.takesWrites) throw new Error(`GitHub takes no writes until ${github.retryAt}.`);

  const head = delivered(memory.value, "head") ?? read?.head ?? last.head;
  const subject = { ...last, repository: pull.repository, pr: pull.number, head };
  const pending = unreachable(subject, cause, new Date(attempt.now()).toISOString());
  // With this as its evidence, the record replays to the same verdict.
  const evidence: Exchange[] = [{ question: "pull", args: [], failure: { kind: "awaited", message: cause } }];
  let recorded: Partial<ReturnType<typeof record>> = {};
  try {
    recorded = record(attempt, evidence, pending);
  } catch (error) {
    // An approval must not stand because its withdrawal could not be recorded.
    attempt.log("record.failed", { error: describeError(error) });
  }
  const { evaluation = pending, link } = recorded;
  if (link && link.digest === last.outage) return;

  // A delivery can be late and a read can lag, so every commit that may be the head is covered.
  const groups = requestedGroups(attempt).map(({ commit }) => commit);
  const commits = new Set(last.mode === "enforce" ? [head, read?.head ?? last.head, ...groups] : []);
  const places = [...commits].map((commit) => ({ name: last.checkName, commit }));
  noteInProgress(attempt, places);
  const report = renderCheckRun(evaluation, link);
  const others = places.slice(1).map((place) => ({ ...place, report, detailsUrl: link?.url }));
  const comments = read?.comments ?? (last.comment ? [last.comment] : []);
  const checkRuns = (read?.head === head && read.checkRuns) || [];
  const published = { head, open: true, draft: false, comments, checkRuns };
  const onHead = publish(github, pull, evaluation, published, { record: link, quiet: true, writes });
  // Pull requests that share the head, or are behind it in a merge queue, must not pass it again.
  const held = objects.hold(pull, head);
  const [{ live }] = await Promise.all([
    publishWithGroups(attempt, onHead, others, []),
    held.catch(() => null),
  ]);
  memory.update({ last: { ...last, passes: false, outage: link?.digest, comment: live } });
  attempt.log("verdict.withdrawn", { head, why: describeError(cause) });
}

/**
 * Turns the verdict PENDING, with the cause. It reads nothing from GitHub and evaluates nothing, so it works
 * where an evaluation does not. It never throws: if it fails, it is tried again before the next attempt.
 */
export async function withdraw(attempt: Attempt, cause: string, read?: PublishedState): Promise<void> {
  const { schedule } = attempt;
  try {
    await publishPending(attempt, cause, read);
    schedule.noteAnswered();
  } catch (error) {
    attempt.log("outage.unpublished", { error: describeError(error) });
    schedule.noteProblem(cause);
    schedule.postponeWithdrawal(attempt.now());
  }
}

/** Waits for a step that writes nothing. If an event is overdue meanwhile, the verdict is withdrawn first. */
export async function slowStep<Value>(attempt: Attempt, step: Promise<Value>): Promise<Value> {
  const { schedule, now } = attempt;
  const { withdrawAt } = schedule;
  if (withdrawAt !== null && !(await endsWithin(attempt, withdrawAt - now(), step)))
    await withdraw(attempt, schedule.problem);
  if (await endsWithin(attempt, schedule.startedAt + READ_WITHIN - now(), step)) return step;
  throw new Error(`The evaluation did not finish within ${READ_WITHIN / MINUTE} minutes.`);
}
