// Guesses from a repository's workflows which CI results show that the tests or the linter pass.
import { posix } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { oneOrMany } from "../../core/fields.ts";
import { fitsWildcard } from "../../text/wildcard.ts";
import type { WorkTree } from "../work-tree.ts";

/** A check of the policy, without the items that it verifies. */
export interface CheckGuess {
  title: string;
  uses: string;
  with: Record<string, unknown>;
  paths?: string[];
  advisory?: boolean;
  /** Says what was guessed, and from what. */
  comment: string;
}

const strings = oneOrMany(z.string()).optional();
const triggerSchema = z.object({ types: strings, paths: strings, "paths-ignore": strings });
const jobSchema = z.object({
  name: z.coerce.string().optional(),
  if: z.unknown().optional(),
  uses: z.string().optional(),
  needs: strings,
  "continue-on-error": z.unknown().optional(),
  steps: z.array(z.object({ run: z.coerce.string().optional(), uses: z.string().optional() })).default([]),
});
const workflowSchema = z.object({
  on: z.union([
    oneOrMany(z.string()).transform((events) => (events.includes("pull_request") ? {} : undefined)),
    z
      .object({ pull_request: triggerSchema.nullish() })
      .transform(({ pull_request: on }) => (on === null ? {} : on)),
  ]),
  jobs: z.record(z.string(), jobSchema),
});

interface Job {
  id: string;
  /** As GitHub shows it, with `*` for each expression. */
  name: string;
  commands: string;
  /** It runs, and must pass, whenever its workflow runs. */
  isCertain: boolean;
}

interface Workflow {
  file: string;
  /** Undefined where it does not run on each push to a pull request. */
  trigger: z.infer<typeof triggerSchema> | undefined;
  jobs: Job[];
}

const PURPOSES = {
  "tests-pass": {
    title: "Tests pass",
    name: /(?<![a-z])(?:py|unit)?(?:tests?|specs?)(?![a-z])|\bunit\b/i,
    command: /(?<![\w/.-])(?:pytest|tox|nox|jest|vitest|rspec|phpunit|ctest|nextest)\b|[a-z] test\b/,
  },
  lint: {
    title: "Lint",
    name: /lint|format|fmt|style|clippy|pre-commit|rubocop|ruff/i,
    command: /lint|clippy|pre-commit|rubocop|ruff|prettier|flake8|\bfmt\b/,
  },
};
export type Purpose = keyof typeof PURPOSES;

/** These look at something else than the code. */
const OFF_TOPIC =
  /title|commit-?lint|lint-?(?:pr|commit)|\bpr-?lint|semantic|label|\bdocs?\b|markdown|action-?lint|release|deploy|publish|bench/i;
const MAX_JOBS = 3;

