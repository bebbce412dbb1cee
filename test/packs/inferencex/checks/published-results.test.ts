import { expect, test } from "vitest";
import { liesUnder } from "../../../../src/packs/inferencex/checks/removed-points.ts";
import { checkTable } from "../../../support/check-table.ts";
import { agentic, fixed, master, splitRow, TODAY, todayRow } from "../fixtures.ts";
import {
  publishedAgenticResult,
  publishedResult,
  publishing,
  speeds,
  sweptAgenticResult,
  sweptResult,
} from "../sweep/results.ts";
import {
  config,
  given,
  imageBump,
  KEY,
  LAYOUTS,
  sweep,
  sweepJob,
  sweepJobs,
  sweptChange,
} from "../sweep/swept-change.ts";

const { today } = LAYOUTS;
const ALL = [4, 8, 16, 32, 64];
const PUBLISHED = ALL.map((conc) => publishedResult(conc));
const rows = (...lists: number[][]) => fixed(lists.map((list) => todayRow({ "conc-list": list })));
const keeping = (...concurrencies: number[]) => ({
  head: imageBump(today, { scenarios: rows(concurrencies) }),
});

function results(swept: object[], benchmarks: object[] = PUBLISHED, more = {}, jobs = sweepJobs()) {
  const file = { "agg.json": JSON.stringify(swept) };
  const { evidence } = given(sweep(100, jobs, {}, { results_bmk: file, bmk_agentic_lynx: file }));
  return { evidence: { ...evidence, ...publishing({ benchmarks, ...more }) } };
}

const measuring = (...concurrencies: number[]) => concurrencies.map((conc) => sweptResult(conc));
const groups = (...names: string[]) => names.map((name) => sweepJob(name));
const startingFrom = (fields: object) => ({
  base: { [TODAY.master]: master({ [KEY]: config(today, fields) }) },
});

const offloaded = (list: number[]) => ({
  scenarios: agentic([todayRow({ "conc-list": list, "kv-offloading": "dram" })]),
});
const offloadedResults = (list: number[], metrics = speeds) =>
  results(
    list.map((conc) => sweptAgenticResult(conc, { kv_offloading: "dram" }, metrics(conc))),
    ALL.map((conc) => publishedAgenticResult(conc, { offload_mode: "on", spec_method: "mtp" })),
    {},
    groups("agentic", "agentic eval"),
  );

const SPLIT = { disagg: true, prefill_tp: 4, prefill_num_workers: 1, decode_tp: 4, decode_num_workers: 1 };
const split = (list: number[]) => ({
  framework: "sglang-disagg",
  runner: "cluster:h200-lab",
  multinode: true,
  scenarios: fixed([splitRow([], { "conc-list": list })]),
});
const splitResults = (list: number[]) =>
  results(
    list.map((conc) => sweptResult(conc, { ...SPLIT, hw: "cluster:h200-lab", framework: "sglang-disagg" })),
    ALL.map((conc) => publishedResult(conc, { ...SPLIT, framework: "mori-sglang" })),
    {},
    ["multi-node 8k1k", "multi-node eval"].map((group) =>
      sweepJob(group, "success", "lynx fp8 cluster:h200-lab sgl-disagg"),
    ),
  );

