import { expect, test } from "vitest";
import type { Ledger } from "../../src/records/ledger.ts";
import { HEAD, NOW } from "../support/scenario.ts";
import { APPROVED, REJECTED, recordedPull, SIGNOFF, UNSIGNED } from "./recorded-pull.ts";

const LATER = "2026-12-01T13:00:00.000Z";

function story(ledger: Ledger) {
  return ledger
    .records()
    .map(({ entry }) => [entry.kind, entry.action ?? entry.verdict ?? entry.check].join(" ").trim());
}

async function signoffTexts(ledger: Ledger) {
  const { records, blobs } = JSON.parse(await ledger.export());
  return records.filter(({ entry }) => entry.kind === "signoff").map(({ entry }) => blobs[entry.text]);
}

test("a sign-off is recorded before the verdict on it, and each record names the one before", async () => {
  const { ledger, judge } = recordedPull();
  await judge(UNSIGNED);
  const { entry } = await judge(REJECTED);
  expect(story(ledger)).toEqual(["verdict PENDING", "signoff written", "verdict REJECTED"]);
  expect(entry).toMatchObject({
    seq: 3,
    signers: ["owner"],
    blocking: ["tests"],
    title: "Ship it",
    head: HEAD,
  });
  const records = ledger.records();
  expect(records.map(({ entry }) => entry.previous)).toEqual([null, records[0].digest, records[1].digest]);
});

test("time passing and the target branch moving are no news", async () => {
  const { ledger, judge } = recordedPull();
  const first = await judge(APPROVED);
  const moved = "d".repeat(40);
  const pull = { ...APPROVED.pull, rulesCommit: moved, policyCommit: moved };
  expect(await judge({ ...APPROVED, now: LATER, pull, commits: { [moved]: { "other.txt": "x" } } })).toEqual(
    first,
  );
  expect(ledger.evaluationOf(first)).toMatchObject({ verdict: "APPROVED", at: NOW });
});

test("only the first decision after a sign-off counts as time to verdict", async () => {
  const { judge } = recordedPull();
  expect((await judge(REJECTED)).entry.secondsToVerdict).toBe(3600);
  expect((await judge(APPROVED)).entry.secondsToVerdict).toBeNull();
});

test("edits and a deletion are recorded with their texts", async () => {
  const { ledger, judge } = recordedPull();
  await judge(REJECTED);
  await judge({ ...UNSIGNED, posts: [{ body: "Withdrawn", editedAt: NOW, editors: ["owner"] }] });
  await judge({ ...UNSIGNED, now: LATER });
  expect(story(ledger).filter((each) => each.startsWith("signoff"))).toEqual([
    "signoff written",
    "signoff edited",
    "signoff deleted",
  ]);
  expect(await signoffTexts(ledger)).toEqual([SIGNOFF, "Withdrawn", "Withdrawn"]);
});

test("a text that was edited away before any evaluation is kept, once", async () => {
  const { ledger, judge } = recordedPull();
  const earlier = [
    { postId: "post-0", text: "First draft" },
    { postId: "not-a-signoff", text: "Chatter" },
  ];
  await judge(REJECTED, earlier);
  await judge(REJECTED);
  expect(await signoffTexts(ledger)).toEqual(["First draft", SIGNOFF]);
});

test("an override is recorded once, with who and why", async () => {
  const { ledger, judge } = recordedPull();
  const posts = [...REJECTED.posts, { author: "boss", body: "/signoff override tests The runner is down" }];
  await judge({ ...REJECTED, posts });
  await judge({ ...REJECTED, posts, now: LATER });
  expect(story(ledger)).toEqual(["signoff written", "override tests", "verdict APPROVED"]);
  expect(ledger.records()[1].entry).toMatchObject({ by: "boss", reason: "The runner is down" });
});

test.each([
  {
    name: "the verdict of that moment, not a later one",
    at: "2026-12-01T12:30:00Z",
    head: HEAD,
    verdict: "REJECTED",
  },
  { name: "the latest verdict", at: LATER, head: HEAD, verdict: "APPROVED" },
  { name: "none for a head that was never judged", at: LATER, head: "e".repeat(40), verdict: null },
  { name: "none before the first", at: "2026-12-01T11:00:00Z", head: HEAD, verdict: null },
])("a merge is recorded once, with $name", async ({ at, head, verdict }) => {
  const { ledger, judge } = recordedPull();
  await judge(REJECTED);
  await judge({ ...APPROVED, now: LATER });
  ledger.recordMerge({ by: "boss", at, head });
  ledger.recordMerge({ by: "boss", at, head });
  expect(ledger.records().filter(({ entry }) => entry.kind === "merge")).toMatchObject([
    { entry: { by: "boss", verdict } },
  ]);
});

test("a pull request that is closed and reopened gets a verdict again", async () => {
  const { ledger, judge } = recordedPull();
  await judge(UNSIGNED);
  ledger.recordClose(NOW);
  ledger.recordClose(NOW);
  await judge(UNSIGNED);
  expect(story(ledger)).toEqual(["verdict PENDING", "close", "reopen", "verdict PENDING"]);
});
