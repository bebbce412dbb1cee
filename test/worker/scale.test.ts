import { describe, expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../src/worker/durations.ts";
import { Pace } from "../../src/worker/installation/pace.ts";
import { MemoryStorage } from "../records/memory.ts";
import { isGreen, LargeInstallation } from "./large-installation.ts";

describe("the pace", () => {
  function givenPace(remaining = 5000, limit = 5000) {
    const clock = { now: 1000 * HOUR };
    const pace = new Pace(new MemoryStorage(), () => clock.now);
    pace.noteQuotas({ graphql: { limit, remaining, resetAt: clock.now + HOUR } });
    const waiting = new Set();
    const queue = (repositoryId, lane, count) => {
      for (let number = 0; number < count; number++)
        waiting.add({
          pull: { repositoryId, number },
          summary: { cost: 5 },
          queued: { lane, at: clock.now },
        });
    };
    /** The turns that are given within that time, as "repository lane". */
    const pass = (ms) => {
      const turns = [];
      const end = clock.now + ms;
      for (let at = pace.nextAt([...waiting]); at !== null && at <= end; at = pace.nextAt([...waiting])) {
        clock.now = Math.max(clock.now, at);
        for (const { entry, lane } of pace.take([...waiting])) {
          waiting.delete(entry);
          turns.push(`${entry.pull.repositoryId} ${lane}`);
        }
      }
      clock.now = end;
      return turns;
    };
    return { queue, pass };
  }

  test("puts lost deliveries and withdrawals first, and lets repositories take turns", () => {
    const { queue, pass } = givenPace();
    queue(1, "routine", 1);
    queue(1, "approved", 3);
    queue(2, "approved", 2);
    queue(3, "missed", 1);
    expect(pass(0)).toEqual(["3 missed", ...[1, 2, 1, 2, 1].map((id) => `${id} approved`), "1 routine"]);
  });

  test("takes 100 approvals back within three minutes", () => {
    const { queue, pass } = givenPace();
    queue(1, "approved", 100);
    expect(pass(3 * MINUTE)).toHaveLength(100);
  });

  test("keeps the last of the quota for them, and goes on when it is renewed", () => {
    const { queue, pass } = givenPace(1000);
    for (const lane of ["routine", "other", "signed", "approved"]) queue(1, lane, 1);
    expect(pass(HOUR - SECOND)).toEqual(["1 approved"]);
    expect(pass(SECOND)).toEqual(["1 signed", "1 other", "1 routine"]);
  });

  test("does not let one repository use up the quota", () => {
    const { queue, pass } = givenPace(1000, 1000);
    queue(1, "approved", 200);
    expect(pass(30 * MINUTE)).toHaveLength(101);
    queue(2, "approved", 40);
    expect(pass(MINUTE)).toEqual(Array(40).fill("2 approved"));
  });

  test.each([
    [1000, 16],
    [15_000, 240],
  ])("with a quota of %i, makes %i routine rechecks an hour after the first few", (limit, count) => {
    const { queue, pass } = givenPace(limit, limit);
    queue(1, "routine", 300);
    pass(0);
    expect(pass(HOUR)).toHaveLength(count);
  });
});

describe("an installation", () => {
  test("lists 40 idle repositories for two points and one call", async () => {
    const site = new LargeInstallation(5000);
    for (let index = 0; index < 40; index++) await site.addRepository(index < 2 ? 1 : 0, 1);
    await site.install();
    await site.passCron();
    const { points, calls, evaluations } = await site.costOf(10 * MINUTE);
    expect({ points, calls, evaluations }).toEqual({ points: 2, calls: 1, evaluations: 0 });
  });

  test("makes up a lost dismissal while routine rechecks have used their share", async () => {
    const site = new LargeInstallation(400);
    const { repository, signed } = await site.addRepository(12, 12);
    await site.install();
    await site.pass(6.3 * HOUR);
    await site.passCron();
    site.dismissUnannounced(signed[11]);
    expect(await site.timeUntil(() => !isGreen(signed[11]), MINUTE)).toBeLessThan(15 * MINUTE);
    await site.replaceOwner(repository);
    expect(await site.timeUntil(() => !signed.some(isGreen))).toBeLessThan(MINUTE);
  });

  test("a repository whose list always gets 502, and whose objects are down, holds up no other", async () => {
    const site = new LargeInstallation(5000);
    const broken = await site.addRepository(2, 2);
    const { repository, signed } = await site.addRepository(2, 2);
    await site.install();
    const { worker } = site;
    const answer = worker.github.fetch;
    Object.assign(worker.github, {
      fetch: (url, init) =>
        /pullRequests.*service-0/s.test(init?.body ?? "")
          ? new Response("", { status: 502 })
          : answer(url, init),
    });
    for (const pull of broken.pulls)
      worker.objectOf(pull).logic.wake = () => Promise.reject(new Error("Overloaded."));
    await site.replaceOwner(broken.repository);
    site.dismissUnannounced(signed[0]);
    await site.passCron();
    expect(signed.map(isGreen)).toEqual([false, true]);
    await site.replaceOwner(repository);
    expect(await site.timeUntil(() => !isGreen(signed[1]))).toBeLessThan(10 * SECOND);
    expect(worker.logged("survey.failed").map((line) => line.repository)).toEqual([broken.repository.name]);
    expect(worker.logged("wake.failed").length).toBeGreaterThan(0);
  });
});
