import {
  type CheckContext,
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  findingFromError,
  groupBy,
  linkedRunFaults,
  linkFindings,
  listed,
  type Outcome,
  type Place,
  runFailure,
  runOn,
} from "../../../engine/pack-api.ts";
import { flatMapInBatches } from "../in-batches.ts";
import type { AffectedPoint, Point, Submission } from "../submission/model.ts";
import { isEdited, submissionOf } from "../submission/submission.ts";
import { changedSinceSweep } from "../sweep/changed-since.ts";
import { isInGroups, sweptGroups } from "../sweep/expected-jobs.ts";
import { findSweep, isAwaited, readSweepAhead, type Sweep } from "../sweep/find-sweep.ts";
import { namesSeries, parseJobName } from "../sweep/job-names.ts";
import { nothingToSweep, selects, sweepPlan } from "../sweep/plan.ts";
import { fileCauses, masterCauses, settingChanges } from "../sweep/setting-changes.ts";
import { SWEEP_CHECK, type SweepRules, sweepRulesSchema } from "../sweep/sweep-rules.ts";
import { newChangelogEntries } from "./changelog/change.ts";
import { makesBenchmarks } from "./changelog/entry.ts";

/** A changed launch that the sweep will not run. `altered`: its row or one of its settings is shown to differ. */
interface Unswept {
  point: AffectedPoint;
  place: Place;
  altered: boolean;
}

async function unsweptPoint(
  { base, head, sharedFiles }: Submission,
  point: AffectedPoint,
): Promise<Unswept[]> {
  const [inMaster] = masterCauses(point);
  if (inMaster) return [{ point, place: inMaster, altered: true }];
  const [inFile] = fileCauses(point);
  if (!inFile) return [];
  // A shared block lies under hundreds of recipes, so its own list of changes is taken in place of reading them.
  const shared = fileCauses(point).flatMap(({ changed }) => changed ?? [])[0];
  if (shared) return [{ point, place: shared, altered: true }];
  const changes = await settingChanges(base, head, point);
  const proven = changes?.find((change) => change.proven);
  if (proven) return [{ point, place: proven.after ?? inFile, altered: true }];
  const isSameRecipe = changes?.length === 0 && inFile.kind === "recipe";
  // A shared file is named to a person anyway, and a setup script is not.
  const isOwn = isEdited(point) || !sharedFiles.includes(inFile.path);
  return isOwn && !isSameRecipe ? [{ point, place: inFile, altered: false }] : [];
}

async function unsweptChanges(context: CheckContext, rules: SweepRules): Promise<Finding[]> {
  const [entries, submission] = await Promise.all([newChangelogEntries(context), submissionOf(context)]);
  const isNamed = (point: Point): boolean => entries.some((entry) => selects(entry, point));
  const isBenchmarked = (point: Point): boolean =>
    entries.some((entry) => makesBenchmarks(entry) && selects(entry, point));
  const unnamed = submission.points.filter(
    (point) => !(rules.unswept === "fail" ? isBenchmarked : isNamed)(point),
  );
  const unswept =
    rules.unswept === "fail"
      ? await flatMapInBatches(unnamed, (point) => unsweptPoint(submission, point))
      : unnamed.filter(isEdited).map((point) => ({ point, place: point.causes[0] ?? point, altered: false }));
  // A shared file can reach every config, so sweeping some of them is enough to leave the rest to a person.
  const tried = new Set(
    submission.points
      .filter(isNamed)
      .flatMap(fileCauses)
      .map(({ path }) => path),
  );
  const fails = ({ point, altered }: Unswept): boolean =>
    altered &&
    !isNamed(point) &&
    (isEdited(point) || !fileCauses(point).every(({ path }) => tried.has(path)));
  return groupBy(unswept, (each) => String(fails(each))).map((group): Finding => {
    const keys = listed([...new Set(group.map(({ point }) => code(point.entry.key)))]);
    const { path, line } = group[0].place;
    return fails(group[0])
      ? {
          level: "fail",
          message: `The change alters how ${keys} is run, and no new changelog entry names that, so no sweep measures it.`,
          fix: "Add a changelog entry that names it, and sweep the head.",
          path,
          line,
        }
      : {
          level: "warn",
          message: `The change affects ${keys}, and no new changelog entry runs those benchmarks.`,
          fix: "Add a changelog entry if the results can differ.",
          path,
          line,
        };
  });
}

