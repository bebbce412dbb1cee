import { describe, expect, test } from "vitest";
import { givenApproved, givenRepository, MINUTE } from "./given.ts";
import { checkOn, shown } from "./published.ts";
import { config, HALF_TICKED, openTested, SIGNOFF } from "./service-repository.ts";

describe("two pull requests with one head", () => {
  test("pass only when both do", async () => {
    const { worker, repository, pull } = await givenApproved();
    await repository.commit("stable", {});
    const twin = await repository.open({ author: "author", head: pull.head, base: "stable" });
    await worker.settle();
    expect(checkOn(twin)).toBe("in_progress");

    pull.comment("writer", "/signoff recheck");
    await worker.settle();
    expect(shown(pull)).toEqual({ check: "in_progress", comments: ["APPROVED"] });
    expect(repository.checkRun(pull.head).output.title).toContain(`#${twin.number}`);

    twin.review("owner", SIGNOFF);
    await worker.settle();
    expect(checkOn(twin)).toBe("success");
  });

  test("one that needs no sign-off does not pass the other, even from another fork", async () => {
    const { worker, repository } = await givenRepository();
    await repository.commit("scratch", {});
    const guarded = await openTested(repository, { fork: true });
    guarded.review("owner", HALF_TICKED);
    await worker.settle();
    await repository.open({ author: "stranger", head: guarded.head, base: "scratch", fork: true });
    await worker.settle();
    expect(checkOn(guarded)).toBe("failure");
    expect(repository.checkRuns.map(({ conclusion }) => conclusion)).not.toContain("success");
  });

  test.each(["closes", "moves on"])("the approved one passes again once the other %s", async (how) => {
    const { worker, repository, pull } = await givenApproved();
    await repository.commit("stable", {});
    const twin = await repository.open({ author: "author", head: pull.head, base: "stable" });
    await worker.settle();
    await (how === "closes" ? twin.close() : twin.push(config("api:3")));
    await worker.settle();
    expect(checkOn(pull)).toBe("success");
  });
});

test("a pull request that GitHub deleted holds up no other, and is not asked for again", async () => {
  const { worker, repository, pull } = await givenApproved();
  const spam = await repository.open({ author: "stranger", head: pull.head, fork: true });
  await worker.settle();
  expect(checkOn(pull)).toBe("in_progress");
  repository.pulls.delete(spam.number);
  for (let round = 0; round < 2; round++) {
    await worker.cron();
    await worker.pass(10 * MINUTE);
  }
  expect(checkOn(pull)).toBe("success");
  expect(worker.logged("evaluation.failed")).toEqual([]);
  expect(worker.logged("pull.closed")).toHaveLength(1);
});

describe("a merge queue", () => {
  test("gets the check on its own commit, from all the queued verdicts", async () => {
    const { worker, repository, pull: first, signoff } = await givenApproved();
    const second = await openTested(repository, { files: { "README.md": "Needs no sign-off." } });
    await worker.settle();
    const group = await repository.enqueue([first, second]);
    await worker.settle();
    expect(repository.queue.map(({ commit }) => checkOn(first, commit))).toEqual(["success", "success"]);

    signoff.edit("owner", HALF_TICKED);
    await worker.settle();
    expect(checkOn(second, group)).toBe("failure");
    expect(checkOn(second)).toBe("success");
  });

  test("waits for a pull request ahead that no delivery has told of", async () => {
    const { worker, github, repository, pull } = await givenApproved();
    const unknown = await openTested(repository, { files: { "config/other.yaml": "on: true\n" } });
    github.outbox.length = 0;
    const group = await repository.enqueue([unknown, pull]);
    github.outbox.shift();
    await worker.settle();
    expect(checkOn(pull, group)).toBe("in_progress");
    unknown.review("owner", SIGNOFF);
    await worker.settle();
    expect(checkOn(pull, group)).toBe("success");
  });

  test("is asked again while it does not show the group yet", async () => {
    const { worker, repository, pull } = await givenApproved();
    const group = await repository.enqueue([pull]);
    const queue = repository.queue.splice(0);
    await worker.settle();
    expect(checkOn(pull, group)).toBeUndefined();
    repository.queue = queue;
    await worker.pass(MINUTE);
    expect(checkOn(pull, group)).toBe("success");
  });
});
