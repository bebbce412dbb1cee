import type { Exchange } from "../../core/evidence/recorded.ts";
import { pullPath } from "../../dashboard/paths.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { renderGuide } from "../../engine/guide.ts";
import { type CheckRunReport, renderCheckRun } from "../../engine/render/check-run.ts";
import type { RecordLink } from "../../engine/render/comment.ts";
import { cancelCheckRun } from "../../github/publish/check-run.ts";
import { publishGuide } from "../../github/publish/comments.ts";
import { NOT_ENFORCED, publish } from "../../github/publish/publish.ts";
import { type CheckRunPlace, isSamePlace } from "../../github/publish/recent-writes.ts";
import { listed } from "../../text/phrases.ts";
import { type Peer, RELEASED } from "../messages.ts";
import { watchOf } from "../watch.ts";
import { type Attempt, passes, type Reading, requiredForPass } from "./attempt.ts";
import { answerCommands } from "./commands.ts";
import type { Memory } from "./memory.ts";
import { type Group, publishWithGroups, verdictsAhead } from "./merge-queue.ts";

interface Recorded {
  /** As it was recorded. With no news that is an earlier one, so that nothing is rewritten. */
  evaluation: Evaluation;
  link: RecordLink & { digest: string };
}

/** Commits a verdict to the object's storage. Only what comes back from here is published. */
export function record(attempt: Attempt, exchanges: readonly Exchange[], evaluation: Evaluation): Recorded {
  const { ledger, memory, pull, publicUrl } = attempt;
  const stored = ledger.recordVerdict(evaluation, exchanges, memory.value.earlier);
  const url = publicUrl ? publicUrl + pullPath(pull.repository, pull.number) : undefined;
  return { evaluation: ledger.evaluationOf(stored), link: { digest: stored.digest, url } };
}

/** A check run belongs to a commit, so it passes only if every pull request that the commit stands for does. */
function reportForAll(own: CheckRunReport, peers: readonly Peer[], relation: string): CheckRunReport {
  const holding = peers.filter(({ verdict }) => !passes(verdict));
  if (own.conclusion !== "success" || holding.length === 0) return own;
  const rejected = holding.some(({ verdict }) => verdict === "REJECTED");
  const names = listed(holding.map(({ number }) => `#${number}`));
  const title = `${rejected ? "REJECTED" : "PENDING"}: held up by ${names}, ${relation}`;
  const lines = holding.map(({ number, verdict }) => `- #${number}: ${verdict ?? "not evaluated yet"}`);
  const summary = ["This check passes once every pull request in the commit does.", "", ...lines].join("\n");
  const output = { title, summary, annotations: [] };
  return rejected
    ? { status: "completed", conclusion: "failure", output }
    : { status: "in_progress", output };
}

function without(places: readonly CheckRunPlace[], others: readonly CheckRunPlace[]): CheckRunPlace[] {
  return places.filter((place) => !others.some((other) => isSamePlace(place, other)));
}

/** Notes check runs before they are written, since a write may succeed without our hearing of it. */
export function noteInProgress({ memory }: Attempt, places: CheckRunPlace[]): void {
  const known = memory.value.inProgressCheckRuns;
  const added = without(places, known);
  if (added.length > 0) memory.update({ inProgressCheckRuns: [...known, ...added] });
}

function noteCompleted({ memory }: Attempt, places: CheckRunPlace[]): void {
  const inProgressCheckRuns = without(memory.value.inProgressCheckRuns, places);
  if (inProgressCheckRuns.length < memory.value.inProgressCheckRuns.length)
    memory.update({ inProgressCheckRuns });
}

/** Ends the check runs that we left in progress and no longer keep up, such as those on earlier heads. */
export async function cancelLeftovers(attempt: Attempt, kept: CheckRunPlace[]): Promise<void> {
  const { pull, objects, memory, writes } = attempt;
  const { installationId, repositoryId } = pull;
  for (const place of without(memory.value.inProgressCheckRuns, kept)) {
    // It stays on the list until the run that we may have made would be shown.
    if (writes.mayHaveUnlistedCheckRun(place)) continue;
    await cancelCheckRun(attempt, place);
    // Another pull request may have that commit, and must then put its own verdict back.
    const reason = { cause: RELEASED, delivery: memory.value.reason.delivery, quiet: true };
    await objects.signal({ ...reason, kind: "check", installationId, repositoryId, commit: place.commit });
    noteCompleted(attempt, [place]);
  }
}

function noteAnswered({ schedule, hasNewerEvent }: Attempt, { readAt }: Reading): void {
  schedule.noteAnswered(hasNewerEvent() ? readAt : null);
}

/** A merge queue's commits keep no approval under a name that the policy no longer enforces. */
async function retireGroups(attempt: Attempt, { configured, mode, checkName }: Evaluation): Promise<void> {
  const { last, groups } = attempt.memory.value;
  if (last?.mode !== "enforce" || (configured && mode === "enforce" && checkName === last.checkName)) return;
  for (const { commit } of groups)
    await cancelCheckRun(attempt, { name: last.checkName, commit }, { reason: NOT_ENFORCED });
}

/** Without a policy there is no verdict, and what was published under an earlier one is ended. */
async function publishNothing(
  attempt: Attempt,
  reading: Reading,
  evaluation: Evaluation,
): Promise<CheckRunPlace[]> {
  const { github, pull, memory, writes } = attempt;
  await publish(github, pull, evaluation, await reading.source.published(), { writes });
  memory.update({ last: undefined });
  noteAnswered(attempt, reading);
  return [];
}

