import {
  type CommitRunResult,
  code,
  entriesAt,
  type Finding,
  firstDifference,
  globMatcher,
  groupBy,
  type Level,
  listed,
  nodeAt,
  type Place,
  type PullContext,
  shortCommit,
} from "../../../engine/pack-api.ts";
import { isBelow } from "../paths.ts";
import type { Configs, Point } from "../submission/model.ts";
import { configsAt, submissionOf } from "../submission/submission.ts";
import { driftedFields, fileDrift, type Origin, sweptEntry } from "./drift.ts";
import { describeChange, settingChanges } from "./setting-changes.ts";

interface Drift extends Place {
  what: string;
  origin: Origin;
}

const SCENARIOS = "scenarios";

async function entryDrift(
  context: PullContext,
  swept: string,
  points: [Point, ...Point[]],
): Promise<Drift[]> {
  const [{ entry }] = points;
  const before = await sweptEntry(context, swept, entry);
  if (!before) return [{ what: code(entry.key), origin: "pull", path: entry.path, line: entry.line }];
  const own = new Set([entry, before].flatMap(({ fields }) => entriesAt(fields).map(([name]) => name)));
  own.delete(SCENARIOS);
  const scenarios = new Set(points.map(({ scenario }) => scenario.type));
  const fields = [...[...own].map((name) => [name]), ...[...scenarios].map((type) => [SCENARIOS, type])];
  return (await driftedFields(context, swept, entry, fields)).map(({ field, origin, swept: old }) => {
    const value = nodeAt(entry.fields, ...field);
    const line = (value && firstDifference(value, old)) ?? entry.line;
    return { what: code([entry.key, ...field].join(".")), origin, path: entry.path, line };
  });
}

async function filesDrift(context: PullContext, swept: string, paths: string[]): Promise<Drift[]> {
  const drifts = [...new Set(paths)].map(async (path): Promise<Drift[]> => {
    const origin = await fileDrift(context, swept, path);
    return origin ? [{ what: code(path), origin, path }] : [];
  });
  return (await Promise.all(drifts)).flat();
}

function report(drifts: Drift[], level: Level, say: (what: string) => string, fix: string): Finding[] {
  const [first] = drifts;
  if (!first) return [];
  return [
    { level, message: say(listed(drifts.map(({ what }) => what))), fix, path: first.path, line: first.line },
  ];
}

/** The points' own recipes and scripts, those of their evals, and the setup scripts that these name. */
async function ownPaths(head: Configs, points: Point[]): Promise<string[]> {
  const isSetup = (path: string): boolean =>
    head.layout.recipes["setup-scripts"].some((folder) => isBelow(path, folder));
  const paths = points.map(async (point) => {
    const [files, launches, evals] = await Promise.all([
      head.launchFilesOf(point),
      head.launchesOf(point),
      head.evalLaunchesOf(point),
    ]);
    const setup = [...launches, ...evals].flatMap((launch) => launch.files.filter(isSetup));
    return [...files, ...evals.flatMap(({ recipe }) => recipe?.path ?? []), ...setup];
  });
  return (await Promise.all(paths)).flat();
}

/** The files that the points read beside their own: shared blocks, and whatever any launch may read. */
async function sharedPaths(context: PullContext, swept: string, points: Point[]): Promise<string[]> {
  const { head, sharedFiles } = await submissionOf(context);
  const [then, launches] = await Promise.all([
    context.evidence.change(swept),
    Promise.all(points.map((point) => head.launchesOf(point))),
  ]);
  // A file that was changed for the sweep and put back afterwards is no longer part of the pull request.
  const putBack = then.files.map(({ path }) => path).filter((path) => !context.paths.includes(path));
  return [
    ...sharedFiles,
    ...[head.layout.shared, head.layout["other-inputs"]].flatMap((globs) =>
      putBack.filter(globMatcher(globs)),
    ),
    ...launches.flat().flatMap(({ files }) => files),
  ];
}

/** The swept settings that changed shared files have altered. */
async function settingsDrift(
  context: PullContext,
  swept: string,
  head: Configs,
  points: Point[],
  files: Drift[],
): Promise<Drift[]> {
  if (files.length === 0) return [];
  const then = await configsAt(context, swept);
  const changes = await Promise.all(points.map((point) => settingChanges(then, head, point)));
  const drifts = changes
    .flatMap((ofPoint) => ofPoint ?? [])
    .flatMap((change): Drift[] => {
      const file = files.find(({ path }) => path === change.after?.path || path === change.before?.path);
      if (!file || !change.proven) return [];
      const line = change.after?.path === file.path ? change.after.line : undefined;
      return [{ ...file, line, what: `${describeChange(change)} in ${file.what}` }];
    });
  return groupBy(drifts, ({ what }) => what).map(([first]) => first);
}

/** What has changed, since a sweep, in the configs that it ran and in the files that launch them. */
export async function changedSinceSweep(
  context: PullContext,
  { commit, run }: Pick<CommitRunResult, "commit" | "run">,
  points: Point[],
  level: Level,
): Promise<Finding[]> {
  if (commit === context.pull.head) return [];
  const { head } = await submissionOf(context);
  const [own, others] = await Promise.all([ownPaths(head, points), sharedPaths(context, commit, points)]);
  const [shared, ...reaching] = await Promise.all([
    filesDrift(
      context,
      commit,
      others.filter((path) => !own.includes(path)),
    ),
    filesDrift(context, commit, own),
    ...groupBy(points, ({ entry }) => entry.key).map((ofEntry) => entryDrift(context, commit, ofEntry)),
  ]);
  const settings = await settingsDrift(context, commit, head, points, shared);
  const material = [...reaching.flat(), ...settings];
  const undecided = shared.filter(({ path }) => !settings.some((setting) => setting.path === path));
  const from = (origin: Origin, drifts: Drift[]): Drift[] =>
    drifts.filter((drift) => drift.origin === origin);
  const after = `After run ${run.id} swept ${shortCommit(commit)}`;
  const ifItMatters = "Sweep the head again if that can alter the results.";
  return [
    ...report(
      from("pull", material),
      level,
      (what) => `${after}, this pull request changed ${what}.`,
      "Sweep the head again.",
    ),
    ...report(
      from("pull", undecided),
      "judgement",
      (what) => `${after}, this pull request changed ${what}, which a launch may read.`,
      ifItMatters,
    ),
    ...report(
      from("merge", material),
      "warn",
      (what) => `${after}, a merge of the target branch changed ${what}.`,
      ifItMatters,
    ),
  ];
}
