import colors from "picocolors";
import { beforeAll, describe, expect, test } from "vitest";
import { unreachable } from "../../src/engine/unreachable.ts";
import { digestOf, sha256 } from "../../src/records/digest.ts";
import { replay, replayFails } from "../../src/records/replay.ts";
import { replayReport } from "../../src/records/replay-report.ts";
import { EvidenceError } from "../../src/text/evidence-error.ts";
import { loadPolicy } from "../support/all-packs.ts";
import { packs } from "../support/packs.ts";
import { HEAD, NOW } from "../support/scenario.ts";
import { APPROVED, POLICY, REJECTED, recordedPull, SIGNOFF, UNSIGNED } from "./recorded-pull.ts";

const plain = colors.createColors(false);
let exported: string;

beforeAll(async () => {
  const { ledger, judge } = recordedPull();
  for (const scenario of [UNSIGNED, REJECTED, APPROVED]) await judge(scenario);
  ledger.recordMerge({ by: "boss", at: NOW, head: HEAD });
  exported = await ledger.export();
});

function changed(change: (file) => unknown) {
  const file = JSON.parse(exported);
  change(file);
  return JSON.stringify(file);
}

test("every verdict replays to the same result from the export alone", async () => {
  const result = await replay(exported, { packs });
  expect(result.breaks).toEqual([]);
  expect(result.verdicts.map(({ replayed, differences }) => [replayed.verdict, differences])).toEqual([
    ["PENDING", []],
    ["REJECTED", []],
    ["APPROVED", []],
  ]);
  expect(replayReport(result, plain)).toContain("3 verdicts replayed with no difference.");
});

test("an export that was indented, reordered and saved on Windows is the same export", async () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const saved = `\uFEFF${JSON.stringify(JSON.parse(exported), reversed, 2).replaceAll("\n", "\r\n")}`;
  expect(await replay(saved, { packs })).toMatchObject({ breaks: [], verdicts: { length: 3 } });
});

test("a verdict given while GitHub was down replays as it was", async () => {
  const { ledger, judge } = recordedPull();
  const failure = new EvidenceError("awaited", "GitHub answered 502.");
  const first = await judge({ ...APPROVED, evidence: { role: () => Promise.reject(failure) } });
  const exchanges = [
    { question: "pull" as const, args: [], failure: { kind: failure.kind, message: failure.message } },
  ];
  ledger.recordVerdict(unreachable(ledger.evaluationOf(first), failure.message, NOW), exchanges);
  const { verdicts } = await replay(await ledger.export(), { packs });
  expect(verdicts.map(({ replayed, differences }) => [replayed.verdict, differences])).toEqual([
    ["PENDING", []],
    ["PENDING", []],
  ]);
});

describe("tampering", () => {
  const rewrite = (record) => {
    record.entry.verdict = "APPROVED";
    record.digest = digestOf(record.entry);
  };
  const signoffBlob = (file) => file.records[1].entry.text;

  test.each([
    [
      "an altered record",
      (file) => Object.assign(file.records[2].entry, { verdict: "APPROVED" }),
      "Record 3 was altered",
    ],
    [
      "an added field",
      (file) => Object.assign(file.records[2].entry, { note: "fine" }),
      "Record 3 was altered",
    ],
    ["an altered record with a new digest", (file) => rewrite(file.records[2]), "Record 4 does not follow"],
    ["the first record removed", (file) => file.records.shift(), "Record 1 is missing."],
    ["two records removed", (file) => file.records.splice(1, 2), "Records 2 to 3 are missing."],
    ["the last record removed", (file) => file.records.pop(), "Record 5 is missing."],
    ["every record removed", (file) => file.records.splice(0), "Records 1 to 5 are missing."],
    ["a lower number at the head", (file) => file.head.seq--, "said to end at record 4"],
    ["a higher number at the head", (file) => file.head.seq++, "Record 6 is missing."],
    [
      "another digest at the head",
      (file) => Object.assign(file.head, { digest: file.records[3].digest }),
      "The last record is not the one that ends the chain.",
    ],
    [
      "a rewritten last record",
      (file) => {
        file.records[4].entry.by = "nobody";
        file.records[4].digest = digestOf(file.records[4].entry);
      },
      "The last record is not the one that ends the chain.",
    ],
    ["a repeated record", (file) => file.records.splice(1, 0, file.records[0]), "Record 1 is repeated"],
    [
      "an altered text",
      (file) => Object.assign(file.blobs, { [signoffBlob(file)]: `${SIGNOFF}!` }),
      "of record 2 was altered.",
    ],
    ["a removed text", (file) => delete file.blobs[signoffBlob(file)], "of record 2 is missing."],
  ])("%s is detected, and nothing is replayed", async (_, change, says) => {
    const { breaks, verdicts } = await replay(changed(change), { packs });
    expect(breaks.join("\n")).toContain(says);
    expect(verdicts).toEqual([]);
  });

  test("an altered file of evidence is detected", async () => {
    const { breaks } = await replay(exported.replace("missing: fail", "missing: warn"), { packs });
    expect(breaks[0]).toMatch(/^Blob \w+ of record 1 was altered\.$/);
  });

  test("a chain cut short along with its head is detected by the comment's digest", async () => {
    const { digest } = JSON.parse(exported).records[3];
    const cut = changed((file) => {
      file.records.splice(3);
      file.head = { seq: 3, digest: file.records[2].digest };
    });
    expect((await replay(exported, { packs, digest })).breaks).toEqual([]);
    expect((await replay(cut, { packs, digest })).breaks).toEqual([
      expect.stringContaining("No record has the digest"),
    ]);
  });
});

