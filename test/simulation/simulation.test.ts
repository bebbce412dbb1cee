import { expect, test } from "vitest";
import { playHistory } from "./history.ts";
import { inProcessStage } from "./in-process-stage.ts";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 101);
const REACHED = ["faults", "lags", "deaths", "races", "green checks taken back", "deadlines for the verdict"];

test("a short seeded run meets troubles, deadlines and verdicts, and has no breach", async () => {
  const seen = new Set<string>();
  for (const seed of SEEDS) {
    const { breaches, counts } = await playHistory(inProcessStage(), seed);
    expect(breaches, `npm run simulate -- --seed ${seed} --scenarios 1 --story`).toEqual([]);
    for (const [what, count] of Object.entries(counts)) if (count > 0) seen.add(what);
  }
  expect([...seen]).toEqual(
    expect.arrayContaining([...REACHED, "ended APPROVED", "ended REJECTED", "ended PENDING"]),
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

test("a Worker that hears of nothing after its first verdict is caught staying green", async () => {
  // The search starts at a seed that shows it, and goes on in case the histories change.
  for (let seed = 16; seed <= 115; seed++) {
    const stage = inProcessStage();
    const { github, worker } = stage;
    const webhook = github.webhook;
    github.webhook = (request) =>
      worker.logged("verdict.published").length > 0 ? new Response() : webhook(request);
    const { breaches } = await playHistory(stage, seed);
    if (breaches.some((breach) => breach.includes("still green after the target"))) return;
  }
  expect.fail("No history had a check that stayed green.");
});
