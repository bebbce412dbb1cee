// What GitHub must show, held against the model.
import assert from "node:assert/strict";
import type { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { checkOn, liveComments } from "../worker/published.ts";
import { type Expected, passes, type Timeline } from "./timeline.ts";

const CHECKS = {
  APPROVED: "success",
  "NOT REQUIRED": "success",
  REJECTED: "failure",
  PENDING: "in_progress",
};

/** GitHub lets a pull request merge on any of these. */
export const isGreen = (conclusion: string | undefined) =>
  ["success", "neutral", "skipped"].includes(conclusion);

/** A pull request that only cron found is left without comments, as after installing the App. */
function wasDelivered(github: StandIn, { number }: Pull) {
  return github.attempts.some(
    ({ status, delivery: { payload } }) =>
      status === 202 && (payload.pull_request ?? payload.issue)?.number === number,
  );
}

function checkComment(github: StandIn, pull: Pull, { verdict }: Expected) {
  const comments = liveComments(pull).map((comment) => `${comment.verdict} ${comment.head}`);
  const isDue = ["APPROVED", "REJECTED"].includes(verdict) && !pull.draft && wasDelivered(github, pull);
  const expected = isDue || comments.length > 0 ? [`${verdict} ${pull.head}`] : [];
  assert.deepEqual(
    comments,
    expected,
    `#${pull.number} shows the comments [${comments}], not [${expected}].`,
  );
}

/** No check is green for longer than the target after it should have stopped. */
export function checkNothingOverdue(github: StandIn, timeline: Timeline) {
  for (const pull of timeline.present.pulls.keys())
    assert(
      github.now() < timeline.greenUntil(pull.head) || !isGreen(checkOn(pull)),
      `#${pull.number} is still green after the target.`,
    );
}

/** Each open pull request shows the model's verdict. Those that share a head share a check, which the worst decides. */
export function checkVerdicts(github: StandIn, timeline: Timeline) {
  const open = [...timeline.present.pulls].filter(([, { isOpen }]) => isOpen);
  for (const [pull, expected] of open) {
    const sharing = open.map(([, each]) => each).filter(({ head }) => head === pull.head);
    const allowed = sharing
      .filter((each) => sharing.every(passes) || !passes(each))
      .map(({ verdict }) => CHECKS[verdict]);
    assert(
      allowed.includes(checkOn(pull)),
      `#${pull.number} shows the check ${checkOn(pull)}, not ${allowed}.`,
    );
    checkComment(github, pull, expected);
  }
}

export function checkNothingSpins(repository: Repository) {
  const heads = [...repository.pulls.values()]
    .filter(({ state }) => state === "open")
    .map(({ head }) => head);
  for (const { commit } of repository.checkRuns)
    assert(
      heads.includes(commit) || repository.checkRun(commit).status === "completed",
      `The check on ${commit} still spins.`,
    );
}
