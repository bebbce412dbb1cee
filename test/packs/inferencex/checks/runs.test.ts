import { fakeRun, job, runUrl } from "../../../core/workflow-runs/fake-runs.ts";
import { checkTable } from "../../../support/check-table.ts";
import { HEAD, RULES } from "../../../support/scenario.ts";
import { agentic, fixed, master, recipe, splitRow, TODAY, todayRow, yaml } from "../fixtures.ts";
import {
  config,
  given,
  imageBump,
  KEY,
  LAYOUTS,
  NEW_IMAGE,
  SWEPT,
  sweep,
  sweepJob,
  sweepJobs,
  sweptChange,
} from "../sweep/swept-change.ts";

const skipped = sweepJobs("skipped");
const only = (...groups: string[]) =>
  given(
    sweep(
      100,
      groups.map((group) => sweepJob(group)),
    ),
  );

/** Run 100 starts at 01:40. */
function labelled(label: string, added: string, removed?: string) {
  const event = (time: string, added: boolean) => ({ label, added, at: `2026-12-01T${time}:00Z` });
  const events = [event(added, true), ...(removed ? [event(removed, false)] : [])];
  return { evidence: { ...given(sweep()).evidence, labelEvents: async () => events } };
}

function forkSweep(title: string, branch = "main") {
  const fields = {
    workflowPath: ".github/workflows/e2e-tests.yml",
    title: `e2e Test - ${title}`,
    commit: RULES,
    branch,
  };
  return {
    pull: { headRepository: "visitor/bench" },
    ...given(fakeRun(100, [sweepJob("single-node"), sweepJob("eval")], fields)),
  };
}

