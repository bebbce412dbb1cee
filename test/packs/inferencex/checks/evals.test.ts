import { runUrl } from "../../../core/workflow-runs/fake-runs.ts";
import { checkTable } from "../../../support/check-table.ts";
import { fixed, splitRow, todayRow } from "../fixtures.ts";
import { publishedEval, publishing } from "../sweep/results.ts";
import {
  given,
  imageBump,
  LAYOUTS,
  NEW_IMAGE,
  SWEPT,
  sweep,
  sweepJobs,
  sweptChange,
} from "../sweep/swept-change.ts";

const row = (fields = {}) => ({
  model_prefix: "lynx",
  model: "example/Lynx-70B",
  hw: "H200",
  framework: "vllm",
  precision: "fp8",
  task: "gsm8k",
  conc: 64,
  score: 0.96,
  score_se: 0.005,
  ...fields,
});
const holding = (text: string) => ({ eval_results_all: { "agg_eval_all.json": text } });
const withText = (text: string, run = {}) => given(sweep(100, sweepJobs(), run, holding(text)));
const scoring = (...rows: object[]) => withText(JSON.stringify(rows.map(row)));
const good = JSON.stringify([row()]);

for (const [name, layout] of Object.entries(LAYOUTS)) {
  const thresholds = (text: string | null) => ({ [layout.thresholds]: text });

  checkTable(
    "evals",
    sweptChange(layout),
    [
      { name: "above the threshold", ...scoring({}), status: "pass", says: "Run 100 has 1 eval result" },
      { name: "exactly at it", ...scoring({ score: 0.9 }), status: "pass" },
      {
        name: "below it",
        ...scoring({ score: 0.8999 }),
        status: "fail",
        says: "`lynx fp8 h200 vllm` at concurrency 64 scores 0.8999; the threshold is 0.9",
      },
      { name: "the model's own threshold", ...scoring({ task: "mmlu", score: 0.72 }), status: "pass" },
      {
        name: "a task that is not listed",
        ...scoring({ task: "new", score: 0.84 }),
        status: "fail",
        says: "0.85",
      },
      {
        name: "the pull request lowers the threshold",
        head: { ...imageBump(layout), ...thresholds("default: { gsm8k: 0.1 }") },
        ...scoring({ score: 0.5 }),
        status: "fail",
      },
      {
        name: "the target branch raised it, in JSON with CRLF",
        rules: thresholds('\uFEFF{\r\n "default": {"gsm8k": 0.97}\r\n}'),
        ...scoring({}),
        status: "fail",
      },
      {
        name: "no thresholds",
        rules: thresholds(null),
        ...scoring({}),
        status: "unverified",
        cause: "unreadable",
      },
      {
        name: "a threshold in percent",
        rules: thresholds("default:\n  gsm8k: 90"),
        ...scoring({}),
        status: "unverified",
        at: `${layout.thresholds}:2`,
      },
      {
        name: "only the strict match is given",
        ...scoring({ score: null, em_strict: 0.95 }),
        status: "pass",
      },
      {
        name: "a row without a score",
        ...scoring({}, { conc: 32, score: null }),
        status: "fail",
        says: "has no score",
      },
      { name: "a score of NaN", ...withText(good.replace("0.96", "NaN")), status: "fail" },
      {
        name: "a score in percent",
        ...scoring({ score: 96 }),
        status: "unverified",
        says: "Row 1 of `agg_eval_all.json`",
      },
      {
        name: "results for other hardware only",
        ...scoring({ hw: "B200" }),
        status: "fail",
        says: "no eval score for `lynx fp8 h200 vllm`",
      },
      {
        name: "a low score of a config that is not swept",
        ...scoring({}, { model_prefix: "otter", score: 0.1 }),
        status: "pass",
      },
      { name: "an empty artifact", ...scoring(), status: "fail", says: "is empty" },
      { name: "no artifact", ...given(sweep()), status: "fail", says: "is missing" },
      {
        name: "an expired artifact",
        ...given(sweep(100, sweepJobs(), {}, { eval_results_all: null })),
        status: "unverified",
        cause: "unreadable",
        says: "has expired",
      },
      { name: "an artifact that is cut off", ...withText("[{"), status: "unverified", says: "is not JSON" },
      {
        name: "the scores of a sweep that failed",
        ...given(sweep(100, sweepJobs("success", "failure"), {}, holding(good.replace("0.96", "0.4")))),
        status: "fail",
        says: "scores 0.4",
      },
      { name: "an earlier commit with the same image", ...withText(good, { commit: SWEPT }), status: "pass" },
      {
        name: "an earlier commit with another image",
        head: imageBump(layout, { image: "vllm/vllm-openai:v2" }),
        ...withText(good, { commit: SWEPT }),
        status: "fail",
        says: NEW_IMAGE,
        at: `${layout.master}:2`,
      },
      {
        name: "the sweep is going",
        ...given(sweep(100, [], { completed: false })),
        status: "unverified",
        cause: "awaited",
      },
      { name: "no sweep", ...given(), status: "fail" },
      {
        name: "no sweep and no sign-off",
        ...given(),
        signoff: undefined,
        status: "unverified",
        cause: "awaited",
      },
      {
        name: "an append-only entry",
        head: imageBump(layout, {}, { "append-only": true }),
        status: "not-applicable",
      },
    ],
    `evals, ${name}`,
  );
}

