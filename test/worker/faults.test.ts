import { describe, expect, test } from "vitest";
import { RATE_LIMIT_SECONDS, SECONDARY_LIMIT_SECONDS } from "../stand-in/faults.ts";
import { beforeCall, givenApproved, givenPull, MINUTE } from "./given.ts";
import {
  APPROVED,
  checkOn,
  liveComments,
  PENDING,
  REJECTED,
  shown,
  UNSIGNED,
  verdictText,
} from "./published.ts";
import { config, HALF_TICKED, openTested, SIGNOFF } from "./service-repository.ts";

describe("GitHub", () => {
  test.each(["comments", "check-runs"])(
    "taking a write to %s and timing out doubles nothing",
    async (kind) => {
      const { worker, github, repository, pull } = await givenPull();
      let faults = 1;
      github.fault = ({ writes, path }) =>
        writes && path.includes(kind) && faults-- > 0 ? "timeout-after-write" : undefined;
      pull.review("owner", SIGNOFF);
      await worker.settle();
      expect(worker.logged("evaluation.failed")).toHaveLength(1);
      expect(shown(pull)).toEqual(APPROVED);
      expect(pull.botComments()).toHaveLength(1);
      expect(repository.checkRuns.filter(({ conclusion }) => conclusion === "success")).toHaveLength(1);
    },
  );

  test("going down just as a comment is replaced does not bring the old one back", async () => {
    const { worker, github, pull, signoff } = await givenApproved();
    let isDown = false;
    github.fault = ({ method, path, writes }) => {
      if (isDown) return writes ? undefined : "server-error";
      isDown = method === "POST" && path.endsWith("/comments");
      return isDown ? "timeout-after-write" : undefined;
    };
    signoff.edit("owner", HALF_TICKED);
    await worker.settle();
    expect(isDown).toBe(true);
    expect(liveComments(pull)).toHaveLength(1);
  });

  test("failing every read turns the verdict PENDING on the new head, with the cause", async () => {
    const { worker, github, pull } = await givenApproved();
    github.fault = ({ writes }) => (writes ? undefined : "server-error");
    await pull.push({});
    await worker.settle();
    expect(shown(pull)).toEqual(PENDING);
    expect(liveComments(pull)[0].head).toBe(pull.head);
    expect(verdictText(pull)).toContain("502");

    github.fault = undefined;
    await worker.pass(MINUTE);
    expect(shown(pull)).toEqual(APPROVED);
    expect(pull.botComments()).toHaveLength(1);
  });

  test("being down is tried less and less often, for longer than the runtime would", async () => {
    const { worker, github, pull } = await givenApproved();
    github.fault = () => "server-error";
    await pull.push(config("api:3"));
    await worker.settle();
    await worker.pass(120 * MINUTE);
    expect(checkOn(pull)).toBeUndefined();
    expect(worker.logged("evaluation.failed")).toHaveLength(13);
    github.fault = undefined;
    await worker.pass(30 * MINUTE);
    expect(shown(pull)).toEqual(REJECTED);
  });

  test("no longer knowing an earlier head does not keep the evaluation failing", async () => {
    const { worker, github, pull } = await givenPull();
    const earlier = pull.head;
    github.fault = ({ path }) => (path.endsWith(`${earlier}/check-runs`) ? "invalid" : undefined);
    await pull.rebase();
    await worker.settle();
    expect(shown(pull)).toEqual(UNSIGNED);
    expect(worker.logged("evaluation.failed")).toEqual([]);
  });

  test("being down does not take back the verdict of a pull request that has merged", async () => {
    const { worker, github, pull } = await givenApproved();
    github.fault = ({ writes }) => (writes ? undefined : "server-error");
    await pull.merge();
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });

  test.each([
    ["rate-limit", RATE_LIMIT_SECONDS],
    ["secondary-limit", SECONDARY_LIMIT_SECONDS],
  ] as const)(
    "a %s is waited out, whatever events arrive and though the object restarts",
    async (fault, seconds) => {
      const { worker, github, pull } = await givenPull();
      github.fault = () => fault;
      pull.review("owner", SIGNOFF);
      await worker.settle();
      github.fault = undefined;
      const calls = github.calls.length;

      worker.objectOf(pull).restart();
      pull.label("urgent");
      await worker.settle();
      await worker.pass((seconds - 20) * 1000);
      expect(github.calls).toHaveLength(calls);
      await worker.pass(20_000);
      expect(shown(pull)).toEqual(APPROVED);
    },
  );
});

