import { checkTable } from "../../../support/check-table.ts";
import {
  AUGUST,
  agentic,
  changelog,
  entry,
  fixed,
  master,
  multiNodeEntry,
  script,
  splitRow,
  TODAY,
  todayRow,
  yaml,
} from "../fixtures.ts";
import { scripted, served } from "../launches.ts";

const added = (fields: Record<string, unknown>, settings: Parameters<typeof served>[0]) =>
  served(settings, fields);
const agenticEntry = { scenarios: agentic([todayRow()]) };
const today = { policy: TODAY.policy };

checkTable("stream-interval", today, [
  { name: "at the bound", head: added(agenticEntry, { args: { "stream-interval": 60 } }), status: "pass" },
  { name: "not set", head: added(agenticEntry, { args: { seed: 1 } }), status: "pass" },
  {
    name: "over the bound",
    head: added(agenticEntry, { args: { stream_interval: 61 } }),
    status: "fail",
    says: "must be at most 60",
    at: `${TODAY.recipe}:5`,
  },
  {
    name: "over it in one concurrency's override",
    head: added(agenticEntry, {
      args: { "stream-interval": 10 },
      overrides: {
        override_c4: { benchmark: { env: { CONC: "4" } } },
        override_c8: {
          roles: { agg: { args: { "stream-interval": 100 } } },
          benchmark: { env: { CONC: "8" } },
        },
      },
    }),
    status: "fail",
  },
  {
    name: "an untouched point that is rerun",
    base: added(agenticEntry, { args: { "stream-interval": 100 } }),
    head: { [TODAY.changelog]: changelog({ "config-keys": ["lynx"] }) },
    status: "fail",
  },
  {
    name: "a fixed-length point",
    head: added({}, { args: { "stream-interval": 100 } }),
    status: "not-applicable",
  },
  {
    name: "a recipe that does not parse",
    head: { ...added(agenticEntry, {}), [TODAY.recipe]: "base: [\n" },
    status: "unverified",
    cause: "unreadable",
  },
]);

const BASELINE = "2a45791dab6ade3dd855a67eb3ee923389124af8";
const catalogue = (prefix: string) => ({
  [BASELINE]: {
    "inferencex-e2e/docs/MODELS.md": `| Scenario | ISL/OSL | Status |\n|---|---|---|\n| Single-turn 8k1k | 8192 / 1024 | Active |\n\n| Model | Prefix | Active scenarios | Deprecated scenarios |\n|---|---|---|---|\n| Old | \`${prefix}\` | Single-turn 8k1k | |\n`,
  },
});
const quantized = added({}, { env: { VLLM_ROCM_QUICK_REDUCE_QUANTIZATION: "INT4" } });
const sglangOnRocm = { framework: "sglang", runner: "mi355x" };

checkTable("all-reduce", { ...today, commits: catalogue("heron") }, [
  { name: "a new model quantizes", head: quantized, status: "fail", says: "`0` or `NONE`" },
  { name: "an exempt model does", head: quantized, commits: catalogue("lynx"), status: "not-applicable" },
  ...[
    { model: "example/Lynx-3-70B", status: "unverified" as const },
    { model: "other/Lynx-2-70B-FP4", status: "not-applicable" as const },
  ].map(({ model, status }) => ({
    name: `${model} takes the exempt prefix of Lynx 2`,
    base: added({ model: "example/Lynx-2-70B" }, { env: { VLLM_ROCM_QUICK_REDUCE_QUANTIZATION: "INT4" } }),
    head: added({ model }, { env: { VLLM_ROCM_QUICK_REDUCE_QUANTIZATION: "INT4" } }),
    commits: catalogue("lynx"),
    status,
  })),
  {
    name: "the baseline cannot be had",
    head: quantized,
    commits: {},
    status: "unverified",
    blocks: true,
    says: "2a45791",
  },
  {
    name: "SGLang on ROCm leaves it unset",
    head: added(sglangOnRocm, { args: { seed: 1 } }),
    status: "fail",
    says: "does not set",
  },
  {
    name: "so does SGLang on ROCm hardware that the policy does not list",
    head: added({ ...sglangOnRocm, runner: "cluster:mi999x-lab" }, { args: { seed: 1 } }),
    status: "fail",
  },
  {
    name: "SGLang on ROCm sets 0",
    head: added(sglangOnRocm, { env: { ROCM_QUICK_REDUCE_QUANTIZATION: "0" } }),
    status: "fail",
  },
  {
    name: "SGLang on ROCm sets NONE",
    head: added(sglangOnRocm, { env: { ROCM_QUICK_REDUCE_QUANTIZATION: "NONE" } }),
    status: "pass",
  },
]);

