import { stringify } from "yaml";

type Fields = Record<string, unknown>;

export const AUGUST = {
  policy: "extends: inferencex-2026-08",
  master: "configs/nvidia-master.yaml",
  changelog: "perf-changelog.yaml",
  /** The scripts of `entry()` with its defaults. */
  script: "benchmarks/single_node/fixed_seq_len/lynx_fp8_h200.sh",
  agenticScript: "benchmarks/single_node/agentic/lynx_fp8_h200.sh",
  recipes: "benchmarks/multi_node/srt-slurm-recipes",
};

export const TODAY = {
  policy: "extends: inferencex",
  master: "inferencex-e2e/configs/nvidia-master.yaml",
  changelog: "inferencex-e2e/perf-changelog.yaml",
  /** The recipe of `todayEntry()` with its defaults. */
  recipe: "inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/lynx/vllm/h200-fp8/serve.yaml",
  multiNodeRecipes: "inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes",
};

export const yaml = (value: unknown) => stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });

export const row = (fields: Fields = {}) => ({ tp: 8, "conc-list": [4, 8], ...fields });

export const fixed = (rows: Fields[] = [row()], isl = 8192, osl = 1024) => ({
  "fixed-seq-len": [{ isl, osl, "search-space": rows }],
});

export const agentic = (rows: Fields[] = [row()]) => ({ "agentic-coding": [{ "search-space": rows }] });

/** A single-node vLLM entry for an invented model, with one 8k1k row. */
export function entry(fields: Fields = {}) {
  return {
    image: "vllm/vllm-openai:v1.0.0",
    model: "example/Lynx-70B",
    "model-prefix": "lynx",
    runner: "h200",
    precision: "fp8",
    framework: "vllm",
    multinode: false,
    scenarios: fixed(),
    ...fields,
  };
}

export const todayRow = (fields: Fields = {}) => row({ "srt-recipe": "serve.yaml", ...fields });

export function todayEntry(fields: Fields = {}) {
  return entry({ "srt-recipe-dir": "lynx/vllm/h200-fp8", scenarios: fixed([todayRow()]), ...fields });
}

/** A disaggregated row; `settings` are its additional ones, such as `CONFIG_FILE=recipes/x.yaml`. */
export function splitRow(settings: string[], fields: Fields = {}) {
  const workers = { "num-worker": 1, tp: 4, ep: 1, "dp-attn": false };
  return {
    "conc-list": [16],
    prefill: { ...workers, "additional-settings": settings },
    decode: workers,
    ...fields,
  };
}

export function multiNodeEntry(fields: Fields = {}) {
  return entry({ runner: "gb200", framework: "dynamo-vllm", multinode: true, disagg: true, ...fields });
}

/** A master config. With one `entry()`, its key is on line 1, its image on 2 and its first row on 14. */
export const master = (entries: Record<string, Fields>) => yaml(entries);

/** A launch script. Without `before`, the server is on line 3 and the client on line 4. */
export function script({
  before = "",
  server = 'vllm serve "$MODEL"',
  flags = "",
  client = "run_benchmark_serving",
} = {}) {
  return `#!/usr/bin/env bash\n${before}\n${server} --tensor-parallel-size "$TP" ${flags} &\n${client}\n`;
}

/** Today's recipe: a base with one aggregate role, and overrides by name. */
export function recipe({
  args = {},
  env = {},
  client = {},
  base = {},
  overrides = {},
}: Record<string, Fields> = {}) {
  return yaml({ base: { roles: { agg: { args, env } }, benchmark: { env: client }, ...base }, ...overrides });
}

export function changelog(...entries: Fields[]) {
  const link = "https://github.com/example/bench/pull/7";
  return yaml(
    entries.map((fields) => ({ "config-keys": [], description: ["Tune it"], "pr-link": link, ...fields })),
  );
}
