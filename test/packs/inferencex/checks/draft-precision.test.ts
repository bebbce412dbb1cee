import { checkTable } from "../../../support/check-table.ts";
import { TODAY } from "../fixtures.ts";
import { drafts, served } from "../launches.ts";

type Fields = Record<string, unknown>;

const NEW_IMAGE = { image: "vllm/vllm-openai:v1.1.0" };
const drafting = (draft: Fields = {}, args: Fields = {}, fields: Fields = {}) =>
  served({ args: { "speculative-config": drafts(draft), ...args } }, fields);
const quantizing = (excluded: string[], fields: Fields = {}) =>
  drafting(
    {},
    { online_quant_config: JSON.stringify({ global_quant_config: "ptpc_fp8", exclude_layer: excluded }) },
    fields,
  );
const switched = (value: string) =>
  served({ args: { "speculative-config": drafts() }, env: { SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE: value } });
const bump = drafting({}, {}, NEW_IMAGE);
const referred = { status: "unverified", cause: "judgement" };

checkTable("draft-precision", { policy: TODAY.policy, base: drafting() }, [
  { name: "a new image", head: bump, status: "pass" },
  { name: "no speculation", head: served({ args: { seed: 1 } }), status: "not-applicable" },
  { name: "the barred switch is on", head: switched("1"), status: "fail" },
  { name: "it is off", head: switched("0"), status: "pass" },
  {
    name: "the converter that the rules name",
    head: drafting({}, { "speculative-draft-model-quantization": "quark_mxfp4" }, { precision: "fp4" }),
    status: "fail",
    says: "quark_mxfp4",
  },
  {
    name: "four bits for the head of an FP8 checkpoint",
    head: drafting({ quantization: "nvfp4" }),
    status: "fail",
    at: `${TODAY.recipe}:5`,
  },
  { name: "eight bits, which it may ship in", head: drafting({ quantization: "fp8" }), ...referred },
  {
    name: "the same setting as before, on a new image",
    base: drafting({ quantization: "modelopt_mixed" }),
    head: drafting({ quantization: "modelopt_mixed" }, {}, NEW_IMAGE),
    status: "pass",
  },
  {
    name: "a new quantization of the target",
    head: drafting({}, { quantization: "mxfp4" }),
    ...referred,
    says: "may inherit",
  },
  {
    name: "an FP8 KV cache for draft and target",
    head: drafting({ kv_cache_dtype: "fp8" }, { "kv-cache-dtype": "fp8_e4m3" }),
    status: "pass",
  },
  {
    name: "a wider one than the target's",
    head: drafting({ kv_cache_dtype: "fp8" }, { "kv-cache-dtype": "nvfp4" }),
    status: "pass",
  },
  {
    name: "a narrower one",
    head: drafting({ kv_cache_dtype: "nvfp4" }, { "kv-cache-dtype": "fp8" }),
    status: "fail",
  },
  { name: "one for the draft alone", head: drafting({ kv_cache_dtype: "fp8" }), ...referred },
  {
    name: "another draft checkpoint",
    base: drafting({ model: "example/Lynx-Draft" }),
    head: drafting({ model: "vendor/Lynx-Draft-FP8" }),
    ...referred,
    says: "from `example/Lynx-Draft` to `vendor/Lynx-Draft-FP8`",
  },
  {
    name: "a checkpoint in place of the embedded head",
    head: drafting({ model: "example/Lynx-BF16" }),
    ...referred,
    says: "own head",
  },
  { name: "new online quantization", head: quantizing(["lm_head"]), ...referred, says: "ptpc_fp8" },
  {
    name: "an exclusion is removed",
    base: quantizing(["lm_head", "model.layers.61.*", "*.gate"]),
    head: quantizing(["lm_head", "*.gate"]),
    ...referred,
    says: "no longer excludes `model.layers.61.*`.",
  },
  {
    name: "every exclusion is removed",
    base: quantizing(["lm_head"]),
    head: quantizing([]),
    ...referred,
    says: "`lm_head`",
  },
  {
    name: "an exclusion is added",
    base: quantizing(["lm_head"]),
    head: quantizing(["*.gate", "lm_head"]),
    status: "pass",
  },
  {
    name: "a sign-off with the evidence",
    head: bump,
    signoff: "The embedded MTP head is stored in FP8, and the image loads it in FP8 by default.",
    status: "pass",
  },
  {
    name: "a sign-off without it",
    head: bump,
    signoff: "Recipe: https://recipes.vllm.ai/example/lynx-fp8-mtp-draft-default",
    status: "warn",
    says: "does not state which draft or embedded head is served, the precision",
  },
]);
