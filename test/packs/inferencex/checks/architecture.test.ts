import { checkTable } from "../../../support/check-table.ts";
import { AUGUST, changelog, fixed, script, TODAY, todayRow } from "../fixtures.ts";
import { SPLIT_RECIPE, scripted, served, split } from "../launches.ts";

const flag = (keys: object) => `--hf-overrides '${JSON.stringify(keys)}'`;
const overriding = (keys: object) => scripted({ flags: flag(keys) });
const skipping = { use_index_cache: true, index_topk_freq: 4 };
const COMMON = "benchmarks/single_node/common.sh";
const sourcing = scripted({ before: 'source "$(dirname "$0")/../common.sh"', flags: '"${MORE[@]}"' });

checkTable(
  "architecture",
  { policy: AUGUST.policy },
  [
    { name: "no override", head: scripted({}), status: "pass" },
    {
      name: "fewer layers",
      head: overriding({ num_hidden_layers: 30 }),
      status: "fail",
      at: `${AUGUST.script}:3`,
    },
    { name: "fewer heads", head: overriding({ num_attention_heads: 16 }), status: "fail" },
    { name: "fewer experts", head: overriding({ num_experts_per_tok: 4 }), status: "fail" },
    { name: "indexer skipping in nested JSON", head: overriding({ text_config: skipping }), status: "fail" },
    {
      name: "indexer skipping turned off",
      head: overriding({ use_index_cache: false, index_topk_freq: 1 }),
      status: "pass",
    },
    {
      name: "escaped JSON with a default",
      head: scripted({
        before: 'EVERY="${EVERY:-4}"',
        flags: '--hf_overrides "{\\"index_topk_freq\\": $EVERY}"',
      }),
      status: "fail",
      at: `${AUGUST.script}:2`,
    },
    {
      name: "a frequency that may be 1",
      head: scripted({ flags: '--hf-overrides "{\\"index_topk_freq\\": $(probe)}"' }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a dotted option",
      head: scripted({ flags: "--hf-overrides.num_hidden_layers=30" }),
      status: "fail",
    },
    {
      name: "SGLang's option",
      head: scripted({
        server: "python3 -m sglang.launch_server",
        flags: `--json-model-override-args '{"n_routed_experts": 64}'`,
      }),
      status: "fail",
    },
    {
      name: "length and rope",
      head: overriding({ max_position_embeddings: 262144, rope_scaling: { factor: 4 } }),
      status: "pass",
    },
    {
      name: "layers that a quantization leaves out",
      head: overriding({ quantization_config: { ignored_layers: ["lm_head"] } }),
      status: "pass",
    },
    {
      name: "an unlisted key",
      head: overriding({ whisker_depth: 2 }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "the draft's layers",
      head: overriding({ num_nextn_predict_layers: 1 }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a key that the model may set itself",
      policy: `${AUGUST.policy}\nchecks: { architecture: { with: { native: { lynx: index_topk_freq } } } }`,
      head: overriding({ index_topk_freq: 4 }),
      status: "unverified",
      says: "checkpoint's own config",
    },
    {
      name: "overrides from a program",
      head: scripted({ flags: '--hf-overrides "$(plan)"' }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "options from a program",
      head: scripted({ flags: "$(plan)" }),
      status: "unverified",
      says: "options that cannot be determined",
    },
    {
      name: "simulated routing",
      head: scripted({ before: "export VLLM_MOE_ROUTING_SIMULATION_STRATEGY=uniform" }),
      status: "unverified",
    },
    { name: "a comment", head: scripted({ before: `# ${flag(skipping)}` }), status: "pass" },
    {
      name: "jq rewrites the config",
      head: scripted({ before: `jq '.num_hidden_layers = 30' "$MODEL/config.json" > new.json` }),
      status: "fail",
      at: `${AUGUST.script}:2`,
    },
    {
      name: "jq only reads it",
      head: scripted({ before: `jq .num_hidden_layers "$MODEL/config.json"` }),
      status: "pass",
    },
    {
      name: "in a recipe",
      head: split({ backend: { vllm_config: { decode: { "hf-overrides": JSON.stringify(skipping) } } } }),
      status: "fail",
      at: `${SPLIT_RECIPE}:4`,
    },
    {
      name: "in a script that no row reaches",
      head: { [AUGUST.script]: script({ flags: flag(skipping) }) },
      status: "fail",
      says: "used by no row",
    },
    {
      name: "in a file that the script sources",
      base: { ...sourcing, [COMMON]: "MORE=()\n" },
      head: { [COMMON]: `MORE=(${flag(skipping)})\n` },
      status: "fail",
      at: `${COMMON}:1`,
    },
    {
      name: "there before",
      base: overriding(skipping),
      head: scripted({ flags: `${flag(skipping)} --seed 1` }),
      status: "warn",
      says: "before this change",
    },
    {
      name: "there before, and made worse",
      base: overriding(skipping),
      head: overriding({ ...skipping, index_topk_freq: 8 }),
      status: "fail",
    },
    { name: "removed", base: overriding(skipping), head: scripted({}), status: "pass" },
    {
      name: "a mere rerun",
      base: overriding(skipping),
      head: { [AUGUST.changelog]: changelog({ "config-keys": ["lynx"] }) },
      status: "not-applicable",
    },
    {
      name: "a script that does not parse",
      head: scripted({ before: "case x in" }),
      status: "unverified",
      cause: "unreadable",
    },
  ],
  "architecture in August",
);

const variants = {
  args: { seed: 1 },
  overrides: {
    override_whole: { name: "whole" },
    override_thin: { roles: { agg: { args: { "hf-overrides": { num_hidden_layers: 30 } } } } },
  },
};
const selecting = (selector: string) =>
  served(variants, { scenarios: fixed([todayRow({ "srt-recipe": `serve.yaml:${selector}` })]) });
const SETUP = `${TODAY.multiNodeRecipes}/configs/prepare.sh`;

checkTable(
  "architecture",
  { policy: TODAY.policy },
  [
    {
      name: "JSON in a string",
      head: served({ args: { "hf-overrides": JSON.stringify(skipping) } }),
      status: "fail",
      at: `${TODAY.recipe}:5`,
    },
    {
      name: "a map",
      head: served({ args: { model_kwargs: { num_hidden_layers: 30 } } }),
      status: "fail",
      at: `${TODAY.recipe}:6`,
    },
    {
      name: "extra arguments",
      head: served({
        base: { roles: { agg: { extra_args: ["--hf-overrides", JSON.stringify(skipping)] } } },
      }),
      status: "fail",
    },
    { name: "rope", head: served({ args: { "hf-overrides": '{"rope_theta": 1000000}' } }), status: "pass" },
    { name: "an override that the row does not select", head: selecting("override_whole"), status: "pass" },
    {
      name: "the row turns to it",
      base: selecting("override_whole"),
      head: selecting("override_thin"),
      status: "fail",
    },
    {
      name: "a changed setup script rewrites the config",
      base: { ...served({ args: { seed: 1 }, base: { setup_script: "prepare.sh" } }), [SETUP]: "true\n" },
      head: { [SETUP]: `sed -i 's/"num_hidden_layers": 60/"num_hidden_layers": 30/' /model/config.json\n` },
      status: "fail",
      at: `${SETUP}:1`,
    },
    {
      name: "a conflict marker",
      head: { ...served({}), [TODAY.recipe]: "base:\n<<<<<<< ours\n" },
      status: "unverified",
      cause: "unreadable",
      at: `${TODAY.recipe}:2`,
    },
    { name: "only docs", head: { "README.md": "Hello\n" }, status: "not-applicable" },
  ],
  "architecture today",
);

checkTable(
  "architecture",
  { policy: TODAY.policy },
  [
    { name: "every layer", head: served({ env: { LYNX_INDEX_TOPK_FREQ: 1 } }), status: "pass" },
    { name: "every fourth layer", head: served({ env: { LYNX_INDEX_TOPK_FREQ: 4 } }), status: "unverified" },
  ],
  "a variable for how often the indexer runs",
);
