import { code, entriesAt, fingerprint, type YamlNode } from "../../../engine/pack-api.ts";
import type {
  AffectedPoint,
  Cause,
  CauseKind,
  Configs,
  Launch,
  Point,
  Setting,
} from "../submission/model.ts";
import { ROWS_FIELD, SCENARIO_FIELDS } from "../submission/points.ts";
import { settingId } from "../submission/settings.ts";

/** A launch setting that differs for one point between two commits. A side is undefined where it is not set. */
export interface SettingChange {
  point: Point;
  concurrency: number;
  name: string;
  before: Setting | undefined;
  after: Setting | undefined;
  /** Both sides are known for certain. */
  proven: boolean;
}

const IN_MASTER: CauseKind[] = ["new-entry", "new-scenario", "entry-field", "row"];

/** The changes to the point's entry in the master config. */
export function masterCauses({ causes }: AffectedPoint): Cause[] {
  return causes.filter(({ kind }) => IN_MASTER.includes(kind));
}

/** The changes to files that launch the point. */
export function fileCauses({ causes }: AffectedPoint): Cause[] {
  return causes.filter(({ kind }) => kind !== "rerun" && !IN_MASTER.includes(kind));
}

function fieldsBut(node: YamlNode, isSkipped: (field: string) => boolean): string[] {
  return entriesAt(node)
    .filter(([field]) => !isSkipped(field))
    .map(([field, value]) => `${field}=${fingerprint(value)}`)
    .sort();
}

/** All that a row is generated from, but for its concurrencies. */
export function recipeIdentity({ entry, scenario, row }: Point): string {
  return JSON.stringify([
    entry.key,
    scenario.type,
    fieldsBut(entry.fields, (field) => SCENARIO_FIELDS.includes(field)),
    fieldsBut(scenario.fields, (field) => field === ROWS_FIELD),
    fieldsBut(row, (field) => field.startsWith("conc-")),
  ]);
}

function isSame(one: Setting | undefined, other: Setting | undefined): boolean {
  return (
    one?.name === other?.name &&
    one?.value === other?.value &&
    one?.role === other?.role &&
    one?.kind === other?.kind &&
    one?.certain === other?.certain
  );
}

/** The names of all but the settings that both lists begin and end with. Only these can differ. */
function namesInDoubt(before: Setting[], after: Setting[]): Set<string> {
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && isSame(before[start], after[start])) start++;
  while (start + end < shortest && isSame(before.at(-1 - end), after.at(-1 - end))) end++;
  const middle = (settings: Setting[]): Setting[] => settings.slice(start, settings.length - end);
  return new Set([...middle(before), ...middle(after)].map(({ name }) => name));
}

function lastSettings({ settings }: Launch, names: Set<string>): Map<string, Setting> {
  // A recipe lists its own concurrencies, and so has to change when one is added.
  const launched = settings.filter(
    ({ role, name }) =>
      names.has(name) &&
      !(role === "client" && name === "concurrencies") &&
      !(role === "recipe" && name === "name"),
  );
  return new Map(launched.map((setting) => [settingId(setting), setting]));
}

function differences(old: Launch, now: Launch, point: Point, concurrency: number): SettingChange[] {
  const names = namesInDoubt(old.settings, now.settings);
  const [befores, afters] = [lastSettings(old, names), lastSettings(now, names)];
  const isSure = (setting: Setting | undefined, launch: Launch): boolean =>
    setting ? setting.certain && setting.value !== null : launch.gaps.length === 0;
  return [...new Set([...befores.keys(), ...afters.keys()])].flatMap((key) => {
    const [before, after] = [befores.get(key), afters.get(key)];
    if (before?.value === after?.value && before?.certain === after?.certain) return [];
    const name = (after ?? before)?.name ?? "";
    return [{ point, concurrency, name, before, after, proven: isSure(before, old) && isSure(after, now) }];
  });
}

/**
 * How a point's launches differ from those of the same row at an earlier commit; null if that commit has the
 * row at none of its concurrencies. `identity` says which rows are the same.
 */
export async function settingChanges(
  earlier: Configs,
  later: Configs,
  point: Point,
  identity: (point: Point) => string = recipeIdentity,
): Promise<SettingChange[] | null> {
  const entry = earlier.entry(point.entry.key);
  const wanted = identity(point);
  const twins = (entry ? earlier.pointsOf(entry) : []).filter((old) => identity(old) === wanted);
  if (twins.length === 0) return null;
  const compared = (["launchesOf", "evalLaunchesOf"] as const).map(async (kind) => {
    const [launches, ...olds] = await Promise.all([
      later[kind](point),
      ...twins.map((twin) => earlier[kind](twin)),
    ]);
    return launches.flatMap((launch) =>
      olds.flat().flatMap((old) => {
        const concurrency = launch.concurrencies.find((each) => old.concurrencies.includes(each));
        return concurrency === undefined ? [] : [differences(old, launch, point, concurrency)];
      }),
    );
  });
  const pairs = (await Promise.all(compared)).flat();
  return pairs.length > 0 ? pairs.flat() : null;
}

/** Such as "`page-size` from `16` to `32`". */
export function describeChange({ name, before, after }: SettingChange): string {
  const shown = (setting: Setting | undefined): string => (setting ? code(setting.value ?? "…") : "unset");
  return `${code(name)} from ${shown(before)} to ${shown(after)}`;
}