/** Services whose results have a usual name, by the file that sets them up. */
const SERVICES: [path: RegExp, name: string][] = [
  [/^\.circleci\//, "ci/circleci*"],
  [/^\.buildkite\//, "buildkite/*"],
  [/^\.travis\.yml$/, "Travis CI*"],
  [/^Jenkinsfile$/, "continuous-integration/jenkins/*"],
];

function readWorkflow(path: string, text: string): Workflow[] {
  let document: unknown;
  try {
    document = parse(text, { logLevel: "error" });
  } catch {
    // GitHub does not run it either.
    return [];
  }
  const workflow = workflowSchema.safeParse(document).data;
  if (!workflow) return [];
  const isCertain = (id: string, seen: string[] = []): boolean => {
    const job = workflow.jobs[id];
    if (!job || seen.includes(id) || job.if !== undefined || job["continue-on-error"]) return false;
    // The jobs of a workflow that it calls are not known here.
    return !job.uses && (job.needs ?? []).every((other) => isCertain(other, [...seen, id]));
  };
  const jobs = Object.entries(workflow.jobs).map(([id, { name = id, steps }]) => ({
    id,
    name: name
      .replace(/\$\{\{.*?\}\}/gs, "*")
      .replace(/\*.*\*/s, "*")
      .trim(),
    commands: steps.map(({ run, uses }) => run ?? uses).join("\n"),
    isCertain: isCertain(id),
  }));
  const trigger: Workflow["trigger"] = workflow.on;
  const followsPushes = trigger?.types?.includes("synchronize") ?? true;
  return [{ file: posix.basename(path), trigger: followsPushes ? trigger : undefined, jobs }];
}

/** The workflow's own filter as the policy's globs. GitHub's `**.md` reaches into folders. */
function pathsOf({ trigger }: Workflow): string[] | undefined {
  const glob = (filter: string): string => filter.replace(/\*\*(?=[^/])/g, "**/*");
  const ignored = trigger?.["paths-ignore"]?.map((filter) => `!${glob(filter)}`);
  return trigger?.paths?.map(glob) ?? (ignored && ["**", ...ignored]);
}

function guessFromWorkflows(workflows: Workflow[], purpose: Purpose): CheckGuess | null {
  const { title, name, command } = PURPOSES[purpose];
  const rated = workflows
    .filter(({ trigger, file }) => trigger && !OFF_TOPIC.test(file))
    .map((workflow) => {
      const jobs = workflow.jobs.filter((job) => !OFF_TOPIC.test(`${job.id} ${job.name}`));
      // The plainest name, such as `test`, is likeliest the main job.
      const named = jobs
        .sort((one, other) => one.id.length - other.id.length)
        .filter((job) => name.test(`${job.id} ${job.name}`));
      const fitting = named.length > 0 ? named : jobs.filter(({ commands }) => command.test(commands));
      const isMain = /^(?:ci|main|build|tests?|lint(?:er|ing)?)\.ya?ml$/i.test(workflow.file);
      const rating = 4 * Number(!workflow.trigger?.paths) + 2 * Number(isMain) + Number(named.length > 0);
      return { workflow, fitting, rating };
    });
  const [best] = rated
    .filter(({ fitting }) => fitting.length > 0)
    .sort((one, other) => other.rating - one.rating);
  if (!best) return null;

  const { workflow, fitting } = best;
  const everyJob = workflows.flatMap(({ jobs, trigger }) => (trigger ? jobs : []));
  // A name that also fits a job that may be skipped would fail the check whenever that job is.
  const isSafe = (job: Job): boolean =>
    /\p{L}{2}/u.test(job.name) &&
    everyJob.every((other) => other.isCertain || !fitsWildcard(job.name, other.name));
  const names = [...new Set(fitting.filter(isSafe).map((job) => job.name))].slice(0, MAX_JOBS);
  const paths = pathsOf(workflow);
  const filter = paths ? " It runs only for these paths." : "";
  if (names.length === 0) {
    const comment = `${workflow.file} runs this. Its jobs have no fixed names or may be skipped, so the whole run counts.${filter}`;
    return { title, uses: "workflow-run", paths, with: { workflow: workflow.file }, comment };
  }
  const comment = `these jobs of ${workflow.file} run this on pull requests.${filter}`;
  return { title, uses: "ci-result", paths, with: { name: names, source: "github-actions" }, comment };
}

function guessFromServices(paths: string[]): CheckGuess | null {
  const [, name] = SERVICES.find(([file]) => paths.some((path) => file.test(path))) ?? [];
  const comment =
    "this is the usual name of that CI's results. Confirm it, add `source`, and remove `advisory`.";
  return name ? { title: "Tests pass", uses: "ci-result", advisory: true, with: { name }, comment } : null;
}

export async function findCi(tree: WorkTree, paths: string[]): Promise<Record<Purpose, CheckGuess | null>> {
  const files = await Promise.all(
    paths
      .filter((path) => /^\.github\/workflows\/[\w.-]+\.ya?ml$/.test(path))
      .map((path) => tree.readFirst([path])),
  );
  const workflows = files.flatMap((file) => (file ? readWorkflow(file.path, file.text) : []));
  return {
    "tests-pass": guessFromWorkflows(workflows, "tests-pass") ?? guessFromServices(paths),
    lint: guessFromWorkflows(workflows, "lint"),
  };
}
