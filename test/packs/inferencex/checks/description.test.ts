import { checkTable } from "../../../support/check-table.ts";
import {
  AUGUST,
  changelog,
  entry,
  fixed,
  master,
  multiNodeEntry,
  recipe,
  script,
  splitRow,
  TODAY,
  todayEntry,
  yaml,
} from "../fixtures.ts";
import { drafts, served } from "../launches.ts";

const BUMP = { image: "vllm/vllm-openai:v2.0.0@sha256:abc123" };
const note = (text: string) => changelog({ "config-keys": ["lynx"], description: [text] });
const head = {
  [AUGUST.master]: master({ lynx: entry(BUMP) }),
  [AUGUST.script]: script({ before: "export USE_FAST_PATH=1", flags: "--block-size 32 --eager" }),
};
const saying = (body: string) => ({ pull: { body } });

checkTable(
  "description",
  {
    policy: AUGUST.policy,
    base: { [AUGUST.master]: master({ lynx: entry() }), [AUGUST.script]: script() },
    head,
  },
  [
    { name: "nothing definite", ...saying("Make it faster."), status: "not-applicable" },
    {
      name: "true statements",
      ...saying(
        "Use `vllm/vllm-openai:v2.0.0` at concurrency [4, 8].\nAdd --eager, --block-size=32 and USE_FAST_PATH=1.",
      ),
      status: "pass",
      says: "5 statements",
    },
    {
      name: "a stale image in the title",
      pull: { title: "Bump to vllm/vllm-openai:v1.9.0" },
      status: "warn",
      at: `${AUGUST.master}:2`,
      says: "The title says `vllm/vllm-openai:v1.9.0`",
    },
    {
      name: "the old image, as the old one",
      ...saying(
        "From vllm/vllm-openai:v1.0.0 to vllm/vllm-openai:v2.0.0\nvllm/vllm-openai:v1.0.0 -> vllm/vllm-openai:v2.0.0",
      ),
      status: "pass",
    },
    {
      name: "a concurrency that no row has",
      ...saying("Concurrency 4, 8 and 16"),
      status: "warn",
      says: "no row has concurrency 16",
    },
    {
      name: "another value of a flag",
      ...saying("Set --block-size 64"),
      status: "warn",
      at: `${AUGUST.script}:3`,
      says: "its value is `32`",
    },
    { name: "another value of a variable", ...saying("USE_FAST_PATH=0"), status: "warn" },
    {
      name: "a flag that is nowhere",
      ...saying("Add --compile"),
      status: "warn",
      says: "no script or recipe",
    },
    {
      name: "the past, code blocks and comments",
      ...saying("Drop --block-size 64.\n```\nrun --block-size 64\n```\n<!-- --block-size 64 -->"),
      status: "not-applicable",
    },
    {
      name: "a false changelog entry",
      head: { ...head, [AUGUST.changelog]: note("Set --block-size 64") },
      status: "warn",
      at: `${AUGUST.changelog}:4`,
    },
  ],
  "description, in August's layout",
);

const today = (text: string) => ({
  [TODAY.recipe]: recipe({ args: { "block-size": 32 } }),
  [TODAY.changelog]: note(text),
});

checkTable(
  "description",
  {
    policy: TODAY.policy,
    base: { [TODAY.master]: master({ lynx: todayEntry() }), [TODAY.recipe]: recipe() },
  },
  [
    { name: "a true changelog entry", head: today("Set --block-size 32"), status: "pass" },
    {
      name: "a false changelog entry",
      head: today("Set --block-size 64"),
      status: "fail",
      at: `${TODAY.changelog}:4`,
    },
    { name: "a flag that may be set elsewhere", head: today("Runs at --compile-level 2"), status: "warn" },
    { name: "a false description", head: today("Tune it"), ...saying("Set --block-size 64"), status: "warn" },
  ],
  "description, in today's layout",
);

const NIGHTLY = "vllm/vllm-openai:cu130-nightly-0a1b2c3d4e5f6071";
const ARGS = {
  "block-size": 32,
  "kv-cache-dtype": "fp8_e4m3",
  "attention-backend": "triton",
  "async-scheduling": true,
};
const changing = (text: string, args = {}, fields = {}) => ({
  head: { ...served({ args: { ...ARGS, ...args } }, fields), [TODAY.changelog]: note(text) },
});
const split = (prefill: number, decode: number) =>
  yaml({
    roles: { prefill: { args: { "block-size": prefill } }, decode: { args: { "block-size": decode } } },
  });
const splitConfig = multiNodeEntry({
  "srt-recipe-dir": "lynx",
  scenarios: fixed([splitRow([], { "srt-recipe": "split.yaml" })]),
});