/** Publishes on the head and on merge groups, and gives the check runs that it keeps up. */
async function publishVerdict(
  attempt: Attempt,
  reading: Reading,
  { evaluation, link }: Recorded,
  peers: Peer[],
  groups: Group[],
): Promise<CheckRunPlace[]> {
  const { github, pull, memory, writes } = attempt;
  const { serverUrl, head, mode, checkName: name, verdict } = evaluation;
  const own = renderCheckRun(evaluation, link);
  const sharing = peers.filter((peer) => peer.head === head);
  const onHead = { name, commit: head, report: reportForAll(own, sharing, "with the same head") };
  const onGroups = groups.map((group) => {
    const report = reportForAll(own, verdictsAhead(group, peers), "ahead in the merge queue");
    return { name, commit: group.commit, report, detailsUrl: link.url };
  });
  const runs = mode === "enforce" ? [onHead, ...onGroups] : [];
  const placesOf = (status: string): CheckRunPlace[] =>
    runs.filter(({ report }) => report.status === status).map(({ commit }) => ({ name, commit }));

  const { rerun, mayComment, last: before } = memory.value;
  const postIds = [...evaluation.signoffs, ...evaluation.overrides].map(({ postId }) => postId);
  let last: NonNullable<Memory["last"]> = {
    serverUrl,
    head,
    mode,
    checkName: name,
    readAt: reading.readAt,
    passes: passes(verdict) || (before?.passes ?? false),
    postIds,
    comment: before?.comment,
  };
  const note = (changes: Partial<typeof last>): void => {
    last = { ...last, ...changes };
    memory.update({ last });
  };
  let isHeadWritten = false;
  const noteCheckRunsWritten = (): void => {
    note({ passes: passes(verdict) });
    noteCompleted(attempt, placesOf("completed"));
    noteAnswered(attempt, reading);
  };
  memory.update({ last, rerun: false });
  noteInProgress(attempt, placesOf("in_progress"));
  const publishing = publish(github, pull, evaluation, await reading.source.published(), {
    record: link,
    checkRun: onHead.report,
    quiet: !mayComment,
    rerun,
    writes,
    onReplace: () => note({ comment: undefined }),
    onCheckRun: () => {
      isHeadWritten = true;
      if (groups.length === 0) noteCheckRunsWritten();
    },
  }).then((result) => {
    note({ comment: result.live });
    return result;
  });
  // A comment that cannot be written is tried again, and is no reason to withdraw the check runs.
  const checkRunOnHead = publishing.catch((error: unknown) => (isHeadWritten ? null : Promise.reject(error)));
  await publishWithGroups(attempt, checkRunOnHead, runs.slice(1));
  noteCheckRunsWritten();
  const { checkRun, comment } = await publishing;
  // The other pull requests write to the same check runs, and their writes may not be listed yet.
  writes.sawLag ||= sharing.length > 0 && checkRun === "written";

  attempt.log("verdict.published", { verdict, head, mode, record: link.digest, checkRun, comment });
  return runs;
}

/** Tells the installation's object what to wake this pull request for, and learns of its peers. */
async function report(
  { objects, pull, github }: Attempt,
  { evidence, exchanges, readAt, source }: Reading,
  { head, verdict, configured, signoffs, overrides, recheckAt, serverUrl, mode, checkName }: Evaluation,
  groups: Group[],
): Promise<Peer[]> {
  const { baseRef, rulesCommit } = await evidence.pull();
  const { baseRefName: branch, baseRef: below } = await source.node();
  return objects.report(pull, {
    head,
    verdict,
    configured,
    signed: signoffs.length + overrides.length > 0,
    baseRef,
    rulesCommit,
    layerBelow: branch !== baseRef && below ? { branch, tip: below.target } : undefined,
    readAt,
    recheckAt: recheckAt === null ? null : Date.parse(recheckAt),
    watch: watchOf(exchanges, rulesCommit),
    groups: groups.map(({ commit }) => commit),
    ahead: groups.flatMap(({ ahead }) => ahead.map(({ number }) => number)),
    publishing: configured ? { serverUrl, mode, checkName } : undefined,
    // One more call has made sure of the head.
    cost: source.cost() + 1,
    quotas: github.quotas,
  });
}

async function updateGuide(attempt: Attempt, reading: Reading, evaluation: Evaluation): Promise<void> {
  if (evaluation.verdict === "NOT REQUIRED") return;
  // The verdict already says what is wrong with a policy or with evidence that the guide cannot read.
  const guide = await renderGuide(reading.evidence, attempt.packs).catch(() => null);
  const published = await reading.source.published();
  if (guide) await publishGuide(attempt, published, evaluation.checkName, guide);
}

/** Records an evaluation, publishes it, and then says what else there is to say. */
export async function recordAndPublish(
  attempt: Attempt,
  reading: Reading,
  evaluation: Evaluation,
  groups: Group[],
): Promise<void> {
  const { memory } = attempt;
  const recorded = evaluation.configured ? record(attempt, reading.exchanges, evaluation) : null;
  if (!attempt.hasNewerEvent()) memory.update({ earlier: [] });
  await retireGroups(attempt, evaluation);
  // Switching the gate on must not comment on every pull request that was touched while it was off.
  if (!recorded || evaluation.mode === "shadow") memory.update({ mayComment: false });

  const reported = report(attempt, reading, evaluation, groups);
  const peers = await requiredForPass(evaluation.verdict, reported, []);
  const kept = recorded
    ? await publishVerdict(attempt, reading, recorded, peers, groups)
    : await publishNothing(attempt, reading, evaluation);
  await reported;
  if (memory.value.mayComment && recorded && evaluation.mode !== "shadow") {
    const asked = reading.exchanges.length;
    await answerCommands(attempt, reading, evaluation);
    await updateGuide(attempt, reading, evaluation);
    if (reading.exchanges.length > asked) await report(attempt, reading, evaluation, groups);
  }
  await cancelLeftovers(attempt, kept);
}