/** Changes records, and gives the chain the digests that it would have had if it were written so. */
function rewritten(change: (file) => unknown) {
  return changed((file) => {
    change(file);
    let previous = null;
    for (const record of file.records) {
      record.digest = digestOf(Object.assign(record.entry, { previous }));
      previous = record.digest;
    }
    file.head = { seq: file.records.length, digest: previous };
  });
}

describe("a digest", () => {
  const reportWith = async (seq?: number) =>
    replayReport(
      await replay(exported, { packs, digest: JSON.parse(exported).records[seq - 1]?.digest }),
      plain,
    );

  test("is said to cover the records up to its own, and no others", async () => {
    expect(await reportWith(5)).toContain("covers the whole chain: records 1 to 5.");
    expect(await reportWith(4)).toContain("covers only records 1 to 4, and not record 5 (merge).");
    expect(await reportWith()).toContain("No --digest was given");
  });

  test.each([
    ["dropped", (file) => file.records.pop()],
    ["rewritten", (file) => Object.assign(file.records[4].entry, { by: "nobody" })],
  ])("of the last record shows a merge that was %s", async (_, change) => {
    const result = await replay(rewritten(change), { packs, digest: JSON.parse(exported).head.digest });
    expect(replayReport(result, plain)).toMatch(/^The record is not intact/);
  });
});

describe("a verdict from another release", () => {
  /** Replays the APPROVED record, as if `engine` had written it with one blob changed. */
  async function replayed(engine: string | undefined, field: string, change: (json) => unknown) {
    const text = rewritten(({ records: [, , , { entry }], blobs }) => {
      const blob = JSON.stringify(change(JSON.parse(blobs[entry[field]])));
      blobs[sha256(blob)] = blob;
      Object.assign(entry, { engine: engine ?? entry.engine, [field]: sha256(blob) });
    });
    const result = await replay(text, { packs });
    return { fails: replayFails(result), report: replayReport(result, plain) };
  }
  const withPosts = (fields) => (lines) =>
    lines.map((line) => (line.question === "posts" ? { question: "posts", args: [], ...fields } : line));
  const reworded = (evaluation) => ({
    ...evaluation,
    checks: evaluation.checks.map((check) => ({ ...check, findings: [{ level: "warn", message: "Old" }] })),
  });

  test.each([
    ["evaluation", (json) => ({ ...json, verdict: "REJECTED" }), "judges 1 verdict differently", true],
    ["evaluation", reworded, "reaches 1 verdict with other details", false],
    ["evidence", withPosts({ question: "retired" }), "asks for evidence that was not recorded", false],
    ["evidence", withPosts({ answer: "an older form" }), "asks for evidence that was not recorded", false],
  ])("with another %s is intact, and replay says why it differs (%#)", async (field, change, says, fails) => {
    const older = await replayed("0.0.1", field, change);
    expect(older).toEqual({ fails, report: expect.stringContaining(says) });
    expect(older.report).toContain("Release 0.0.1 made these records, and they are intact.");
    expect(await replayed(undefined, field, change)).toEqual({
      fails: true,
      report: expect.not.stringContaining("made these records"),
    });
  });

  test("of a kind that this one does not know is not called altered", async () => {
    const text = rewritten((file) => Object.assign(file.records[4].entry, { kind: "future" }));
    await expect(replay(text, { packs })).rejects.toThrow(/Record 5 has a form .* Try a newer release/);
  });
});

describe("another policy", () => {
  test("shows what it would have said", async () => {
    const result = await replay(exported, {
      packs,
      policy: loadPolicy(POLICY.replace("missing: fail", "missing: warn")),
    });
    expect(result.verdicts[1].differences).toMatchObject([
      { check: null, before: "REJECTED", after: "APPROVED" },
      { check: "tests", before: "fail", after: "warn" },
    ]);
    expect(replayReport(result, plain)).toContain("verdict: REJECTED -> APPROVED");
  });

  test("never approves on evidence that the record lacks, and names it", async () => {
    const policy = loadPolicy(
      `${POLICY}  build:\n    uses: workflow-run\n    with: { workflow: build.yml }\n`,
    );
    const result = await replay(exported, { packs, policy });
    expect(result.verdicts[2].replayed.verdict).toBe("PENDING");
    expect(replayReport(result, plain)).toContain("Not in the record");
  });
});

test.each([
  ["", "not JSON"],
  ['{"records": []}', "not a record export"],
  ['{"format": "signoff-bot/records", "version": 2}', "format version 2, and this release reads 1"],
  ['{"format": "signoff-bot/records", "version": 1}', "field head is wrong"],
])("%j is refused with its cause", async (text, says) => {
  await expect(replay(text, { packs })).rejects.toThrow(says);
});
