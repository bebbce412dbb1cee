import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { replay } from "../../src/records/replay.ts";
import { packs } from "../support/packs.ts";

// People keep files like this one for years. Never write it anew: a new format gets a file of its own.
const FORMAT_1 = readFileSync(new URL("format-1.export", import.meta.url), "utf8");
const LAST_DIGEST = "af9da9199c769cd4a2adf4895f0a5f53a5ec331841e790fa0cd5f9f7d3933ee9";

test("an export of format 1, with every kind of record, still verifies and gives its verdicts", async () => {
  const { breaks, verdicts } = await replay(FORMAT_1, { packs, digest: LAST_DIGEST });
  expect(breaks).toEqual([]);
  expect(verdicts.map(({ replayed }) => replayed.verdict)).toEqual(["REJECTED", "APPROVED"]);
});
