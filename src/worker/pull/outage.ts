import { findingFromError } from "../../core/outcome.ts";
import { renderCheckRun } from "../../engine/render/check-run.ts";
import { unreachable } from "../../engine/unreachable.ts";
import { publish } from "../../github/publish/publish.ts";
import { describeError } from "../../text/describe-error.ts";
import type { Attempt } from "./attempt.ts";
import { askedGroups, publishWithGroups } from "./merge-groups.ts";
import type { Reading } from "./reading.ts";
import { record } from "./record.ts";
import { noteSpinning } from "./spinning.ts";

async function showOutage(attempt: Attempt, reading: Reading, error: unknown): Promise<void> {
  const { github, pull, memory } = attempt;
  const { last, named } = memory.value;
  // Before the first evaluation, even the check's name is unknown; a required check that is absent blocks too.
  if (!last || !github.takesWrites || (named?.open === false && named.misses !== null)) return;

  const fresh = await reading.source.standing().catch(() => null);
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
  const standing = fresh ?? { head, open: true, draft: false, comments, checkRuns: [] };
  const commits = last.mode === "enforce" ? [head, ...askedGroups(attempt).map(({ commit }) => commit)] : [];
  const places = commits.map((commit) => ({ name: last.checkName, commit }));
  noteSpinning(attempt, places);
  const report = renderCheckRun(evaluation, link);
  const onGroups = places.slice(1).map((place) => ({ ...place, report, detailsUrl: link.url }));
  const onHead = publish(github, pull, evaluation, standing, { record: link, quiet: true });
  await publishWithGroups(attempt, onHead, onGroups, []);
  memory.update({ last: { ...last, outage: link.digest } });
}

/** Turns the verdict PENDING, as far as GitHub takes writes, when nothing can be read. Then passes the error on. */
export async function failUnread(attempt: Attempt, reading: Reading, error: unknown): Promise<never> {
  await showOutage(attempt, reading, error).catch((failure: unknown) =>
    attempt.log("outage.unpublished", { error: describeError(failure) }),
  );
  throw error;
}
