import type { LoadedPolicy } from "../../../../src/core/check.ts";
import type { Evidence } from "../../../../src/core/evidence/evidence.ts";
import { openContext } from "../../../../src/engine/open-context.ts";
import type { Point } from "../../../../src/packs/inferencex/submission/model.ts";
import { groupsFor, sweepPlan } from "../../../../src/packs/inferencex/sweep/plan.ts";
import { sweepRulesOf } from "../../../../src/packs/inferencex/sweep/sweep-rules.ts";
import { type FakeRun, fakeRun, job } from "../../../core/workflow-runs/fake-runs.ts";
import type { Pull } from "../../../stand-in/world/pull.ts";

export interface GreenSweep extends FakeRun {
  artifacts: Record<string, Record<string, string>>;
  /** For someone with write access to post. */
  comment: string;
}

function identity({ entry, scenario, speculation }: Point) {
  const { runner, framework, precision, model } = entry;
  return {
    model,
    hw: runner,
    framework,
    precision,
    spec_decoding: speculation,
    isl: scenario.isl,
    osl: scenario.osl,
  };
}

function evalRow(point: Point) {
  const { prefix, runner } = point.entry;
  const result = { task: "gsm8k", conc: Math.max(...point.concurrencies), score: 0.965, score_se: 0.005 };
  return { ...identity(point), model_prefix: prefix, hw: runner.toUpperCase(), ...result };
}

/** Latency and throughput both rise with concurrency, so each concurrency is on the frontier. */
function results(point: Point) {
  return point.concurrencies.map((conc) => ({
    ...identity(point),
    infmax_model_prefix: point.entry.prefix,
    conc,
    [point.scenario.agentic ? "p90_e2el" : "median_e2el"]: 4 + conc / 8,
    tput_per_gpu: 100 * Math.sqrt(conc),
  }));
}

/** Makes up the sweep, on the head, that a change needs to pass; null if it generates no points. */
export async function greenSweep(
  evidence: Evidence,
  policy: LoadedPolicy,
  id = 9001,
): Promise<GreenSweep | null> {
  const context = await openContext(evidence, policy);
  const [plan, rules] = [await sweepPlan(context), sweepRulesOf(context)];
  if (plan.points.length === 0) return null;
  const jobFor = (point: Point, kind: "benchmark-groups" | "eval-groups", concurrency: number) => {
    const { prefix, precision, runner, framework } = point.entry;
    const group = groupsFor(point, rules[kind], context.now)[0] ?? Object.keys(rules[kind])[0];
    const details = [prefix, precision, runner, rules["framework-names"][framework] ?? framework];
    return job(`${group} / p1.000 | ${details.join(" ")} TP${point.workers[0]?.tp} c${concurrency}`);
  };
  const jobs = [
    job("setup"),
    ...plan.benchmarks.flatMap((point) =>
      point.concurrencies.map((each) => jobFor(point, "benchmark-groups", each)),
    ),
    ...plan.evals.map((point) => jobFor(point, "eval-groups", Math.max(...point.concurrencies))),
    job("collect-evals"),
  ];
  const resultsOf = (agentic: boolean) =>
    JSON.stringify(plan.benchmarks.filter(({ scenario }) => scenario.agentic === agentic).flatMap(results));
  const { serverUrl, repository, head, headRef } = context.pull;
  const { run } = fakeRun(id, jobs, {
    repository: repository ?? "",
    workflowPath: `.github/workflows/${rules.workflow}`,
    title: "Run Sweep",
    commit: head,
    branch: headRef,
    createdAt: new Date(Date.parse(context.now) - 3_600_000).toISOString(),
    url: `${serverUrl}/${repository}/actions/runs/${id}`,
  });
  const artifacts = {
    eval_results_all: { "agg_eval_all.json": JSON.stringify(plan.evals.map(evalRow)) },
    results_bmk: { "agg_bmk.json": resultsOf(false) },
    bmk_agentic_all: { "results.json": resultsOf(true) },
  };
  return { run, jobs, artifacts, comment: `/reuse-sweep-run ${id}` };
}

/** Puts that sweep into the stand-in, with the comment that asks for it to be reused. */
export function addGreenSweep(pull: Pull, { run, jobs, artifacts, comment }: GreenSweep, by: string) {
  pull.repository.addRun({
    id: Number(run.id),
    workflow: run.workflowPath.replace(/.*\//, ""),
    commit: pull.head,
    jobs: jobs.map(({ name }) => ({ name })),
    artifacts,
  });
  pull.comment(by, comment);
}
