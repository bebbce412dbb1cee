import {
  type CommitRunResult,
  code,
  commitRunsUntilGreen,
  oncePerEvaluation,
  type PullContext,
  type Run,
  type RunSearch,
  sameLogin,
} from "../../../engine/pack-api.ts";
import { sweepJobRules } from "./expected-jobs.ts";
import { hadLabel } from "./labels.ts";
import { sweepPlan } from "./plan.ts";
import { type SweepRules, sweepRulesOf } from "./sweep-rules.ts";

export interface Sweep extends RunSearch {
  setAside: ReadonlyMap<string, string>;
  /** The most recently run first, ending with the green one if there is one. */
  trials: CommitRunResult[];
  green: CommitRunResult | undefined;
}

/** A fork's sweep runs on the target branch, and only its title tells which commit it swept. */
async function forkRuns(
  { evidence, pull }: PullContext,
  { forks }: SweepRules,
  commits: string[],
): Promise<Run[]> {
  if (!forks || pull.number === null || sameLogin(pull.headRepository, pull.repository)) return [];
  const marker = forks.title.replaceAll("{pr}", String(pull.number));
  return (await evidence.dispatchedRuns(forks.workflow, marker)).flatMap((run) => {
    const abbreviated = run.title.split(marker)[1]?.trim().toLowerCase() ?? "";
    const commit = /^[0-9a-f]{12,}$/.test(abbreviated) && commits.find((id) => id.startsWith(abbreviated));
    return commit && run.branch === pull.baseRef ? [{ ...run, commit }] : [];
  });
}

async function runsOnPull(context: PullContext, rules: SweepRules): Promise<Run[]> {
  const commits = (await context.evidence.commits()).map(({ id }) => id);
  const found = [context.evidence.runsOn(rules.workflow, commits), forkRuns(context, rules, commits)];
  return (await Promise.all(found)).flat();
}

/** Looks for a green sweep of what the change generates, on any commit of the pull request. */
export const findSweep = oncePerEvaluation(async (context: PullContext): Promise<Sweep> => {
  const rules = sweepRulesOf(context);
  const [plan, found, events] = await Promise.all([
    sweepPlan(context),
    runsOnPull(context, rules),
    context.evidence.labelEvents(),
  ]);
  const voiding = [
    ...rules["partial-labels"],
    ...(plan.benchmarks.length > 0 ? rules["evals-only-labels"] : []),
  ];
  const setAside = new Map<string, string>();
  for (const run of found) {
    const label = voiding.find((each) => hadLabel(each, run.createdAt, events, context.pull.labels));
    if (label) setAside.set(run.id, `ran under the label ${code(label)}, which makes no full sweep`);
  }
  const runs = found.filter(({ id }) => !setAside.has(id));
  const jobRules = sweepJobRules(plan, rules, context.now);
  const trials = await commitRunsUntilGreen(context.evidence, runs, jobRules);
  const green = trials.find(({ state }) => state === "green");
  return { workflow: rules.workflow, runs, rules: jobRules, setAside, trials, green };
});

/** A missing or outdated sweep is only awaited while one is going, or while nobody vouches for it. */
export function isAwaited({ trials }: Sweep, signed: boolean): boolean {
  return !signed || trials.some(({ state }) => state === "running");
}
