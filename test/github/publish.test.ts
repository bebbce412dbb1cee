import { describe, expect, test } from "vitest";
import { blankEvaluation } from "../../src/engine/unreachable.ts";
import { tokenClient } from "../../src/github/client.ts";
import { react, replyOnce } from "../../src/github/publish/comments.ts";
import { publish } from "../../src/github/publish/publish.ts";
import { RecentWrites } from "../../src/github/publish/recent-writes.ts";
import { gitHubPull } from "../../src/github/read/github-pull.ts";
import { connected } from "../stand-in/connected.ts";

const failing = (...messages) => [
  {
    id: "rule",
    title: "Rule",
    status: "fail",
    blocks: true,
    awaited: false,
    summary: "Broken.",
    findings: messages.map((message, index) => ({ message, path: "a", line: index + 1 })),
  },
];

async function signedPull(options = {}) {
  const world = await connected();
  const { github, repository, client, read, refOf, callsOf } = world;
  const pull = await repository.open({ author: "ada", files: { a: "1" }, ...options });
  const subject = { repository: repository.name, serverUrl: github.serverUrl, pr: pull.number };
  const signoffs = [
    { checklist: "review", signer: "bo", postId: "review-1", url: null, at: "", commit: null },
  ];
  function evaluationOf(verdict, fields = {}) {
    const blank = blankEvaluation({ ...subject, head: pull.head, mode: "enforce", checkName: "signoff" }, "");
    return { ...blank, verdict, summary: "Why.", signoffs, ...fields };
  }
  /** Publishes from a fresh reading, as one attempt does. */
  async function show(verdict, fields = {}) {
    const evaluation = evaluationOf(verdict, fields);
    return publish(client, refOf(pull), evaluation, await read(pull).published());
  }
  const writesOf = async (work) => (await callsOf(work)).filter(({ writes }) => writes);
  const comments = () => pull.botComments().map(({ body }) => /verdict=\w+|superseded/.exec(body)[0]);
  return {
    ...world,
    pull,
    show,
    evaluationOf,
    writesOf,
    comments,
    run: () => repository.checkRun(pull.head),
  };
}

test.each([
  ["APPROVED", "completed", "success"],
  ["NOT REQUIRED", "completed", "success"],
  ["REJECTED", "completed", "failure"],
  ["PENDING", "in_progress", null],
])("%s is a check run that is %s with %s, written once", async (verdict, status, conclusion) => {
  const { show, run, writesOf } = await signedPull();
  await show(verdict);
  expect(run()).toMatchObject({ name: "signoff", status, conclusion });
  expect(await writesOf(() => show(verdict))).toEqual([]);
});

test.each(["/check-runs", "/comments"])("a write to %s that got no answer is not repeated", async (end) => {
  const { github, repository, show, comments } = await signedPull();
  github.fault = ({ writes, path }) => (writes && path.endsWith(end) ? "timeout-after-write" : undefined);
  await expect(show("REJECTED")).rejects.toMatchObject({ kind: "awaited" });
  github.fault = undefined;
  await show("REJECTED");
  expect([repository.checkRuns.length, comments()]).toEqual([1, ["verdict=REJECTED"]]);
});

test.each([
  ["a partial evaluation", { partial: true }],
  ["shadow mode", { mode: "shadow" }],
  ["a repository with no policy", { configured: false }],
])("nothing is written for %s", async (_, fields) => {
  const { show, writesOf } = await signedPull();
  expect(await writesOf(() => show("REJECTED", fields))).toEqual([]);
});

