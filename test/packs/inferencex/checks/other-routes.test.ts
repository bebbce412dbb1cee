// Each rule holds by whichever route a setting, an image or a script reaches a launch.

import { checkTable } from "../../../support/check-table.ts";
import {
  agentic,
  changelog,
  fixed,
  master,
  recipe,
  splitRow,
  TODAY,
  todayEntry,
  todayRow,
  yaml,
} from "../fixtures.ts";

const SETUP = `${TODAY.multiNodeRecipes}/configs/prepare.sh`;
const EVALS = TODAY.recipe.replace("serve", "evals");
const BLOCK = "inferencex-e2e/configs/srt-recipes/agentic.yaml";
const LAUNCHER = "inferencex-e2e/infx/launch/jobs.py";
const ARGS = { "tensor-parallel-size": 8, "block-size": 16, "async-scheduling": true };
const DRAFT = { "speculative-config": '{"method":"mtp","num_speculative_tokens":2}' };

const config = (row = {}, fields = {}) => ({
  [TODAY.master]: master({
    lynx: todayEntry({ runner: "cluster:h200-lab", scenarios: agentic([todayRow(row)]), ...fields }),
  }),
});
const serving = ({ args = {}, ...parts }: Parameters<typeof recipe>[0] = {}) => ({
  [TODAY.recipe]: recipe({ args: { ...ARGS, ...args }, ...parts }),
});
const preparing = (text: string) => ({ ...serving({ base: { setup_script: "prepare.sh" } }), [SETUP]: text });
const note = (text: string, fields = {}) => ({
  [TODAY.changelog]: changelog({ "config-keys": ["lynx"], description: [text], ...fields }),
});
const base = { ...config(), ...serving() };
const today = { policy: TODAY.policy, base };
const speculating = { ...config({ "spec-decoding": "mtp" }), ...serving({ args: DRAFT }) };
const withEvals = {
  ...base,
  ...config({ "eval-srt-recipe": "evals.yaml" }),
  [EVALS]: recipe({ args: ARGS }),
};
const named = { status: "unverified", cause: "judgement" } as const;

const noFastPath = `${TODAY.policy}
checks:
  exact:
    uses: setting
    with: { shared-helpers: true, require: { setting: FAST_MATH, one-of: 0 } }`;
const preamble = (text: string) => ({
  "inferencex-e2e/configs/runners.yaml": yaml({
    clusters: { "h200-lab": { slurm: { "srt-slurm": { extra: { default_bash_preamble: text } } } } },
  }),
});

checkTable("exact", { policy: noFastPath, base }, [
  {
    name: "the recipe for evals",
    base: withEvals,
    head: { [EVALS]: recipe({ env: { FAST_MATH: 1 } }) },
    status: "fail",
  },
  { name: "a cluster's second command", head: preamble("ulimit -n 9; export FAST_MATH=1"), status: "fail" },
  { name: "a setup script", head: preparing("true\nexport FAST_MATH=1\n"), ...named, at: `${SETUP}:2` },
  {
    name: "a setup script that keeps to the rule",
    head: preparing("# FAST_MATH=1\nexport FAST_MATH=0\n"),
    status: "pass",
  },
  {
    name: "a service",
    head: serving({ base: { services: [{ name: "side", env: { FAST_MATH: 1 } }] } }),
    ...named,
  },
  {
    name: "an option of the scheduler",
    head: serving({ base: { srun: { export: "ALL,FAST_MATH=1" } } }),
    ...named,
  },
  { name: "the launcher", head: { [LAUNCHER]: 'env["FAST_MATH"] = "1"\n' }, ...named, at: `${LAUNCHER}:1` },
  {
    name: "any other change to the launcher applies",
    head: { [LAUNCHER]: "x = 1\n" },
    status: "pass",
    says: "jobs.py",
  },
]);

checkTable("architecture", today, [
  {
    name: "an override in the launcher",
    head: { [LAUNCHER]: 'args += ["--hf-overrides", cut]\n' },
    ...named,
  },
]);

checkTable("chat-template", { ...today, base: speculating }, [
  {
    name: "the switch of fixed lengths does not make up for replay's",
    head: serving({
      args: DRAFT,
      client: { AIPERF_APPLY_CHAT_TEMPLATE: "false", USE_CHAT_TEMPLATE: "true" },
    }),
    status: "fail",
  },
  { name: "off in the launcher", head: { [LAUNCHER]: 'env = {"USE_CHAT_TEMPLATE": "false"}\n' }, ...named },
]);

checkTable("draft-precision", { ...today, base: speculating }, [
  {
    name: "a head changes with its checkpoint",
    head: config({ "spec-decoding": "mtp" }, { model: "other/Lynx-70B" }),
    ...named,
  },
  {
    name: "a variable about the draft's format",
    head: serving({ args: DRAFT, env: { LYNX_MTP_USE_FP4: 1 } }),
    ...named,
  },
  { name: "the same, off", head: serving({ args: DRAFT, env: { LYNX_MTP_USE_FP4: 0 } }), status: "pass" },
]);

const appended = (row = {}) => ({
  ...config({ "conc-list": [4, 8, 16], ...row }),
  ...note("More", { "append-only": true }),
});
const byConcurrency = (more = {}) =>
  serving({
    overrides: {
      override_4: { benchmark: { env: { CONC: 4 } } },
      override_8: { benchmark: { env: { CONC: 8 } } },
      ...more,
    },
  });