for (const [name, layout] of Object.entries(LAYOUTS)) {
  const change = sweptChange(layout);
  const withRows = (scenarios: object, logged = {}) => ({ head: imageBump(layout, { scenarios }, logged) });
  const logging = (logged: Record<string, unknown>) => ({
    head: { [layout.changelog]: imageBump(layout, {}, logged)[layout.changelog] },
  });

  checkTable(
    "runs",
    change,
    [
      {
        name: "a green sweep, linked",
        ...given(sweep()),
        status: "pass",
        says: "Run 100 on ccccccc is green in 2 sweep jobs",
      },
      {
        name: "linked through the dashboard",
        ...given(sweep()),
        signoff: "https://inferencex.semianalysis.com/inference?unofficialRun=100",
        status: "pass",
      },
      {
        name: "linked, and not yet in GitHub's list",
        evidence: { ...given(sweep()).evidence, runsOn: async () => [] },
        status: "pass",
      },
      {
        name: "a point failed, and a later run left it out",
        ...given(sweep(99, [job("single-node 8k1k / lynx fp8 h200 vllm TP8 c512", "failure")]), sweep()),
        status: "fail",
        says: "c512` (failure)",
      },
      {
        name: "a later run failed to start",
        ...given(sweep(), sweep(101, [], { conclusion: "startup_failure" })),
        status: "fail",
        says: "failed to start",
      },
      { name: "not linked", ...given(sweep()), signoff: "- [x] Done", status: "warn", says: runUrl(100) },
      {
        name: "the linked id lacks a digit",
        ...given(sweep(1001)),
        status: "warn",
        says: /run 100 does not exist[\s\S]*runs\/1001/,
      },
      {
        name: "a run that skipped everything is linked beside the real one",
        ...given(sweep(), sweep(101, skipped)),
        signoff: `${runUrl(101)} and ${runUrl(100)}`,
        status: "pass",
      },
      {
        name: "only the run that skipped everything is linked",
        ...given(sweep(99), sweep(100, skipped)),
        status: "warn",
        says: runUrl(99),
      },
      {
        name: "an older green sweep is linked",
        ...given(sweep(100, sweepJobs(), { commit: SWEPT }), sweep(101)),
        status: "pass",
      },
      {
        name: "every run skipped everything",
        ...given(sweep(100, skipped)),
        status: "fail",
        says: "run 100 executed none of the expected jobs",
      },
      {
        name: "the only sweep is on a commit that a rebase dropped",
        ...given(sweep(100, sweepJobs(), { commit: "e".repeat(40) })),
        status: "fail",
        says: /not in this pull request[\s\S]*`full-sweep-fail-fast`/,
      },
      {
        name: "a later run of the same jobs failed, under another priority",
        ...given(
          sweep(),
          sweep(101, [job("single-node 8k1k / p7.500 | lynx fp8 h200 vllm TP8 c64", "failure")]),
        ),
        status: "fail",
        says: "Run 101",
      },
      {
        name: "two runs fix each other",
        ...given(sweep(99, sweepJobs("success", "failure")), sweep(100, sweepJobs("cancelled", "success"))),
        status: "pass",
      },
      {
        name: "a fail-fast run ended cancelled",
        ...given(sweep(100, sweepJobs("failure", "cancelled"), { conclusion: "cancelled" })),
        status: "fail",
        says: "2 jobs that did not succeed",
      },
      {
        name: "one point of several failed",
        ...given(
          sweep(100, [...sweepJobs(), sweepJob("single-node 8k1k", "failure", "lynx fp8 h200 vllm TP8 c4")]),
        ),
        status: "fail",
        says: "TP8 c4",
      },
      {
        name: "only a reporting job failed",
        ...given(sweep(100, [...sweepJobs(), job("compare-results", "failure")], { conclusion: "failure" })),
        status: "pass",
      },
      {
        name: "the evals were skipped and their collector is green",
        ...given(sweep(100, sweepJobs("success", "skipped"))),
        status: "fail",
        says: "did not execute `eval` for `lynx fp8 h200 vllm`",
      },
      { name: "only the canary ran", ...only("canary", "eval"), status: "fail", says: "`single-node 8k1k`" },
      {
        name: "the canary is the only point",
        ...withRows(fixed([todayRow({ "conc-list": [4] })])),
        ...only("canary"),
        status: "pass",
      },
      {
        name: "another config was swept",
        ...given(
          sweep(
            100,
            ["single-node 8k1k", "eval"].map((group) => sweepJob(group, "success", "lynx fp8 b200 vllm")),
          ),
        ),
        status: "fail",
      },
      {
        name: "matrix values in the names, and a short framework name",
        head: imageBump(layout, { framework: "sglang" }),
        ...given(
          sweep(
            100,
            ["single-node 8k1k / (a/b, 8)", "eval / (a/b, 8..."].map((group) =>
              sweepJob(group, "success", "lynx fp8 h200 sgl TP8"),
            ),
          ),
        ),
        status: "pass",
      },
      {
        name: "still going",
        ...given(sweep(100, [], { completed: false })),
        status: "unverified",
        cause: "awaited",
      },
      {
        name: "none, and no sign-off yet",
        ...given(),
        signoff: undefined,
        status: "unverified",
        cause: "awaited",
      },
      {
        name: "a later commit's sweep failed",
        ...given(sweep(100, sweepJobs(), { commit: SWEPT }), sweep(101, sweepJobs("failure"))),
        status: "warn",
        says: "An earlier sweep is green",
      },

      {
        name: "under a trimming label that has since been removed",
        ...labelled("sweep-enabled", "01:40", "02:00"),
        status: "fail",
        says: "under the label `sweep-enabled`",
      },
      {
        name: "that label was removed before",
        ...labelled("sweep-enabled", "01:00", "01:40"),
        status: "pass",
      },
      {
        name: "that label came afterwards",
        ...labelled("agentx-fast", "03:00"),
        pull: { labels: ["agentx-fast"] },
        status: "pass",
      },
      {
        name: "that label is there, with no events",
        ...given(sweep()),
        pull: { labels: ["agentx-fast"] },
        status: "fail",
      },
      {
        name: "evals-only label where benchmarks are due",
        ...labelled("evals-only", "01:00"),
        status: "fail",
      },
      {
        name: "evals-only label where none are",
        ...logging({ "evals-only": true }),
        ...labelled("evals-only", "01:00"),
        status: "pass",
      },

      {
        name: "an all-evals entry needs no benchmarks",
        ...logging({ "all-evals": true }),
        ...only("eval"),
        status: "pass",
      },
      {
        name: "an append-only entry needs no evals",
        ...withRows(fixed([todayRow({ "conc-list": [4, 8, 16, 32, 64, 128] })]), { "append-only": true }),
        ...only("single-node 8k1k"),
        status: "pass",
      },
      {
        name: "low concurrencies get no evals",
        ...withRows(fixed([todayRow()])),
        ...only("single-node 8k1k"),
        status: "pass",
      },
      {
        name: "1k1k gets no evals",
        ...withRows(fixed([todayRow({ "conc-list": [32, 64] })], 1024)),
        ...only("single-node 1k1k"),
        status: "pass",
      },
      {
        name: "agentic points need agentic evals",
        ...withRows(agentic([todayRow()])),
        ...only("agentic"),
        status: "fail",
        says: "`agentic eval`",
      },
      {
        name: "before those existed",
        now: "2026-07-10T00:00:00.000Z",
        ...withRows(agentic([todayRow()])),
        ...only("agentic"),
        status: "pass",
      },
      {
        name: "multi-node points",
        head: imageBump(layout, { multinode: true, scenarios: fixed([splitRow([])]) }),
        ...only("multi-node 8k1k", "multi-node eval"),
        status: "pass",
      },
      { name: "no benchmark is touched", head: { "README.md": "Hello" }, status: "not-applicable" },
      {
        name: "a changed config with no changelog entry",
        head: { [layout.master]: change.head[layout.master] },
        status: name === "today" ? "fail" : "warn",
        at: `${layout.master}:2`,
      },
      {
        name: "a master config that does not parse",
        head: { ...change.head, [layout.master]: `${KEY}:\n  image: [` },
        ...given(sweep()),
        status: "unverified",
        blocks: true,
      },

      { name: "a fork's sweep", ...forkSweep(`External PR #7 @ ${HEAD.slice(0, 12)}`), status: "pass" },
      {
        name: "a fork's sweep of a dropped commit",
        ...forkSweep("External PR #7 @ eeeeeeeeeeee"),
        status: "fail",
      },
      {
        name: "another fork's sweep",
        ...forkSweep(`External PR #70 @ ${HEAD.slice(0, 12)}`),
        status: "fail",
      },
      {
        name: "a fork's sweep dispatched from another branch",
        ...forkSweep(`External PR #7 @ ${HEAD.slice(0, 12)}`, "topic"),
        status: "fail",
      },
      {
        name: "a fork's own run, which lists no pull request",
        pull: { headRepository: "visitor/bench" },
        ...given(sweep()),
        status: "pass",
      },
    ],
    `runs, ${name}`,
  );
}

