import { expect, test } from "vitest";
import { beforeCall, givenPull } from "./given.ts";
import { APPROVED, shown } from "./published.ts";
import { POLICY, POLICY_PATH, SIGNOFF } from "./service-repository.ts";

const listsRuns = ({ path }) => path.endsWith("/runs");

test("the runs are listed, once, without waiting for the signer's role", async () => {
  const { worker, github, pull } = await givenPull();
  github.calls.length = 0;
  pull.review("owner", SIGNOFF);
  beforeCall(worker, /permission/, () => expect.poll(() => github.calls.some(listsRuns)).toBe(true));
  await github.deliverAll();
  await worker.pass(1500);
  expect(shown(pull)).toEqual(APPROVED);
  expect(github.calls.filter(listsRuns)).toHaveLength(1);
});

test.each(["paths: other/**", "since: 2030-01-01", "if: { label: deploy }"])(
  "a check that does not run reads nothing: %s",
  async (setting) => {
    const { github, pull } = await givenPull({ [POLICY_PATH]: `${POLICY}    ${setting}\n` });
    expect(pull.repository.checkRun(pull.head).status).toBe("in_progress");
    expect(github.calls.filter(listsRuns)).toEqual([]);
  },
);
