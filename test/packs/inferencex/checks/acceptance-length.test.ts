import { checkTable } from "../../../support/check-table.ts";
import { AUGUST, agentic, fixed, row, TODAY, todayRow, yaml } from "../fixtures.ts";
import { drafts, scripted, served, split } from "../launches.ts";

const curve = (three: number) =>
  yaml({ "lynx-70b": { thinking_on: { 1: 1.8, 3: three }, thinking_off: { 3: 2.9 } } });
const pinned = (length: unknown, fields = {}) =>
  drafts({ rejection_sample_method: "synthetic", synthetic_acceptance_length: length, ...fields });

const CURVE = "golden_al_distribution/lynx_mtp.yaml";
const replayed = (parts: object, framework = "vllm") =>
  scripted(
    { client: "build_replay_cmd", ...parts },
    { framework, scenarios: agentic([row({ "spec-decoding": "mtp" })]) },
    AUGUST.agenticScript.replace(".sh", `_${framework}.sh`),
  );
const vllm = (json: string) => replayed({ flags: `--speculative-config '${json}'` });
const sglang = (before: string, algorithm = "EAGLE") =>
  replayed(
    {
      before,
      server: "python3 -m sglang.launch_server",
      flags: `--speculative-algorithm ${algorithm} --speculative-num-steps 3 --speculative-num-draft-tokens 4`,
    },
    "sglang",
  );
const atom = (flags: string) =>
  replayed(
    {
      server: "python3 -m atom.entrypoints.openai_server",
      flags: `--method mtp --num-speculative-tokens 3 ${flags}`,
    },
    "atom",
  );
const trt = (environments: object) =>
  split(
    {
      backend: {
        ...environments,
        trtllm_config: {
          prefill: { speculative_config: { decoding_type: "MTP", max_draft_len: 1 } },
          decode: { speculative_config: { decoding_type: "MTP", max_draft_len: 3 } },
        },
      },
    },
    { scenario: agentic, fields: { framework: "dynamo-trt" } },
  );
const forced = (tokens: string) => ({ TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS: tokens });
const injected = (scenario: typeof fixed | typeof agentic) =>
  split(
    { backend: { vllm_config: { decode: { "speculative-config": drafts() } } } },
    { scenario, settings: ["SYNTHETIC_ACCEPTANCE=true", "SYNTHETIC_ACCEPTANCE_LENGTH=2.5"] },
  );
const injector = {
  "runners/launch_gb200.sh": "inject_synthetic_acceptance\n",
  "runners/synthetic_injectors/vllm.py": 'register("dynamo-vllm")\n',
};