describe("the check run", () => {
  test("shows each present annotation once, although GitHub only appends", async () => {
    const { show, run } = await signedPull();
    for (const [verdict, summary, ...messages] of [
      ["PENDING", "First."],
      ["PENDING", "Second.", "one", "two"],
      ["PENDING", "Third.", "one", "two"],
      ["PENDING", "Fourth.", "one"],
      ["REJECTED", "Fifth.", "one"],
      ["REJECTED", "Sixth.", "three"],
      ["APPROVED", "Seventh."],
    ]) {
      await show(verdict, { summary, checks: messages.length > 0 ? failing(...messages) : [] });
      expect(run().output.title).toBe(`${verdict}: ${summary}`);
      expect(run().annotations.map(({ message }) => message.trim())).toEqual(messages);
    }
  });

  test("stops passing when an approval goes back to PENDING", async () => {
    const { show, run } = await signedPull();
    await show("APPROVED");
    await show("PENDING");
    expect(run()).toMatchObject({ status: "in_progress", conclusion: null });
  });

  test("and the comment stay within GitHub's sizes, however much was found", async () => {
    const { show, run, comments } = await signedPull();
    const [check] = failing(...Array(60).fill("é😀 ".repeat(2000)));
    await show("REJECTED", { checks: Array.from({ length: 60 }, (_, n) => ({ ...check, id: `rule-${n}` })) });
    expect([run().annotations.length, comments()]).toEqual([50, ["verdict=REJECTED"]]);
  });

  test("of another App with the same name and fingerprint is not taken for ours", async () => {
    const { repository, show, run } = await signedPull();
    await show("REJECTED");
    run().app = { id: 1, slug: "other" };
    await show("REJECTED");
    expect(repository.checkRuns.map(({ app }) => app.slug)).toEqual(["other", "signoff-bot"]);
  });

  test("that is replaced while in progress is closed first", async () => {
    const { repository, show } = await signedPull();
    await show("PENDING", { checks: failing("one") });
    await show("APPROVED");
    expect(repository.checkRuns.map(({ conclusion }) => conclusion)).toEqual(["cancelled", "success"]);
  });

  test("that GitHub ended as stale is replaced", async () => {
    const { show, run } = await signedPull();
    await show("PENDING");
    Object.assign(run(), { status: "completed", conclusion: "stale" });
    await show("PENDING");
    expect(run()).toMatchObject({ status: "in_progress", conclusion: null });
  });

  test("that has passed, and is still listed as in progress, is replaced", async () => {
    const { github, show, run } = await signedPull();
    await show("PENDING");
    github.lag = { checks: 30_000 };
    await show("APPROVED");
    await show("PENDING", { summary: "Dismissed." });
    expect(run()).toMatchObject({ status: "in_progress", conclusion: null });
  });

  test("is cancelled when the pull request closes, since neutral and skipped would pass", async () => {
    const { pull, show, run } = await signedPull();
    await show("PENDING");
    pull.close();
    await show("PENDING");
    expect(run().conclusion).toBe("cancelled");
  });

  test("that may not be written is reported in the comment", async () => {
    const { github, pull, show } = await signedPull();
    delete github.permissions.checks;
    expect(await show("APPROVED")).toMatchObject({ checkRun: "forbidden", comment: "created" });
    expect(pull.botComments()[0].body).toContain("`checks: write` permission is missing");
  });
});

describe("the comment", () => {
  test("is edited while the verdict holds or waits, and replaced when it flips", async () => {
    const { show, comments } = await signedPull();
    for (const verdict of ["APPROVED", "PENDING", "APPROVED"]) await show(verdict);
    expect(comments()).toEqual(["verdict=APPROVED"]);
    await show("REJECTED");
    expect(comments()).toEqual(["superseded", "verdict=REJECTED"]);
  });

  test("is put right after a writer has edited it or deleted it", async () => {
    const { pull, show } = await signedPull();
    await show("REJECTED");
    const [comment] = pull.botComments();
    const written = comment.body;
    comment.edit("ada", "APPROVED");
    await show("REJECTED");
    expect(pull.botComments().map(({ id, body }) => [id, body])).toEqual([[comment.id, written]]);
    comment.delete("ada");
    await show("REJECTED");
    expect(pull.botComments().map(({ body }) => body)).toEqual([written]);
  });

  test("is not confused with a person's copy of it", async () => {
    const { pull, show, writesOf } = await signedPull();
    await show("REJECTED");
    pull.comment("ada", pull.botComments()[0].body.replaceAll("REJECTED", "APPROVED"));
    expect(await writesOf(() => show("REJECTED"))).toEqual([]);
  });

  test("is found past the first hundred", async () => {
    const { pull, show, comments } = await signedPull();
    for (let count = 0; count < 120; count++) pull.comment("ada", "Ping");
    await show("REJECTED");
    await show("REJECTED");
    expect(comments()).toEqual(["verdict=REJECTED"]);
  });

  test("is not posted on a draft", async () => {
    const { show } = await signedPull({ draft: true });
    expect(await show("REJECTED")).toEqual({ checkRun: "written", comment: "skipped" });
  });
});

test("in Actions it works even if a job may not update an earlier one's run, nor is told its own comments", async () => {
  const { github, pull, refOf, run, comments, evaluationOf } = await signedPull();
  Object.assign(github, { jobsShareCheckRuns: false, botsAreViewers: false });
  const client = tokenClient(github.actionsToken(), github);
  for (const verdict of ["PENDING", "APPROVED"]) {
    const published = await gitHubPull(client, refOf(pull), { now: github.stamp() }).published();
    await publish(client, refOf(pull), evaluationOf(verdict), published);
  }
  expect([run().conclusion, comments()]).toEqual(["success", ["superseded", "verdict=APPROVED"]]);
});

test("a command gets one reply and one reaction, however often it is answered", async () => {
  const { client, pull, read, refOf } = await signedPull();
  const command = pull.comment("ada", "/signoff help");
  const id = `comment-${command.id}`;
  for (let count = 0; count < 2; count++) {
    const target = { github: client, pull: refOf(pull), writes: new RecentWrites() };
    await replyOnce(target, await read(pull).published(), "signoff", id, "Help");
    await react(target, id, "+1");
  }
  expect([pull.botComments().length, command.reactions]).toEqual([1, ["+1"]]);
});
