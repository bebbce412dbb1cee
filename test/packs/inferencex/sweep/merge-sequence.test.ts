import { describe, expect, test } from "vitest";
import { commitsOf, type FakeRun, runsEvidence } from "../../../core/workflow-runs/fake-runs.ts";
import { loadPolicy } from "../../../support/all-packs.ts";
import {
  evaluateScenario,
  type Files,
  HEAD,
  type Scenario,
  scenarioEvidence,
} from "../../../support/scenario.ts";
import { master, recipe, script } from "../fixtures.ts";
import { greenSweep } from "./green-sweep.ts";
import { publishing } from "./results.ts";
import {
  config,
  imageBump,
  KEY,
  LAYOUTS,
  type Layout,
  NEW_IMAGE,
  SWEPT,
  sweep,
  sweepJobs,
  sweptChange,
} from "./swept-change.ts";

const NEW_BASE = "f".repeat(40);
const CHECKS = ["runs", "evals", "reuse"];

async function statuses(scenario: Scenario) {
  const { checks } = await evaluateScenario(scenario, CHECKS);
  return Object.fromEntries(checks.map(({ id, status, cause }) => [id, cause ?? status]));
}

/** The pull request once it is swept and the command is posted, and again once the target branch is merged in. */
async function story(layout: Layout) {
  const placeholder = imageBump(layout, {}, { "pr-link": "XXX" });
  const change = { ...sweptChange(layout), head: placeholder, commits: { [SWEPT]: placeholder } };
  const made = await greenSweep(scenarioEvidence(change), loadPolicy(layout.policy), 100);
  const green = { ...made, run: { ...made.run, commit: SWEPT } };
  const swept = {
    ...change,
    pull: { head: SWEPT },
    evidence: { ...runsEvidence([green]), ...publishing(), commits: commitsOf(SWEPT) },
  };
  const commanded = { ...swept, posts: [{ body: "/reuse-sweep-run" }] };
  function merged(onMain: Files, resolved: Files, ...later: FakeRun[]): Scenario {
    const head = { ...onMain, ...imageBump(layout), ...resolved };
    const scenario = {
      ...commanded,
      head,
      commits: { ...change.commits, [NEW_BASE]: onMain },
      pull: { mergeBase: NEW_BASE },
    };
    const plain = scenarioEvidence(scenario);
    const own = async (commit: string) => {
      const { mergeBase, files } = await plain.change(commit);
      if (commit !== HEAD) return { mergeBase, files };
      return { mergeBase: NEW_BASE, files: files.filter(({ path }) => head[path] !== onMain[path]) };
    };
    return {
      ...scenario,
      evidence: {
        ...runsEvidence([green, ...later]),
        ...publishing(),
        commits: commitsOf(SWEPT, HEAD),
        change: own,
      },
    };
  }
  return { swept, commanded, merged };
}

const PASSING = { runs: "pass", evals: "pass", reuse: "pass" };

describe.each(Object.entries(LAYOUTS))("the merge sequence, %s", (name, layout) => {
  test("no check fails on the way", async () => {
    const { swept, commanded, merged } = await story(layout);
    const other = config(layout, { "model-prefix": "otter" });
    const onMain = { [layout.master]: master({ other, [KEY]: config(layout) }) };
    const resolved = { [layout.master]: master({ other, [KEY]: config(layout, { image: NEW_IMAGE }) }) };
    expect(await statuses(swept)).toEqual({ ...PASSING, reuse: name === "today" ? "warn" : "awaited" });
    expect(await statuses(commanded)).toEqual(PASSING);
    expect(await statuses(merged(onMain, resolved))).toEqual(PASSING);
    expect(await statuses(merged(onMain, resolved, sweep(900, [], { completed: false })))).toEqual(PASSING);
    expect(await statuses(merged(onMain, resolved, sweep(900, sweepJobs("skipped"))))).toEqual(PASSING);
  });

  test("what the merge brings to the swept config at most warns", async () => {
    const { merged } = await story(layout);
    const model = { model: "example/Lynx-70B-v2" };
    const launch = name === "today" ? recipe({ env: { A: 1 } }) : script({ flags: "--a" });
    const onMain = { [layout.master]: master({ [KEY]: config(layout, model) }), [layout.launch]: launch };
    const expected = { runs: name === "today" ? "warn" : "pass", evals: "warn", reuse: "pass" };
    expect(await statuses(merged(onMain, imageBump(layout, model)))).toEqual(expected);
  });
});

test("an edit hidden in the merge is the pull request's own", async () => {
  const { today } = LAYOUTS;
  const { merged } = await story(today);
  const onMain = { [today.launch]: recipe({ env: { A: 1 } }) };
  const resolved = { [today.launch]: recipe({ env: { A: 1, B: 2 } }) };
  expect(await statuses(merged(onMain, resolved))).toMatchObject({ runs: "fail" });
});
