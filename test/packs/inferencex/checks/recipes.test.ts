import { expect, test } from "vitest";
import { MAX_RECIPE_CHARACTERS } from "../../../../src/packs/inferencex/checks/recipes/recipe-files.ts";
import { checkTable } from "../../../support/check-table.ts";
import { evaluateScenario } from "../../../support/scenario.ts";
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
  yaml,
} from "../fixtures.ts";
import { upstreamEvidence } from "./recipes/fake-upstream.ts";

type Fields = Record<string, unknown>;

const PULL = "https://github.com/vllm-project/recipes/pull";
const PATH = "models/example/Lynx-70B.yaml";
const modelFile = (fields: Fields = {}) =>
  yaml({ model: { model_id: "example/Lynx-70B" }, variants: { default: {} }, ...fields });
const linked = (text: string, state = "merged" as const, path = PATH) => ({
  evidence: upstreamEvidence({}, { 12: { state, files: { [path]: text } } }),
});
const stating = (fields: Fields) => linked(modelFile(fields));
const KV = { "kv-cache-dtype": "fp8" };
const KV_ARGS = ["--kv-cache-dtype", "fp8"];
const withKv = modelFile({ features: { cache: { args: KV_ARGS } } });
const block = (command: string) => `\`\`\`bash\n${command}\n\`\`\`\n`;

/** A new config that is launched with these arguments, in each layout. */
const LAUNCHES = {
  august(args: Fields, fields: Fields = {}) {
    const flags = Object.entries(args).map(([name, value]) =>
      value === true ? `--${name}` : `--${name} '${value}'`,
    );
    const server = fields.framework === "sglang" ? "python3 -m sglang.launch_server" : undefined;
    const path = AUGUST.script.replace("h200", String(fields.runner ?? "h200"));
    return {
      policy: AUGUST.policy,
      head: {
        [AUGUST.master]: master({ lynx: entry(fields) }),
        [path]: script({ server, flags: flags.join(" ") }),
      },
    };
  },
  today(args: Fields, fields: Fields = {}) {
    return {
      policy: TODAY.policy,
      head: {
        [TODAY.master]: master({ lynx: todayEntry(fields) }),
        [TODAY.recipe]: recipe({ args: { "tensor-parallel-size": 8, ...args } }),
      },
    };
  },
};

