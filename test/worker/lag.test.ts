import { describe, expect, test } from "vitest";
import { ReadBudget } from "../../src/github/read/read-budget.ts";
import { EvaluationQueue } from "../../src/worker/evaluation-queue.ts";
import { memorySchema } from "../../src/worker/pull/memory.ts";
import { givenApproved, givenPull, givenRepository, MINUTE } from "./given.ts";
import type { InProcess } from "./in-process.ts";
import { APPROVED, checkOn, liveComments, PENDING, REJECTED, shown, verdictText } from "./published.ts";
import {
  CODEOWNERS_PATH,
  config,
  HALF_TICKED,
  openTested,
  POLICY,
  POLICY_PATH,
  runTests,
  SIGNOFF,
} from "./service-repository.ts";

const LAG = 30_000;
const WITH_JOBS = { [POLICY_PATH]: POLICY.replace("commit: any", "commit: any, jobs: [unit]") };

async function after(worker: InProcess, ms: number) {
  await worker.github.deliverAll();
  await worker.pass(ms);
}

const conclusions = ({ checkRuns }) => checkRuns.map(({ conclusion }) => conclusion);
const isPullQuery = (init?: RequestInit) => String(init?.body).includes("query Pull(");

describe("while the API lags", () => {
  test.each([
    ["dismissed", "review", (post) => post.dismiss(), PENDING],
    ["edited", "review", (post) => post.edit("owner", HALF_TICKED), REJECTED],
    ["edited in its spaces by another", "comment", (post) => post.edit("writer", ` ${SIGNOFF}`), PENDING],
    ["deleted", "comment", (post) => post.delete(), PENDING],
  ])("a sign-off that is %s stops passing at once", async (_, kind, act, then) => {
    const { worker, github, pull } = await givenPull();
    const signoff = pull[kind]("owner", SIGNOFF);
    await worker.settle();
    github.lag = LAG;
    act(signoff);
    await after(worker, 1000);
    expect(shown(pull)).toEqual(PENDING);
    expect(verdictText(pull)).toContain("does not show");
    await after(worker, LAG + 10_000);
    expect(shown(pull)).toEqual(then);
    expect(verdictText(pull)).not.toContain("does not show");
  });

  test("a dismissal does not pass again, however long the lag is", async () => {
    const { worker, github, repository, signoff } = await givenApproved();
    github.lag = 5 * MINUTE;
    signoff.dismiss();
    await after(worker, 10 * MINUTE);
    expect(conclusions(repository)).toEqual(["success", null]);
  });

  test.each([5000, LAG, 3 * MINUTE])("a new sign-off gets its verdict after %i ms of it", async (lag) => {
    const { worker, github, pull } = await givenPull();
    github.lag = lag;
    pull.comment("owner", SIGNOFF);
    await after(worker, lag * 1.5 + 5000);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("a comment that changes nothing does not make an approval flicker", async () => {
    const { worker, github, pull } = await givenApproved();
    github.lag = LAG;
    const calls = github.calls.length;
    for (let count = 0; count < 6; count++) {
      pull.comment("writer", "Thanks.");
      await after(worker, 20_000);
    }
    await after(worker, 2 * MINUTE);
    expect(github.calls.slice(calls).filter(({ writes }) => writes)).toEqual([]);
  });

  test.each(["runs", "jobs"])("a run that ends is seen although its %s lag", async (kind) => {
    const { worker, github, repository } = await givenRepository(WITH_JOBS);
    const pull = await repository.open({ author: "author", files: config("api:2") });
    const run = runTests(pull, "success", false);
    pull.review("owner", SIGNOFF);
    await worker.settle();
    github.lag = { [kind]: LAG };
    run.complete();
    await after(worker, LAG + 15_000);
    expect(shown(pull)).toEqual(APPROVED);
    expect(conclusions(repository)).not.toContain("failure");
  });

  test.each([
    ["success", "failure", REJECTED],
    ["failure", "success", APPROVED],
  ])("a re-run from %s to %s counts although the list of jobs lags", async (first, second, then) => {
    const { worker, github, repository } = await givenRepository(WITH_JOBS);
    const pull = await repository.open({ author: "author", files: config("api:2") });
    const run = runTests(pull, first);
    pull.review("owner", SIGNOFF);
    await worker.settle();
    github.lag = { jobs: 3000 };
    run.rerun([{ name: "unit", conclusion: second }]);
    await after(worker, 15_000);
    expect(shown(pull)).toEqual(then);
  });

  test("a job that the list lacks at first is found, although the list looked whole", async () => {
    const policy = POLICY.replace("commit: any", "commit: any, jobs: [unit, e2e]");
    const { worker, github, repository } = await givenRepository({ [POLICY_PATH]: policy });
    const pull = await repository.open({ author: "author", files: config("api:2") });
    const run = repository.addRun({
      workflow: "test.yml",
      commit: pull.head,
      jobs: [{ name: "unit" }],
      completed: false,
    });
    pull.review("owner", SIGNOFF);
    await worker.settle();
    github.lag = { jobs: LAG };
    run.complete([{ name: "unit" }, { name: "e2e" }]);
    await after(worker, LAG + 15_000);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test.each([
    ["a red run", { runs: LAG }, (pull) => runTests(pull, "failure")],
    [
      "new owners",
      { branches: LAG },
      (pull) => pull.repository.commit("main", { [CODEOWNERS_PATH]: "/config/ @writer\n" }),
    ],
  ])("%s that it does not show yet keeps a first evaluation from approving", async (_, lag, act) => {
    const { worker, github, repository } = await givenRepository();
    const pull = await openTested(repository);
    github.outbox.length = 0;
    github.lag = lag;
    await act(pull);
    pull.review("owner", SIGNOFF);
    await after(worker, LAG + 15_000);
    expect(checkOn(pull)).toBeDefined();
    expect(conclusions(repository)).not.toContain("success");
  });

  test("a comment is not bound to a head that had been replaced, though the push's delivery is late", async () => {
    const { worker, github, pull } = await givenPull();
    github.lag = { pull: LAG };
    await pull.push(config("api:3"));
    const late = github.outbox.splice(0);
    pull.comment("owner", SIGNOFF);
    await after(worker, 5000);
    github.outbox.push(...late);
    await after(worker, MINUTE);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("a new pull request that cron does not find either is not taken for deleted", async () => {
    const { worker, github, repository, pull } = await givenApproved();
    github.lag = LAG;
    const twin = await repository.open({ author: "stranger", head: pull.head, fork: true });
    await after(worker, 1000);
    await worker.cron();
    await after(worker, 2 * MINUTE);
    expect([checkOn(twin), worker.logged("pull.closed")]).toEqual(["in_progress", []]);
  });

  test("a merge is recorded", async () => {
    const { worker, github, pull } = await givenApproved();
    github.lag = LAG;
    await pull.merge();
    await after(worker, LAG + 15_000);
    expect(worker.ledgerOf(pull).records().at(-1).entry).toMatchObject({
      kind: "merge",
      verdict: "APPROVED",
    });
  });
});

describe("while our own writes are not listed", () => {
  test.each([false, true])(
    "a quick dismissal leaves nothing green, and one comment (restart: %s)",
    async (restarts) => {
      const { worker, github, pull } = await givenPull();
      github.lag = { checks: LAG, posts: 3000 };
      const signoff = pull.review("owner", SIGNOFF);
      await after(worker, 4000);
      expect(shown(pull)).toEqual(APPROVED);
      if (restarts) worker.objectOf(pull).restart();
      signoff.dismiss();
      await after(worker, 1500);
      expect(shown(pull)).toEqual(PENDING);
      await after(worker, 2 * MINUTE);
      expect([shown(pull), pull.botComments().length]).toEqual([PENDING, 1]);
    },
  );

  test("a comment that got no answer is not posted twice", async () => {
    const { worker, github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    github.lag = LAG;
    let faults = 1;
    github.fault = ({ path, writes }) =>
      writes && path.endsWith("/comments") && faults-- > 0 ? "timeout-after-write" : undefined;
    await after(worker, 3 * MINUTE);
    expect([faults, shown(pull), pull.botComments().length]).toEqual([0, APPROVED, 1]);
  });

  test("nothing stays in progress on an earlier head", async () => {
    const { worker, github, repository } = await givenRepository();
    github.lag = { checks: LAG };
    const pull = await openTested(repository);
    await worker.settle();
    const earlier = pull.head;
    await pull.push(config("api:3"));
    await worker.settle();
    expect(checkOn(pull, earlier)).toBe("cancelled");
  });
});

describe("an approval is taken back, with the cause, if the evaluation", () => {
  test.each([
    ["dies", "dies", "run out of memory"],
    ["hangs", Number.POSITIVE_INFINITY, "taking too long"],
  ])("%s", async (_, mishap, cause) => {
    const { worker, pull } = await givenApproved();
    worker.mishap = (_object, _url, init) => (isPullQuery(init) ? mishap : undefined);
    pull.label("ready");
    await after(worker, 50_000);
    expect(shown(pull)).toEqual(PENDING);
    expect(verdictText(pull)).toContain(cause);

    worker.mishap = undefined;
    await after(worker, 5 * MINUTE);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("cannot store its record", async () => {
    const { worker, pull, signoff } = await givenApproved();
    signoff.dismiss();
    await worker.github.deliverAll();
    const { storage } = worker.objectOf(pull);
    const put = storage.put.bind(storage);
    storage.put = (key, value) => {
      if (key.startsWith("audit:")) throw new Error("The database is full.");
      put(key, value);
    };
    worker.objectOf(pull).restart();
    await after(worker, 50_000);
    expect(shown(pull)).toEqual(PENDING);
    expect(verdictText(pull)).toContain("The database is full");
  });

  test("waits too long for its turn", async () => {
    const { worker, pull, signoff } = await givenApproved();
    worker.services.evaluations.tryStart = () => false;
    worker.sharesIsolate = true;
    worker.objectOf(pull).restart();
    signoff.dismiss();
    await after(worker, 46_000);
    expect(shown(pull)).toEqual(PENDING);
  });

  test("is a new pull request's first, on a head that a closed one left green", async () => {
    const { worker, github, repository, pull } = await givenApproved();
    pull.close();
    await worker.settle();
    github.fault = ({ writes }) => (writes ? undefined : "server-error");
    const again = await repository.open({ author: "stranger", head: pull.head, fork: true });
    await worker.settle();
    expect(checkOn(again)).toBe("in_progress");
    expect(repository.checkRun(again.head).output.title).toContain("502");
  });
});

test("an evaluation that is slow, but ends in time, changes nothing", async () => {
  const { worker, github, pull } = await givenApproved();
  worker.mishap = (_object, _url, init) => (isPullQuery(init) ? 15_000 : undefined);
  const calls = github.calls.length;
  pull.label("ready");
  await after(worker, 2 * MINUTE);
  expect(github.calls.slice(calls).map(({ writes }) => writes)).toEqual(expect.not.arrayContaining([true]));
  expect(github.calls.length).toBeGreaterThan(calls);
});

test("a comment that can never be written makes no check flicker, in a merge queue either", async () => {
  const { worker, github, repository, pull } = await givenApproved();
  const group = await repository.enqueue([pull]);
  github.fault = ({ writes, path }) => (writes && path.includes("/comments") ? "invalid" : undefined);
  pull.botComments()[0].delete("writer");
  await after(worker, 5 * MINUTE);
  expect(worker.logged("evaluation.failed").length).toBeGreaterThan(3);
  expect([conclusions(repository), checkOn(pull, group)]).toEqual([["success", "success"], "success"]);
});

test("the head and the check runs that release 0.1 remembered are kept", () => {
  const named = { head: "abc", open: true, at: "2026-08-10T09:00:00.000Z", misses: 1 };
  const spinning = [{ name: "signoff", commit: "def" }];
  expect(memorySchema.parse({ named, spinning })).toMatchObject({
    heard: [
      { kind: "head", value: "abc" },
      { kind: "open", value: "true" },
    ],
    inProgressCheckRuns: spinning,
  });
});

test("evaluations in one isolate take turns: a few at once, fewer if they are large, and alone after a death", () => {
  const queue = new EvaluationQueue(2);
  const budgets = Object.fromEntries([..."abcde"].map((key) => [key, new ReadBudget()]));
  const starts = (key, now = 0) => queue.tryStart(key, now, { budget: budgets[key], alone: key === "d" });
  expect([..."abcde"].map((key) => starts(key))).toEqual([true, true, false, false, false]);
  queue.leave("a");
  budgets.b.reserve(7e6, "files");
  expect(starts("c")).toBe(false);
  queue.leave("b");
  expect([..."edc"].map((key) => starts(key))).toEqual([false, false, true]);
  queue.leave("c");
  expect([..."ed"].map((key) => starts(key))).toEqual([false, true]);
  expect([starts("e", 29_000), starts("e", 31_000)]).toEqual([false, true]);
});

describe("what an earlier policy published is ended", () => {
  test.each([
    ["is deleted", null, "cancelled", []],
    ["goes to shadow", `${POLICY}mode: shadow\n`, "cancelled", []],
    ["goes to advise", `${POLICY}mode: advise\n`, "cancelled", ["PENDING"]],
    ["renames the check", `${POLICY}check-name: review\n`, "cancelled", []],
  ])("when it %s", async (_, policy, check, comments) => {
    const { worker, repository, pull, signoff } = await givenApproved();
    const group = await repository.enqueue([pull]);
    await worker.settle();
    await repository.commit("main", { [POLICY_PATH]: policy });
    await worker.settle();
    signoff.dismiss();
    await worker.settle();
    expect([pull.head, group].map((commit) => repository.checkRun(commit, "signoff").conclusion)).toEqual([
      check,
      check,
    ]);
    const live = liveComments(pull).filter(({ post }) => post.body.startsWith("<!-- signoff "));
    expect(live.map(({ verdict }) => verdict)).toEqual(comments);
  });
});

test("our comment is recognized where `viewerDidAuthor` is false, and another App's copy is not", async () => {
  const { worker, github, pull, signoff } = await givenApproved();
  github.botsAreViewers = false;
  const copy = pull.comment("other[bot]", verdictText(pull));
  await after(worker, 11 * MINUTE);
  signoff.dismiss();
  await worker.settle();
  expect(liveComments(pull).map(({ post, verdict }) => [post === copy, verdict])).toEqual([
    [false, "PENDING"],
    [true, "APPROVED"],
  ]);
});
