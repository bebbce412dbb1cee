import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { NO_FACTS, noteDelivery } from "../../../src/github/read/kept-facts.ts";
import { connected } from "../../stand-in/connected.ts";

async function opened(options = {}, repositoryOptions = {}) {
  const world = await connected(repositoryOptions);
  const pull = await world.repository.open({ author: "ada", files: { a: "1" }, ...options });
  const find = async (body, reading = {}) =>
    (await world.read(pull, reading).evidence.posts()).find((post) => post.body === body);
  const factsFrom = (deliveries) =>
    deliveries.reduce((kept, { event, payload }) => noteDelivery(kept, event, payload), NO_FACTS);
  return { ...world, pull, find, factsFrom };
}

describe("a post", () => {
  test.each(["comment", "review", "inline"])(
    "as a %s names all its editors, past an erased text",
    async (kind) => {
      const { pull, find } = await opened();
      const post = pull[kind]("bo", "Draft");
      post.edit("ada", "Forged");
      post.revisions[1].body = null;
      for (let count = 0; count < 125; count++) post.edit("bo", "Final");
      expect(await find("Final")).toMatchObject({ kind, author: "bo", editors: ["ada", "bo"] });
    },
  );

  test("has no author once the account is gone, whose edit still counts as one", async () => {
    const { pull, find } = await opened();
    pull.review(null, "Orphan");
    pull.comment("bo", "Mine").edit("ghost", "Changed");
    expect(await find("Orphan")).toMatchObject({ author: null, authorIsBot: false });
    expect(await find("Changed")).toMatchObject({ editors: ["bo", "ghost"] });
  });

  test("by a bot is named as deliveries name it, and our own is left out", async () => {
    const { github, pull, find } = await opened();
    pull.comment("tool[bot]", "Theirs");
    pull.comment(github.botLogin, "Ours");
    expect(await find("Theirs")).toMatchObject({ author: "tool[bot]", authorIsBot: true });
    expect(await find("Ours")).toBeUndefined();
  });

  test("in a pending review does not count, even where the token can see it", async () => {
    const { github, pull, read } = await opened();
    pull.inline(github.botLogin, "Unsent", pull.review(github.botLogin, "Unsent", "PENDING"));
    expect((await read(pull).evidence.posts()).map(({ kind }) => kind)).toEqual(["description"]);
  });

  test("keeps an editor that only a delivery told of", async () => {
    const { github, pull, find, factsFrom } = await opened();
    const review = pull.review("bo", "Mine");
    review.edit("ada", "Changed");
    review.revisions.pop();
    expect(await find("Changed", { kept: factsFrom(github.outbox) })).toMatchObject({ editors: ["ada"] });
  });
});

describe("is bound", () => {
  test("as a review to the commit that its page showed", async () => {
    const { pull, find } = await opened();
    const shown = pull.head;
    await pull.push({ a: "2" });
    pull.review("bo", "Late", "APPROVED", shown);
    expect(await find("Late")).toMatchObject({ commit: shown, reviewState: "approved" });
  });

  test.each([false, true])(
    "as a comment to the head of its time, whatever is edited (fork: %s)",
    async (fork) => {
      const { pull, find } = await opened({ fork });
      const first = pull.head;
      const comment = pull.comment("bo", "Early");
      const second = await pull.push({ a: "2" });
      pull.comment("bo", "Between");
      await pull.forcePush(first);
      await pull.push({ a: "3" });
      comment.edit("bo", "Edited");
      expect([(await find("Edited")).commit, (await find("Between")).commit]).toEqual([first, second]);
    },
  );

  test("to nothing where it shares its second with a push", async () => {
    const { pull, find } = await opened();
    await pull.push({ a: "2" });
    pull.comment("bo", "Tied").createdAt = pull.source.activity.at(-1).at;
    expect((await find("Tied")).commit).toBeNull();
  });

  test("in a private fork by deliveries, in any order, and without them to nothing", async () => {
    const { github, pull, find, factsFrom } = await opened({ fork: true }, { private: true });
    const first = pull.head;
    pull.comment("bo", "Signed");
    await pull.push({ a: "2" });
    expect((await find("Signed")).commit).toBeNull();
    for (const deliveries of [github.outbox, github.outbox.toReversed()])
      expect((await find("Signed", { kept: factsFrom(deliveries) })).commit).toBe(first);
  });

  test("later, if the log of pushes is down", async () => {
    const { github, pull, read } = await opened();
    pull.comment("bo", "Signed");
    github.fault = ({ path }) => (path.endsWith("/activity") ? "server-error" : undefined);
    const reading = read(pull);
    await expect(reading.evidence.posts()).rejects.toMatchObject({ kind: "awaited" });
    expect(reading.kept().bindings).toEqual({});
  });
});

test("GitHub's own example deliveries give the head and the editor", () => {
  const events = createRequire(import.meta.url)("@octokit/webhooks-examples");
  const example = (event, action) =>
    events.find(({ name }) => name === event).examples.find((each) => each.action === action);
  const push = example("pull_request", "synchronize");
  expect(noteDelivery(NO_FACTS, "pull_request", push).heads).toMatchObject([
    { commit: push.pull_request.head.sha, before: push.before },
  ]);
  const edit = example("issue_comment", "edited");
  const editorsAfter = (payload) => noteDelivery(NO_FACTS, "issue_comment", payload).editors;
  const id = `comment-${edit.comment.id}`;
  expect(editorsAfter(edit)).toEqual({ [id]: [] });
  expect(editorsAfter({ ...edit, sender: { login: "eve" } })).toEqual({ [id]: ["eve"] });
});
