import { EARLIER_ITEMS, templateFile } from "./checklist.ts";

// Every model, account and result in the sample is made up.
export const PEOPLE = {
  maintainer: "sample-maintainer",
  owner: "sample-owner",
  secondOwner: "sample-second-owner",
  author: "sample-author",
  /** Cannot read the repository. */
  outsider: "sample-outsider",
};

export const MODELS = { lynx: "Lynx-70B", heron: "Heron-120B", otter: "Otter-32B" };
export const IMAGE = "vllm/vllm-openai:v1.0.0";
export const MASTER = "configs/nvidia-master.yaml";
export const CHANGELOG = "perf-changelog.yaml";
export const TEMPLATE = "docs/PR_REVIEW_CHECKLIST.md";

export interface Benchmark {
  prefix: keyof typeof MODELS;
  hardware: string;
  precision?: string;
  /** Shell that runs before the server starts. */
  setUp?: string;
}

export function configKey({ prefix, precision = "fp8", hardware }: Benchmark) {
  return `${prefix}-${precision}-${hardware}-vllm`;
}

export function masterEntry(benchmark: Benchmark) {
  const { prefix, precision = "fp8", hardware } = benchmark;
  return `${configKey(benchmark)}:
  image: ${IMAGE}
  model: example/${MODELS[prefix]}
  model-prefix: ${prefix}
  runner: ${hardware}
  precision: ${precision}
  framework: vllm
  multinode: false
  scenarios:
    fixed-seq-len:
      - isl: 8192
        osl: 1024
        search-space:
          - { tp: 8, conc-list: [16, 32] }
`;
}

export function scriptPath({ prefix, precision = "fp8", hardware }: Benchmark) {
  return `benchmarks/single_node/fixed_seq_len/${prefix}_${precision}_${hardware}.sh`;
}

export function script({ setUp = "" }: Benchmark) {
  return `#!/usr/bin/env bash
source "$(dirname "$0")/../../benchmark_lib.sh"
${setUp}
vllm serve "$MODEL" --port "$PORT" --tensor-parallel-size "$TP" --kv-cache-dtype fp8 &
wait_for_server_ready --port "$PORT"
run_benchmark_serving --model "$MODEL" --max-concurrency "$CONC"
`;
}

export function changelogEntry(benchmark: Benchmark, description: string, link: string) {
  return `- config-keys:
    - ${configKey(benchmark)}
  description:
    - "${description}"
  pr-link: ${link}
`;
}

export const ENGINE_PATCH = `sed -i 's/MAX_GRAPH_SIZE = 256/MAX_GRAPH_SIZE = 512/' /usr/local/lib/python3.12/dist-packages/vllm/config.py`;

export function waiver(pr: number, benchmark: Benchmark) {
  return `# Waiver for pull request ${pr}

## What is patched

\`${scriptPath(benchmark)}\` raises \`MAX_GRAPH_SIZE\` in \`vllm/config.py\` from 256 to 512.

## Why the unmodified upstream image cannot run this benchmark

The server stops at start-up once a batch is larger than the biggest captured graph.

## Upstream pull request

https://github.com/example/engine/pull/1 makes the limit a flag.

## Removal plan

The line goes when the image is next raised to a release that has the flag.
`;
}

const CATALOGUE = `# Models

## Scenarios

| Scenario | ISL/OSL | Status |
|---|---|---|
| Agentic coding | Trace replay | Active |
| Single-turn 8k1k | 8192 / 1024 | Active |

## Model support matrix

| Model | Prefix | Active scenarios | Deprecated scenarios |
|---|---|---|---|
| Lynx-70B | \`lynx\` | Single-turn 8k1k, Agentic coding | |
| Heron-120B | \`heron\` | Single-turn 8k1k | |
| Otter-32B | \`otter\` | Agentic coding | Single-turn 8k1k (since 2026-08-01) |
`;

const LIBRARY = `wait_for_server_ready() { until curl -sf "http://localhost:$2/health"; do sleep 5; done; }
run_benchmark_serving() { python3 utils/benchmark_serving.py "$@"; }
`;

const FIRST: Benchmark = { prefix: "lynx", hardware: "h100" };

export function firstFiles(repositoryUrl: string) {
  return {
    ".github/signoff.yaml": "extends: inferencex-2026-08\n",
    ".github/CODEOWNERS": `* @${PEOPLE.maintainer}\n${MASTER} @${PEOPLE.owner} @${PEOPLE.secondOwner}\n`,
    "README.md": "# A sample benchmark repository\n",
    "MODELS.md": CATALOGUE,
    "benchmarks/benchmark_lib.sh": LIBRARY,
    "utils/evals/thresholds.yaml": "default:\n  gsm8k: 0.90\n",
    [TEMPLATE]: templateFile(EARLIER_ITEMS),
    [MASTER]: masterEntry(FIRST),
    [scriptPath(FIRST)]: script(FIRST),
    [CHANGELOG]: changelogEntry(FIRST, "Add Lynx-70B on H100", `${repositoryUrl}/pull/1`),
  };
}

export const UPSTREAM_RECIPES = Object.fromEntries(
  Object.values(MODELS).map((name) => [
    `models/example/${name}.yaml`,
    `model:\n  model_id: example/${name}\n  base_args: [--kv-cache-dtype, fp8]\n`,
  ]),
);
