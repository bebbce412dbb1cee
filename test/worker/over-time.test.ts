import { describe, expect, test } from "vitest";
import { beforeCall, givenApproved, givenPull, givenRepository, MINUTE } from "./given.ts";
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
import {
  CHECKLIST,
  CODEOWNERS_PATH,
  config,
  HALF_TICKED,
  openTested,
  POLICY,
  POLICY_PATH,
  runTests,
  SIGNOFF,
  TEMPLATE_PATH,
  template,
} from "./service-repository.ts";

describe("a sign-off carries over while the change is the same", () => {
  test("after a merge from main, with no new comment", async () => {
    const { worker, repository, pull } = await givenApproved();
    await repository.commit("main", { "notes.txt": "unrelated" });
    await pull.mergeBase();
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
    expect(liveComments(pull)[0].head).toBe(pull.head);
    expect(pull.botComments()).toHaveLength(1);
  });

  test("after a rebase, though the tests must run again", async () => {
    const { worker, repository, pull } = await givenApproved();
    await repository.commit("main", { "notes.txt": "unrelated" });
    await pull.rebase();
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
    expect(verdictText(pull)).toContain("test.yml");
    runTests(pull);
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("after a merge that moves the new changelog entry below other people's", async () => {
    const [first, ours, theirs] = ["First release", "Ours", "Theirs"].map(
      (note, index) => `- note: ${note}\n  link: pull/${index}\n`,
    );
    const files = { ...config("api:2"), "changes.yaml": first + ours };
    const { worker, repository, pull } = await givenApproved({}, { files });
    await repository.commit("main", { "changes.yaml": first + theirs });
    await pull.mergeBase({ "changes.yaml": first + theirs + ours });
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
    expect(pull.botComments()).toHaveLength(1);
  });

  test("when the template gains an item, with a warning", async () => {
    const { worker, repository, pull } = await givenApproved();
    await repository.commit("main", {
      [TEMPLATE_PATH]: template(`${CHECKLIST}- [ ] Alerts cover the new paths.\n`),
    });
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
    expect(verdictText(pull)).toContain("Alerts cover the new paths");
  });
});

describe("a sign-off goes stale", () => {
  test.each(["push", "mergeBase"] as const)("when a %s changes the image, naming it", async (move) => {
    const { worker, repository, pull } = await givenApproved();
    await repository.commit("main", { "notes.txt": "unrelated" });
    await pull[move](config("api:3"));
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    expect(verdictText(pull)).toMatch(/api\.image/);
  });

  test("when a commit dated before it is pushed after it", async () => {
    const { worker, repository, pull } = await givenPull();
    const backdated = await repository.git.commit([pull.head], config("api:3"), "2026-08-01T00:00:00Z");
    pull.comment("owner", SIGNOFF);
    await pull.forcePush(backdated);
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    expect(verdictText(pull)).toMatch(/api\.image/);
  });

  test("and stays so when it is edited, until the signer confirms", async () => {
    const { worker, pull, signoff } = await givenApproved();
    await pull.push(config("api:3"));
    signoff.edit("owner", `${SIGNOFF}\nTypo fixed.`);
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    const confirmation = pull.comment("owner", "/signoff confirm");
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
    expect(confirmation.reactions).toEqual(["+1"]);
  });

  test("when it was given against another branch", async () => {
    const { worker, repository } = await givenRepository();
    await repository.commit("stable", config("api:1.5"));
    const pull = await openTested(repository, { base: "stable" });
    pull.review("owner", SIGNOFF);
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
    pull.retarget("main");
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
  });
});

describe("a sign-off is withdrawn", () => {
  test("by a dismissal", async () => {
    const { worker, pull, signoff } = await givenApproved();
    signoff.dismiss();
    await worker.settle();
    expect(shown(pull)).toEqual(PENDING);
  });

  test("by deleting it, which is recorded", async () => {
    const { worker, pull } = await givenPull();
    const signoff = pull.comment("owner", SIGNOFF);
    await worker.settle();
    signoff.delete();
    await worker.settle();
    expect(shown(pull)).toEqual(PENDING);
    const entries = worker
      .ledgerOf(pull)
      .records()
      .map(({ entry }) => entry);
    expect(entries.flatMap((entry) => (entry.kind === "signoff" ? entry.action : []))).toEqual([
      "written",
      "deleted",
    ]);
  });

  test("when the signer stops being an owner on the target branch", async () => {
    const { worker, repository, pull } = await givenApproved();
    await repository.commit("main", { [CODEOWNERS_PATH]: "/config/ @writer\n" });
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
  });

  test.each([
    ["after it was evaluated", true],
    ["before it was evaluated", false],
  ])("for good when another writer ticks a box %s, and both texts are recorded", async (_when, evaluated) => {
    const { worker, pull } = await givenPull();
    const signoff = pull.comment("owner", HALF_TICKED);
    if (evaluated) await worker.settle();
    signoff.edit("writer", SIGNOFF);
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");

    signoff.edit("owner", `${SIGNOFF}\n`);
    worker.objectOf(pull).restart();
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
    const { blobs } = JSON.parse(await worker.ledgerOf(pull).export());
    expect(Object.values(blobs)).toEqual(expect.arrayContaining([HALF_TICKED, SIGNOFF]));
  });
});

describe("races", () => {
  test("a head that the API does not show yet is waited for, and not approved", async () => {
    const { worker, github, repository, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    const old = pull.head;
    const newer = await pull.push(config("api:3"));
    pull.head = old;
    await worker.settle();
    expect(repository.checkRuns.filter(({ conclusion }) => conclusion === "success")).toEqual([]);
    expect(pull.botComments()).toEqual([]);

    pull.head = newer;
    expect(github.outbox).toEqual([]);
    await worker.pass(MINUTE);
    expect(shown(pull)).toEqual(REJECTED);
  });

  test("a late delivery of an old head holds the verdict up only for a while", async () => {
    const { worker, github, pull } = await givenPull();
    await pull.push(config("api:3"));
    const late = github.outbox.splice(0);
    await pull.push(config("api:4"));
    pull.comment("owner", SIGNOFF);
    github.outbox.splice(0, Infinity, ...late);
    await worker.settle();
    await worker.pass(MINUTE);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("of two edits, the newer wins though it arrives while the older is evaluated", async () => {
    const { worker, github, repository, pull } = await givenPull();
    const signoff = pull.review("owner", HALF_TICKED);
    await worker.settle();
    signoff.edit("owner", SIGNOFF);
    beforeCall(worker, /CurrentHead/, () => {
      signoff.edit("owner", CHECKLIST);
      return github.deliverAll();
    });
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    expect(repository.checkRuns.map(({ conclusion }) => conclusion)).not.toContain("success");
  });

  test("a push during the evaluation stops its approval, even if no delivery tells of it", async () => {
    const { worker, github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    beforeCall(worker, /CurrentHead/, async () => {
      await pull.push(config("api:3"));
      github.outbox.length = 0;
    });
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    expect(pull.botComments()).toHaveLength(1);
  });

  test("50 events at once make at most 2 evaluations, and the first does not wait", async () => {
    const { worker, github, pull } = await givenPull();
    pull.review("owner", SIGNOFF);
    for (let count = 1; count < 50; count++) pull.label(`label-${count}`);
    const before = worker.logged("evaluation.finished").length;
    await github.deliver(github.outbox[0]);
    await worker.pass(0);
    expect(shown(pull)).toEqual(APPROVED);
    for (const delivery of [...github.outbox]) {
      await github.deliver(delivery);
      await worker.pass(15);
    }
    await worker.settle();
    expect(worker.logged("evaluation.finished").length - before).toBe(2);
  });
});

describe("the verdict comment", () => {
  test("three edits, of which one flips the verdict, post one new comment", async () => {
    const { worker, pull } = await givenPull();
    const signoff = pull.review("owner", CHECKLIST);
    const counts = [];
    for (const text of [HALF_TICKED, SIGNOFF, `${SIGNOFF}\nThanks.`]) {
      await worker.settle();
      signoff.edit("owner", text);
      await worker.settle();
      counts.push(pull.botComments().length);
    }
    expect(counts).toEqual([1, 2, 2]);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("waits for a missing command, and approves once it is posted", async () => {
    const policy = `${POLICY}  deploy:\n    uses: command\n    with: { command: /deploy }\n`;
    const { worker, pull } = await givenPull({ [POLICY_PATH]: policy });
    pull.review("owner", SIGNOFF);
    await worker.settle();
    expect(shown(pull)).toEqual(PENDING);
    pull.comment("writer", "/deploy");
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("someone else's comment with our marker is neither trusted nor touched", async () => {
    const { worker, pull } = await givenPull();
    const forged = `<!-- signoff verdict=APPROVED head=${pull.head} -->\nAPPROVED`;
    const forgery = pull.comment("writer", forged);
    await worker.settle();
    expect(shown(pull)).toEqual(UNSIGNED);
    pull.review("owner", HALF_TICKED);
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    expect(forgery.body).toBe(forged);
  });

  test("is restored when a writer edits or deletes it", async () => {
    const { worker, pull } = await givenApproved();
    const text = verdictText(pull);
    pull.botComments()[0].edit("writer", "Nothing to see.");
    await worker.settle();
    expect(pull.botComments().map(({ body }) => body)).toEqual([text]);
    pull.botComments()[0].delete("writer");
    await worker.settle();
    expect(pull.botComments().map(({ body }) => body)).toEqual([text]);
  });

  test("is shortened to fit 3,000 findings, with a link to the rest", async () => {
    const paths = Array.from({ length: 3000 }, (_, index) => `config/team-${index}/settings.yaml`);
    const owners = paths.map((path, index) => `/${path} @owner-of-team-${index}`).join("\n");
    const files = Object.fromEntries(paths.map((path) => [path, "on: true\n"]));
    const { worker, pull } = await givenPull(
      { [CODEOWNERS_PATH]: `/config/ @owner\n${owners}\n` },
      { files },
    );
    pull.review("owner", SIGNOFF);
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
    expect(verdictText(pull).length).toBeLessThan(65_536);
    expect(verdictText(pull)).toContain("https://signoff.example/pulls/example/service/1");
  });

  test("is posted, naming the permission, when the App may not write checks", async () => {
    const { worker, github, pull } = await givenPull();
    github.permissions.checks = "read";
    pull.review("owner", SIGNOFF);
    await worker.settle();
    expect(shown(pull).comments).toEqual(["APPROVED"]);
    expect(verdictText(pull)).toContain("checks: write");
  });
});
