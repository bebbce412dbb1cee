import { describe, expect, test } from "vitest";
import { givenApproved, givenPull } from "../worker/given.ts";
import { config, HALF_TICKED, SIGNOFF } from "../worker/service-repository.ts";

// What people do on GitHub, through deliveries and the Worker, to the records that tell of it.

/** Everything but the verdicts, in words. */
function story({ worker, pull }) {
  return worker
    .ledgerOf(pull)
    .records()
    .filter(({ entry }) => entry.kind !== "verdict")
    .map(({ entry }) => [entry.kind, entry.action ?? entry.change ?? entry.cause, entry.by].filter(Boolean))
    .map((words) => words.join(" "));
}

const lastOf = ({ worker, pull }, kind: string) =>
  worker
    .ledgerOf(pull)
    .records()
    .findLast(({ entry }) => entry.kind === kind).entry;

const iso = (time: string) => new Date(time).toISOString();

describe.each(["comment", "inline"])("a sign-off in a %s", (kind) => {
  test("names each person who edited or deleted it", async () => {
    const given = await givenPull();
    const signoff = given.pull[kind]("owner", HALF_TICKED);
    await given.worker.settle();
    signoff.edit("writer", SIGNOFF);
    signoff.edit("owner", `${SIGNOFF}\nThanks.`);
    await given.worker.settle();
    signoff.delete("maintainer");
    await given.worker.settle();
    expect(story(given)).toEqual([
      "signoff written owner",
      "signoff edited writer",
      "signoff edited owner",
      "signoff deleted maintainer",
    ]);
  });

  test("is recorded though it was deleted before any evaluation, and other lists are not", async () => {
    const given = await givenPull();
    given.pull[kind]("owner", SIGNOFF).delete("writer");
    given.pull[kind]("author", "To do:\n- [x] Rename the file").delete();
    await given.worker.settle();
    expect(story(given)).toEqual(["signoff written owner", "signoff deleted writer"]);
  });
});

test.each([true, false])("a dismissal names who did it (its delivery arrives: %s)", async (arrives) => {
  const given = await givenApproved();
  given.signoff.dismiss("writer");
  if (!arrives) given.github.outbox.length = 0;
  for (const words of ["Why?", "Hello?"]) {
    given.pull.comment("author", words);
    await given.worker.settle();
  }
  expect(story(given)).toEqual(["signoff written owner", "signoff dismissed writer"]);
});

test.each([
  ["writer", "writer"],
  ["owner", null],
])("a deletion by %s whose delivery is lost names %s", async (deleter, by) => {
  const given = await givenPull();
  const signoff = given.pull.comment("owner", SIGNOFF);
  await given.worker.settle();
  signoff.delete(deleter);
  given.github.outbox.length = 0;
  given.pull.comment("author", "Where did it go?");
  await given.worker.settle();
  // The Worker first waits for the API to show the post that it was told of.
  await given.worker.pass(600_000);
  expect(lastOf(given, "signoff")).toMatchObject({ action: "deleted", by });
});

test.each([
  ["a dismissal", (_, signoff) => signoff.dismiss("writer"), "signoff dismissed writer"],
  ["a merge", (pull) => pull.merge("maintainer"), "merge maintainer"],
  ["a closing", (pull) => pull.close("author"), "close author"],
])("a sign-off that is followed at once by %s is recorded", async (_, follow, then) => {
  const given = await givenPull();
  await follow(given.pull, given.pull.review("owner", SIGNOFF));
  await given.worker.settle();
  expect(story(given)).toEqual(["signoff written owner", then]);
});

test("so is one whose delivery was lost, but not one that came after the merge", async () => {
  const given = await givenPull();
  given.pull.review("owner", SIGNOFF);
  given.github.outbox.length = 0;
  await given.pull.merge("maintainer");
  given.pull.comment("owner", SIGNOFF);
  await given.worker.settle();
  expect(story(given)).toEqual(["signoff written owner", "merge maintainer"]);
  expect(lastOf(given, "merge").verdict).toBe("PENDING");
});

test("a dismissal just before the merge is recorded", async () => {
  const given = await givenApproved();
  given.signoff.dismiss("writer");
  await given.pull.merge("maintainer");
  await given.worker.settle();
  expect(story(given).slice(1)).toEqual(["signoff dismissed writer", "merge maintainer"]);
});

test.each([true, false])("closing and reopening name who did it (with a pause: %s)", async (pauses) => {
  const given = await givenPull();
  for (const by of ["writer", "maintainer"]) {
    given.pull.close("author");
    if (pauses) await given.worker.settle();
    given.pull.reopen(by);
    if (pauses) await given.worker.settle();
  }
  const sent = [...given.github.outbox];
  await given.worker.settle();
  for (const delivery of sent) await given.github.deliver(delivery);
  await given.worker.settle();
  expect(story(given)).toEqual(["close author", "reopen writer", "close author", "reopen maintainer"]);
});

describe("an override", () => {
  async function givenOverride(kind = "comment", reason = "The runner is down") {
    const given = await givenApproved();
    const post = given.pull[kind]("maintainer", `/signoff override tests ${reason}`);
    await given.worker.settle();
    await given.worker.pass(600_000);
    return { ...given, post };
  }

  test("keeps a reason of several lines whole", async () => {
    const given = await givenOverride(
      "comment",
      "The runner is down.\nIt was tested by hand.\n\nSee the log.",
    );
    expect(lastOf(given, "override").reason).toMatch(
      /^The runner is down\.\s+It was .* hand\.\s+See the log\.$/,
    );
  });

  test("that is edited has the time of the edit", async () => {
    const given = await givenOverride();
    given.post.edit("maintainer", "/signoff override tests The runner was replaced");
    await given.worker.settle();
    expect(lastOf(given, "override")).toMatchObject({
      change: "edited",
      reason: "The runner was replaced",
      at: iso(given.post.lastEdit.at),
    });
  });

  test.each([
    ["deleted writer", "comment", ({ post }) => post.delete("writer")],
    ["edited maintainer", "comment", ({ post }) => post.edit("maintainer", "Never mind.")],
    ["edited writer", "comment", ({ post }) => post.edit("writer", "/signoff override tests Another reason")],
    ["dismissed writer", "review", ({ post }) => post.dismiss("writer")],
    ["lapsed", "comment", ({ pull }) => pull.push(config("api:3"))],
  ])("is withdrawn once, as %s", async (how, kind, act) => {
    const given = await givenOverride(kind);
    await act(given);
    await given.worker.settle();
    given.pull.comment("author", "Oh.");
    await given.worker.settle();
    expect(story(given).slice(1)).toEqual(["override maintainer", `withdrawal ${how}`]);
  });

  test("is not taken for withdrawn while GitHub fails", async () => {
    const given = await givenOverride();
    given.github.fault = ({ path }) => (path.includes("/permission") ? "server-error" : undefined);
    given.pull.comment("author", "Ready?");
    await given.worker.settle();
    expect(given.github.calls.some(({ status }) => status >= 500)).toBe(true);
    expect(story(given).slice(1)).toEqual(["override maintainer"]);
  });
});
