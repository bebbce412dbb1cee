import { expect, test } from "vitest";
import { MAX_RUNS_READ } from "../../../src/core/workflow-runs/commit-runs.ts";
import {
  commitsOf,
  type FakeRun,
  fakeRun,
  job,
  runsEvidence,
  runUrl,
} from "../../core/workflow-runs/fake-runs.ts";
import { checkTable } from "../../support/check-table.ts";
import { evaluateScenario, HEAD } from "../../support/scenario.ts";

const EARLIER = "d".repeat(40);
const policy = (options = "jobs: [unit, e2e *]") => `
checklists: { release: { template: CHECKLIST.md } }
checks: { tests: { uses: workflow-run, with: { workflow: test.yml, ${options} } } }`;
const given = (...runs: FakeRun[]) => ({
  evidence: { ...runsEvidence(runs), commits: commitsOf(EARLIER, HEAD) },
});
const ran = (unit: string, e2e = "success") => [job("unit", unit), job("e2e chrome", e2e)];
const green = fakeRun(100, ran("success"));
const shared = { policy: policy(), head: { "app.js": "1" }, signoff: "- [x] Tested" };

checkTable("tests", shared, [
  {
    name: "the expected jobs are green",
    ...given(green),
    status: "pass",
    says: "Run 100 on ccccccc is green in 2 jobs",
  },
  {
    name: "another job failed",
    ...given(fakeRun(100, [...green.jobs, job("docs", "failure")])),
    status: "pass",
  },
  {
    name: "an expected job failed",
    ...given(fakeRun(100, ran("failure"))),
    status: "fail",
    says: "`unit` (failure)",
  },
  {
    name: "an expected job was skipped",
    ...given(fakeRun(100, ran("skipped"))),
    status: "fail",
    says: "did not execute `unit`",
  },
  {
    name: "one of the jobs that a wildcard names was only ever skipped",
    ...given(fakeRun(100, [...green.jobs, job("e2e safari", "skipped")])),
    status: "fail",
    says: "did not execute `e2e safari`",
  },
  {
    name: "a matrix was skipped as a whole, and ran in the next attempt",
    ...given(
      fakeRun(100, [
        job("unit", "skipped"),
        job("e2e ${{ matrix.browser }}", "skipped"),
        job("unit (22)", "success", 2),
        job("e2e a", "success", 2),
      ]),
    ),
    status: "pass",
  },
  {
    name: "a called workflow skipped a job of its own",
    ...given(fakeRun(100, [job("unit / test"), job("unit / deploy", "skipped"), job("e2e a")])),
    status: "pass",
  },
  {
    name: "a run failed to start, and the next was cancelled",
    ...given(
      green,
      fakeRun(101, [], { conclusion: "startup_failure" }),
      fakeRun(102, ran("cancelled"), { conclusion: "cancelled" }),
    ),
    status: "fail",
  },
  {
    name: "a green whole run, and two later ones that were each cancelled in another job",
    policy: policy("commit: head"),
    ...given(
      green,
      fakeRun(101, ran("cancelled"), { conclusion: "cancelled" }),
      fakeRun(102, ran("success", "cancelled"), { conclusion: "cancelled" }),
    ),
    status: "pass",
  },
  {
    name: "a green run that skipped everything",
    ...given(fakeRun(100, ran("skipped", "skipped"))),
    status: "fail",
    says: "skipped the expected jobs",
  },
  {
    name: "one job of a matrix timed out",
    ...given(fakeRun(100, [job("Unit (20)"), job("Unit (22)", "timed_out"), job("e2e a")])),
    status: "fail",
    says: "`Unit (22)` (timed_out)",
  },
  {
    name: "a job whose name only begins alike",
    ...given(fakeRun(100, [job("unit-lint"), job("e2e a")])),
    status: "fail",
  },
  {
    name: "a re-run fixed the failed job",
    ...given(fakeRun(100, [...ran("failure"), job("unit", "success", 2)])),
    status: "pass",
  },
  {
    name: "a re-run broke a job",
    ...given(fakeRun(100, [...ran("success"), job("unit", "failure", 2)])),
    status: "fail",
  },
  {
    name: "a later run failed",
    ...given(green, fakeRun(101, ran("failure"))),
    status: "fail",
    says: "Run 101",
  },
  { name: "a later run fixed it", ...given(fakeRun(99, ran("failure")), green), status: "pass" },
  {
    name: "a later run was cancelled",
    ...given(green, fakeRun(101, ran("cancelled", "cancelled"))),
    status: "pass",
  },
  ...["neutral", "action_required", "stale"].map((conclusion) => ({
    name: `a job is ${conclusion}`,
    ...given(fakeRun(100, ran(conclusion))),
    status: "fail" as const,
    says: conclusion,
  })),
  {
    name: "a later run skipped the leg that failed",
    ...given(fakeRun(99, [job("unit (2)", "failure")]), fakeRun(100, [job("unit (1)"), job("e2e a")])),
    status: "fail",
    says: "`unit (2)` (failure)",
  },
  {
    name: "an earlier run was cancelled before its matrix had names",
    ...given(fakeRun(99, [job("unit (matrix.node)", "cancelled")], { conclusion: "cancelled" }), green),
    status: "pass",
  },
  {
    name: "a later run failed to start",
    ...given(green, fakeRun(101, [], { conclusion: "startup_failure" })),
    status: "fail",
    says: "Run 101 on ccccccc failed to start",
  },
  {
    name: "an earlier run failed to start",
    ...given(fakeRun(99, [], { conclusion: "failure" }), green),
    status: "pass",
  },
  {
    name: "a re-run of an earlier run failed last",
    ...given(
      fakeRun(99, [{ ...job("unit", "failure", 2), startedAt: "2026-12-01T05:00:00Z" }]),
      fakeRun(
        100,
        green.jobs.map((each) => ({ ...each, startedAt: "2026-12-01T02:00:00Z" })),
      ),
    ),
    status: "fail",
  },
  {
    name: "a re-run of an earlier run is still going",
    ...given(fakeRun(99, [], { completed: false, attempt: 2 }), green),
    status: "unverified",
    cause: "awaited",
  },
  { name: "the only run was cancelled", ...given(fakeRun(100, ran("cancelled"))), status: "fail" },
  {
    name: "still going",
    ...given(fakeRun(100, [], { completed: false })),
    status: "unverified",
    cause: "awaited",
  },
  {
    name: "another workflow is green",
    ...given(fakeRun(100, green.jobs, { workflowPath: ".github/workflows/lint.yml" })),
    status: "fail",
    says: "`test.yml` has not run",
  },
  {
    name: "no run and no sign-off yet",
    ...given(),
    signoff: undefined,
    status: "unverified",
    cause: "awaited",
  },
  {
    name: "it has yet to start after a push",
    ...given(fakeRun(100, green.jobs, { commit: EARLIER })),
    status: "unverified",
    cause: "awaited",
  },
  {
    name: "an earlier commit, where any will do",
    policy: policy("commit: any"),
    ...given(fakeRun(100, green.jobs, { commit: EARLIER })),
    status: "pass",
  },
  { name: "GitHub cannot be reached", status: "unverified", cause: "awaited" },
  {
    name: "too many runs",
    ...given(...Array.from({ length: MAX_RUNS_READ + 1 }, (_, id) => fakeRun(id, []))),
    status: "unverified",
    cause: "unreadable",
  },
]);