const { august, today } = LAYOUTS;
const earlierSweep = sweep(100, sweepJobs(), { commit: SWEPT });
const laterImage = { image: "vllm/vllm-openai:v1.2.0" };
const retuned = recipe({ args: { "max-num-seqs": 64 } });

checkTable(
  "runs",
  { ...sweptChange(august), ...given(earlierSweep) },
  [{ name: "the image changed", head: imageBump(august, laterImage), status: "pass" }],
  "after the sweep, august",
);

checkTable(
  "runs",
  { ...sweptChange(today), ...given(earlierSweep) },
  [
    { name: "nothing changed", status: "pass" },
    {
      name: "the image changed",
      head: imageBump(today, laterImage),
      status: "fail",
      says: `changed \`${KEY}.image\``,
      at: `${TODAY.master}:2`,
    },
    {
      name: "a point was dropped",
      head: imageBump(today, { scenarios: fixed([todayRow({ "conc-list": [4, 64] })]) }),
      status: "fail",
      says: "scenarios.fixed-seq-len",
    },
    {
      name: "the recipe changed",
      head: { ...imageBump(today), [TODAY.recipe]: retuned },
      status: "fail",
      says: TODAY.recipe,
    },
    {
      name: "the recipe gained a comment",
      head: { ...imageBump(today), [TODAY.recipe]: `# Tuned\n${recipe()}` },
      status: "pass",
    },
    {
      name: "the changelog was reworded",
      head: imageBump(today, {}, { description: ["Other words"] }),
      status: "pass",
    },
    {
      name: "the config was added",
      commits: { [SWEPT]: { [TODAY.master]: master({ other: config(today, { image: NEW_IMAGE }) }) } },
      status: "fail",
      at: `${TODAY.master}:1`,
    },
    {
      name: "a shared file changed",
      head: { ...imageBump(today), "inferencex-e2e/runners/launch_b200.sh": "srun x" },
      status: "unverified",
      cause: "judgement",
      blocks: false,
    },
    {
      name: "the image changed and a new sweep is going",
      head: imageBump(today, laterImage),
      ...given(earlierSweep, sweep(101, [], { completed: false })),
      status: "unverified",
      cause: "awaited",
    },
  ],
  "after the sweep, today",
);

