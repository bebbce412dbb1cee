import { abortAllDurableObjects, runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { describe, expect, test, vi } from "vitest";
import { MAX_EVALUATIONS_AT_ONCE } from "../../src/worker/evaluation-queue.ts";
import { many } from "../stand-in/connected.ts";
import { deployed, objectOf, stopClock } from "./in-workerd.ts";
import { APPROVED, checkOn, PENDING, shown, verdictText } from "./published.ts";
import { addServiceRepository, config, openTested, SIGNOFF } from "./service-repository.ts";

const advance = (ms: number) => vi.setSystemTime(Date.now() + ms);

/** Delivers what is waiting, and runs the pull request's alarm that much later. */
async function evaluate(pull, ms = 5000) {
  await pull.repository.world.deliverAll();
  advance(ms);
  await runDurableObjectAlarm(objectOf(pull));
}

async function givenApproved(options = {}) {
  stopClock();
  const { github } = await deployed();
  const pull = await openTested(await addServiceRepository(github), options);
  const signoff = pull.review("owner", SIGNOFF);
  await evaluate(pull, 60_000);
  expect(shown(pull)).toEqual(APPROVED);
  return { github, pull, signoff };
}

describe("the check stops being green, and says why, if the evaluation", () => {
  test("dies", async () => {
    const { github, pull, signoff } = await givenApproved();
    signoff.dismiss();
    // The query stays open until the object is gone. The client's own time limit would take 20 s more.
    let isDead = false;
    github.fault = async ({ path }) => {
      if (path !== "/graphql") return undefined;
      while (!isDead) await scheduler.wait(10);
      return "timeout";
    };
    const dying = evaluate(pull).catch(() => "died");
    await vi.waitFor(() => expect(github.calls.at(-1).status).toBe(0), { timeout: 15_000 });
    await abortAllDurableObjects();
    isDead = true;
    expect([await dying, shown(pull)]).toEqual(["died", APPROVED]);

    const alarmAt = await runInDurableObject(objectOf(pull), (_, { storage }) => storage.getAlarm());
    expect(alarmAt - Date.now()).toBeLessThanOrEqual(10_000);
    const calls = github.calls.length;
    await evaluate(pull, 10_000);
    expect(shown(pull)).toEqual(PENDING);
    expect(verdictText(pull)).toContain("stopped before it finished");
    expect(github.calls.slice(calls).map(({ writes }) => writes)).toEqual([true, true]);
  });

  test("hangs", async () => {
    const { github, pull } = await givenApproved();
    pull.label("ready");
    let whileHanging: unknown;
    github.fault = async ({ path }) => {
      if (path !== "/graphql" || whileHanging) return;
      await vi.waitFor(() => expect(shown(pull)).toEqual(PENDING), { timeout: 15_000 });
      whileHanging = verdictText(pull);
    };
    await evaluate(pull, 44_800);
    expect(whileHanging).toContain("taking too long");
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("meets 550 comments of 60,000 characters", async () => {
    const { github, pull, signoff } = await givenApproved();
    const long = "word ".repeat(12_000);
    github.events = ["pull_request_review"];
    for (let count = 0; count < 550; count++) pull.comment("visitor", long);
    signoff.dismiss();
    await evaluate(pull);
    expect(shown(pull)).toEqual(PENDING);
    expect(verdictText(pull)).toMatch(/With its comments, .* more than the \d+ MB/);
  });

  test("meets six 4 MB files that were edited after the sign-off", async () => {
    const filler = "Some text.\n".repeat(370_000);
    const files = (version) => many(6, (index) => [`config/${index}.txt`, `${index} ${version}\n${filler}`]);
    const { pull } = await givenApproved({ files: files(1) });
    await pull.push(files(2));
    await evaluate(pull);
    expect(checkOn(pull)).toBe("failure");
    expect(verdictText(pull)).toMatch(/With its files, .* more than the \d+ MB/);
  });
});

test("of many pull requests that wake together, only a few are evaluated at once", async () => {
  const { github } = await deployed();
  const repository = await addServiceRepository(github);
  const pulls = [];
  for (let index = 0; index < 2 * MAX_EVALUATIONS_AT_ONCE; index++)
    pulls.push(await repository.open({ author: "author", files: config(`api:2.${index}`) }));
  let [started, isOpen] = [0, false];
  github.fault = async ({ path }) => {
    if (path !== "/graphql" || isOpen) return;
    started++;
    while (!isOpen) await scheduler.wait(20);
  };
  await github.deliverAll();
  await vi.waitFor(() => expect(started).toBeGreaterThanOrEqual(MAX_EVALUATIONS_AT_ONCE), {
    timeout: 15_000,
  });
  await scheduler.wait(300);
  expect(started).toBe(MAX_EVALUATIONS_AT_ONCE);
  isOpen = true;
  await vi.waitFor(() => expect(pulls.filter((pull) => !checkOn(pull))).toEqual([]), { timeout: 60_000 });
});