checkTable(
  "tests",
  { ...shared, policy: policy("") },
  [
    { name: "a job that may fail did", ...given(fakeRun(100, ran("failure"))), status: "pass" },
    {
      name: "the run failed",
      ...given(fakeRun(100, ran("failure"), { conclusion: "failure" })),
      status: "fail",
    },
    {
      name: "it was cancelled between jobs",
      ...given(fakeRun(100, [job("unit")], { conclusion: "cancelled" })),
      status: "fail",
    },
    { name: "nothing executed", ...given(fakeRun(100, ran("skipped", "skipped"))), status: "fail" },
  ],
  "the whole run",
);

const linking = (url: string) => ({ signoff: `- [x] Tested: ${url}` });

checkTable(
  "tests",
  { ...shared, policy: policy("link: required, link-parameters: run"), ...given(green) },
  [
    ...[
      runUrl(100),
      `[the run](${runUrl(100)})`,
      `${runUrl(100)}?pr=7`,
      `${runUrl(100)}/attempts/2`,
      `${runUrl(100)}/job/555#step:3:1`,
      `(${runUrl(100)}).`,
      "https://www.GitHub.com/Example/Bench/actions/runs/100",
      "https://dashboard.example/results?run=100",
    ].map((url) => ({ name: url, ...linking(url), status: "pass" as const })),
    {
      name: "a run that GitHub does not list yet",
      ...linking(runUrl(100)),
      evidence: { ...given(green).evidence, runsOn: async () => [] },
      status: "pass",
    },
    {
      name: "such a run on another commit",
      ...linking(runUrl(100)),
      evidence: { ...given(fakeRun(100, green.jobs, { commit: EARLIER })).evidence, runsOn: async () => [] },
      status: "fail",
    },
    { name: "none", status: "fail", says: runUrl(100) },
    { name: "none, where it is only expected", policy: policy("link: expected"), status: "warn" },
    { name: "none, before a sign-off", signoff: undefined, status: "pass" },
    {
      name: "the same id in another repository",
      ...linking("https://github.com/other/bench/actions/runs/100"),
      status: "fail",
      says: "another repository",
    },
    {
      name: "the same path on another host",
      ...linking("https://github.example/example/bench/actions/runs/100"),
      status: "fail",
    },
    {
      name: "a run of another workflow",
      ...linking(runUrl(90)),
      ...given(green, fakeRun(90, [], { workflowPath: ".github/workflows/lint.yml" })),
      status: "fail",
      says: "is a run of `.github/workflows/lint.yml`",
    },
  ],
  "the link",
);

test("the runs of earlier commits are not read once a later commit is green", async () => {
  const { evidence } = given(
    fakeRun(98, ran("failure"), { commit: EARLIER }),
    fakeRun(99, ran("failure")),
    green,
  );
  const read: string[] = [];
  const jobs = (id: string) => {
    read.push(id);
    return evidence.jobs(id);
  };
  await evaluateScenario({ ...shared, policy: policy("commit: any"), evidence: { ...evidence, jobs } }, [
    "tests",
  ]);
  expect(read).toEqual(["100", "99"]);
});
