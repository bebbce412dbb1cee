import { Command } from "commander";
import { Comparison, explain } from "./compare.ts";
import { wholeNumber } from "./whole-number.ts";

const PROGRESS_EVERY = 10_000;

const { seed, histories, apiEvery, show, rules, story } = new Command("npm run model --")
  .description(
    "Gives random histories of a pull request to the product and to the model, and compares verdicts.",
  )
  .option("--seed <N>", "the first history's seed; the others count up from it", wholeNumber(0), 1)
  .option("--histories <N>", "how many histories", wholeNumber(1), 100_000)
  .option(
    "--api-every <N>",
    "read each seed that N divides through the stand-in's API; 0 for none",
    wholeNumber(0),
    50,
  )
  .option("--show <N>", "how many differences to shrink and print", wholeNumber(0), 5)
  .option("--rules", "print how often each rule applied, and how often it decided the verdict")
  .option("--story", "print each history")
  .parse()
  .opts();

const comparison = new Comparison();
let differing = 0;
let throughApi = 0;
for (let played = 1; played <= histories; played++) {
  const current = seed + played - 1;
  const reader = current % apiEvery === 0 ? "api" : "direct";
  if (reader === "api") throughApi++;
  const agrees = await comparison.agrees(current, reader);
  if (!agrees) differing++;
  if (story || (!agrees && differing <= show)) console.log(await explain(current, reader));
  if (played % PROGRESS_EVERY === 0) console.log(`${played} compared, ${differing} differ`);
}

const { user, system } = process.cpuUsage();
const rarestFirst = Object.entries(comparison.rules).sort(
  ([, one], [, other]) => one.decided - other.decided,
);
if (rules) console.table(Object.fromEntries(rarestFirst));
console.table(comparison.verdicts);
console.log(
  `Of ${rarestFirst.length} rules, the rarest decided ${rarestFirst[0][1].decided} verdicts: ${rarestFirst[0][0]}.`,
);
console.log(
  `${histories - differing} of ${histories} histories agree, ${throughApi} of all read through the API, in ${Math.round((user + system) / 1e6)} s of CPU.`,
);
if (differing > 0) process.exitCode = 1;
