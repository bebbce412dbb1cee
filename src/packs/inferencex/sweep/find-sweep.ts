import {
  type CheckContext,
  type CommitRunResult,
  code,
  commitRunsUntilGreen,
  conclude,
  entriesAt,
  type LabelEvent,
  type Outcome,
  oncePerEvaluation,
  type PullContext,
  parseYaml,
  type Run,
  type RunSearch,
  sameLogin,
  snapshotAt,
  textAt,
  withLinkedRuns,
} from "../../../engine/pack-api.ts";
import { changelogPlaces } from "../checks/changelog/change.ts";
import type { AffectedPoint } from "../submission/model.ts";
import { sweepJobRules } from "./expected-jobs.ts";
import { parseJobName } from "./job-names.ts";
import { groupsFor, sweepPlan } from "./plan.ts";
import { type SweepRules, sweepRulesOf } from "./sweep-rules.ts";

export interface Sweep extends RunSearch {
  setAside: ReadonlyMap<string, string>;
  /** The most recently run first, ending with the green one if there is one. */
  commits: CommitRunResult[];
  green: CommitRunResult | undefined;
  /** The points that the sweep had to evaluate. */
  evals: AffectedPoint[];
}

export const WAITS_FOR_SWEEP: Outcome = conclude(
  [{ level: "awaited", message: "It waits for a green sweep." }],
  "",
);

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

/** The runs that GitHub lists for the pull request's commits. */
async function listedRuns(
  context: PullContext,
  rules: SweepRules,
): Promise<{ runs: Run[]; commits: string[] }> {
  const commits = (await context.evidence.commits()).map(({ id }) => id);
  const found = [context.evidence.runsOn(rules.workflow, commits), forkRuns(context, rules, commits)];
  return { runs: (await Promise.all(found)).flat(), commits };
}

async function runsOnPull(context: CheckContext, rules: SweepRules): Promise<Run[]> {
  return withLinkedRuns(context, { workflow: rules.workflow, ...(await listedRuns(context, rules)) }, rules);
}

/** Starts the reads that `findSweep` begins with. Only a change to the changelog leads to a sweep. */
export async function readSweepAhead(context: PullContext, rules: SweepRules): Promise<void> {
  if (!changelogPlaces(context).some((path) => context.paths.includes(path))) return;
  const { runs } = await listedRuns(context, rules);
  const [newest] = runs
    .filter(({ conclusion }) => conclusion !== "skipped")
    .sort((one, other) => Number(other.id) - Number(one.id));
  if (newest?.completed) await context.evidence.jobs(newest.id);
}

/** Whether a pull request had a label at a time, going by the label's events, or else by what it has now. */
function hadLabel(label: string, at: string, events: LabelEvent[], present: string[]): boolean {
  const isIt = (name: string): boolean => name.toLowerCase() === label.toLowerCase();
  const own = events
    .filter((event) => isIt(event.label))
    .sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
  const last = own.findLast((event) => Date.parse(event.at) <= Date.parse(at));
  if (last) return last.added;
  return own[0] ? !own[0].added : present.some(isIt);
}

/** The job groups that the workflow defines at a commit. */
async function groupsAt(
  { evidence }: PullContext,
  { workflow }: SweepRules,
  commit: string,
): Promise<string[]> {
  const file = await snapshotAt(evidence, commit).read(`.github/workflows/${workflow}`);
  const jobs = file ? entriesAt(parseYaml(file), "jobs") : [];
  return jobs.map(([id, job]) => parseJobName(textAt(job, "name") ?? id).group);
}

/**
 * The eval groups that the workflow gained only after a sweep. The merge base is read too, so that a pull request
 * cannot drop its own evals, and the run, since GitHub runs the workflow of a merge with the target branch.
 */
async function laterEvalGroups(
  context: PullContext,
  rules: SweepRules,
  { commit, run }: CommitRunResult,
): Promise<string[]> {
  const [{ mergeBase }, jobs] = await Promise.all([
    context.evidence.change(commit),
    context.evidence.jobs(run.id),
  ]);
  const [own, inherited] = await Promise.all([
    groupsAt(context, rules, commit),
    groupsAt(context, rules, mergeBase),
  ]);
  // A workflow that names no benchmark group is in a form that we do not know, and so excuses nothing.
  if (!Object.keys(rules["benchmark-groups"]).some((name) => inherited.includes(name.toLowerCase())))
    return [];
  const present = [...own, ...inherited, ...jobs.map(({ name }) => parseJobName(name).group)];
  return Object.keys(rules["eval-groups"]).filter((name) => !present.includes(name.toLowerCase()));
}

/** Looks for a green sweep of what the change generates, on any commit of the pull request. */
export const findSweep = oncePerEvaluation(async (context: CheckContext): Promise<Sweep> => {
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
  const search = async (evals: AffectedPoint[], among: Run[]): Promise<Sweep> => {
    const jobRules = sweepJobRules({ ...plan, evals }, rules, context.now);
    const commits = await commitRunsUntilGreen(context.evidence, among, jobRules);
    const green = commits.find(({ state }) => state === "green");
    return { workflow: rules.workflow, runs, rules: jobRules, setAside, commits, green, evals };
  };
  const sweep = await search(plan.evals, runs);
  const incomplete = sweep.green ? undefined : sweep.commits.find(({ state }) => state === "incomplete");
  if (!incomplete) return sweep;
  const later = await laterEvalGroups(context, rules, incomplete);
  const possible = plan.evals.filter((point) =>
    groupsFor(point, rules["eval-groups"], context.now).some((name) => !later.includes(name)),
  );
  if (possible.length === plan.evals.length) return sweep;
  const asItWas = await search(
    possible,
    runs.filter(({ commit }) => commit === incomplete.commit),
  );
  const newer = sweep.commits.slice(0, sweep.commits.indexOf(incomplete));
  return asItWas.green ? { ...asItWas, commits: [...newer, asItWas.green] } : sweep;
});

/** A missing or outdated sweep is only awaited while one is going, or while nobody vouches for it. */
export function isAwaited({ commits }: Sweep, signed: boolean): boolean {
  return !signed || commits.some(({ state }) => state === "running");
}
