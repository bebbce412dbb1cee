import { EvidenceError } from "../../../../src/text/evidence-error.ts";
import { checkTable } from "../../../support/check-table.ts";
import {
  AUGUST,
  entry,
  fixed,
  master,
  multiNodeEntry,
  recipe,
  script,
  splitRow,
  TODAY,
  todayEntry,
  todayRow,
  yaml,
} from "../fixtures.ts";

const BUMP = { image: "vllm/vllm-openai:v2.0.0" };
const commented = (comment: string, fields = {}) => ({
  [AUGUST.master]: `# ${comment}\n${master({ lynx: entry(fields) })}`,
});
const bumped = (comment: string, after = comment) => ({
  base: commented(comment),
  head: commented(after, BUMP),
});
const edited = (before: string, after: string) => ({
  base: { [AUGUST.script]: script({ before }) },
  head: { [AUGUST.script]: script({ before: after }) },
});

checkTable(
  "consistency",
  { policy: AUGUST.policy, base: { ...commented("Lynx"), [AUGUST.script]: script() } },
  [
    { name: "other files", head: { "README.md": "" }, status: "not-applicable" },
    {
      name: "a comment that names the old tag",
      ...bumped("Runs on v1.0.0."),
      status: "warn",
      at: `${AUGUST.master}:1`,
      says: "still says `v1.0.0`",
    },
    { name: "a comment that was updated", ...bumped("Runs on v1.0.0.", "Runs on v2.0.0."), status: "pass" },
    { name: "a comment that tells history", ...bumped("Works since v1.0.0."), status: "pass" },
    { name: "a comment about a longer version", ...bumped("Needs plugin v1.0.0.4"), status: "pass" },
    {
      name: "a comment above a variable",
      ...edited("# 4096 tokens fit\nexport BATCH=4096", "# 4096 tokens fit\nexport BATCH=8192"),
      status: "warn",
      at: `${AUGUST.script}:2`,
    },
    {
      name: "a small value after its name",
      ...edited("STEPS=3 # steps=3 is best", "STEPS=5 # steps=3 is best"),
      status: "warn",
    },
    {
      name: "a small value by chance",
      ...edited("# 3 racks\nSTEPS=3", "# 3 racks\nSTEPS=5"),
      status: "pass",
    },
  ],
  "consistency, in August's layout",
);

const today = (fields = {}) => ({ [TODAY.master]: master({ lynx: todayEntry(fields) }) });
const withRow = (fields: object) => today({ scenarios: fixed([todayRow(fields)]) });
const withArgs = (args: object) => ({ [TODAY.recipe]: recipe({ args }) });
const TP = { "tensor-parallel-size": 8 };
const withRole = (role: object, base = {}) => ({
  [TODAY.recipe]: recipe({ base: { roles: { agg: { args: TP, ...role } }, ...base } }),
});
const launcher = (text: string) => ({ "inferencex-e2e/runners/launch.sh": `${text}\n` });
const CLONE = "git clone https://example.com/tool.git";
const split = (workers: number) => ({
  [TODAY.master]: master({
    lynx: multiNodeEntry({
      "srt-recipe-dir": "lynx",
      scenarios: fixed([splitRow([], { "srt-recipe": "split.yaml" })]),
    }),
  }),
  [`${TODAY.multiNodeRecipes}/lynx/split.yaml`]: yaml({
    roles: { prefill: { workers: 1, args: { tp: 4 } }, decode: { workers, args: { tp: 4 } } },
  }),
});
const registry = {
  imageExists: async (...asked: string[]) => asked.join(" ") === "docker.io vllm/vllm-openai v2.0.0",
};

