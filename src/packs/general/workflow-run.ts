import * as z from "zod";
import {
  type CheckContext,
  code,
  commitRunsUntilGreen,
  conclude,
  counted,
  defineCheck,
  type ExpectedJob,
  type Finding,
  type JobRules,
  linkedRunFaults,
  linkFindings,
  linkRuleShape,
  oneOrMany,
  type PullContext,
  type RunSearch,
  runFailure,
  runOn,
  shortCommit,
  withLinkedRuns,
  workflowFile,
} from "../../engine/pack-api.ts";
import { coversJob, namesJob } from "./job-names.ts";

const optionsSchema = z.strictObject({
  workflow: workflowFile.describe("The workflow's file, such as test.yml"),
  jobs: oneOrMany(z.string().min(1))
    .default([])
    .describe("Jobs that must execute and be green; * is a wildcard. By default, the whole run"),
  commit: z.enum(["head", "any"]).default("head").describe("The commit of the pull request that it ran on"),
  ...linkRuleShape,
});
type Options = z.infer<typeof optionsSchema>;

function expectedJob(pattern: string): ExpectedJob {
  return { label: code(pattern), matches: ({ job }) => coversJob(pattern, job.name) };
}

/** Jobs that a pattern names and that never executed. A called workflow may skip jobs of its own. */
function onlySkipped(patterns: string[], jobs: string[], executed: string[]): string[] {
  return [...new Set(jobs)].filter(
    (name) =>
      patterns.some((pattern) => namesJob(pattern, name)) &&
      // A matrix that is skipped as a whole is listed once, without its values.
      !name.includes("${{") &&
      !executed.some(
        (other) => other === name || other.startsWith(`${name} (`) || other.startsWith(`${name} / `),
      ),
  );
}

const WHOLE_RUN: JobRules = {
  expected: [],
  // A job that is not green in a green run is one that the workflow allows to fail.
  matters: ({ job, run }) => job.conclusion === "success" || run.conclusion !== "success",
  alsoMissing: (jobs) =>
    jobs.some(({ job, run }) => job.conclusion === "success" && run.conclusion === "success")
      ? []
      : [{ label: "to a successful end" }],
};

function jobRules(patterns: string[]): JobRules {
  if (patterns.length === 0) return WHOLE_RUN;
  const expected = patterns.map(expectedJob);
  return {
    expected,
    matters: (result) => expected.some(({ matches }) => matches(result)),
    alsoMissing: (results) => {
      const jobs = results.map(({ job }) => job);
      const names = jobs.map(({ name }) => name);
      const executed = jobs.flatMap(({ name, conclusion }) => (conclusion === "skipped" ? [] : [name]));
      return onlySkipped(patterns, names, executed).map((name) => ({ label: code(name) }));
    },
  };
}

async function pullCommits({ evidence }: PullContext): Promise<string[]> {
  return (await evidence.commits()).map(({ id }) => id);
}

async function commitsThatCount(context: PullContext, { commit }: Options): Promise<string[]> {
  return commit === "head" ? [context.pull.head] : pullCommits(context);
}

/** After a push, GitHub takes a moment to start the workflow on the new head. */
async function isAboutToStart(context: CheckContext, options: Options, search: RunSearch): Promise<boolean> {
  if (options.commit === "any" || search.runs.length > 0) return false;
  return (await context.evidence.runsOn(options.workflow, await pullCommits(context))).length > 0;
}

async function nothingRan(context: CheckContext, options: Options, search: RunSearch): Promise<Finding> {
  const where =
    options.commit === "head"
      ? `the head, ${shortCommit(context.pull.head)}`
      : "a commit of this pull request";
  const what = search.runs.length > 0 ? "skipped the expected jobs" : "has not run";
  const faults = options.link === "optional" ? "" : await linkedRunFaults(context, search, options);
  const waits = context.signoffs.length === 0 || (await isAboutToStart(context, options, search));
  return {
    level: waits ? "awaited" : "fail",
    message: `${code(options.workflow)} ${what} on ${where}. ${faults ?? ""}`.trim(),
    fix: `Run ${code(options.workflow)} on the head.`,
  };
}

export const workflowRun = defineCheck({
  meta: { id: "workflow-run", title: "Workflow run" },
  options: optionsSchema,
  async readAhead(context, options) {
    const runs = await context.evidence.runsOn(options.workflow, await commitsThatCount(context, options));
    return commitRunsUntilGreen(context.evidence, runs, jobRules(options.jobs));
  },
  async run(context, options) {
    const commits = await commitsThatCount(context, options);
    const { workflow } = options;
    const listed = await context.evidence.runsOn(workflow, commits);
    const runs = await withLinkedRuns(context, { workflow, runs: listed, commits }, options);
    const search = { workflow, runs, rules: jobRules(options.jobs) };
    const commitRuns = await commitRunsUntilGreen(context.evidence, runs, search.rules);
    const green = commitRuns.find(({ state }) => state === "green");
    if (!green) return conclude([runFailure(commitRuns) ?? (await nothingRan(context, options, search))], "");
    const summary = `${runOn(green)} is green in ${counted(green.results.length, "job")}.`;
    return { ...conclude(await linkFindings(context, search, options, green), summary), url: green.run.url };
  },
});