for (const [name, running] of Object.entries(LAUNCHES)) {
  const quantized = { model: "other/Lynx-70B-FP4" };
  const variants = { variants: { default: {}, fp4: { model_id: quantized.model, extra_args: KV_ARGS } } };
  const page = (url: string, path = PATH, text = withKv) => ({
    signoff: url,
    evidence: upstreamEvidence({ [path]: text }),
  });

  checkTable(
    "recipes",
    { ...running(KV), signoff: `Recipe: ${PULL}/12` },
    [
      { name: "merged, with the setting", ...linked(withKv), status: "pass" },
      {
        name: "a link to its files",
        ...linked(withKv),
        signoff: `[upstream](${PULL}/12/files#diff-1)`,
        status: "pass",
      },
      {
        name: "no link",
        signoff: "It is like the official one.",
        status: "fail",
        says: "links no merged or published recipe for `example/Lynx-70B`",
      },
      {
        name: "a link to a place that is not known",
        signoff: "See https://guides.example.com/lynx.",
        status: "fail",
        says: "`guides.example.com/lynx` is not where the policy knows recipes to be",
      },
      {
        name: "an added setting that the recipe lacks",
        ...running({ ...KV, "attention_config.decode_kernel": "swift", "max-num-seqs": 64 }),
        ...linked(withKv),
        status: "unverified",
        cause: "judgement",
        says: "gains `--attention-config.decode-kernel swift`, which",
      },
      {
        name: "added settings that the recipe has, one in another amount",
        ...running({ "attention_config.decode_kernel": "swift", "block-size": 64 }),
        ...stating({
          features: {
            fast: { args: ["--attention-config", '{"decode_kernel":"swift"}', "--block-size", "32"] },
          },
        }),
        status: "pass",
      },
      {
        name: "an old setting that the recipe lacks, in a new amount",
        base: running({ "block-size": 32 }).head,
        ...running({ "block-size": 64 }),
        ...linked(withKv),
        status: "pass",
      },
      {
        name: "an old setting with a new choice",
        base: running({ "decode-kernel": "plain" }).head,
        ...running({ "decode-kernel": "swift" }),
        ...linked(withKv),
        status: "unverified",
      },
      { name: "no sign-off", signoff: undefined, status: "unverified", cause: "awaited" },
      {
        name: "a fork of the recipes",
        ...linked(withKv),
        signoff: "https://github.com/vllm-project/recipes-fork/pull/12",
        status: "fail",
      },
      {
        name: "a bare commit",
        ...linked(withKv),
        signoff: "https://github.com/vllm-project/recipes/commit/abc1234",
        status: "fail",
      },
      {
        name: "the other engine's repository",
        ...linked(withKv),
        signoff: "https://github.com/sgl-project/sglang/pull/12",
        status: "fail",
      },
      {
        name: "open",
        ...linked(withKv, "open"),
        status: "fail",
        says: "`vllm-project/recipes#12` is not merged",
      },
      {
        name: "open, and lacking the setting too",
        ...linked(modelFile(), "open"),
        status: "fail",
        says: "lacks it",
      },
      { name: "closed", ...linked(withKv, "closed"), status: "fail", says: "closed without a merge" },
      {
        name: "no such pull request",
        evidence: upstreamEvidence({}),
        status: "fail",
        says: "leads to no recipe",
      },
      {
        name: "it changes no recipe",
        ...linked("x", "merged", "src/app.js"),
        status: "fail",
        says: "changes no recipe",
      },
      {
        name: "it is for another model",
        ...linked(withKv.replace("Lynx-70B", "Otter-8B")),
        status: "fail",
        says: "another model",
      },
      {
        name: "only an open one has the setting",
        signoff: `${PULL}/12 ${PULL}/13`,
        evidence: upstreamEvidence(
          {},
          {
            12: { state: "merged", files: { [PATH]: modelFile() } },
            13: { state: "open", files: { [PATH]: withKv } },
          },
        ),
        status: "fail",
        says: "Get `vllm-project/recipes#13` merged",
      },
      { name: "GitHub cannot be reached", status: "unverified", cause: "awaited" },
      {
        name: "the recipe does not parse",
        ...linked("model: ["),
        status: "unverified",
        cause: "unreadable",
        says: "In `vllm-project/recipes`",
      },
      {
        name: "the recipe is too long",
        ...linked("#".repeat(MAX_RECIPE_CHARACTERS + 1)),
        status: "unverified",
        cause: "unreadable",
      },
      { name: "another engine needs none", ...running(KV, { framework: "trt" }), status: "not-applicable" },

      {
        name: "a published page",
        ...page("https://recipes.vllm.ai/Example/lynx-70b/?hardware=h200"),
        status: "pass",
      },
      {
        name: "the page of a variant",
        ...page("https://recipes.vllm.ai/other/Lynx-70B-FP4"),
        status: "pass",
      },
      {
        name: "the file on the default branch",
        ...page(`https://github.com/vllm-project/recipes/blob/main/${PATH}`),
        status: "pass",
      },
      {
        name: "an older guide",
        ...page(
          "https://docs.vllm.ai/projects/recipes/en/latest/Example/Lynx.html#run",
          "Example/Lynx.md",
          block("vllm serve example/Lynx-70B \\\n --kv-cache-dtype=fp8"),
        ),
        status: "pass",
      },
      {
        name: "a page that does not exist",
        ...page("https://recipes.vllm.ai/example/Otter"),
        status: "fail",
        says: "leads to no recipe",
      },
      {
        name: "a host that only begins alike",
        ...page("https://recipes.vllm.ai.example/example/Lynx-70B"),
        status: "fail",
      },

      {
        name: "the setting is missing",
        ...stating({}),
        status: "fail",
        says: "runs with `--kv-cache-dtype fp8`, but the recipe of `vllm-project/recipes#12` lacks it",
        at: name === "august" ? `${AUGUST.script}:3` : `${TODAY.recipe}:6`,
      },
      {
        name: "it has another value",
        ...running({ "moe-backend": "cutlass" }),
        ...stating({ features: { moe: { args: ["--moe-backend", "marlin"] } } }),
        status: "fail",
        says: "has `marlin` instead",
      },
      { name: "a synonym", ...running({ kv_cache_dtype: "fp8_e4m3" }), ...linked(withKv), status: "pass" },
      {
        name: "the engine's default, and harness tuning",
        ...running({ "moe-backend": "auto", "max-num-seqs": 64 }),
        ...stating({}),
        status: "pass",
      },
      {
        name: "for this generation",
        ...stating({ hardware_overrides: { hopper: { extra_args: KV_ARGS } } }),
        status: "pass",
      },
      {
        name: "for another generation",
        ...stating({ hardware_overrides: { blackwell: { extra_args: KV_ARGS } } }),
        status: "fail",
        says: "only for `blackwell`",
      },
      {
        name: "for another variant",
        ...stating(variants),
        status: "fail",
        says: "only for `other/Lynx-70B-FP4`",
      },
      { name: "for this variant", ...running(KV, quantized), ...stating(variants), status: "pass" },
      {
        name: "a precision that the recipe lacks",
        ...running(KV, quantized),
        ...linked(withKv),
        status: "fail",
        says: "does not name the checkpoint",
      },
      {
        name: "in the guide's prose",
        ...stating({ guide: "Add `--kv-cache-dtype fp8` for more room." }),
        status: "pass",
      },
      {
        name: "in the guide, under another maker's heading",
        ...stating({
          guide: `## AMD\n### Serving\n${block("# H200 too?\nvllm serve $M --kv-cache-dtype fp8")}`,
        }),
        status: "fail",
      },
      {
        name: "in the guide, after that section",
        ...stating({ guide: "## AMD\n## Tips\n`--kv-cache-dtype fp8`" }),
        status: "pass",
      },
      {
        name: "in the guide, for the same maker's other GPU",
        ...stating({ guide: "- On 8xB200, add `--kv-cache-dtype fp8`." }),
        status: "unverified",
        cause: "judgement",
      },
      {
        name: "inside JSON",
        ...running({ "attention-config": '{"backend":"FLASHINFER"}' }),
        ...stating({}),
        status: "fail",
        says: "FLASHINFER",
      },
      {
        name: "inside the recipe's JSON",
        ...running({ "attention-backend": "FLASHINFER" }),
        ...stating({
          features: { a: { args: ["--attention-config", '{"x": 1, "backend": "flashinfer"}'] } },
        }),
        status: "pass",
      },
      {
        name: "selected by a switch",
        ...running({ "moe-backend": "aiter" }, { runner: "mi355x" }),
        ...stating({ hardware_overrides: { amd: { extra_env: { VLLM_ROCM_USE_AITER: "1" } } } }),
        status: "pass",
      },
      {
        name: "expert parallelism that a strategy offers",
        ...running({ "enable-expert-parallel": true, "data-parallel-size": 8 }),
        ...stating({ compatible_strategies: ["single_node_dep"] }),
        status: "pass",
      },
      {
        name: "expert parallelism that none offers",
        ...running({ "enable-expert-parallel": true }),
        ...stating({ compatible_strategies: ["single_node_tp"] }),
        status: "fail",
      },
      {
        name: "a parallel size of 1",
        ...running({ "data-parallel-size": 1 }),
        ...stating({}),
        status: "pass",
      },
      {
        name: "quantization, which the engine may infer",
        ...running({ quantization: "fp8" }),
        ...stating({}),
        status: "unverified",
        cause: "judgement",
      },
    ],
    `recipes of vLLM, ${name}`,
  );

  const cell = (hardware: string, flag: string) =>
    `{ match: { hw: "${hardware}", quant: "fp8" }, flags: ["--tp 8", "${flag}"] },`;
  const table = `// --attention-backend triton\nexport const config = { modelNames: { fp8: "example/Lynx-70B" }, cells: [${cell("h200", "--attention-backend fa3")}${cell("b200", "--attention-backend fa4")}] };`;
  const cookbook = (snippet: string, site = "docs") => ({
    evidence: upstreamEvidence({
      [`${site}/cookbook/text/Lynx.mdx`]:
        'import { config } from "/src/snippets/configs/lynx.jsx";\n\n# Lynx\n',
      [`${site}/src/snippets/configs/lynx.jsx`]: snippet,
    }),
  });
  const attending = (backend: string) => running({ "attention-backend": backend }, { framework: "sglang" });
  const program =
    "let cmd = 'sglang serve --model example/Lynx-70B';\nif (isNew) cmd += ' --attention-backend fa3';";

  checkTable(
    "recipes",
    { ...attending("fa3"), signoff: "https://docs.sglang.io/cookbook/text/Lynx" },
    [
      { name: "this hardware's cell", ...cookbook(table), status: "pass" },
      {
        name: "the cookbook at its host's own address",
        signoff: "https://lmsysorg.mintlify.app/cookbook/text/Lynx",
        ...cookbook(table),
        status: "pass",
      },
      { name: "the earlier folder", ...cookbook(table, "docs_new"), status: "pass" },
      {
        name: "another hardware's cell",
        ...attending("fa4"),
        ...cookbook(table),
        status: "fail",
        says: "only for `b200`",
      },
      {
        name: "only in a comment",
        ...attending("triton"),
        ...cookbook(table),
        status: "fail",
        says: "has `fa3` instead",
      },
      {
        name: "in a program",
        ...cookbook(program),
        status: "unverified",
        cause: "judgement",
        says: "in a program that builds the command",
      },
      { name: "nowhere in a program", ...attending("triton"), ...cookbook(program), status: "fail" },
    ],
    `recipes of SGLang, ${name}`,
  );
}

