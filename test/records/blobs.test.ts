import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { compress, cutIntoChunks } from "../../src/records/blobs.ts";
import { Chain } from "../../src/records/chain.ts";
import { sha256 } from "../../src/records/digest.ts";
import { Ledger } from "../../src/records/ledger.ts";
import { replay } from "../../src/records/replay.ts";
import { packs } from "../support/packs.ts";
import { HEAD, NOW } from "../support/scenario.ts";
import { MemoryArchive, MemoryStorage } from "./memory.ts";
import { APPROVED, POLICY, REJECTED, recordedPull } from "./recorded-pull.ts";

const PULL = { repositoryId: 1, repository: "example/bench", pr: 7 };
const lines = Array.from({ length: 5000 }, (_, index) => `配置 ${index}: ${sha256(String(index))}\n`);
const LARGE = lines.join("");

async function archived(archive: MemoryArchive, pr: number, text: string) {
  const chain = new Chain(new MemoryStorage(), { ...PULL, pr });
  const post = { postId: "post", signer: "owner", editors: [], url: null, commit: null };
  chain.append({ kind: "signoff", action: "written", ...post, text: chain.blobs.keep(text) }, NOW);
  await chain.copyTo(archive);
  return (await archive.texts([sha256(text)])).get(sha256(text));
}

const bytesIn = ({ blobs }: MemoryArchive) => Buffer.concat([...blobs.values()].flat()).length;

test("any text comes back from its chunks as it was", async () => {
  const texts = fc.array(fc.tuple(fc.string({ unit: "binary" }), fc.nat(2000)), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(texts, async (runs) => {
      const text = `\uFEFF${runs.map(([piece, times]) => piece.repeat(times)).join("")}`;
      expect(sha256(await archived(new MemoryArchive(), 1, text))).toBe(sha256(text));
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("a line added to a large file stores a small part of it again", async () => {
  const archive = new MemoryArchive();
  await archived(archive, 1, LARGE);
  const first = bytesIn(archive);
  const edited = lines.toSpliced(100, 0, "one more line\n").join("");
  expect(await archived(archive, 2, edited)).toBe(edited);
  expect(bytesIn(archive) - first).toBeLessThan(first / 15);
});

test("chunks end where they did when they were first stored, and are not cut again", () => {
  const chunks = cutIntoChunks(Buffer.from(LARGE));
  expect(chunks.slice(0, 4).map(({ length }) => length)).toMatchInlineSnapshot(`
    [
      3293,
      4615,
      5895,
      4661,
    ]
  `);
  expect(chunks.flatMap(cutIntoChunks)).toHaveLength(chunks.length);
});

test.each([
  ["is gone", (blobs, digest) => blobs.delete(digest)],
  ["was altered", (blobs, digest) => blobs.set(digest, compress("other"))],
  ["cannot be decompressed", (blobs, digest) => blobs.set(digest, [Uint8Array.of(7, 7)])],
])("a text whose chunk %s does not match its digest", async (_, spoil) => {
  const archive = new MemoryArchive();
  await archived(archive, 1, LARGE);
  spoil(archive.blobs, sha256(cutIntoChunks(Buffer.from(LARGE))[3]));
  expect(sha256((await archive.texts([sha256(LARGE)])).get(sha256(LARGE)))).not.toBe(sha256(LARGE));
});

describe("a pull request's object", () => {
  async function given() {
    const { storage, ledger, judge } = recordedPull();
    const archive = new MemoryArchive();
    await judge(REJECTED);
    const last = await judge(APPROVED);
    await ledger.copyTo(archive);
    const held = () => [...storage.values.keys()].flatMap((key) => /^audit:blob:(\w+)$/.exec(key)?.[1] ?? []);
    const breaks = async (from: MemoryArchive) =>
      (await replay(await new Ledger(storage, PULL, from).export(), { packs })).breaks;
    return { ledger, judge, archive, last, held, breaks };
  }

  test("keeps its blobs while it is open, and only the last evaluation once it has merged", async () => {
    const { ledger, archive, last, held, breaks } = await given();
    expect(held()).toContain(sha256(POLICY));
    ledger.recordMerge({ by: "boss", at: NOW, head: HEAD });
    await ledger.copyTo(archive);
    expect(held()).toEqual([last.entry.evaluation]);
    expect(await breaks(archive)).toEqual([]);
  });

  test("keeps a blob that the archive does not give back whole", async () => {
    const { ledger, archive, held } = await given();
    archive.blobs.set(sha256(POLICY), compress("other"));
    ledger.recordClose(NOW);
    await ledger.copyTo(archive);
    expect(held()).toContain(sha256(POLICY));
  });

  test("drops nothing while the archive cannot be read, and tries again", async () => {
    const { ledger, archive, held } = await given();
    const before = held();
    vi.spyOn(archive, "texts").mockRejectedValueOnce(new Error("D1 is down."));
    ledger.recordClose(NOW);
    await expect(ledger.copyTo(archive)).rejects.toThrow("D1 is down.");
    expect([held(), ledger.uncopied]).toEqual([before, true]);
  });

  test("stores its evidence again when it is reopened", async () => {
    const { ledger, judge, archive, held, breaks } = await given();
    ledger.recordClose(NOW);
    await ledger.copyTo(archive);
    await judge(APPROVED);
    await ledger.copyTo(archive);
    expect(held()).toContain(sha256(POLICY));
    expect(await breaks(archive)).toEqual([]);
  });
});