/** Jobs that ran the right configs under a name that the policy does not know. Sweeping again would not help. */
async function unknownJobs(
  context: CheckContext,
  sweep: Sweep,
  points: Point[],
  rules: SweepRules,
): Promise<Finding | null> {
  const newest = sweep.commits.find(({ state }) => state !== "idle") ?? sweep.commits[0];
  if (!newest || newest.state === "running" || newest.state === "failed") return null;
  const known = [...sweptGroups(rules), ...rules["other-groups"]];
  const groups = (await context.evidence.jobs(newest.run.id))
    .filter(({ conclusion }) => conclusion === "success")
    .map(({ name }) => parseJobName(name))
    .filter((name) => !isInGroups(name, known) && points.some(({ entry }) => namesSeries(name, entry, rules)))
    .map(({ group }) => code(group));
  if (groups.length === 0) return null;
  return {
    level: "unreadable",
    message: `${runOn(newest)} ran these configs in ${listed([...new Set(groups)])}, which the policy does not list as a group of sweep jobs.`,
    fix: "Ask a maintainer to add the group to the options of `runs` in the policy.",
    url: newest.run.url,
  };
}

async function noSweep(context: CheckContext, sweep: Sweep, rules: SweepRules): Promise<Finding> {
  const linked = await linkedRunFaults(context, sweep, rules);
  const [setAside] = [...sweep.setAside].map(([id, reason]) => `Run ${id} ${reason}.`);
  const idle = sweep.commits.length > 0 ? "The runs there skipped every benchmark and eval job." : "";
  return {
    level: isAwaited(sweep, context.signoffs.length > 0) ? "awaited" : "fail",
    message: `No sweep has run on a commit of this pull request. ${linked || setAside || idle}`.trim(),
    fix: `Sweep the head: apply the label ${code(rules.label)}, or remove it and apply it again.`,
  };
}

/** The rule asks for one green sweep, so a later one that broke is only pointed out. */
function laterFailure({ commits }: Sweep): Finding[] {
  const later = runFailure(commits.filter(({ state }) => state === "failed"));
  return later ? [{ ...later, level: "warn", message: `${later.message} An earlier sweep is green.` }] : [];
}

async function judgeSweep(context: CheckContext, rules: SweepRules): Promise<Outcome> {
  const { points, benchmarks } = await sweepPlan(context);
  if (points.length === 0) return nothingToSweep(context, "benchmark points");
  const [sweep, { problems }] = await Promise.all([findSweep(context), submissionOf(context)]);
  const { green } = sweep;
  if (!green) {
    const why = (await unknownJobs(context, sweep, points, rules)) ?? runFailure(sweep.commits);
    return conclude([why ?? (await noSweep(context, sweep, rules)), ...problems], "");
  }
  const ifOutdated = isAwaited(sweep, context.signoffs.length > 0) ? "awaited" : "fail";
  const [links, changes] = await Promise.all([
    linkFindings(context, sweep, rules, green),
    rules["must-be-current"] ? changedSinceSweep(context, green, points, ifOutdated) : [],
  ]);
  const keys = [...new Set(points.map(({ entry }) => code(entry.key)))];
  const kinds = [benchmarks.length > 0 && "benchmarks", sweep.evals.length > 0 && "evals"].filter(Boolean);
  const summary = `${runOn(green)} is green in ${counted(green.results.length, "sweep job")}: the ${kinds.join(" and ")} of ${listed(keys, { most: 2 })}.`;
  return {
    ...conclude([...changes, ...problems, ...links, ...laterFailure(sweep)], summary),
    url: green.run.url,
  };
}

export const runs = defineCheck({
  meta: { id: SWEEP_CHECK, title: "Sweep" },
  options: sweepRulesSchema,
  readAhead: (context, rules) => Promise.allSettled([sweepPlan(context), readSweepAhead(context, rules)]),
  async run(context, rules) {
    // What no entry sweeps is known from the files alone, and is said even while the runs cannot be read.
    const [unswept, outcome] = await Promise.all([
      unsweptChanges(context, rules),
      judgeSweep(context, rules).catch((error: unknown) => conclude([findingFromError(error)], "")),
    ]);
    return { ...outcome, findings: [...outcome.findings, ...unswept] };
  },
});
