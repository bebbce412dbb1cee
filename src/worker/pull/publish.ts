import { findingFromError } from "../../core/outcome.ts";
import { pullPath } from "../../dashboard/paths.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { renderGuide } from "../../engine/guide.ts";
import { type CheckRunReport, renderCheckRun } from "../../engine/render/check-run.ts";
import type { RecordLink } from "../../engine/render/comment.ts";
import { unreachable } from "../../engine/unreachable.ts";
import { publishGuide } from "../../github/comments.ts";
import { type CheckRunPlace, cancelCheckRun } from "../../github/publish/check-run.ts";
import { publish } from "../../github/publish/publish.ts";
import type { PublishedState } from "../../github/published-state.ts";
import { describeError } from "../../text/describe-error.ts";
import { listed } from "../../text/phrases.ts";
import type { Peer } from "../messages.ts";
import { watchOf } from "../watch.ts";
import { type Attempt, passes, type Reading, requiredForPass } from "./attempt.ts";
import { answerCommands } from "./commands.ts";
import { type Group, publishWithGroups, requestedGroups, verdictsAhead } from "./merge-queue.ts";

interface Recorded {
  /** As it was recorded. With no news that is an earlier one, so that nothing is rewritten. */
  evaluation: Evaluation;
  link: RecordLink & { digest: string };
}

/** Commits a verdict to the object's storage. Only what comes back from here is published. */
function record(attempt: Attempt, { exchanges }: Reading, evaluation: Evaluation): Recorded {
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
  return places.filter(
    (place) => !others.some(({ name, commit }) => name === place.name && commit === place.commit),
  );
}

/** Notes check runs before they are written, since a write may succeed without our hearing of it. */
function noteInProgress({ memory }: Attempt, places: CheckRunPlace[]): void {
  const added = without(places, memory.value.spinning);
  if (added.length > 0) memory.update({ spinning: [...memory.value.spinning, ...added] });
}

function noteCompleted({ memory }: Attempt, places: CheckRunPlace[]): void {
  const spinning = without(memory.value.spinning, places);
  if (spinning.length < memory.value.spinning.length) memory.update({ spinning });
}

/** Ends the check runs that we left in progress and no longer keep up, such as those on earlier heads. */
export async function cancelLeftovers(attempt: Attempt, kept: CheckRunPlace[]): Promise<void> {
  const { github, pull, objects, memory } = attempt;
  const { installationId, repositoryId } = pull;
  for (const place of without(memory.value.spinning, kept)) {
    await cancelCheckRun(github, pull.repository, place);
    // Another pull request may have that commit, and must then put its own verdict back.
    const reason = { cause: "check.released", delivery: memory.value.reason.delivery, quiet: true };
    await objects.signal({ ...reason, kind: "check", installationId, repositoryId, commit: place.commit });
    noteCompleted(attempt, [place]);
  }
}

/** After the re-run button, people expect to see a new run. */
function withoutCompletedRuns(published: PublishedState): PublishedState {
  return published.checkRuns?.every(({ completed }) => completed)
    ? { ...published, checkRuns: [] }
    : published;
}

/** Publishes on the head and on merge groups, and gives the check runs that it keeps up. */
async function publishVerdict(
  attempt: Attempt,
  reading: Reading,
  { evaluation, link }: Recorded,
  peers: Peer[],
  groups: Group[],
): Promise<CheckRunPlace[]> {
  const { github, pull, memory } = attempt;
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
  const last = { serverUrl, head, mode, checkName: name, comment: before?.comment };
  memory.update({ last, rerun: false });
  noteInProgress(attempt, placesOf("in_progress"));
  const published = await reading.source.published();
  const onReplace = (): void => memory.update({ last: { ...last, comment: undefined } });
  const options = { record: link, checkRun: onHead.report, quiet: !mayComment, onReplace };
  const shown = rerun ? withoutCompletedRuns(published) : published;
  const publishing = publish(github, pull, evaluation, shown, options).then((result) => {
    memory.update({ last: { ...last, comment: result.live } });
    return result;
  });
  const { checkRun, comment } = await publishWithGroups(attempt, publishing, runs.slice(1));
  noteCompleted(attempt, placesOf("completed"));

  attempt.log("verdict.published", { verdict, head, mode, record: link.digest, checkRun, comment });
  return runs;
}