checkTable(
  "consistency",
  { policy: TODAY.policy, base: { ...today(), ...withArgs(TP) } },
  [
    {
      name: "a recipe that agrees",
      head: withArgs({ "tensor-parallel-size": 8, "max-model-len": 9216 }),
      status: "pass",
    },
    {
      name: "data parallelism that makes up the row's",
      head: {
        ...withRow({ "dp-attn": true }),
        ...withArgs({ "tensor-parallel-size": 1, "data-parallel-size": 8 }),
      },
      status: "pass",
    },
    {
      name: "another tensor parallelism",
      head: withArgs({ "tensor-parallel-size": 4 }),
      status: "fail",
      says: "`tp: 8`, but the recipe has `tensor-parallel-size: 4`",
    },
    {
      name: "no parallelism at all",
      head: withArgs({ seed: 1 }),
      status: "fail",
      says: "sets no such thing",
    },
    {
      name: "a pipeline that the row lacks",
      head: withArgs({ ...TP, "pipeline-parallel-size": 2 }),
      status: "fail",
    },
    {
      name: "experts that the row lacks",
      head: withArgs({ ...TP, "enable-expert-parallel": true }),
      status: "fail",
    },
    { name: "the row's GPUs", head: withRole({ gpus: 8, workers: 1 }), status: "pass" },
    { name: "more GPUs", head: withRole({ gpus: 16 }), status: "fail", says: "`roles.agg.gpus: 16`" },
    {
      name: "a node to spare",
      head: withRole({ nodes: 2 }, { resources: { gpus_per_node: 8 } }),
      status: "fail",
      says: "16 GPUs",
    },
    {
      name: "another engine",
      head: withRole({}, { engine: "sglang" }),
      status: "fail",
      says: "`engine: sglang`",
    },
    {
      name: "an image, which the launcher sets",
      head: withRole({}, { model: { container: "vllm/vllm-openai:v1.0.0" } }),
      status: "fail",
      says: "`model.container`",
    },
    {
      name: "speculation that the row does not declare",
      head: withArgs({ ...TP, "speculative-config": '{"method":"mtp"}' }),
      status: "fail",
      says: "`spec-decoding: none`",
    },
    {
      name: "an entry whose rows cannot be found",
      head: today({ scenarios: { "fixed-seq-len": [{ points: [todayRow()] }] } }),
      status: "unverified",
      says: "nothing of it was checked",
    },
    { name: "the same workers", head: split(1), status: "pass" },
    { name: "other workers", head: split(2), status: "fail", says: "decode workers `num-worker: 1`" },
    {
      name: "a context that is too short",
      head: withArgs({ "max-model-len": 9215 }),
      status: "fail",
      says: "at least 9216",
    },
    {
      name: "a recipe that does not exist",
      head: withRow({ "srt-recipe": "other.yaml" }),
      status: "fail",
      says: "other.yaml",
    },
    {
      name: "a selector that does not exist",
      head: withRow({ "srt-recipe": "serve.yaml:override_x" }),
      status: "fail",
      says: "override_x",
    },
    { name: "a published image", head: today(BUMP), evidence: registry, status: "pass" },
    {
      name: "a tag that does not exist",
      head: today({ image: "vllm/vllm-openai:v3" }),
      evidence: registry,
      status: "fail",
      at: `${TODAY.master}:2`,
    },
    {
      name: "a registry that turns us away",
      head: today(BUMP),
      evidence: { imageExists: () => Promise.reject(new EvidenceError("unreadable", "It answered 429.")) },
      status: "unverified",
      cause: "judgement",
      says: "429",
    },
    { name: "a registry that does not answer", head: today(BUMP), status: "unverified", cause: "awaited" },
    {
      name: "a registry that the policy does not list",
      head: today({ image: "images.example.com#a/b:1" }),
      status: "unverified",
      cause: "judgement",
      says: "`images.example.com`",
    },
    {
      name: "a clone of a branch",
      head: launcher(`${CLONE} --branch main`),
      status: "fail",
      says: "follows `main`",
    },
    {
      name: "a branch in a variable",
      head: launcher(`REF=next\n${CLONE}\ngit checkout "$REF"`),
      status: "fail",
      at: "inferencex-e2e/runners/launch.sh:1",
    },
    {
      name: "a branch that is fetched",
      head: launcher("git fetch origin next\ngit checkout FETCH_HEAD"),
      status: "fail",
      says: "`next`",
    },
    {
      name: "an install from a branch",
      head: launcher("pip install git+https://example.com/tool.git@main"),
      status: "fail",
    },
    {
      name: "a release, and a commit on a branch",
      head: launcher(`${CLONE} -b v1.2.3\n${CLONE} -b main\ngit -C tool checkout 0123abcd`),
      status: "pass",
    },
    {
      name: "a branch that was there before",
      base: launcher(`${CLONE} -b main`),
      head: launcher(`${CLONE} -b main\necho done`),
      status: "pass",
    },
    {
      name: "a revision from outside",
      head: launcher('git checkout "$REF"'),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a recipe that follows the newest commit",
      head: { [TODAY.recipe]: recipe({ base: { dynamo: { top_of_tree: true } } }) },
      status: "fail",
    },
  ],
  "consistency, in today's layout",
);

/** One group of workers on several nodes: what the row says, and what the recipe does. */
const spread = (prefill: object, agg: object, framework = "dynamo-vllm") => ({
  [TODAY.master]: master({
    lynx: multiNodeEntry({
      framework,
      disagg: false,
      "srt-recipe-dir": "lynx",
      scenarios: fixed([
        splitRow([], {
          "srt-recipe": "spread.yaml",
          prefill: { "num-worker": 1, ...prefill },
          decode: { "num-worker": 0, tp: 1 },
        }),
      ]),
    }),
  }),
  [`${TODAY.multiNodeRecipes}/lynx/spread.yaml`]: yaml({ roles: { agg } }),
});
const RANKS = { nodes: 2, workers: 1, gpus: 8, args: { "tensor-parallel-size": 2, "data-parallel-size": 4 } };

checkTable(
  "consistency",
  { policy: TODAY.policy, evidence: { imageExists: async () => true } },
  [
    { name: "TP as all the ranks", head: spread({ tp: 8, "dp-attn": true }, RANKS), status: "pass" },
    {
      name: "the engine's own TP, and the GPUs apart",
      head: spread({ tp: 2, "dp-attn": true, "gpus-per-worker": 8 }, RANKS),
      status: "pass",
    },
    {
      name: "the engine's own TP alone",
      head: spread({ tp: 2, "dp-attn": true }, RANKS),
      status: "fail",
      says: "2 GPUs",
    },
    {
      name: "each rank as a worker",
      head: spread({ tp: 2, "dp-attn": true, "num-worker": 4 }, RANKS),
      status: "pass",
    },
    {
      name: "SGLang's TP size holds its context parallelism",
      head: spread({ tp: 1, "pcp-size": 8 }, { nodes: 2, args: { "tp-size": 8 } }, "dynamo-sglang"),
      status: "pass",
    },
    {
      name: "a recipe that leaves sizes to a script",
      head: spread({ tp: 8 }, { args: { seed: 1 } }),
      status: "pass",
    },
    { name: "one that does not", head: spread({ tp: 8 }, { nodes: 2, args: { seed: 1 } }), status: "fail" },
  ],
  "ways to count parallelism across nodes",
);
