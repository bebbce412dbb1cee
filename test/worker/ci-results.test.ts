import { expect, test } from "vitest";
import { watchesRun, watchOf } from "../../src/worker/watch.ts";
import { givenPull } from "./given.ts";
import { POLICY, POLICY_PATH, SIGNOFF } from "./service-repository.ts";

async function givenSigned(checks: string, options = {}) {
  const given = await givenPull({ [POLICY_PATH]: POLICY + checks }, options);
  given.pull.review("owner", SIGNOFF);
  async function verdict() {
    await given.worker.settle();
    return /verdict=(\w+)/.exec(given.pull.botComments().at(-1).body)[1];
  }
  return { ...given, verdict };
}

test("a check run or a status from another CI brings a new verdict", async () => {
  const { repository, pull, verdict } = await givenSigned(
    "  ci-result: { with: { name: [build, scan], source: builder } }\n",
  );
  const status = { commit: pull.head, context: "scan", by: "builder[bot]" };
  repository.addStatus({ ...status, state: "pending" });
  repository.addStatus({ ...status, state: "success" });
  expect(await verdict()).toBe("PENDING");
  repository.addCheckRun("builder", { name: "build", commit: pull.head, conclusion: "success" });
  expect(await verdict()).toBe("APPROVED");
  repository.addStatus({ ...status, state: "failure" });
  repository.addStatus({ ...status, state: "success", by: "author" });
  expect(await verdict()).toBe("REJECTED");
});

test.each(["checkRuns", "commitStatuses"])("a check that reads only %s is woken by CI", (question) => {
  const watch = watchOf([{ question, args: ["head"], answer: [] }], "tip");
  const news = { id: "", workflow: "", title: "", attempt: 1, completed: false };
  expect(["head", "other"].map((commit) => watchesRun(watch, { ...news, commit }))).toEqual([true, false]);
});

test("an App that may not read statuses still judges by check runs, and says what it lacks", async () => {
  const { github, pull, verdict } = await givenSigned("  ci-result: { with: { name: unit } }\n");
  delete github.permissions.statuses;
  expect(await verdict()).toBe("APPROVED");
  expect(pull.botComments().at(-1).body).toContain("`statuses: read`");
});

test("commit messages and issues are read from GitHub", async () => {
  const { repository, pull, verdict } = await givenSigned(
    "  issue-link: {}\n  message-format: { with: { in: commits, format: dco } }\n",
    { body: "Fixes #40", message: "Raise it\n\nSigned-off-by: author <author@example.invalid>" },
  );
  repository.issues.add(41);
  expect(await verdict()).toBe("REJECTED");
  pull.editBody("author", "Fixes #41");
  expect(await verdict()).toBe("APPROVED");
});
