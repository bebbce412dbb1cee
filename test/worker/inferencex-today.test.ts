import { expect, test } from "vitest";
import { replay } from "../../src/records/replay.ts";
import {
  agentic,
  changelog,
  master,
  recipe,
  TODAY,
  todayEntry,
  todayRow,
  yaml,
} from "../packs/inferencex/fixtures.ts";
import { drafts } from "../packs/inferencex/launches.ts";
import {
  OVERVIEW,
  OVERVIEW_PATH,
  publishedAgenticResult,
  publishedEval,
  speeds,
  sweptAgenticResult,
} from "../packs/inferencex/sweep/results.ts";
import { signoffText, TODAYS_ITEMS, templateFile } from "../sample/checklist.ts";
import { UPSTREAM_RECIPES } from "../sample/files.ts";
import { packs } from "../support/packs.ts";
import { givenWorker, MINUTE } from "./given.ts";
import { APPROVED, PENDING, REJECTED, shown, verdictText } from "./published.ts";

const KEY = "lynx-fp8-h200-vllm-agentic-mtp";
const RUNNER = "cluster:h200-lab";
const IMAGE = "vllm/vllm-openai:v1.1.0";
const CONCURRENCIES = [2, 4, 8, 16, 32, 64];
const CURVES = "inferencex-e2e/infx/golden_al_distribution";

const config = (image: string, concurrencies: number[]) => {
  const row = todayRow({ "conc-list": concurrencies, "spec-decoding": "mtp", "kv-offloading": "none" });
  return master({ [KEY]: todayEntry({ image, runner: RUNNER, scenarios: agentic([row]) }) });
};

const FIRST_ENTRY = {
  "config-keys": [KEY],
  description: ["Add it"],
  "pr-link": "https://github.com/example/bench/pull/1",
};

const FILES = {
  ".github/signoff.yaml": `extends: inferencex
lookups: { sites: [127.0.0.1:9] }
checks:
  runs: { with: { published: { api: "http://127.0.0.1:9/api/v1" } } }
  overview: { with: { page: "http://127.0.0.1:9${OVERVIEW_PATH}" } }
  all-reduce: { with: { except-models-in: off } }
`,
  ".github/CODEOWNERS": `* @maintainer\n${TODAY.master} @owner\n`,
  "inferencex-e2e/docs/PR_REVIEW_CHECKLIST.md": templateFile(TODAYS_ITEMS),
  "inferencex-e2e/docs/MODELS.md": `| Scenario | ISL/OSL | Status |
|---|---|---|
| Agentic coding | Trace replay | Active |

| Model | Prefix | Active scenarios | Deprecated scenarios |
|---|---|---|---|
| Lynx-70B | \`lynx\` | Agentic coding | |
`,
  "inferencex-e2e/infx/evals/thresholds.yaml": "default: { gsm8k: 0.9 }\n",
  [`${CURVES}/identities.yaml`]: yaml({ lynx: { select: { model_prefixes: ["lynx"], method: "mtp" } } }),
  [`${CURVES}/lynx.yaml`]: yaml({ lynx: { thinking_on: { 3: 2.5 } } }),
  "inferencex-e2e/configs/runners.yaml": yaml({ clusters: { "h200-lab": {} } }),
  "inferencex-e2e/configs/srt-recipes/agentic.yaml": yaml({
    benchmark: { type: "custom", command: "bash /infmax-workspace/benchmarks/srt_agentic.sh" },
  }),
  "inferencex-e2e/benchmarks/srt_agentic.sh": "python3 -m infx.bench agentic\n",
  [TODAY.recipe]: recipe({
    args: {
      "tensor-parallel-size": 8,
      "kv-cache-dtype": "fp8",
      "stream-interval": 20,
      "speculative-config": drafts(),
    },
  }),
  [TODAY.master]: config("vllm/vllm-openai:v1.0.0", CONCURRENCIES),
  [TODAY.changelog]: changelog(FIRST_ENTRY),
};

/** The jobs and artifacts of a sweep, named as the workflow names them. The lowest concurrency is the canary. */
function sweepOf(concurrencies: number[], score: number, metrics: typeof speeds) {
  const details = (conc: number) => `p1.000 | lynx fp8 ${RUNNER} vllm TP8 mtp c${conc}`;
  const identity = { hw: RUNNER, spec_decoding: "mtp" };
  const evaluated = {
    ...{
      model_prefix: "lynx",
      model: "example/Lynx-70B",
      hw: RUNNER.toUpperCase(),
      framework: "vllm",
      precision: "fp8",
    },
    ...{
      spec_decoding: "mtp",
      decode_tp: 8,
      decode_ep: 1,
      decode_dp_attention: "false",
      conc: concurrencies.at(-1),
    },
    ...{ task: "gsm8k", score, score_se: 0.005, em_strict: score, em_strict_se: 0.005, n_eff: 1319 },
  };
  const results = concurrencies.map((conc) => [
    `bmk_agentic_lynx_tp8_conc${conc}`,
    { [`lynx_tp8_conc${conc}.json`]: JSON.stringify(sweptAgenticResult(conc, identity, metrics(conc))) },
  ]);
  return {
    jobs: [
      { name: "setup" },
      ...concurrencies.map((conc, index) => ({
        name: `${index === 0 ? "canary" : "agentic"} / / ${details(conc)}`,
      })),
      { name: `agentic eval / / ${details(concurrencies.at(-1))} | eval-only` },
      { name: `al-gate / / ${details(concurrencies[0])}`, conclusion: "failure" as const },
      { name: "single-node 8k1k /", conclusion: "skipped" as const },
      { name: "collect-evals / collect-evals" },
    ],
    artifacts: {
      eval_results_all: { "agg_eval_all.json": JSON.stringify([evaluated]) },
      ...Object.fromEntries(results),
    },
  };
}

