import { describe, expect, test } from "vitest";
import type { Repository } from "../stand-in/world/repository.ts";
import { beforeCall, givenApproved, givenRepository, MINUTE } from "./given.ts";
import type { InProcess } from "./in-process.ts";
import { APPROVED, checkOn, PENDING, shown } from "./published.ts";
import {
  CODEOWNERS_PATH,
  config,
  openTested,
  POLICY,
  POLICY_PATH,
  runTests,
  SIGNOFF,
} from "./service-repository.ts";

/** The last `signed` of them have a sign-off. */
async function openMany(repository: Repository, count: number, signed: number) {
  const pulls = [];
  for (let index = 0; index < count; index++)
    pulls.push(await openTested(repository, { files: config(`api:2.${index}`) }));
  for (const pull of pulls.slice(count - signed)) pull.review("owner", SIGNOFF);
  return pulls;
}

/** The calls to GitHub in an hour, with cron running every ten minutes. */
async function callsInAnHour(worker: InProcess, everyTenMinutes: (round: number) => unknown = () => {}) {
  const before = worker.github.calls.length;
  for (let round = 0; round < 6; round++) {
    await everyTenMinutes(round);
    await worker.github.deliverAll();
    await worker.cron();
    await worker.pass(10 * MINUTE);
  }
  return worker.github.calls.length - before;
}

describe("runs", () => {
  test("a fork's finished run, which lists no pull request, wakes it", async () => {
    const { worker, repository } = await givenRepository();
    const pull = await repository.open({ author: "author", files: config("api:2"), fork: true });
    const run = runTests(pull, "success", false);
    pull.review("owner", SIGNOFF);
    await worker.settle();
    expect(shown(pull)).toEqual(PENDING);
    run.complete();
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("one that finishes during the first evaluation is not missed", async () => {
    const { worker, github, repository } = await givenRepository();
    const pull = await repository.open({ author: "author", files: config("api:2") });
    const run = runTests(pull, "success", false);
    pull.review("owner", SIGNOFF);
    beforeCall(worker, /CurrentHead/, () => {
      run.complete();
      return github.deliverAll();
    });
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("another workflow, and a push that touches no rules, cost no call", async () => {
    const { worker, github, repository, pull } = await givenApproved();
    const calls = github.calls.length;
    repository.addRun({ workflow: "lint.yml", commit: pull.head, jobs: [{ name: "lint" }] });
    await repository.commit("main", { "notes.txt": "unrelated" });
    await worker.settle();
    expect(github.calls).toHaveLength(calls);
  });
});

describe("many open pull requests", () => {
  test("installing goes to the signed ones first, and posts no comment", async () => {
    const guided = `${POLICY}guide: { welcome: Welcome. }\n`;
    const { worker, github, repository } = await givenRepository({ [POLICY_PATH]: guided }, false);
    const pulls = await openMany(repository, 20, 4);
    github.install([repository]);
    await worker.settle();
    expect(pulls.filter((pull) => !checkOn(pull))).toEqual(pulls.slice(10, 16));
    await worker.pass(2 * MINUTE);
    expect(pulls.filter((pull) => !checkOn(pull))).toEqual([]);
    expect(pulls.flatMap((pull) => pull.botComments())).toEqual([]);
  });
});

describe("cron", () => {
  test("wakes nothing when nothing moved", async () => {
    const { worker } = await givenApproved();
    await callsInAnHour(worker);
    const evaluations = worker.logged("evaluation.finished").length;
    expect(await callsInAnHour(worker)).toBeLessThan(40);
    expect(worker.logged("evaluation.finished")).toHaveLength(evaluations);
  });

  test("finds a change of the rules whose push was never delivered", async () => {
    const { worker, github, repository, pull } = await givenApproved();
    await callsInAnHour(worker);
    await repository.commit("main", { [CODEOWNERS_PATH]: "/config/ @writer\n" });
    github.outbox.length = 0;
    await worker.cron();
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
  });

  test("leaves a repository without a policy alone until one is pushed, even if the API lags", async () => {
    const { worker, github, repository } = await givenRepository({ [POLICY_PATH]: null }, false);
    const [pull] = await openMany(repository, 1, 1);
    github.install([repository]);
    await callsInAnHour(worker);
    expect(worker.logged("evaluation.finished")).toEqual([]);
    github.lag = 20_000;
    await repository.commit("main", { [POLICY_PATH]: POLICY });
    await worker.settle();
    await worker.pass(MINUTE);
    expect(shown(pull)).toEqual({ check: "success", comments: [] });
  });

  test("stops when the App is uninstalled", async () => {
    const { worker, github, repository } = await givenRepository({}, false);
    await openMany(repository, 15, 0);
    github.install([repository]);
    await worker.settle();
    github.enqueueDelivery("installation", {
      action: "deleted",
      installation: { id: github.installationId },
    });
    await worker.settle();
    await worker.pass(60 * MINUTE);
    expect(worker.logged("evaluation.finished")).toHaveLength(10);
  });
});