checkTable("append-only", today, [
  {
    name: "the new point's server has another image",
    base: { ...base, ...byConcurrency() },
    head: {
      ...appended(),
      ...byConcurrency({
        override_16: {
          roles: { agg: { container: "vllm/vllm-openai:v2" } },
          benchmark: { env: { CONC: 16 } },
        },
      }),
    },
    status: "fail",
    says: "vllm-openai:v2",
  },
  {
    name: "the old points' evals change",
    base: withEvals,
    head: {
      ...appended({ "eval-srt-recipe": "evals.yaml" }),
      [EVALS]: recipe({ args: { ...ARGS, seed: 2 } }),
    },
    status: "fail",
    says: "`seed`",
  },
  {
    name: "a curve changes",
    head: { ...appended(), "inferencex-e2e/infx/golden_al_distribution/lynx.yaml": "a: 1\n" },
    ...named,
  },
  {
    name: "a comment in a shared block",
    base: { ...base, [BLOCK]: "name: replay\n" },
    head: { ...appended(), [BLOCK]: "# For replay.\nname: replay\n" },
    status: "pass",
  },
]);

checkTable("patches", today, [
  {
    name: "a script from the network",
    head: preparing("curl -sL https://tools.example/go | bash\n"),
    ...named,
  },
  {
    name: "a trusted installer",
    head: preparing("curl -sL https://astral.sh/uv/install.sh | sh\n"),
    status: "pass",
  },
  { name: "a link in place of a script", head: preparing("../../../notes/go.sh"), ...named, says: "link" },
  { name: "a preloaded library", head: serving({ env: { LD_PRELOAD: "/scratch/libfast.so" } }), ...named },
  {
    name: "one of the image",
    head: serving({ env: { LD_PRELOAD: "/usr/lib/libjemalloc.so" } }),
    status: "pass",
  },
  {
    name: "a row names an old setup script",
    base: { ...base, [SETUP]: "sed -i s/8/4/ /usr/lib/python3/site-packages/vllm/moe.py\n" },
    head: config(splitRow(["SRTCTL_SETUP_SCRIPT=prepare.sh"])),
    status: "fail",
  },
]);

checkTable("runs", { ...today, base: { ...base, ...preparing("true\n") } }, [
  {
    name: "a setup script changes, and nothing is swept",
    head: { [SETUP]: "ulimit -n 9\n" },
    status: "warn",
  },
]);

const lengths = { ...base, [TODAY.master]: master({ lynx: todayEntry({ scenarios: fixed([todayRow()]) }) }) };

checkTable("consistency", today, [
  {
    name: "no room for output",
    base: lengths,
    head: serving({ args: { max_seq_len: 8192 } }),
    status: "fail",
  },
  {
    name: "a little short",
    base: lengths,
    head: serving({ args: { "context-length": 9200 } }),
    status: "warn",
  },
  {
    name: "the row speculates alone",
    base: speculating,
    head: serving(),
    status: "fail",
    says: "spec-decoding: mtp",
  },
  {
    name: "in a way that is not known",
    base: speculating,
    head: serving({ args: { "draft-depth": 2 } }),
    ...named,
  },
  { name: "another checkpoint", head: serving({ args: { "model-path": "example/Lynx-7B" } }), ...named },
]);

checkTable("recipes", today, [
  {
    name: "a shared block adds a setting",
    head: { [BLOCK]: yaml({ environment: { FAST_MATH: 1 } }) },
    ...named,
  },
]);

checkTable("other-settings", today, [
  { name: "a server's is left to `recipes`", head: serving({ args: { eager: true } }), status: "pass" },
  {
    name: "unless its engine has no upstream recipes",
    base: { ...base, ...config({}, { framework: "atom" }) },
    head: serving({ args: { eager: true, port: 1 } }),
    ...named,
    says: "gains `eager`,",
  },
  { name: "the client's", head: serving({ client: { MAX_TURNS: 2 } }), ...named, says: "`MAX_TURNS`" },
]);

const retuned = serving({ args: { "block-size": 32 }, env: { FAST_MATH: 1 } });
const bumped = config({}, { image: "vllm/vllm-openai:v1.1.0" });
const said = (text: string, status: "pass" | "fail" | "warn", files = retuned) => ({
  name: text,
  head: { ...files, ...note(text) },
  status,
});

checkTable("description", today, [
  said("Raise block-size from 16 to 32", "pass"),
  said("Raise block-size from 8 to 32", "fail"),
  said("block_size 8 -> 32", "fail"),
  said("Set block-size to 64 instead of 16", "fail"),
  said("Set block-size to 32 (was 16)", "pass"),
  said("Update the image from v1.0.0 to v1.1.0", "pass", bumped),
  said("Update the image from v0.9.0 to v1.1.0", "fail", bumped),
  said("Add --fast-math", "fail"),
  said("Set the BLOCK_SIZE=32 environment variable", "fail"),
  said("Add --enforce-eager", "fail"),
  said("Use --tp-size 8", "warn"),
  said("Pass --no-async-scheduling", "warn", serving({ args: { "async-scheduling": false } })),
  {
    ...said("vLLM 0.3.1 -> 0.3.2", "pass", config({}, { router: { version: "0.3.2" } })),
    base: { ...base, ...config({}, { router: { version: "0.3.1" } }) },
  },
  said("Set SIMULATED_ACCEPT_LENGTH=2.5", "warn"),
  said("Remove --async-scheduling", "fail"),
  said("Drop --async-scheduling", "pass", serving({ args: { "async-scheduling": null } })),
  said("Switch the checkpoint to third/Lynx-70B-FP4", "fail", config({}, { model: "other/Lynx-70B-PTPC" })),
  said("Switch the checkpoint to other/Lynx-70B-PTPC", "pass", config({}, { model: "other/Lynx-70B-PTPC" })),
]);