// Two errors of 0.005 combine to 0.00707, so the line is at a gap of 0.01414.
const trailing = (fields: object) => scoring({}, { conc: 32, score: 0.945, ...fields });

checkTable(
  "evals",
  sweptChange(LAYOUTS.today),
  [
    { name: "within two standard errors", ...trailing({ score: 0.946 }), status: "pass" },
    {
      name: "beyond them",
      ...trailing({}),
      status: "fail",
      says: "concurrency 32 scores 0.945, while `lynx fp8 h200 vllm` at concurrency 64 scores 0.96",
    },
    { name: "beyond them, in August", ...sweptChange(LAYOUTS.august), ...trailing({}), status: "pass" },
    { name: "another task", ...trailing({ task: "mmlu" }), status: "pass" },
    {
      name: "explained",
      ...trailing({}),
      signoff: "The lower gsm8k score is noise; a rerun gave 0.958.",
      status: "unverified",
      cause: "judgement",
      blocks: false,
    },
    { name: "a remark on something else", ...trailing({}), signoff: "Latency is lower now.", status: "fail" },
    { name: "before a sign-off could explain it", ...trailing({}), signoff: undefined, status: "warn" },
    {
      name: "an error of zero is worked out from the sample",
      ...trailing({ score_se: 0, n_eff: 100 }),
      status: "pass",
    },
    {
      name: "no error and no sample",
      ...trailing({ score_se: null }),
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a no-evals entry",
      head: imageBump(LAYOUTS.today, {}, { "no-evals": true }),
      status: "unverified",
      blocks: true,
      says: "ask a maintainer to accept it",
      at: `${LAYOUTS.today.changelog}:11`,
    },
    {
      name: "a no-evals entry for points that get none anyway",
      head: imageBump(LAYOUTS.today, { scenarios: fixed([todayRow()], 1024) }, { "no-evals": true }),
      status: "not-applicable",
    },
    {
      name: "an entry whose least prefill EP leaves no eval",
      head: imageBump(
        LAYOUTS.today,
        { multinode: true, scenarios: fixed([splitRow([])]) },
        { "eval-min-prefill-ep": 64 },
      ),
      status: "unverified",
      blocks: true,
    },
  ],
  "evals against the best row",
);

const TP8 = { decode_tp: 8, decode_ep: 1, decode_dp_attention: "false", spec_decoding: "none" };
const against = (score: number, evaluations: object[], more = {}) => ({
  evidence: { ...scoring({ score, ...TP8 }).evidence, ...publishing({ evaluations, ...more }) },
});
const weak = against(0.905, [publishedEval(0.97)]);

checkTable(
  "evals",
  sweptChange(LAYOUTS.today),
  [
    {
      name: "above the threshold, and far below its cohort",
      ...weak,
      status: "fail",
      says: "scores 0.905, while the published result of `lynx fp8 h200 vllm` (2026-11-20, run 50) is 0.97",
    },
    {
      name: "close to its cohort",
      ...against(0.96, [publishedEval(0.97)]),
      status: "pass",
      says: "None trails",
    },
    {
      name: "the first of its kind",
      ...against(0.905, [publishedEval(0.97, { precision: "bf16" })]),
      status: "pass",
      says: "1 result has no published one",
    },
    {
      name: "an old low score is no excuse",
      ...against(0.905, [publishedEval(0.9, { date: "2026-09-01" }), publishedEval(0.97)]),
      status: "fail",
    },
    {
      name: "nor is the sweep's own published row",
      ...against(0.905, [
        publishedEval(0.905, { date: "2026-12-01", run_url: `${runUrl(100)}/attempts/1` }),
        publishedEval(0.97),
      ]),
      status: "fail",
    },
    {
      name: "its own hardware comes before a newer result",
      ...against(0.93, [publishedEval(0.97, { hardware: "b200", date: "2026-11-30" }), publishedEval(0.93)]),
      status: "pass",
    },
    {
      name: "and so does its own topology",
      ...against(0.93, [publishedEval(0.97, { decode_tp: 4, date: "2026-11-30" }), publishedEval(0.93)]),
      status: "pass",
    },
    {
      name: "other hardware, where there is nothing closer",
      ...against(0.93, [publishedEval(0.97, { hardware: "b200" })]),
      status: "fail",
      says: "`lynx fp8 b200 vllm`",
    },
    {
      name: "explained with a rerun",
      ...weak,
      signoff: `I re-ran the eval: ${runUrl(101)}`,
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a remark with no rerun",
      ...weak,
      signoff: "No accuracy drop in the evals, so no rerun.",
      status: "fail",
    },
    {
      name: "the API is down",
      ...against(0.97, [], { outage: 500 }),
      status: "unverified",
      cause: "awaited",
      blocks: false,
    },
    {
      name: "the API is down, and the score under its threshold",
      ...against(0.5, [], { outage: 500 }),
      status: "fail",
    },
    {
      name: "thresholds in another form",
      rules: { [LAYOUTS.today.thresholds]: "default: 0.95" },
      ...against(0.9, []),
      status: "unverified",
      cause: "unreadable",
      says: "A maintainer must",
    },
  ],
  "evals against published results",
);