checkTable("removed-points", sweptChange(today), [
  { name: "a new image keeps every point", status: "not-applicable" },
  {
    name: "the same points under another key",
    head: { [TODAY.master]: master({ renamed: config(today) }) },
    status: "not-applicable",
  },
  {
    name: "five concurrencies shrink to one",
    ...keeping(64),
    ...results(measuring(64)),
    status: "fail",
    says: /removes 4 points from the published frontier of `lynx fp8 h200 vllm 8k1k`.*TP8 at concurrency 4 \(200 tokens\/s per GPU at 200/,
  },
  {
    name: "a point under the line between its neighbours",
    ...keeping(4, 8, 32, 64),
    ...results(measuring(4, 8, 32, 64)),
    status: "pass",
    says: "1 removed point: TP8 at concurrency 16",
  },
  {
    name: "the same, where the neighbours got slower",
    ...keeping(4, 8, 32, 64),
    ...results([4, 8, 32, 64].map((conc) => sweptResult(conc, { tput_per_gpu: 80 * Math.sqrt(conc) }))),
    status: "fail",
  },
  {
    name: "the fastest point, which another layout now beats",
    head: imageBump(today, {
      scenarios: fixed([todayRow({ "conc-list": ALL.slice(1) }), todayRow({ tp: 4, "conc-list": [4] })]),
    }),
    ...results([...measuring(8, 16, 32, 64), sweptResult(4, { tp: 4, tput_per_gpu: 300 })]),
    status: "pass",
  },
  {
    name: "the sweep still measured the removed point",
    ...keeping(8, 16, 32, 64),
    ...results(measuring(...ALL)),
    status: "fail",
  },
  {
    name: "a point that was off the published frontier",
    ...keeping(4, 8, 16, 32),
    ...results([], [...PUBLISHED.slice(0, 4), publishedResult(64, {}, { tput_per_gpu: 500 })]),
    status: "pass",
  },
  {
    name: "only an older result was off the frontier",
    ...keeping(4, 8, 16, 32),
    ...results(measuring(4, 8, 16, 32), [
      publishedResult(64, { date: "2026-10-01" }, { tput_per_gpu: 1 }),
      ...PUBLISHED,
    ]),
    status: "fail",
  },
  {
    name: "a whole row goes, with no sweep",
    ...startingFrom({ scenarios: rows([4, 8], [16, 32, 64]) }),
    head: { [TODAY.master]: master({ [KEY]: config(today, { scenarios: rows([4, 8]) }) }) },
    evidence: publishing({ benchmarks: PUBLISHED }),
    status: "fail",
    says: "removes 3 points",
  },
  {
    name: "the better of two recipes at one position goes",
    ...startingFrom({ scenarios: rows(ALL, [64]) }),
    ...results(measuring(...ALL), [...PUBLISHED, publishedResult(64, {}, { tput_per_gpu: 2000 })]),
    status: "fail",
    says: "2000 tokens/s",
  },
  {
    name: "an agentic point with KV offload",
    ...startingFrom(offloaded(ALL)),
    head: imageBump(today, offloaded([4, 8, 16, 32])),
    ...offloadedResults([4, 8, 16, 32]),
    status: "fail",
    says: "TP8 with KV offload at concurrency 64",
  },
  {
    name: "an agentic point that is covered",
    ...startingFrom(offloaded(ALL)),
    head: imageBump(today, offloaded([4, 8, 32, 64])),
    ...offloadedResults([4, 8, 32, 64]),
    status: "pass",
  },
  {
    name: "a disaggregated point, under the dashboard's name for its framework",
    ...startingFrom(split(ALL)),
    head: imageBump(today, split([8, 16, 32, 64])),
    ...splitResults([8, 16, 32, 64]),
    status: "fail",
    says: /mori-sglang.*1P TP4 \+ 1D TP4 at concurrency 4/,
  },
  {
    name: "a point that was never published",
    ...keeping(64),
    ...results(measuring(64), []),
    status: "unverified",
    cause: "judgement",
  },
  {
    name: "the whole curve goes",
    head: { [TODAY.master]: master({ other: config(today, { runner: "b200" }) }) },
    status: "unverified",
    cause: "judgement",
    says: "every point of `lynx fp8 h200 vllm 8k1k`",
  },
  { name: "no sweep yet", ...keeping(64), ...given(), status: "unverified", cause: "awaited" },
  {
    name: "the API is down",
    ...keeping(4, 8, 32, 64),
    ...results(measuring(4, 8, 32, 64), PUBLISHED, { outage: 503 }),
    status: "unverified",
    cause: "awaited",
  },
  {
    name: "the API's rows have a new form",
    ...keeping(64),
    ...results(measuring(64), [publishedResult(4, { conc: "4" })]),
    status: "unverified",
    cause: "unreadable",
    says: /`conc` is in an unknown form. A maintainer/,
  },
  {
    name: "the policy does not list the site",
    policy: "extends: inferencex\nlookups: { sites: [] }",
    ...keeping(64),
    ...results(measuring(64)),
    status: "unverified",
    says: "`lookups` does not list",
  },
]);

const slowerAt16 = (fields: object) => results([...measuring(4, 8, 32, 64), sweptResult(16, fields)]);

checkTable("regressions", sweptChange(today), [
  { name: "as published", ...results(measuring(...ALL)), status: "pass", says: "published in 5 points" },
  { name: "exactly 10% less throughput", ...slowerAt16({ tput_per_gpu: 360 }), status: "pass" },
  {
    name: "more than that",
    ...slowerAt16({ tput_per_gpu: 350 }),
    status: "warn",
    says: "TP8 at concurrency 16 is worse than its published result: throughput per GPU 400 to 350 (-12.5%).",
  },
  {
    name: "a longer wait",
    ...slowerAt16({ median_ttft: 0.54 }),
    status: "warn",
    says: "median TTFT 0.36 to 0.54 (+50%)",
  },
  { name: "a shorter wait", ...slowerAt16({ median_ttft: 0.1, tput_per_gpu: 900 }), status: "pass" },
  {
    name: "agentic points as published",
    head: imageBump(today, offloaded(ALL)),
    ...offloadedResults(ALL),
    status: "pass",
  },
  {
    name: "agentic points that answer more slowly",
    head: imageBump(today, offloaded([4])),
    ...offloadedResults([4], (conc) => ({ ...speeds(conc), mean_intvty: 100 })),
    status: "warn",
    says: "P90 interactivity 200 to 100 (-50%)",
  },
  {
    name: "a point with no result",
    ...results(measuring(4, 8, 16, 32)),
    status: "warn",
    says: "concurrency 64 could not be compared",
  },
  {
    name: "a model that the dashboard lacks",
    ...results(measuring(...ALL), [], { models: {} }),
    status: "not-applicable",
  },
  {
    name: "a merged pull request, whose own results are now published",
    pull: { state: "merged" },
    ...results(measuring(...ALL), [
      ...PUBLISHED,
      publishedResult(4, { date: "2026-12-01" }, { tput_per_gpu: 900 }),
    ]),
    status: "pass",
  },
  {
    name: "the API is down",
    ...results(measuring(...ALL), PUBLISHED, { outage: 429 }),
    status: "unverified",
    cause: "awaited",
  },
]);

test.each([
  ["beaten on both axes", 10, 10, true],
  ["equal to a point", 100, 20, true],
  ["on the line", 60, 60, true],
  ["over the line", 61, 60, false],
  ["past the fast end", 1, 101, false],
  ["past the slow end", 101, 1, false],
])("a point %s", (_name, throughput, interactivity, covered) => {
  const others = [
    { throughput: 100, interactivity: 20 },
    { throughput: 15, interactivity: 50 },
    { throughput: 20, interactivity: 100 },
  ];
  expect(liesUnder({ throughput, interactivity }, others)).toBe(covered);
});
