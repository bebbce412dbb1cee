import {
  type ChangedFile,
  code,
  type Finding,
  fingerprint,
  fitsWildcard,
  globMatcher,
  type RepeatedKey,
  repeatedKeys,
} from "../../../engine/pack-api.ts";
import { type ChangelogEntry, entrySelects } from "../checks/changelog/entry.ts";
import { openConfigs } from "./configs.ts";
import { causesInEntry, rowIdentity } from "./entry-causes.ts";
import { causesInFiles, type Sides } from "./file-causes.ts";
import { launchFileKind, looseFile } from "./loose-files.ts";
import { type Masters, masterPaths, readMasters } from "./masters.ts";
import type { AffectedPoint, Cause, Configs, Point, Submission } from "./model.ts";
import { sharedChanges } from "./shared-causes.ts";

type ChangedEntry = Submission["changedEntries"][number];
type Causes = Iterable<[Point, Cause[]]>;

async function readBothMasters(sides: Sides, touched: Set<string>): Promise<[Masters, Masters]> {
  const isMaster = globMatcher(sides.head.layout.masters);
  const paths = await masterPaths(sides.head);
  const formerPaths = [...new Set([...paths, ...[...touched].filter(isMaster)])].sort();
  return Promise.all([
    readMasters(paths, () => sides.head),
    readMasters(formerPaths, (path) => (touched.has(path) ? sides.base : sides.head)),
  ]);
}

/** A changed config, script or recipe leads to this listing, which costs no call if it goes with the first reads. */
async function listLaunchFilesAhead(head: Sides["head"], touched: Set<string>): Promise<void> {
  const isMaster = globMatcher(head.layout.masters);
  const leadsToIt = (path: string): boolean =>
    !head.isRetired(path) && (isMaster(path) || launchFileKind(path, head.layout) !== null);
  // A failure reaches whoever needs the listing.
  if ([...touched].some(leadsToIt)) await Promise.allSettled([head.launchTree()]);
}

function changedEntries(head: Configs, base: Configs, [now, then]: [Masters, Masters]): ChangedEntry[] {
  return [...new Set([...head.keys, ...base.keys])]
    .filter((key) => now.blocks.get(key)?.block.text !== then.blocks.get(key)?.block.text)
    .map((key) => ({ key, before: base.entry(key), after: head.entry(key) }))
    .filter(({ before, after }) => fingerprint(before?.fields) !== fingerprint(after?.fields))
    .filter(({ key, before, after }) => {
      // An entry that cannot be read is a problem, not a removal.
      return after !== null || !(now.blocks.has(key) || now.broken.has(before?.path ?? ""));
    });
}

function repeatProblems(entries: ChangedEntry[], [now, then]: [Masters, Masters]): Finding[] {
  const isNew = (earlier: RepeatedKey[]) => (repeat: RepeatedKey) =>
    !earlier.some(({ key }) => key === repeat.key);
  const inEntries = entries.flatMap(({ before, after }) =>
    (after ? repeatedKeys(after.fields) : [])
      .filter(isNew(before ? repeatedKeys(before.fields) : []))
      .map((repeat) => ({ ...repeat, path: after?.path })),
  );
  return [...now.repeated.filter(isNew(then.repeated)), ...inEntries].map(({ key, path, line }) => ({
    level: "warn",
    message: `${code(key)} is given twice, so only its last value is run and checked.`,
    fix: "Keep one of the two.",
    path,
    line,
  }));
}

function causesInMaster({ before, after }: ChangedEntry, head: Configs, base: Configs): Causes {
  if (!after) return [];
  const points = head.pointsOf(after);
  if (before) return causesInEntry(points, base.pointsOf(before), before.fields);
  return points.map((point) => [point, [{ kind: "new-entry", path: after.path, line: after.line }]]);
}

function reruns(note: ChangelogEntry, head: Configs): Causes {
  return head.keys.flatMap((key) => {
    const mention = note.keys.find(({ value }) => fitsWildcard(value, key));
    const entry = mention && head.entry(key);
    if (!entry) return [];
    return head
      .pointsOf(entry)
      .filter(({ scenario }) => entrySelects(note, key, scenario.type))
      .map((point): [Point, Cause[]] => [point, [{ kind: "rerun", path: note.path, line: mention.line }]]);
  });
}

function gather(sources: Causes[]): AffectedPoint[] {
  const all = new Map<Point, Cause[]>();
  for (const [point, causes] of sources.flatMap((source) => [...source])) {
    if (causes.length > 0) all.set(point, [...(all.get(point) ?? []), ...causes]);
  }
  return [...all]
    .map(([point, causes]) => ({ ...point, causes }))
    .sort(
      (one, other) => Number(one.path > other.path) - Number(one.path < other.path) || one.line - other.line,
    );
}

function removedPoints({ before, after }: ChangedEntry, head: Configs, base: Configs): Point[] {
  const kept = new Set((after ? head.pointsOf(after) : []).map(rowIdentity));
  return (before ? base.pointsOf(before) : []).filter((point) => !kept.has(rowIdentity(point)));
}

/** The listed shared files, and every other input that is no config and no file of some points' own. */
function sharedFiles(
  touched: Set<string>,
  points: AffectedPoint[],
  { layout, isRetired }: Sides["head"],
): string[] {
  const [isShared, isInput] = [globMatcher(layout.shared), globMatcher(layout["other-inputs"])];
  const isMaster = globMatcher(layout.masters);
  const followed = new Set(points.flatMap(({ causes }) => causes.map(({ path }) => path)));
  const isKnown = (path: string): boolean =>
    isMaster(path) ||
    isRetired(path) ||
    followed.has(path) ||
    layout.changelog.includes(path) ||
    launchFileKind(path, layout) !== null;
  return [...touched].filter((path) => isShared(path) || (isInput(path) && !isKnown(path)));
}

/** Builds the submission from the two ends of a change, its files and its new changelog entries. */
export async function compare(
  sides: Sides,
  files: readonly ChangedFile[],
  notes: Promise<ChangelogEntry[]>,
): Promise<Submission> {
  const { layout } = sides.head;
  const touched = new Set(files.flatMap(({ path, previousPath }) => [path, previousPath ?? path]));
  const [masters, newNotes] = await Promise.all([
    readBothMasters(sides, touched),
    notes,
    listLaunchFilesAhead(sides.head, touched),
  ]);
  const [head, base] = [openConfigs(sides.head, masters[0]), openConfigs(sides.base, masters[1])];
  const entries = changedEntries(head, base, masters);
  const [inFiles, shared] = await Promise.all([
    causesInFiles(sides, head, files),
    sharedChanges(sides, head, touched),
  ]);
  const points = gather([
    ...entries.map((entry) => causesInMaster(entry, head, base)),
    inFiles.causes,
    shared.causes,
    ...newNotes.map((note) => reruns(note, head)),
  ]);
  return {
    head,
    base,
    changedEntries: entries,
    points,
    removedPoints: entries.flatMap((entry) => removedPoints(entry, head, base)),
    looseFiles: files
      .filter(({ path }) => !inFiles.reached.has(path) && !sides.head.isRetired(path))
      .flatMap((file) => looseFile(file, layout) ?? []),
    sharedFiles: sharedFiles(touched, points, sides.head),
    sharedSettings: shared.settings,
    problems: [...head.problems, ...shared.problems, ...repeatProblems(entries, masters)],
  };
}