const video = {
  "video-generation": [{ "search-space": [{ gpus: 4, "conc-list": [1, 2], "srt-recipe": "serve.yaml" }] }],
};
const videoSweep = (group: string) =>
  given(sweep(100, [sweepJob(group, "success", "lynx fp8 h200 vllm 4 GPU c1x2")]));

const WORKFLOW = ".github/workflows/run-sweep.yml";
const workflow = (...groups: string[]) =>
  yaml({ jobs: Object.fromEntries(groups.map((group, index) => [`job-${index}`, { name: `${group} /` }])) });
const agenticBump = imageBump(today, { scenarios: agentic([todayRow()]) });
const withoutEvalLane = { base: { [WORKFLOW]: workflow("agentic", "eval") }, head: agenticBump };

checkTable(
  "runs",
  sweptChange(today),
  [
    {
      name: "video",
      head: imageBump(today, { scenarios: video }),
      ...videoSweep("video"),
      status: "pass",
      says: "the benchmarks of",
    },
    {
      name: "one video row, run as the canary",
      head: imageBump(today, { scenarios: video }),
      ...videoSweep("canary"),
      status: "pass",
    },
    {
      name: "a group of jobs that the policy does not know",
      head: imageBump(today, { scenarios: { "audio-generation": video["video-generation"] } }),
      ...videoSweep("audio"),
      status: "unverified",
      cause: "unreadable",
      says: /`audio`[\s\S]*Ask a maintainer/,
    },
    { name: "only a report-only gate ran", ...only("al-gate"), status: "fail" },
    { name: "the workflow had no such evals yet", ...withoutEvalLane, ...only("agentic"), status: "pass" },
    {
      name: "the run shows that it had them, through the target branch",
      ...withoutEvalLane,
      ...given(sweep(100, [sweepJob("agentic"), job("agentic eval /", "skipped")])),
      status: "fail",
    },
    {
      name: "the pull request takes its evals out of the workflow",
      base: { [WORKFLOW]: workflow("agentic", "agentic eval") },
      head: { ...agenticBump, [WORKFLOW]: workflow("agentic") },
      ...only("agentic"),
      status: "fail",
    },
    {
      name: "a retuned recipe with no changelog entry",
      head: { [TODAY.recipe]: retuned },
      status: "fail",
      says: "no sweep measures it",
      at: `${TODAY.recipe}:5`,
    },
    {
      name: "the entry names another config, and the runs cannot be read",
      base: { [TODAY.master]: master({ [KEY]: config(today), other: config(today, { runner: "b200" }) }) },
      head: {
        ...imageBump(today, {}, { "config-keys": ["other"] }),
        [TODAY.master]: master({
          [KEY]: config(today, laterImage),
          other: config(today, { runner: "b200" }),
        }),
      },
      status: "fail",
      says: `alters how \`${KEY}\` is run`,
    },
    {
      name: "a new image under an entry that runs only evals",
      head: imageBump(today, {}, { "evals-only": true }),
      ...only("eval"),
      status: "warn",
      says: "no new changelog entry runs those benchmarks",
    },
    {
      name: "a recipe's comment with no changelog entry",
      head: { [TODAY.recipe]: `# Tuned\n${recipe()}` },
      status: "not-applicable",
    },
  ],
  "runs, what only today has",
);

