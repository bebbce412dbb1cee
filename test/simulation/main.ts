import { Command } from "commander";
import { wholeNumber } from "../model/whole-number.ts";
import { playHistory } from "./history.ts";
import { inProcessStage } from "./in-process-stage.ts";

const PROGRESS_EVERY = 500;

const { seed, scenarios, story } = new Command("npm run simulate --")
  .description("Plays random histories of a pull request, with faults, and checks what the Worker published.")
  .option("--seed <N>", "the first history's seed; the others count up from it", wholeNumber(0), 1)
  .option("--scenarios <N>", "how many histories", wholeNumber(1), 100)
  .option("--story", "print all that happens in each")
  .parse()
  .opts();

const totals: Record<string, number> = {};
let failed = 0;
for (let played = 1; played <= scenarios; played++) {
  const current = seed + played - 1;
  const outcome = await playHistory(inProcessStage(), current);
  for (const [what, count] of Object.entries(outcome.counts)) totals[what] = (totals[what] ?? 0) + count;
  if (story) console.log(outcome.story.join("\n"));
  if (outcome.breaches.length > 0) {
    failed++;
    console.error(`Seed ${current}: ${outcome.breaches[0]}`);
  }
  if (played % PROGRESS_EVERY === 0) console.log(`${played} played, ${failed} with a breach`);
}

const { user, system } = process.cpuUsage();
console.table(totals);
console.log(
  `${scenarios - failed} of ${scenarios} histories passed, in ${Math.round((user + system) / 1e6)} s of CPU.`,
);
if (failed > 0) {
  console.error("To see one: npm run simulate -- --seed SEED --scenarios 1 --story");
  process.exitCode = 1;
}
