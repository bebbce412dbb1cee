import { MAX_POST_LENGTH } from "../../src/signoff/reading/parse-post.ts";
import { evaluateScenario } from "../support/scenario.ts";
import { cpuOf } from "./cpu.ts";
import { largeChange, USUAL } from "./large-change.ts";
import { type Figures, percentile } from "./measure.ts";

const ROUNDS = 9;
const WARM_UP_ROUNDS = 40;

async function medianCpu(sizes: Partial<typeof USUAL>, rounds = ROUNDS) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const scenario = largeChange(sizes);
    times.push((await cpuOf(() => evaluateScenario(scenario))).ms);
  }
  return percentile(times, 0.5);
}

export async function benchGrowth(): Promise<Figures> {
  await medianCpu(USUAL, WARM_UP_ROUNDS);
  const usual = await medianCpu(USUAL);
  const figures = { [JSON.stringify(USUAL)]: `${Math.round(usual)} ms` };
  const tenfold = Object.entries(USUAL).map(([name, size]) => [name, size * 10]);
  const cases = [
    ...tenfold.map(([name, size]) => [name, { [name]: size }]),
    ["all", Object.fromEntries(tenfold)],
  ];
  for (const [name, sizes] of cases)
    figures[`Ten times, ${name}`] = `${((await medianCpu(sizes)) / usual).toFixed(1)} times the CPU`;
  return figures;
}

/** Each is repeated until the sign-off is as long as GitHub allows. */
const FILLINGS = {
  "ordinary notes":
    "The sweep was run twice, and `conc` 32 matches the [earlier result](https://example.com/a).\n\n",
  "one long word": "a",
  "open brackets": "[",
  "open links": "[a](",
  "emphasis marks": "*a_",
  "open tags": "<!",
  backticks: "`a``",
  "nested quotes": ">",
  "ticked boxes": "\n- [x] The change has passed some other review.",
  "short lines": "a\n",
  "run links": " https://github.com/example/bench/actions/runs/100",
};

export async function benchLongSignoffs(): Promise<Figures> {
  const figures = {};
  const small = { files: 1, comments: 0, jobs: 2, configs: 1 };
  const room = MAX_POST_LENGTH - largeChange(small).posts[0].body.length - 10;
  for (const [name, filling] of Object.entries(FILLINGS)) {
    const scenario = largeChange(small, [filling.repeat(room / filling.length)]);
    const { ms, result } = await cpuOf(() => evaluateScenario(scenario));
    const isRefused = result.checks.some(({ id, cause }) => id === "template" && cause === "unreadable");
    figures[name] = `${isRefused ? "refused" : "answered"} in ${Math.round(ms)} ms`;
  }
  return figures;
}
