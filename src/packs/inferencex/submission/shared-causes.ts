import type { Finding } from "../../../engine/pack-api.ts";
import { entriesNear, type Sides } from "./file-causes.ts";
import { type Clusters, readClusters } from "./launch/clusters.ts";
import { RecipeReader, SCRIPT_SETTINGS } from "./launch/recipe-settings.ts";
import { readSharedBlock, sharedBlocksOf } from "./launch/shared-blocks.ts";
import { problemFrom } from "./masters.ts";
import type { Cause, Configs, Point, Setting } from "./model.ts";
import type { Repository } from "./repository.ts";
import { settingId } from "./settings.ts";

/** What a change does to the settings that many recipes are given. */
export interface SharedChanges {
  causes: [Point, Cause[]][];
  settings: Map<string, Setting[]>;
  problems: Finding[];
}

type Change = Pick<SharedChanges, "causes"> & { changed: Setting[] };

/** What is new or has another value, and then what is gone. */
function differing(before: Setting[], after: Setting[]): Setting[] {
  const old = new Map(before.map((setting) => [settingId(setting), setting]));
  const kept = new Set(after.map(settingId));
  const isSame = (setting: Setting): boolean => {
    const twin = old.get(settingId(setting));
    return twin?.value === setting.value && twin.certain === setting.certain;
  };
  return [
    ...after.filter((setting) => !isSame(setting)),
    ...before.filter((setting) => !kept.has(settingId(setting))).map((setting) => ({ ...setting, line: 1 })),
  ];
}

function causesFor(points: () => Point[], changed: Setting[]): Change["causes"] {
  const [first] = changed;
  if (!first) return [];
  const startsScript = changed.some(({ name }) => SCRIPT_SETTINGS.includes(name));
  const cause: Cause = { kind: "helper", path: first.path, line: first.line };
  const causes = [startsScript ? cause : { ...cause, changed }];
  return points().map((point) => [point, causes]);
}

/** A base that cannot be read had no settings, so that a change can repair it. */
function orNothing<Value>(reading: Promise<Value>): Promise<Value | null> {
  return reading.catch((error: unknown) => {
    problemFrom(error);
    return null;
  });
}

async function blockSettings(repository: Repository, path: string): Promise<Setting[]> {
  const value = await readSharedBlock(repository, path);
  if (!value) return [];
  return new RecipeReader(path, repository.layout).read({ path, line: 1, selector: null, value }).settings;
}

async function blockChange({ head, base }: Sides, configs: Configs, path: string): Promise<Change> {
  const [after, before] = await Promise.all([
    blockSettings(head, path),
    orNothing(blockSettings(base, path)),
  ]);
  const changed = differing(before ?? [], after);
  const points = (): Point[] =>
    entriesNear(configs, path, configs.layout)
      .flatMap(configs.pointsOf)
      .filter((point) => sharedBlocksOf(point, configs.layout).includes(path));
  return { changed, causes: causesFor(points, changed) };
}

async function clustersChange({ head, base }: Sides, configs: Configs): Promise<Change> {
  const [after, before] = await Promise.all([readClusters(head), orNothing(readClusters(base))]);
  const variables = (clusters: Clusters | null, runner: string): Setting[] =>
    clusters?.variablesOf(runner) ?? [];
  const changedFor = (runner: string): Setting[] =>
    differing(variables(before, runner), variables(after, runner));
  const changed = [...new Set([...after.runners, ...(before?.runners ?? [])])].flatMap(changedFor);
  // Most changes to the file set no variable, and then no entry has to be parsed.
  const entries = changed.length > 0 ? configs.entriesMentioning() : [];
  return {
    changed: [...new Map(changed.map((setting) => [`${setting.line} ${setting.name}`, setting])).values()],
    causes: entries.flatMap((entry) => causesFor(() => configs.pointsOf(entry), changedFor(entry.runner))),
  };
}

/** The points that changed shared blocks and clusters reach. No recipe is read. */
export async function sharedChanges(
  sides: Sides,
  configs: Configs,
  touched: ReadonlySet<string>,
): Promise<SharedChanges> {
  const { recipes, clusters } = configs.layout;
  const paths = [...Object.keys(recipes["shared-blocks"]), ...(clusters ? [clusters.file] : [])];
  const problems: Finding[] = [];
  const changes = await Promise.all(
    paths
      .filter((path) => touched.has(path))
      .map(async (path) => {
        const change =
          path === clusters?.file ? clustersChange(sides, configs) : blockChange(sides, configs, path);
        return change.then(
          (found) => [{ path, ...found }],
          (error: unknown) => {
            problems.push(problemFrom(error));
            return [];
          },
        );
      }),
  );
  return {
    causes: changes.flat().flatMap(({ causes }) => causes),
    settings: new Map(changes.flat().map(({ path, changed }) => [path, changed])),
    problems,
  };
}