describe("deliveries", () => {
  test("one that failed is sent again by cron", async () => {
    const { worker, github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    worker.isUnreachable = () => true;
    expect(await github.deliverAll()).toEqual([503]);
    worker.isUnreachable = () => false;
    await worker.cron();
    await worker.settle();
    expect(worker.logged("delivery.requested")).toHaveLength(1);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("one that GitHub will not send again holds up no other", async () => {
    const { worker, github, pull } = await givenPull();
    pull.label("ready");
    pull.review("owner", SIGNOFF);
    worker.isUnreachable = () => true;
    expect(await github.deliverAll()).toEqual([503, 503]);
    worker.isUnreachable = () => false;
    let refusals = 1;
    github.fault = ({ path }) => (path.endsWith("/attempts") && refusals-- > 0 ? "invalid" : undefined);
    await worker.cron();
    expect(github.outbox.map(({ event }) => event)).toEqual(["pull_request_review"]);
  });

  test("a review that was never delivered is found at the next event", async () => {
    const { worker, github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    github.outbox.length = 0;
    pull.label("ready");
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("a review, a pull request and a merge that were never delivered are found by cron", async () => {
    const { worker, github, repository, pull } = await givenPull();
    const merged = await openTested(repository, { files: { "config/other.yaml": "on: true\n" } });
    await worker.cron();
    await worker.settle();
    pull.review("owner", SIGNOFF);
    const opened = await openTested(repository, { files: config("api:5") });
    await merged.merge("maintainer");
    github.outbox.length = 0;

    await worker.cron();
    await worker.settle();
    expect([shown(pull), shown(opened)]).toEqual([APPROVED, UNSIGNED]);
    expect(worker.ledgerOf(merged).records().at(-1).entry).toMatchObject({
      kind: "merge",
      verdict: "PENDING",
    });
  });

  test("repeated ones record and write nothing more", async () => {
    const { worker, github, pull } = await givenApproved();
    const counts = () => [
      worker.ledgerOf(pull).records().length,
      github.calls.filter(({ writes }) => writes).length,
    ];
    const before = counts();
    await pull.repository.commit("main", { "notes.txt": "unrelated" });
    for (const { delivery } of [...github.attempts].reverse()) await github.deliver(delivery);
    await worker.settle();
    expect(counts()).toEqual(before);
  });

  test("are named in the log, which holds no secret", async () => {
    const { worker, github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    const [{ guid }] = github.outbox;
    beforeCall(worker, /graphql/, () => {
      throw new Error("Refused Bearer ghs_abc123 for https://files.example/a.zip?sig=abc123");
    });
    await worker.settle();
    const approval = worker.logged("verdict.published").find(({ verdict }) => verdict === "APPROVED");
    expect(approval).toMatchObject({ delivery: guid, pr: 1 });
    expect(worker.logged("evaluation.failed")[0].error).toContain("Refused Bearer [hidden]");
    expect(JSON.stringify(worker.logs)).not.toContain("abc123");
  });
});

describe("storage", () => {
  test("D1 being down delays no verdict and loses no record", async () => {
    const { worker, pull, signoff } = await givenApproved();
    worker.archive.addRecords = () => Promise.reject(new Error("D1 is down."));
    signoff.edit("owner", HALF_TICKED);
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    await worker.pass(600 * MINUTE);
    const records = worker.ledgerOf(pull).records();
    expect(worker.archive.records.size).toBeLessThan(records.length);

    Reflect.deleteProperty(worker.archive, "addRecords");
    await worker.pass(30 * MINUTE);
    expect([...worker.archive.records.values()]).toEqual(records);
  });

  test("a restart between the check run and the comment is made good", async () => {
    const { worker, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    beforeCall(worker, /^POST \S+comments/, () => worker.objectOf(pull).restart());
    await worker.settle();
    expect(shown(pull)).toEqual({ check: "success", comments: [] });
    await worker.pass(2 * MINUTE);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("state in a format from a later release is refused and left as it is", async () => {
    const { worker, github, pull } = await givenPull();
    const object = worker.objectOf(pull);
    const future = { format: 2, value: {} };
    object.storage.put("memory:", future);
    object.restart();
    pull.label("ready");
    expect(await github.deliverAll()).toEqual([503]);
    expect(worker.logged("delivery.failed")[0].error).toContain("has format 2, and this version reads 1");
    expect(object.storage.get("memory:")).toEqual(future);
  });
});