checkTable(
  "description",
  { policy: TODAY.policy, base: served({ args: ARGS }) },
  [
    ...[
      ["Raise block-size from 16 to 32.", "pass"],
      ["Raise block_size from 32 to 64", "fail"],
      ["block-size 32 -> 64", "fail"],
      ["Use block-size=64, as in the guide", "fail"],
      ["Set the block size to 64", "fail"],
      ["Use kv-cache-dtype fp8", "pass"],
      ["Use kv-cache-dtype: fp8_e5m2", "fail"],
      ["Switch attention-backend to flashinfer", "fail"],
      ["Switch --attention-backend to triton for all rows", "pass"],
      ["Pass attention-backend to the workers", "not-applicable"],
      ["Pass --block-size explicitly", "not-applicable"],
      ["Use --attention-backend flashinfer", "warn"],
      ["EVAL_ONLY runs use block-size=64", "not-applicable"],
      ["With block-size=64, the engine fell back to a slow path", "not-applicable"],
      ["Measured at conc8, 5120/5120 requests done", "not-applicable"],
      ["Set block-size to 2x the page", "not-applicable"],
      ["Use async-scheduling 4 times", "not-applicable"],
      ["Set the time limit to 64", "not-applicable"],
    ].map(([text, status]) => ({ name: text, ...changing(text), status })),
    ...[
      ["Update the image from v1.0.0 to cu130-nightly-0a1b2c3d.", "pass"],
      ["Update the vLLM image from v1.0.0 to cu130-nightly-9f8e7d6c.", "fail"],
      ["Image: v1.0.0 → 9f8e7d6c", "fail"],
      ["Use the v1.0.0 image", "fail"],
      ["Bump vLLM to v1.0.2", "fail"],
      ["Move the tag to v1.0.2", "fail"],
      ["Take the recipes from the launcher's tag v1.0.26", "not-applicable"],
      ["Bump FlashInfer to v0.6.1", "not-applicable"],
    ].map(([text, status]) => ({ name: text, ...changing(text, {}, { image: NIGHTLY }), status })),
    {
      name: "a version that only begins like the tag",
      ...changing("Bump the image to v1.2", {}, { image: "vllm/vllm-openai:v1.21" }),
      status: "fail",
    },
    {
      name: "the other role's value",
      head: {
        [TODAY.master]: master({ lynx: splitConfig }),
        [`${TODAY.multiNodeRecipes}/lynx/split.yaml`]: split(16, 64),
        [TODAY.changelog]: note("Raise prefill block-size to 64"),
      },
      status: "fail",
      says: "its value for prefill is `16`",
    },
  ],
  "description, of values and tags in plain words",
);

const FP4_CACHE = { "kv-cache-dtype": "fp4_e2m1" };

checkTable(
  "description",
  { policy: TODAY.policy, base: served({ args: ARGS }) },
  [
    {
      name: "the KV cache dtype",
      ...changing("Retune the FP8 config, and offload more KV", FP4_CACHE),
      status: "fail",
      says: "omits a change of the KV cache dtype in `lynx`: `kv-cache-dtype` goes from `fp8_e4m3` to `fp4_e2m1`",
      at: `${TODAY.changelog}:4`,
    },
    {
      name: "the same, mentioned",
      ...changing("Serve with an FP4 KV cache", FP4_CACHE),
      status: "pass",
      says: "mentions the change of the KV",
    },
    {
      name: "the same, as another format",
      ...changing("Serve with an FP8 KV cache", FP4_CACHE),
      status: "fail",
    },
    {
      name: "its removal",
      ...changing("Retune", { "kv-cache-dtype": undefined }),
      status: "fail",
      says: "to unset",
    },
    {
      name: "another spelling of it",
      ...changing("Retune", { "kv-cache-dtype": "fp8" }),
      status: "not-applicable",
    },
    { name: "quantization", ...changing("Retune", { quantization: "mxfp4" }), status: "fail" },
    { name: "the precision", ...changing("Retune", {}, { precision: "fp4" }), status: "fail" },
    { name: "the checkpoint", ...changing("Retune", {}, { model: "vendor/Lynx-70B-v2" }), status: "fail" },
    {
      name: "the checkpoint, by its name",
      ...changing("Serve Lynx-70B-v2", {}, { model: "vendor/Lynx-70B-v2" }),
      status: "pass",
    },
    {
      name: "speculation",
      ...changing("Retune", { "speculative-config": drafts() }),
      status: "fail",
      says: "speculative method",
    },
    {
      name: "speculation, mentioned",
      ...changing("Turn on MTP", { "speculative-config": drafts() }),
      status: "pass",
    },
    {
      name: "another method, under the old one's name",
      base: served({ args: { ...ARGS, "speculative-config": drafts() } }),
      ...changing("Retune the MTP rows", { "speculative-config": drafts({ method: "dflash" }) }),
      status: "fail",
    },
    {
      name: "speculation goes, and its draft with it",
      base: served({
        args: { ...ARGS, "speculative-config": drafts({ method: "dspark", model: "example/Draft" }) },
      }),
      ...changing("Turn DSpark off"),
      status: "pass",
    },
    {
      name: "the checkpoint, beside a flag that has the word",
      ...changing("Tune max-model-len", {}, { model: "vendor/Lynx-2" }),
      status: "fail",
    },
    { name: "a tuning flag", ...changing("Retune", { "block-size": 64 }), status: "not-applicable" },
    {
      name: "a new config",
      base: { [TODAY.master]: master({}) },
      ...changing("Add it", FP4_CACHE),
      status: "not-applicable",
    },
  ],
  "description, of what a changelog entry omits",
);
