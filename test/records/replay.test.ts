import colors from "picocolors";
import { beforeAll, describe, expect, test } from "vitest";
import { unreachable } from "../../src/engine/unreachable.ts";
import { digestOf } from "../../src/records/digest.ts";
import { replay } from "../../src/records/replay.ts";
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