checkTable(
  "evals",
  sweptChange(today),
  [
    {
      name: "the workflow had no such evals yet",
      ...withoutEvalLane,
      ...only("agentic"),
      status: "not-applicable",
    },
  ],
  "evals of an older workflow",
);

const BLOCK = "inferencex-e2e/configs/srt-recipes/fixed-sequence-single.yaml";
const LAUNCHER = "inferencex-e2e/infx/srt_slurm/workload.py";
const CLIENT = "inferencex-e2e/benchmarks/srt_agentic.sh";
const SETUP = `${TODAY.multiNodeRecipes}/configs/prepare.sh`;
const EVAL_RECIPE = TODAY.recipe.replace("serve", "eval");
const withEvalRecipe = imageBump(today, {
  scenarios: fixed([todayRow({ "conc-list": [32, 64], "eval-srt-recipe": "eval.yaml" })]),
});
const block = (value: number) => ({ [BLOCK]: yaml({ environment: { FAST_PATH: value } }) });
const afterwards = (files: object) => ({ head: { ...imageBump(today), ...files } });
const named = { status: "unverified", cause: "judgement", blocks: false };

checkTable(
  "runs",
  {
    ...sweptChange(today),
    base: { ...sweptChange(today).base, ...block(0), [LAUNCHER]: "DURATION = 3600", [CLIENT]: "replay" },
    ...given(earlierSweep),
  },
  [
    {
      name: "a shared block alters a setting",
      ...afterwards(block(1)),
      status: "fail",
      says: "`FAST_PATH` from `0` to `1`",
      at: `${BLOCK}:2`,
    },
    {
      name: "it did so only for the sweep",
      commits: { [SWEPT]: { ...imageBump(today), ...block(1) } },
      status: "fail",
    },
    {
      name: "it did so before the sweep",
      ...afterwards(block(1)),
      commits: { [SWEPT]: afterwards(block(1)).head },
      status: "pass",
    },
    {
      name: "the recipe of its evals",
      base: { [EVAL_RECIPE]: recipe() },
      commits: { [SWEPT]: withEvalRecipe },
      head: { ...withEvalRecipe, [EVAL_RECIPE]: retuned },
      status: "fail",
      says: EVAL_RECIPE,
    },
    {
      name: "its setup script",
      base: { [TODAY.recipe]: recipe({ base: { setup_script: "prepare.sh" } }), [SETUP]: "echo ready" },
      ...afterwards({ [SETUP]: "pip install faster-kernels" }),
      status: "fail",
      says: SETUP,
    },
    {
      name: "it gains a comment",
      ...afterwards({ [BLOCK]: `# Shared\n${block(0)[BLOCK]}` }),
      status: "pass",
    },
    { name: "the launcher", ...afterwards({ [LAUNCHER]: "DURATION = 60" }), ...named, says: LAUNCHER },
    {
      name: "the launcher, only for the sweep",
      commits: { [SWEPT]: afterwards({ [LAUNCHER]: "DURATION = 60" }).head },
      ...named,
    },
    { name: "a client's script", ...afterwards({ [CLIENT]: "replay --fast" }), ...named, says: CLIENT },
    {
      name: "a shared block, with no changelog entry",
      head: block(1),
      status: "fail",
      says: "no sweep measures it",
    },
  ],
  "shared files after the sweep",
);
