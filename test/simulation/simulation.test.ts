import { expect, test } from "vitest";
import { playHistory } from "./history.ts";
import { inProcessStage } from "./in-process-stage.ts";

const SEEDS = Array.from({ length: 25 }, (_, index) => index + 1);

test("a short seeded run meets faults and every verdict, and has no breach", async () => {
  const seen = new Set<string>();
  for (const seed of SEEDS) {
    const { breaches, counts } = await playHistory(inProcessStage(), seed);
    expect(breaches, `npm run simulate -- --seed ${seed} --scenarios 1 --story`).toEqual([]);
    for (const [what, count] of Object.entries(counts)) if (count > 0) seen.add(what);
  }
  expect([...seen]).toEqual(
    expect.arrayContaining(["troubles", "races", "ended APPROVED", "ended REJECTED", "ended PENDING"]),
  );
});

test("a seed always tells the same story", async () => {
  const storyOf = async () => (await playHistory(inProcessStage(), 7)).story;
  expect(await storyOf()).toEqual(await storyOf());
});

test("an archive that drops what it is given is a breach", async () => {
  const stage = inProcessStage();
  const archived = stage.archived;
  stage.archived = async (pull) => ({ ...(await archived(pull)), records: [] });
  expect((await playHistory(stage, 1)).breaches).toEqual([expect.stringContaining("has no record")]);
});
