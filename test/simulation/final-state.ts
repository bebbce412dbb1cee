import assert from "node:assert/strict";
import { evaluate } from "../../src/engine/evaluate.ts";
import type { Evaluation } from "../../src/engine/evaluation.ts";
import { deservesComment } from "../../src/engine/render/comment.ts";
import { GitHubClient } from "../../src/github/client.ts";
import { gitHubPull } from "../../src/github/read/github-pull.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { packs } from "../support/packs.ts";
import { checkOn, liveComments } from "../worker/published.ts";
import { meritOf } from "./merit.ts";

const CHECKS = { APPROVED: "success", REJECTED: "failure", PENDING: "in_progress" };

/** With nothing kept or cached from the history. */
function freshEvaluation(github: StandIn, { repository, number }: Pull) {
  const token = github.issueToken("ghs", { kind: "installation", login: github.botLogin });
  const client = new GitHubClient({ appId: github.app.id, token: async () => token }, github);
  const now = new Date(github.now()).toISOString();
  return evaluate(gitHubPull(client, { repository: repository.name, number }, { now }).evidence, { packs });
}

/** A pull request that only the first survey found is left without comments, as after installing the App. */
function wasDelivered(github: StandIn, { number }: Pull) {
  return github.attempts.some(
    ({ status, delivery: { payload } }) =>
      status === 202 && (payload.pull_request ?? payload.issue)?.number === number,
  );
}

function checkComment(github: StandIn, pull: Pull, evaluation: Evaluation) {
  const comments = liveComments(pull).map(({ verdict, head }) => `${verdict} ${head}`);
  const isDue = deservesComment(evaluation) && !pull.draft && wasDelivered(github, pull);
  const expected = isDue || comments.length > 0 ? [`${evaluation.verdict} ${pull.head}`] : [];
  assert.deepEqual(
    comments,
    expected,
    `#${pull.number} shows the comments [${comments}], not [${expected}].`,
  );
}

/** Once all is quiet, GitHub must show what a fresh evaluation says. Gives those verdicts. */
export async function checkFinalState(github: StandIn, repository: Repository) {
  const open = [...repository.pulls.values()].filter(({ state }) => state === "open");
  const evaluations = await Promise.all(open.map((pull) => freshEvaluation(github, pull)));
  for (const [index, pull] of open.entries()) {
    const { verdict, summary } = evaluations[index];
    const { signed, tested } = await meritOf(pull);
    assert.equal(
      verdict === "APPROVED",
      signed && tested,
      `#${pull.number} is wrongly ${verdict}: ${summary}`,
    );
    checkComment(github, pull, evaluations[index]);

    const shared = evaluations.filter(({ head }) => head === pull.head).map((each) => CHECKS[each.verdict]);
    const allowed = shared.every((check) => check === "success")
      ? shared
      : shared.filter((check) => check !== "success");
    assert(
      allowed.includes(checkOn(pull)),
      `#${pull.number} shows the check ${checkOn(pull)}, not ${allowed}.`,
    );
  }
  for (const { commit } of repository.checkRuns) {
    const isHead = open.some(({ head }) => head === commit);
    assert(
      isHead || repository.checkRun(commit).status === "completed",
      `The check on ${commit} still spins.`,
    );
  }
  assert.deepEqual(github.unknownRoutes, []);
  return evaluations.map(({ verdict }) => verdict);
}
