import { runUrl } from "../../core/workflow-runs/fake-runs.ts";
import { checkTable } from "../../support/check-table.ts";
import { given, LAYOUTS, sweep, sweepJobs, sweptChange } from "./sweep/swept-change.ts";

const ROW = {
  model: "example/Lynx-70B",
  model_prefix: "lynx",
  hw: "H200",
  framework: "vllm",
  precision: "fp8",
  spec_decoding: "none",
  task: "gsm8k",
  isl: 8192,
  osl: 1024,
  conc: 64,
  score: 0.96,
  score_se: 0.005,
};
const results = (rows: object[]) =>
  given(sweep(100, sweepJobs(), {}, { eval_results_all: { "agg_eval_all.json": JSON.stringify(rows) } }));

checkTable(
  "evals",
  {
    ...sweptChange(LAYOUTS.august),
    signoff: `- [x] It passes evals. I could not find any in ${runUrl(100)}`,
  },
  [
    { name: "the run has them", ...results([ROW]), status: "pass" },
    { name: "the run has none", ...results([]), status: "fail" },
  ],
  "a ticked box whose remark says that the evals are missing",
);
