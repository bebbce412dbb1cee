import type { Run } from "../../../../src/core/evidence/facts.ts";
import {
  commitsOf,
  type FakeRun,
  fakeRun,
  job,
  runsEvidence,
  runUrl,
} from "../../../core/workflow-runs/fake-runs.ts";
import { HEAD } from "../../../support/scenario.ts";
import {
  AUGUST,
  changelog,
  entry,
  fixed,
  master,
  recipe,
  script,
  TODAY,
  todayEntry,
  todayRow,
} from "../fixtures.ts";
import { publishing } from "./results.ts";

type Fields = Record<string, unknown>;

export const KEY = "lynx-fp8-h200-vllm";
export const SWEPT = "d".repeat(40);
export const NEW_IMAGE = "vllm/vllm-openai:v1.1.0";

const HISTORY = {
  "config-keys": [KEY],
  description: ["Add it"],
  "pr-link": "https://github.com/example/bench/pull/1",
};
const THRESHOLDS = "default:\n  gsm8k: 0.9\nmodels:\n  lynx:\n    mmlu: 0.7\n";
const scenarios = fixed([todayRow({ "conc-list": [4, 8, 16, 32, 64] })]);

export const LAYOUTS = {
  august: {
    ...AUGUST,
    entry,
    launch: AUGUST.script,
    launchText: script(),
    thresholds: "utils/evals/thresholds.yaml",
  },
  today: {
    ...TODAY,
    entry: todayEntry,
    launch: TODAY.recipe,
    launchText: recipe(),
    thresholds: "inferencex-e2e/infx/evals/thresholds.yaml",
  },
};
export type Layout = (typeof LAYOUTS)[keyof typeof LAYOUTS];

export const config = (layout: Layout, fields: Fields = {}) => layout.entry({ scenarios, ...fields });

/** The files of a pull request that moves one config to a new image and logs that. */
export function imageBump(layout: Layout, fields: Fields = {}, logged: Fields = {}) {
  return {
    [layout.master]: master({ [KEY]: config(layout, { image: NEW_IMAGE, ...fields }) }),
    [layout.changelog]: changelog(HISTORY, { "config-keys": [KEY], ...logged }),
  };
}

/** That pull request, signed with a link to run 100. Its first commit, `SWEPT`, makes the same change as its head. */
export function sweptChange(layout: Layout) {
  return {
    policy: layout.policy,
    base: {
      [layout.master]: master({ [KEY]: config(layout) }),
      [layout.changelog]: changelog(HISTORY),
      [layout.launch]: layout.launchText,
      [layout.thresholds]: THRESHOLDS,
    },
    head: imageBump(layout),
    commits: { [SWEPT]: imageBump(layout) },
    signoff: `- [x] It passed PR validation: ${runUrl(100)}`,
  };
}

export const sweepJob = (group: string, conclusion = "success", details = "lynx fp8 h200 vllm TP8 c64") =>
  job(`${group} / p1.000 | ${details}`, conclusion);

export const sweepJobs = (benchmark = "success", evals = benchmark) => [
  sweepJob("single-node 8k1k", benchmark),
  sweepJob("eval", evals),
  job("collect-evals / collect"),
];

export function sweep(
  id = 100,
  jobs = sweepJobs(),
  fields: Partial<Run> = {},
  artifacts: FakeRun["artifacts"] = {},
) {
  return fakeRun(id, jobs, { workflowPath: ".github/workflows/run-sweep.yml", ...fields }, artifacts);
}

export const given = (...runs: FakeRun[]) => ({
  evidence: { ...runsEvidence(runs), ...publishing(), commits: commitsOf(SWEPT, HEAD) },
});
