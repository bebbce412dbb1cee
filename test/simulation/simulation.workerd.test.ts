import { expect, test } from "vitest";
import { playHistory } from "./history.ts";
import { workerdStage } from "./workerd-stage.ts";

test.each([1, 2, 3, 4])("the history of seed %i holds in workerd", async (seed) => {
  const { breaches, story, counts } = await playHistory(await workerdStage(), seed);
  expect(breaches, story.join("\n")).toEqual([]);
  expect(counts["verdicts replayed"]).toBeGreaterThan(0);
});