async function showOutage(attempt: Attempt, reading: Reading, error: unknown): Promise<void> {
  const { github, pull, memory } = attempt;
  const { last, named } = memory.value;
  // Before the first evaluation, even the check's name is unknown; a required check that is absent blocks too.
  if (!last || !github.takesWrites || (named?.open === false && named.misses !== null)) return;

  const fresh = await reading.source.published().catch(() => null);
  const head = fresh?.head ?? (named && named.misses !== null ? named.head : last.head);
  const subject = { ...last, repository: pull.repository, pr: pull.number, head };
  const pending = unreachable(
    subject,
    findingFromError(error).message,
    new Date(reading.readAt).toISOString(),
  );
  const { evaluation, link } = record(attempt, reading, pending);
  if (link.digest === last.outage) return;

  const comments = last.comment ? [last.comment] : [];
  const published = fresh ?? { head, open: true, draft: false, comments, checkRuns: [] };
  const commits =
    last.mode === "enforce" ? [head, ...requestedGroups(attempt).map(({ commit }) => commit)] : [];
  const places = commits.map((commit) => ({ name: last.checkName, commit }));
  noteInProgress(attempt, places);
  const report = renderCheckRun(evaluation, link);
  const onGroups = places.slice(1).map((place) => ({ ...place, report, detailsUrl: link.url }));
  const onHead = publish(github, pull, evaluation, published, { record: link, quiet: true });
  await publishWithGroups(attempt, onHead, onGroups, []);
  memory.update({ last: { ...last, outage: link.digest } });
}

/** Turns the verdict PENDING, as far as GitHub takes writes, when nothing can be read. Then passes the error on. */
export async function reportOutage(attempt: Attempt, reading: Reading, error: unknown): Promise<never> {
  await showOutage(attempt, reading, error).catch((failure: unknown) =>
    attempt.log("outage.unpublished", { error: describeError(failure) }),
  );
  throw error;
}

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

async function updateGuide(attempt: Attempt, reading: Reading, evaluation: Evaluation): Promise<void> {
  if (evaluation.verdict === "NOT REQUIRED") return;
  // The verdict already says what is wrong with a policy or with evidence that the guide cannot read.
  const guide = await renderGuide(reading.evidence, attempt.packs).catch(() => null);
  const published = await reading.source.published();
  if (guide) await publishGuide(attempt.github, attempt.pull, published, evaluation.checkName, guide);
}

/** Records an evaluation, publishes it, and then says what else there is to say. */
export async function recordAndPublish(
  attempt: Attempt,
  reading: Reading,
  evaluation: Evaluation,
  groups: Group[],
): Promise<void> {
  const { memory } = attempt;
  const recorded = evaluation.configured ? record(attempt, reading, evaluation) : null;
  if (!attempt.hasNewerEvent()) memory.update({ earlier: [] });
  if (!recorded) memory.update({ last: undefined });
  // Switching the gate on must not comment on every pull request that was touched while it was off.
  if (!recorded || evaluation.mode === "shadow") memory.update({ mayComment: false });

  const reported = report(attempt, reading, evaluation, groups);
  const peers = await requiredForPass(evaluation.verdict, reported, []);
  const kept = recorded ? await publishVerdict(attempt, reading, recorded, peers, groups) : [];
  await reported;
  if (memory.value.mayComment && recorded && evaluation.mode !== "shadow") {
    const asked = reading.exchanges.length;
    await answerCommands(attempt, reading, evaluation);
    await updateGuide(attempt, reading, evaluation);
    if (reading.exchanges.length > asked) await report(attempt, reading, evaluation, groups);
  }
  await cancelLeftovers(attempt, kept);
}
