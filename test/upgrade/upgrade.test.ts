import colors from "picocolors";
import { afterAll, describe, expect, test } from "vitest";
import { dashboard } from "../../src/dashboard/app.ts";
import { replay, replayFails } from "../../src/records/replay.ts";
import { replayReport } from "../../src/records/replay-report.ts";
import { packs } from "../support/packs.ts";
import { APPROVED, checkOn, REJECTED, shown } from "../worker/published.ts";
import { SIGNOFF } from "./story.ts";
import { OLD_RECORDS, stored, upgraded } from "./upgraded.ts";

const { worker, db, close, repository, pulls, approval, runTests } = await upgraded();
afterAll(close);

const app = dashboard({
  now: () => worker.now(),
  identify: () => ({ login: null, canRead: async () => true }),
});

async function get(path: string) {
  const response = await app.request(path, {}, { DB: db });
  expect(response.status, path).toBe(200);
  return response.text();
}

const pathOf = ({ number }) => `/pulls/${repository.name}/${number}`;
const exportOf = (pull) => get(`${pathOf(pull)}/export`);

test("the story brings the stand-in to the commits and posts that 0.1.0 saw", () => {
  const heads = [...repository.pulls.values()].map(({ head }) => head);
  expect([...new Set(OLD_RECORDS.flatMap(({ entry }) => entry.head ?? []))]).toEqual(heads);
  expect(OLD_RECORDS.map(({ entry }) => entry.postId)).toContain(`review-${approval.id}`);
});

describe("before the Worker has run", () => {
  test.each(["merged", "overridden", "excused"])("the export of the %s one is unchanged", async (name) => {
    expect(JSON.parse(await exportOf(pulls[name]))).toEqual(JSON.parse(stored(`${name}.export`)));
  });

  test("old records are in the figures, each sign-off once", async () => {
    const api = async (path: string) => JSON.parse(await get(`/api${path}`));
    expect(await api("/overview")).toMatchObject({
      uncounted: 0,
      totals: { "verdict:REJECTED": 4, "verdict:APPROVED": 4, "check:tests": 3, override: 1, merge: 2 },
    });
    expect((await api("/signers")).signers).toMatchObject([
      { signer: "owner", signoffs: 7, ticks: 12, falseTicks: 3, excused: 1, overrides: 1 },
    ]);
    expect((await api("/records?kind=unapproved-merge&check=Unit+tests")).records).toMatchObject([
      { title: pulls.forced.title },
    ]);
  });

  test("every pull request's page opens", async () => {
    for (const pull of repository.pulls.values()) {
      const page = await get(pathOf(pull));
      expect(page).toContain(pull.title);
      expect(page).not.toContain("not intact");
    }
  });
});

describe("the Worker goes on", () => {
  test("with the alarms that were set: an edit is evaluated, and records reach D1", async () => {
    const copied = async () => JSON.parse(await exportOf(pulls.uncopied)).head.seq;
    expect([await copied(), shown(pulls.unevaluated)]).toEqual([1, REJECTED]);
    await worker.pass(3_600_000);
    expect(await copied()).toBeGreaterThanOrEqual(3);
    expect(shown(pulls.unevaluated)).toEqual(APPROVED);
  });

  test("with a run that the installation's object was watching for", async () => {
    runTests(pulls.rejected, "success");
    await worker.settle();
    expect(shown(pulls.rejected)).toEqual(APPROVED);
  });

  test("with a dismissal of an old sign-off", async () => {
    approval.dismiss();
    await worker.settle();
    expect(shown(pulls.approved)).toEqual({ check: "in_progress", comments: ["PENDING"] });
  });

  test("with an old override, which holds and is not recorded again", async () => {
    pulls.overridden.comment("author", "Thanks!");
    await worker.settle();
    expect(checkOn(pulls.overridden)).toBe("success");
    await pulls.overridden.merge();
    await worker.settle();
    const { records } = JSON.parse(await exportOf(pulls.overridden));
    expect(records.map(({ entry }) => entry).filter(({ kind }) => kind !== "verdict")).toMatchObject([
      { kind: "signoff" },
      { kind: "override" },
      { kind: "merge", verdict: "APPROVED" },
    ]);
  });

  test("with a pull request that is reopened", async () => {
    pulls.closed.reopen();
    pulls.closed.review("owner", SIGNOFF);
    await worker.settle();
    expect(shown(pulls.closed)).toEqual(APPROVED);
  });

  test("and every chain is intact, and starts with all that 0.1.0 recorded", async () => {
    expect(worker.logs.filter(({ event }) => event.endsWith(".failed"))).toEqual([]);
    for (const pull of repository.pulls.values()) {
      const text = await exportOf(pull);
      const old = OLD_RECORDS.filter(({ entry }) => entry.pr === pull.number);
      expect(JSON.parse(text).records.slice(0, old.length)).toEqual(old);
      expect((await replay(text, { packs })).breaks).toEqual([]);
    }
  });
});

describe("an export of 0.1.0", () => {
  async function replayed(name: string) {
    const result = await replay(stored(`${name}.export`), { packs });
    const report = replayReport(result, colors.createColors(false));
    expect(result.breaks).toEqual([]);
    expect(report).not.toMatch(/not intact|altered|damaged/);
    return { fails: replayFails(result), report, last: result.verdicts.at(-1) };
  }

  test.each(["merged", "overridden"])("of the %s one is intact, and no failure", async (name) => {
    const { fails, last } = await replayed(name);
    expect([fails, last.record.entry.verdict]).toEqual([false, "APPROVED"]);
  });

  test("that approved an empty box for any reason is said to be judged differently", async () => {
    const { report, last } = await replayed("excused");
    expect(last).toMatchObject({
      record: { entry: { verdict: "APPROVED" } },
      replayed: { verdict: "REJECTED" },
    });
    expect(report).toMatch(
      /Release 0\.1\.0 made these records, and they are intact\..* judges 1 verdict differently/,
    );
  });
});