/** A pull request that moves one config to a new image, swept and signed. */
async function givenSigned({
  concurrencies = CONCURRENCIES,
  score = 0.968,
  metrics = speeds,
  outage = undefined,
} = {}) {
  const worker = givenWorker(Date.parse("2026-12-01T09:00:00Z"));
  const { github } = worker;
  github.images.add(`docker.io/${IMAGE}`);
  Object.assign(github.published, {
    models: { "Lynx-70B": ["lynx"] },
    benchmarks: CONCURRENCIES.map((conc) => publishedAgenticResult(conc, { spec_method: "mtp" })),
    evaluations: [publishedEval(0.97, { spec_method: "mtp" })],
    pages: { [OVERVIEW_PATH]: OVERVIEW },
    outage,
  });
  await github.addRepository("vllm-project/recipes", { files: UPSTREAM_RECIPES, installed: false });
  const repository = await github.addRepository("example/bench", {
    files: FILES,
    roles: { maintainer: "admin", owner: "write", author: "write" },
  });
  const entry = { "config-keys": [KEY], description: ["Update the image to v1.1.0"], "pr-link": "XXX" };
  const pull = await repository.open({
    author: "author",
    labels: ["full-sweep-fail-fast"],
    files: { [TODAY.master]: config(IMAGE, concurrencies), [TODAY.changelog]: changelog(FIRST_ENTRY, entry) },
  });
  const run = repository.addRun({
    workflow: "run-sweep.yml",
    commit: pull.head,
    ...sweepOf(concurrencies, score, metrics),
  });
  pull.comment("maintainer", `/use ${run.id}`);
  const notes = [
    `Sweep and evals: ${run.url}`,
    "Recipe: https://recipes.vllm.ai/example/Lynx-70B",
    "The embedded MTP head is stored in FP8, and the image serves it in FP8 by default.",
  ];
  pull.review("owner", signoffText("owner", notes, TODAYS_ITEMS));
  await worker.settle();
  const replayed = async () =>
    (await replay(await worker.ledgerOf(pull).export(), { packs })).verdicts.at(-1);
  const having = async (test: (check) => boolean) =>
    (await replayed()).replayed.checks.filter(test).map(({ id }) => id);
  return { worker, pull, replayed, having };
}

test("a sound image update is approved, and replays without the API", async () => {
  const { worker, pull, replayed, having } = await givenSigned();
  expect(shown(pull), verdictText(pull)).toEqual(APPROVED);
  worker.github.published.outage = 503;
  expect(await replayed()).toMatchObject({
    replayed: { verdict: "APPROVED" },
    differences: [],
    unanswered: [],
  });
  expect(await having(({ status }) => status === "pass")).toEqual(
    expect.arrayContaining([
      "runs",
      "evals",
      "pareto",
      "regressions",
      "description",
      "draft-precision",
      "overview",
    ]),
  );
});

test("an eval above the threshold and far below its cohort is rejected", async () => {
  const { pull, having } = await givenSigned({ score: 0.905 });
  expect(shown(pull)).toEqual(REJECTED);
  expect(await having(({ blocks }) => blocks)).toEqual(["evals"]);
  expect(verdictText(pull)).toMatch(/scores 0\.905.*is 0\.97/);
});

test("a removed frontier point is rejected", async () => {
  const { pull, having } = await givenSigned({ concurrencies: CONCURRENCIES.slice(1) });
  expect(shown(pull)).toEqual(REJECTED);
  expect(await having(({ blocks }) => blocks)).toEqual(["removed-points"]);
  expect(verdictText(pull)).toContain("TP8 at concurrency 2");
});

test("a frontier of one point is approved under a headline that warns, and asks for a bypass", async () => {
  const metrics = (conc: number) => (conc === 2 ? { ...speeds(conc), tput_per_gpu: 5000 } : speeds(conc));
  const { pull } = await givenSigned({ metrics });
  expect(shown(pull)).toEqual(APPROVED);
  expect(verdictText(pull)).toMatch(/^#+ .*warning/im);
  expect(verdictText(pull)).toMatch(/has 1 of the 5 points.*ask an admin for a bypass/s);
});

test("the verdict waits while the API is down, and comes by itself afterwards", async () => {
  const { worker, pull } = await givenSigned({ outage: 503 });
  expect(shown(pull)).toEqual(PENDING);
  worker.github.published.outage = undefined;
  await worker.pass(10 * MINUTE);
  expect(shown(pull)).toEqual(APPROVED);
});
