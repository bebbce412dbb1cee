import { describe, expect, test } from "vitest";
import { RATE_LIMIT_SECONDS } from "../stand-in/faults.ts";
import { givenApproved, MINUTE } from "./given.ts";
import { APPROVED, checkOn, PENDING, REJECTED, shown, verdictText } from "./published.ts";
import { HALF_TICKED } from "./service-repository.ts";

async function givenQueued() {
  const given = await givenApproved();
  const group = await given.repository.enqueue([given.pull]);
  await given.worker.settle();
  expect(checkOn(given.pull, group)).toBe("success");
  return { ...given, group };
}

describe("an approval is taken back although", () => {
  test("the installation's object cannot be reached", async () => {
    const { worker, github, pull, signoff } = await givenApproved();
    signoff.edit("owner", HALF_TICKED);
    await github.deliverAll();
    worker.isUnreachable = () => true;
    await worker.pass(MINUTE);
    expect(shown(pull)).toEqual(REJECTED);
    expect(worker.logged("evaluation.failed").length).toBeGreaterThan(1);
  });

  test.each([
    ["the merge queue cannot be read", /query Queue/, "failure"],
    ["comments cannot be written", /^(POST|PATCH) \S+comments/, "failure"],
    ["nothing can be read", /^GET|^POST \S+graphql/, "in_progress"],
  ])("%s, on the queue's commit too", async (_, failing, check) => {
    const { worker, pull, signoff, group } = await givenQueued();
    worker.onCall = (_object, url, init) => {
      if (failing.test(`${init.method} ${url} ${init.body}`)) throw new Error("The connection was lost.");
    };
    signoff.edit("owner", HALF_TICKED);
    await worker.settle();
    expect([checkOn(pull), checkOn(pull, group)]).toEqual([check, check]);

    worker.onCall = undefined;
    await worker.pass(MINUTE);
    expect([shown(pull), checkOn(pull, group)]).toEqual([REJECTED, "failure"]);
  });

  test("GraphQL's own rate limit is used up", async () => {
    const { worker, github, pull } = await givenApproved();
    github.fault = ({ path }) => (path === "/graphql" ? "rate-limit" : undefined);
    pull.label("ready");
    await worker.settle();
    expect(shown(pull)).toEqual(PENDING);
    expect(verdictText(pull)).toContain("rate limit");

    github.fault = undefined;
    await worker.pass(RATE_LIMIT_SECONDS * 1000);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("GitHub refuses the check run's report", async () => {
    const { worker, github, repository, pull, signoff } = await givenApproved();
    let refusals = 1;
    github.fault = ({ writes, path }) =>
      writes && path.includes("check-runs") && refusals-- > 0 ? "invalid" : undefined;
    signoff.edit("owner", HALF_TICKED);
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    expect(repository.checkRun(pull.head).output.summary).toContain("GitHub refused");

    const runs = repository.checkRuns.length;
    pull.label("ready");
    await worker.settle();
    expect(repository.checkRuns).toHaveLength(runs);
  });
});
