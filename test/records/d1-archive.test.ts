import { randomBytes } from "node:crypto";
import { afterAll, expect, test, vi } from "vitest";
import { MAX_FILE_BYTES } from "../../src/core/evidence/facts.ts";
import { compress } from "../../src/records/blobs.ts";
import { D1Archive } from "../../src/records/d1-archive.ts";
import { sha256 } from "../../src/records/digest.ts";
import { openD1 } from "./local-d1.ts";
import { MemoryArchive } from "./memory.ts";
import { APPROVED, POLICY, REJECTED, recordedPull } from "./recorded-pull.ts";

const { db, close } = await openD1();
afterAll(close);

const count = (from: string) => db.prepare(`SELECT count(*) AS n FROM ${from}`).first("n");

test("a copy that timed out after its write is repeated without counting twice", async () => {
  const { ledger, judge } = recordedPull({ repositoryId: 1 });
  await judge(REJECTED);
  const archive = new D1Archive(db);
  vi.spyOn(archive, "addRecords").mockImplementationOnce(async (records) => {
    await new D1Archive(db).addRecords(records);
    throw new Error("timed out");
  });
  await expect(ledger.copyTo(archive)).rejects.toThrow("timed out");
  expect(ledger.uncopied).toBe(true);

  await Promise.all([ledger.copyTo(archive), archive.addRecords(ledger.records())]);
  expect(ledger.uncopied).toBe(false);
  expect(await count("records WHERE repository_id = 1")).toBe(2);
  const { results } = await db.prepare("SELECT name, count FROM tallies WHERE repository_id = 1").all();
  expect(results).toEqual([
    { name: "check:tests", count: 1 },
    { name: "verdict:REJECTED", count: 1 },
    { name: "within:3600", count: 1 },
  ]);
});

test("a file that several pull requests read is sent and stored once", async () => {
  const archive = new D1Archive(db);
  const sent = vi.spyOn(archive, "addBlobs");
  for (const pr of [1, 2]) {
    const { ledger, judge } = recordedPull({ repositoryId: 2, pr });
    await judge(APPROVED);
    sent.mockClear();
    await ledger.copyTo(archive);
  }
  expect([...sent.mock.calls[0][0].keys()]).not.toContain(sha256(POLICY));
  expect(await count(`blobs WHERE digest = '${sha256(POLICY)}'`)).toBe(1);
});

test("the largest file, with little to compress, fits in rows and comes back whole", async () => {
  const text = randomBytes(MAX_FILE_BYTES * 0.75).toString("base64");
  const archive = new D1Archive(db);
  await archive.addBlobs(new Map([[sha256(text), compress(text)]]));
  expect(await db.prepare("SELECT max(length(bytes)) AS n FROM blobs").first("n")).toBeLessThan(2_000_000);
  expect(sha256((await archive.texts([sha256(text)])).get(sha256(text)) ?? "")).toBe(sha256(text));
});

test("thousands of digests are looked up in one statement", async () => {
  const digests = Array.from({ length: 3000 }, (_, index) => sha256(String(index)));
  expect(await new D1Archive(db).lacking(digests)).toEqual(digests);
});

test("a new database is given the whole chain at the next copy", async () => {
  const { ledger, judge } = recordedPull();
  const [old, fresh] = [new MemoryArchive(), new MemoryArchive()];
  for (let round = 0; round < 15; round++) for (const scenario of [REJECTED, APPROVED]) await judge(scenario);
  await ledger.copyTo(old);
  await ledger.copyTo(fresh);
  expect(fresh.records.size).toBe(31);
  expect([...fresh.blobs.keys()].sort()).toEqual(Object.keys(JSON.parse(await ledger.export()).blobs).sort());
});

test.each([
  "UPDATE records SET digest = ''",
  "DELETE FROM records",
  "UPDATE blobs SET part = 9",
  "DELETE FROM blobs",
])("%s is refused", async (sql) => {
  const { ledger, judge } = recordedPull({ repositoryId: 3 });
  await judge(APPROVED);
  await ledger.copyTo(new D1Archive(db));
  await expect(db.prepare(sql).run()).rejects.toThrow("append-only");
});
