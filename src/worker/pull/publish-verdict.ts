import { renderCheckRun } from "../../engine/render/check-run.ts";
import type { CheckRunPlace } from "../../github/publish/check-run.ts";
import { publish } from "../../github/publish/publish.ts";
import type { PublishedState } from "../../github/published-state.ts";
import type { Peer } from "../messages.ts";
import type { Attempt } from "./attempt.ts";
import { type Group, publishWithGroups, verdictsAhead } from "./merge-groups.ts";
import type { Reading } from "./reading.ts";
import type { Recorded } from "./record.ts";
import { reportForAll } from "./shared-commit.ts";
import { noteCompleted, noteSpinning } from "./spinning.ts";

/** After the re-run button, people expect to see a new run. */
function withoutCompletedRuns(standing: PublishedState): PublishedState {
  return standing.checkRuns?.every(({ completed }) => completed) ? { ...standing, checkRuns: [] } : standing;
}

/** Publishes on the head and on merge groups, and gives the check runs that it keeps up. */
export async function publishVerdict(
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
  noteSpinning(attempt, placesOf("in_progress"));
  const standing = await reading.source.standing();
  const onReplace = (): void => memory.update({ last: { ...last, comment: undefined } });
  const options = { record: link, checkRun: onHead.report, quiet: !mayComment, onReplace };
  const shown = rerun ? withoutCompletedRuns(standing) : standing;
  const publishing = publish(github, pull, evaluation, shown, options).then((published) => {
    memory.update({ last: { ...last, comment: published.live } });
    return published;
  });
  const { checkRun, comment } = await publishWithGroups(attempt, publishing, runs.slice(1));
  noteCompleted(attempt, placesOf("completed"));

  attempt.log("verdict.published", { verdict, head, mode, record: link.digest, checkRun, comment });
  return runs;
}