const dynamo = (decode: object, framework = "dynamo-trt") => ({
  [TODAY.master]: master({
    lynx: multiNodeEntry({
      framework,
      "srt-recipe-dir": "lynx",
      scenarios: fixed([splitRow([], { "srt-recipe": "split.yaml" })]),
    }),
  }),
  [`${TODAY.multiNodeRecipes}/lynx/split.yaml`]: yaml({
    roles: { prefill: { args: { enable_iter_perf_stats: true } }, decode: { args: decode } },
  }),
});

checkTable("metrics", today, [
  { name: "on in every role", head: dynamo({ enable_iter_perf_stats: true }), status: "pass" },
  {
    name: "off for decode",
    head: dynamo({ enable_iter_perf_stats: false }),
    status: "fail",
    says: "for decode",
  },
  {
    name: "another framework",
    head: dynamo({ enable_iter_perf_stats: false }, "dynamo-vllm"),
    status: "not-applicable",
  },
]);

const ownRule = `${AUGUST.policy}
checks:
  memory:
    uses: setting
    with:
      when: { engine: vllm, hardware: h* }
      require:
        - { setting: gpu-memory-utilization, at-least: 0.5, at-most: 0.95 }
        - { setting: enforce-eager, is: absent }
`;
checkTable(
  "memory",
  { policy: ownRule },
  [
    { name: "within bounds", head: scripted({ flags: "--gpu-memory-utilization 0.90" }), status: "pass" },
    {
      name: "out of bounds through a default",
      head: scripted({ before: 'SHARE="${SHARE:-0.99}"', flags: '--gpu-memory-utilization "$SHARE"' }),
      status: "fail",
      at: `${AUGUST.script}:2`,
    },
    {
      name: "a value that only the machine knows",
      head: scripted({ flags: '--gpu-memory-utilization "$(probe)"' }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "options that only the machine knows",
      head: scripted({ flags: "$(probe)" }),
      status: "unverified",
      says: "a part of its command line",
    },
    {
      name: "a barred flag",
      head: scripted({ flags: "--enforce-eager" }),
      status: "fail",
      says: "must not be set",
    },
    {
      name: "a barred flag on an undecided branch",
      head: scripted({ before: "probe && MORE=--enforce-eager", flags: "$MORE" }),
      status: "unverified",
      says: "may set",
    },
    {
      name: "a script that no row reaches",
      head: { [AUGUST.script.replace(".sh", "_vllm.sh")]: script({ flags: "--enforce-eager" }) },
      status: "fail",
    },
    {
      name: "other hardware",
      head: { [AUGUST.master]: master({ lynx: entry({ runner: "b200" }) }) },
      status: "not-applicable",
    },
  ],
  "a rule of a maintainer's own, over scripts",
);

const publishing = (engine: object) => served({ base: { engine } }, { framework: "dynamo-trt" });

checkTable(
  "metrics",
  { policy: TODAY.policy },
  [
    { name: "neither flag", head: publishing({ publish_metrics: false }), status: "fail" },
    {
      name: "the older flag instead",
      head: publishing({ publish_metrics: false, publish_events_and_metrics: true }),
      status: "pass",
    },
  ],
  "metrics on an older Dynamo",
);
