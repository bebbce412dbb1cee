import { expect, test } from "vitest";
import { frontierSize } from "../../../../src/packs/inferencex/checks/pareto.ts";
import { checkTable } from "../../../support/check-table.ts";
import { evaluateScenario } from "../../../support/scenario.ts";
import { agentic, fixed, todayRow } from "../fixtures.ts";
import { publishedResult, publishing, sweptResult } from "../sweep/results.ts";
import { given, imageBump, LAYOUTS, sweep, sweepJob, sweepJobs, sweptChange } from "../sweep/swept-change.ts";

const { august, today } = LAYOUTS;
const series = {
  infmax_model_prefix: "lynx",
  hw: "h200",
  framework: "vllm",
  precision: "fp8",
  spec_decoding: "none",
};
const result = (step: number, fields = {}) => ({
  ...series,
  isl: 8192,
  osl: 1024,
  median_e2el: step,
  tput_per_gpu: 100 * step,
  ...fields,
});
const four = [1, 2, 3, 4].map((step) => result(step));
const measuring = (...results: object[]) =>
  given(sweep(100, sweepJobs(), {}, { results_bmk: { "agg_bmk.json": JSON.stringify(results) } }));

function appendedTo(image: string) {
  const benchmarks = [4, 8, 16, 32, 64].map((conc) => publishedResult(conc, { image }));
  return { evidence: { ...measuring(sweptResult(128)).evidence, ...publishing({ benchmarks }) } };
}

function agenticSweep(count: number) {
  const artifacts = Array.from({ length: count }, (_, index) => {
    const metrics = {
      latency: { e2el: { p90: index + 1 } },
      throughput: { per_gpu: { total_tput_tps: index + 1 } },
    };
    const text = JSON.stringify({
      ...series,
      spec_decoding: index % 2 ? "mtp" : "none",
      request_metrics: metrics,
    });
    return [`bmk_agentic_${index}`, { "result.json": text }];
  });
  const jobs = [sweepJob("agentic"), sweepJob("agentic eval")];
  return {
    head: imageBump(today, { scenarios: agentic([todayRow()]) }),
    ...given(sweep(100, jobs, {}, Object.fromEntries(artifacts))),
  };
}

checkTable("pareto", sweptChange(today), [
  { name: "five points", ...measuring(...four, result(5)), status: "pass" },
  {
    name: "the fifth is dominated",
    ...measuring(...four, result(5, { tput_per_gpu: 10 })),
    status: "warn",
    says: "`lynx fp8 h200 vllm 8k1k` has 4 of the 5",
  },
  { name: "the fifth has no latency", ...measuring(...four, result(5, { median_e2el: 0 })), status: "warn" },
  {
    name: "the fifth is speculative",
    ...measuring(...four, result(5, { spec_decoding: "mtp" })),
    status: "warn",
  },
  { name: "the fifth has other lengths", ...measuring(...four, result(5, { isl: 1024 })), status: "warn" },
  { name: "five agentic points, of mixed speculation", ...agenticSweep(5), status: "pass" },
  { name: "three agentic points", ...agenticSweep(3), status: "warn", says: "has 3 of the 5" },
  { name: "no results", ...given(sweep()), status: "warn", says: "cannot be counted" },
  {
    name: "an expired artifact",
    ...given(sweep(100, sweepJobs(), {}, { results_bmk: null })),
    status: "unverified",
    blocks: false,
  },
  {
    name: "points appended to a published curve",
    head: imageBump(today, { scenarios: fixed([todayRow({ "conc-list": [128] })]) }, { "append-only": true }),
    ...appendedTo("vllm/vllm-openai:v1.1.0"),
    status: "pass",
    says: "6 on `lynx fp8 h200 vllm 8k1k`",
  },
  {
    name: "points appended to a curve that was published on another image",
    head: imageBump(today, { scenarios: fixed([todayRow({ "conc-list": [128] })]) }, { "append-only": true }),
    ...appendedTo("vllm/vllm-openai:v0.9.0"),
    status: "warn",
    says: "has 1 of the 5",
  },
  {
    name: "one point",
    ...measuring(result(1)),
    status: "warn",
    says: /has 1 of the 5[\s\S]*ask an admin for a bypass/,
  },
  {
    name: "five points, and a result with no throughput",
    ...measuring(...four, result(5), result(6, { tput_per_gpu: null })),
    status: "warn",
    says: "1 result has no valid latency or throughput",
  },
  {
    name: "video, which has no such curve",
    head: imageBump(today, { scenarios: { "video-generation": [{ "search-space": [todayRow()] }] } }),
    status: "not-applicable",
  },
  {
    name: "an admin's override",
    ...measuring(...four),
    roles: { boss: "admin" },
    posts: [{ author: "boss", body: "/signoff override pareto The GPU saturates early" }],
    status: "overridden",
  },
  {
    name: "a maintainer's does not count",
    ...measuring(...four),
    roles: { boss: "maintain" },
    posts: [{ author: "boss", body: "/signoff override pareto The GPU saturates early" }],
    status: "warn",
  },
  { name: "no sweep yet", ...given(), status: "unverified", blocks: false },
  { name: "evals only", head: imageBump(today, {}, { "evals-only": true }), status: "not-applicable" },
]);

test("August has no such rule", async () => {
  const { checks } = await evaluateScenario(sweptChange(august));
  expect(checks.map(({ id }) => id)).toContain("runs");
  expect(checks.map(({ id }) => id)).not.toContain("pareto");
});

test.each([
  ["a plateau counts", "1:5 2:5 3:5", 3],
  ["a repeat does not", "1:5 1:5", 1],
  ["nor a lower point at the same latency", "1:4 1:5", 1],
  ["in any order", "3:9 2:1 1:5", 2],
])("frontier: %s", (_name, points, size) => {
  const pairs = points.split(" ").map((point) => point.split(":").map(Number));
  expect(frontierSize(pairs.map(([latency, throughput]) => ({ latency, throughput })))).toBe(size);
});