const signed = { signoff: `${PULL}/12` };

function disaggregated(layout: { policy: string; master: string }, folder: string) {
  const scenarios = fixed([splitRow(["CONFIG_FILE=recipes/lynx.yaml"])]);
  const roles = { prefill: { args: KV }, decode: { args: KV } };
  return {
    policy: layout.policy,
    head: {
      [layout.master]: master({ lynx: multiNodeEntry({ scenarios }) }),
      [`${folder}/lynx.yaml`]: yaml({ roles }),
    },
  };
}

const split = disaggregated(TODAY, TODAY.multiNodeRecipes);

checkTable(
  "recipes",
  signed,
  [
    { name: "multi-node, in August", ...disaggregated(AUGUST, AUGUST.recipes), status: "not-applicable" },
    {
      name: "multi-node today, with no link",
      ...split,
      signoff: "Disaggregated, so none is needed.",
      status: "fail",
    },
    {
      name: "a recipe with one kind of worker",
      ...split,
      ...linked(withKv),
      status: "fail",
      says: "separate prefill and decode workers",
    },
    {
      name: "a recipe with both kinds",
      ...split,
      ...linked(`${withKv}compatible_strategies: [pd_cluster]`),
      status: "unverified",
      cause: "judgement",
      says: "router",
    },
    {
      name: "a value that cannot be determined",
      policy: AUGUST.policy,
      head: {
        [AUGUST.master]: master({ lynx: entry() }),
        [AUGUST.script]: script({ flags: '--kv-cache-dtype "$(pick)"' }),
      },
      ...linked(withKv),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a launch that cannot be found",
      policy: AUGUST.policy,
      head: { [AUGUST.master]: master({ lynx: entry() }) },
      ...linked(withKv),
      status: "unverified",
      says: "Not all of the server's settings",
    },
  ],
  "recipes and what is launched",
);

test("an open pull request is looked at again in half an hour", async () => {
  const recheckAt = async (state: "open" | "closed") =>
    (await evaluateScenario({ ...LAUNCHES.august(KV), ...signed, ...linked(withKv, state) }, ["recipes"]))
      .recheckAt;
  expect(await recheckAt("open")).toBe("2026-12-01T12:30:00.000Z");
  expect(await recheckAt("closed")).toBeNull();
});
