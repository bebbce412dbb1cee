import { publishedPage, publishedRows } from "../../../../src/github/read/published.ts";
import { Published, published } from "../../../stand-in/published.ts";

type Fields = Record<string, unknown>;

/** Evidence that reads the stand-in of the dashboard's API, in this process. */
export function publishing(data: Partial<Published> = {}) {
  const world = { published: Object.assign(new Published(), { models: { "Lynx-70B": ["lynx"] } }, data) };
  const send = async (url, init) => published.fetch(new Request(url, init), { world });
  return {
    publishedRows: (url, query) => publishedRows(send, url, query),
    publishedPage: (url) => publishedPage(send, url),
  };
}

/** An ordinary curve: more users give more throughput, and each of them a slower answer. */
export function speeds(conc: number) {
  const interactivity = 400 / Math.sqrt(conc);
  return {
    tput_per_gpu: 100 * Math.sqrt(conc),
    mean_intvty: interactivity,
    median_intvty: interactivity,
    median_e2el: 1024 / interactivity,
    median_ttft: 0.2 + conc / 100,
  };
}

/** A row of `agg_bmk.json`, for the config of `todayEntry()`. */
export const sweptResult = (conc: number, fields: Fields = {}) => ({
  hw: "h200",
  conc,
  image: "vllm/vllm-openai:v1.1.0",
  model: "example/Lynx-70B",
  infmax_model_prefix: "lynx",
  framework: "vllm",
  precision: "fp8",
  spec_decoding: "none",
  disagg: false,
  isl: 8192,
  osl: 1024,
  is_multinode: false,
  tp: 8,
  ep: 1,
  dp_attention: "false",
  ...speeds(conc),
  ...fields,
});

/** The result in an artifact `bmk_agentic_*`. */
export function sweptAgenticResult(conc: number, fields: Fields = {}, metrics = speeds(conc)) {
  const { hw, image, model, infmax_model_prefix, framework, precision, tp, ep, dp_attention } =
    sweptResult(conc);
  const stats = (value: number) => ({ mean: value, p50: value, p90: value });
  const latency = {
    ttft: stats(metrics.median_ttft),
    e2el: stats(metrics.median_e2el),
    itl: stats(0.5 / metrics.mean_intvty),
    full_response_itl: stats(1 / metrics.mean_intvty),
  };
  return {
    ...{ hw, conc, image, model, infmax_model_prefix, framework, precision, tp, ep, dp_attention },
    scenario_type: "agentic-coding",
    spec_decoding: "none",
    kv_offloading: "none",
    request_metrics: { latency, throughput: { per_gpu: { total_tput_tps: metrics.tput_per_gpu } } },
    ...fields,
  };
}

const PUBLISHED_CONFIG = {
  hardware: "h200",
  framework: "vllm",
  model: "lynx",
  precision: "fp8",
  spec_method: "none",
  decode_tp: 8,
  decode_ep: 1,
  decode_dp_attention: false,
  date: "2026-11-20",
  run_url: "https://github.com/example/bench/actions/runs/50/attempts/1",
};

/** A row of `/api/v1/benchmarks`. */
export const publishedResult = (conc: number, fields: Fields = {}, metrics: Fields = {}) => ({
  ...PUBLISHED_CONFIG,
  disagg: false,
  is_multinode: false,
  prefill_tp: 8,
  prefill_ep: 1,
  prefill_dp_attention: false,
  prefill_num_workers: 0,
  decode_num_workers: 0,
  benchmark_type: "single_turn",
  offload_mode: "off",
  isl: 8192,
  osl: 1024,
  conc,
  image: "vllm/vllm-openai:v1.0.0",
  metrics: { ...speeds(conc), ...metrics },
  ...fields,
});

export function publishedAgenticResult(conc: number, fields: Fields = {}) {
  const { mean_intvty, median_e2el, median_ttft } = speeds(conc);
  const metrics = { p90_intvty: mean_intvty, p90_e2el: median_e2el, p90_ttft: median_ttft };
  return publishedResult(
    conc,
    { benchmark_type: "agentic_traces", isl: null, osl: null, ...fields },
    metrics,
  );
}

/** A row of `/api/v1/evaluations`. */
export const publishedEval = (score: number, fields: Fields = {}) => ({
  ...PUBLISHED_CONFIG,
  task: "gsm8k",
  conc: 64,
  metrics: { em_strict: score, em_strict_se: 0.005, n_eff: 1319 },
  ...fields,
});

export const OVERVIEW_PATH = "/llm-inference-quick-start-recipes/overview.md";

/** A page in the form of NVIDIA's overview. */
export const OVERVIEW = `# Recipes

## With Dynamo

| Model     | Dynamo + SGLang                 | Dynamo + TRT-LLM | Dynamo + vLLM |
| --------- | ------------------------------- | ---------------- | ------------- |
| Heron 3.5 | [✅](https://example.com/heron) | —                |               |

## By engine

| Model    | SGLang | TRT-LLM                        | vLLM                           |
| -------- | ------ | ------------------------------ | ------------------------------ |
| Lynx-70B | -      | [✅](https://example.com/lynx) | [✅](https://example.com/lynx) |
`;
