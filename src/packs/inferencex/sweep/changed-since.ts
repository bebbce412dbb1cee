import {
  type CommitRunResult,
  code,
  entriesAt,
  type Finding,
  firstDifference,
  groupBy,
  type Level,
  listed,
  nodeAt,
  type Place,
  type PullContext,
  shortCommit,
} from "../../../engine/pack-api.ts";
import type { Point } from "../submission/model.ts";
import { submissionOf } from "../submission/submission.ts";
import { driftedFields, fileDrift, type Origin, sweptEntry } from "./drift.ts";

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

/** What has changed, since a sweep, in the configs that it ran and in the files that launch them. */
export async function changedSinceSweep(
  context: PullContext,
  { commit, run }: CommitRunResult,
  points: Point[],
  level: Level,
): Promise<Finding[]> {
  if (commit === context.pull.head) return [];
  const { head, sharedFiles } = await submissionOf(context);
  const launchFiles = (await Promise.all(points.map((point) => head.launchFilesOf(point)))).flat();
  const [shared, ...reaching] = await Promise.all([
    filesDrift(
      context,
      commit,
      sharedFiles.filter((path) => !launchFiles.includes(path)),
    ),
    filesDrift(context, commit, launchFiles),
    ...groupBy(points, ({ entry }) => entry.key).map((ofEntry) => entryDrift(context, commit, ofEntry)),
  ]);
  const from = (origin: Origin, drifts: Drift[]): Drift[] =>
    drifts.filter((drift) => drift.origin === origin);
  const after = `After run ${run.id} swept ${shortCommit(commit)}`;
  const ifItMatters = "Sweep the head again if that can alter the results.";
  return [
    ...report(
      from("pull", reaching.flat()),
      level,
      (what) => `${after}, this pull request changed ${what}.`,
      "Sweep the head again.",
    ),
    ...report(
      from("pull", shared),
      "judgement",
      (what) => `${after}, this pull request changed ${what}, which any launch may read.`,
      ifItMatters,
    ),
    ...report(
      from("merge", reaching.flat()),
      "warn",
      (what) => `${after}, a merge of the target branch changed ${what}.`,
      ifItMatters,
    ),
  ];
}