checkTable(
  "acceptance-length",
  { policy: AUGUST.policy, base: { [CURVE]: curve(2.5) } },
  [
    { name: "vLLM pins the golden length", head: vllm(pinned(2.5)), status: "pass" },
    { name: "a hundredth off", head: vllm(pinned(2.49)), status: "fail", says: "Set it to 2.5," },
    { name: "the value of another draft length", head: vllm(pinned(1.8)), status: "fail" },
    { name: "no pin", head: vllm(drafts()), status: "fail", says: "no pinned acceptance length" },
    {
      name: "a length without the synthetic method",
      head: vllm(drafts({ synthetic_acceptance_length: 2.5 })),
      status: "fail",
    },
    {
      name: "a draft length beyond the curve",
      head: vllm(pinned(2.5, { num_speculative_tokens: 7 })),
      status: "fail",
      says: "no value for 7",
    },
    {
      name: "a method with no curve",
      head: vllm(pinned(2.5, { method: "ngram" })),
      status: "fail",
      says: "no golden curve",
    },
    {
      name: "the change rewrites the curve to fit",
      head: { ...vllm(pinned(3.9)), [CURVE]: curve(3.9) },
      status: "fail",
    },
    {
      name: "the curve does not parse",
      head: vllm(pinned(2.5)),
      rules: { [CURVE]: "lynx: [\n" },
      status: "unverified",
      cause: "unreadable",
    },
    {
      name: "JSON that a program writes",
      head: replayed({ flags: '--speculative-config "$(plan)"' }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "SGLang counts steps, and 2.50 is 2.5",
      head: sglang("export SGLANG_SIMULATE_ACC_LEN=2.50"),
      status: "pass",
    },
    {
      name: "SGLang's EAGLE on a model whose draft is EAGLE3",
      base: { [CURVE]: null, [CURVE.replace("mtp", "eagle3")]: curve(2.7) },
      head: sglang("export SGLANG_SIMULATE_ACC_LEN=2.7"),
      status: "pass",
    },
    { name: "a variable that is not exported", head: sglang("SGLANG_SIMULATE_ACC_LEN=2.5"), status: "fail" },
    { name: "a pin in a comment", head: sglang("# export SGLANG_SIMULATE_ACC_LEN=2.5"), status: "fail" },
    {
      name: "a pin outside eval runs",
      head: sglang('[ "$EVAL_ONLY" = true ] || export SGLANG_SIMULATE_ACC_LEN=2.5'),
      status: "pass",
    },
    {
      name: "a pin in eval runs alone",
      head: sglang('[ "$EVAL_ONLY" = true ] && export SGLANG_SIMULATE_ACC_LEN=2.5'),
      status: "fail",
    },
    {
      name: "a pin on an undecided branch",
      head: sglang("probe && export SGLANG_SIMULATE_ACC_LEN=2.5"),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a pin of unknown value",
      head: sglang("export SGLANG_SIMULATE_ACC_LEN=$(look_up)"),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "thinking is off",
      head: sglang("export SGLANG_DEFAULT_THINKING=0 SGLANG_SIMULATE_ACC_LEN=2.9"),
      status: "unverified",
      says: "which curve",
    },
    {
      name: "another engine's pin",
      head: replayed({
        before: "export SGLANG_SIMULATE_ACC_LEN=2.5",
        flags: `--speculative-config '${drafts()}'`,
      }),
      status: "fail",
    },
    { name: "ATOM's rate", head: atom("--spec-decode-acceptance-rate 0.5"), status: "pass" },
    {
      name: "ATOM's rate is too high",
      head: atom("--spec-decode-acceptance-rate 0.6"),
      status: "fail",
      says: "Set it to 0.5,",
    },
    {
      name: "TRT-LLM leaves out the bonus token",
      head: trt({ decode_environment: forced("1.5") }),
      status: "pass",
    },
    {
      name: "TRT-LLM counts it",
      head: trt({ decode_environment: forced("2.5") }),
      status: "fail",
      says: "Set it to 1.5,",
    },
    { name: "only prefill is pinned", head: trt({ prefill_environment: forced("1.5") }), status: "fail" },
    { name: "the row has it injected", base: injector, head: injected(agentic), status: "pass" },
    { name: "its launcher calls no injector", head: injected(agentic), status: "fail" },
    {
      name: "a fixed-length row has it injected",
      base: injector,
      head: injected(fixed),
      status: "fail",
      says: "only agentic",
    },
    {
      name: "a fixed-length script pins",
      head: scripted({ flags: `--speculative-config '${pinned(2.5)}'` }),
      status: "fail",
      at: `${AUGUST.script}:3`,
    },
    {
      name: "a fixed-length script may pin",
      head: scripted({ flags: '--speculative-config "$(plan)"' }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a fixed-length script measures",
      head: scripted({ flags: `--speculative-config '${drafts()}'` }),
      status: "not-applicable",
    },
    { name: "no speculation", head: replayed({}), status: "not-applicable" },
    {
      name: "a script that does not parse",
      head: sglang("if true; then"),
      status: "unverified",
      cause: "unreadable",
    },
  ],
  "acceptance-length in August",
);

const FOLDER = "inferencex-e2e/infx/golden_al_distribution";
const select = (fields: object) => ({
  select: { model_prefixes: ["lynx"], ...fields },
  collection: { engine: "vllm" },
});
const curves = {
  [`${FOLDER}/identities.yaml`]: yaml({
    native: select({ method: "mtp" }),
    eagle: select({ method: "eagle3", draft_family: "default" }),
    slim: select({ method: "eagle3", draft_family: "slim" }),
    "slim-block": select({ method: "eagle3", draft_family: "slim", verify: "block" }),
    sampled: select({ method: "dspark", draft_sample: "probabilistic" }),
    flash: select({ method: "dflash" }),
  }),
  ...Object.fromEntries(
    Object.entries({ native: 2.5, eagle: 2.6, slim: 2.7, "slim-block": 2.8, sampled: 3.1, flash: 3.2 }).map(
      ([name, length]) => [`${FOLDER}/${name}.yaml`, curve(length)],
    ),
  ),
};
const declared = { scenarios: agentic([todayRow({ "spec-decoding": "mtp" })]) };
const undeclared = { scenarios: agentic([todayRow()]) };
const drafted = (json: string, fields: Record<string, unknown> = declared) =>
  served({ args: { "speculative-config": json } }, fields);
const slim = { method: "eagle3", model: "example/Lynx-EAGLE3-Slim" };

checkTable(
  "acceptance-length",
  { policy: TODAY.policy, base: curves },
  [
    { name: "no pin, and a curve covers it", head: drafted(drafts()), status: "pass" },
    {
      name: "no curve for the model",
      head: drafted(drafts(), { ...declared, "model-prefix": "heron" }),
      status: "fail",
      says: "no golden curve",
    },
    { name: "none for the method", head: drafted(drafts({ method: "ngram" })), status: "fail" },
    {
      name: "none for the draft length",
      head: drafted(drafts({ num_speculative_tokens: 2 })),
      status: "fail",
      at: `${TODAY.recipe}:5`,
    },
    { name: "none for greedy sampling", head: drafted(drafts({ method: "dspark" })), status: "fail" },
    {
      name: "one for its sampling",
      head: drafted(drafts({ method: "dspark", draft_sample_method: "probabilistic" })),
      status: "pass",
    },
    {
      name: "the draft's family and verifier choose the curve",
      head: drafted(pinned(2.8, slim)),
      status: "pass",
    },
    {
      name: "the pin of another verifier's curve",
      head: drafted(pinned(2.7, slim)),
      status: "fail",
      says: "slim-block.yaml",
    },
    {
      name: "DFlash drafts one token less than its window",
      head: served(
        { args: { "speculative-algorithm": "DFLASH", "speculative-num-draft-tokens": 4 } },
        { ...declared, framework: "sglang" },
      ),
      status: "pass",
    },
    {
      name: "the row declares no speculation",
      head: drafted(drafts(), undeclared),
      status: "fail",
      says: "Set `spec-decoding`",
    },
    {
      name: "nor then does a pin survive the launcher",
      head: drafted(pinned(2.5), undeclared),
      status: "fail",
      says: "Set `spec-decoding`",
    },
    {
      name: "adaptive verification is not pinned",
      head: drafted(drafts({ enable_adaptive_verification: true })),
      status: "unverified",
      cause: "judgement",
    },
    { name: "a fixed-length recipe pins", head: drafted(pinned(2.5), {}), status: "fail" },
    { name: "a fixed-length recipe measures", head: drafted(drafts(), {}), status: "not-applicable" },
    {
      name: "the recipe is gone",
      head: { ...drafted(drafts()), [TODAY.recipe]: null },
      status: "unverified",
      says: "does not exist",
    },
    {
      name: "the recipe describes no server",
      head: { ...drafted(drafts()), [TODAY.recipe]: "name: lynx\n" },
      status: "unverified",
      says: "No server's settings",
    },
    {
      name: "a curve that says how it was collected",
      head: drafted(drafts()),
      rules: {
        [`${FOLDER}/native.yaml`]: `source_run: https://example.com/1\ncollection: { engine: vllm }\n${curve(2.5)}`,
      },
      status: "pass",
    },
    {
      name: "the draft's KV dtype chooses the curve",
      head: drafted(pinned(2.6, { kv_cache_dtype: "fp8" })),
      rules: {
        [`${FOLDER}/identities.yaml`]: yaml({
          native: select({ method: "mtp", draft_kv_cache_dtype: "auto" }),
          eagle: select({ method: "mtp", draft_kv_cache_dtype: "fp8" }),
        }),
      },
      status: "pass",
    },
    ...Object.entries({
      "a curve with a new key": { [`${FOLDER}/native.yaml`]: `notes: none\n${curve(2.5)}` },
      "a curve of lists": { [`${FOLDER}/native.yaml`]: yaml({ lynx: { thinking_on: [1.8, 2.2, 2.5] } }) },
      "a new way to select": {
        [`${FOLDER}/identities.yaml`]: yaml({ native: select({ method: "mtp", gpu: "h200" }) }),
      },
    }).map(([name, rules]) => ({
      name: `${name} is for a maintainer`,
      head: drafted(drafts()),
      rules,
      status: "unverified" as const,
      cause: "unreadable" as const,
      says: "A maintainer has to",
    })),
    {
      name: "the identities are gone",
      head: drafted(drafts()),
      rules: { [`${FOLDER}/identities.yaml`]: null },
      status: "unverified",
      cause: "unreadable",
    },
  ],
  "acceptance-length today",
);
