import { type ChangedFile, globMatcher, type SourceFile, splitYaml } from "../../../engine/pack-api.ts";
import { fileNameOf, isBelow } from "../paths.ts";
import { callersOf, stemOf } from "./callers.ts";
import { sharedBlocksOf } from "./launch/shared-blocks.ts";
import type { Layout } from "./layout-schema.ts";
import { launchFileKind } from "./loose-files.ts";
import { problemFrom } from "./masters.ts";
import type { Cause, Configs, Entry, Point } from "./model.ts";
import type { Repository } from "./repository.ts";
import { evalRecipeRoute, familiesOf, routeOf } from "./routes.ts";

/** The two ends of a change. */
export interface Sides {
  head: Repository;
  base: Repository;
}

interface Edit {
  line: number;
  /** The changed blocks of a recipe with overrides, each with its first changed line. */
  blocks: Map<string | null, number> | null;
}

function firstChangedLine(after: string, before: string): number {
  const [rows, old] = [after.split("\n"), before.split("\n")];
  const index = rows.findIndex((row, at) => row !== old[at]);
  return index < 0 ? rows.length : index + 1;
}

function changedBlocks(after: SourceFile, before: SourceFile): Edit["blocks"] {
  if (!/^base:/m.test(after.text)) return null;
  const old = new Map(splitYaml(before).blocks.map(({ key, text }) => [key, text.trimEnd()]));
  const changed = new Map<string | null, number>();
  for (const { key, text, line } of splitYaml(after).blocks) {
    const was = old.get(key) ?? "";
    if (text.trimEnd() !== was) changed.set(key, line + firstChangedLine(text, was) - 1);
    old.delete(key);
  }
  for (const removed of old.keys()) changed.set(removed, 1);
  return changed;
}

async function editOf({ head, base }: Sides, file: ChangedFile): Promise<Edit> {
  const whole = { line: 1, blocks: null };
  if (file.status !== "modified") return whole;
  try {
    const [after, before] = await Promise.all([head.read(file.path), base.read(file.path)]);
    if (!after || !before) return whole;
    return { line: firstChangedLine(after.text, before.text), blocks: changedBlocks(after, before) };
  } catch (error) {
    // The launch reports what is wrong with the file.
    problemFrom(error);
    return whole;
  }
}

/** An edit to one override leaves alone the rows that select another. */
function editedLine({ line, blocks }: Edit, selector: string | null): number | undefined {
  if (!blocks || selector === null || /[*?]/.test(selector)) return line;
  return blocks.get(selector.replace(/\[\d+\]$/, "")) ?? blocks.get("base");
}

/** The entries that could reach a file, found by words of its path so that few are parsed. */
export function entriesNear(configs: Configs, path: string, layout: Layout): Entry[] {
  const name = fileNameOf(path);
  const kind = launchFileKind(path, layout);
  const block = layout.recipes["shared-blocks"][path];
  if (block) return configs.entriesMentioning(block.scenario ?? "");
  if (kind === "script") return configs.entriesMentioning(...stemOf(path));
  if (kind === "recipe") {
    const folder = Object.values(layout.recipes.directories ?? {}).find((each) => isBelow(path, each));
    return configs.entriesMentioning(name, folder ? (path.slice(folder.length + 1).split("/")[0] ?? "") : "");
  }
  return Object.values(layout.families)
    .filter(({ helpers }) => globMatcher(helpers)(path))
    .flatMap(({ frameworks }) => frameworks.flatMap((framework) => configs.entriesMentioning(framework)));
}

/** The points whose own script or recipe names a changed script. */
async function causesThrough(
  sides: Sides,
  configs: Configs,
  file: ChangedFile,
  isRouted: boolean,
): Promise<[Point, Cause][]> {
  const callers = await callersOf(sides.head, file.path, isRouted);
  if (callers.length === 0) return [];
  const cause: Cause = { kind: "helper", path: file.path, line: (await editOf(sides, file)).line };
  const entries = new Set(callers.flatMap((path) => entriesNear(configs, path, sides.head.layout)));
  const found = await Promise.all(
    [...entries].flatMap(configs.pointsOf).map(async (point): Promise<[Point, Cause][]> => {
      const { recipe, script } = await routeOf(sides.head, point);
      const own = [recipe, script, ...sharedBlocksOf(point, configs.layout)];
      return callers.some((path) => own.includes(path)) ? [[point, cause]] : [];
    }),
  );
  return found.flat();
}

/** The points that changed scripts, recipes and helpers reach, and the files that reach any. */
export async function causesInFiles(
  sides: Sides,
  configs: Configs,
  files: readonly ChangedFile[],
): Promise<{ causes: Map<Point, Cause[]>; reached: Set<string> }> {
  const { layout } = sides.head;
  const changed = new Map<string, ChangedFile>();
  for (const file of files) {
    if (file.previousPath) changed.set(file.previousPath, { path: file.previousPath, status: "removed" });
  }
  for (const file of files) changed.set(file.path, file);
  const isLive = (path: string): boolean =>
    isBelow(path, layout["launch-folder"]) && !sides.head.isRetired(path);
  const paths = [...changed.keys()].filter(isLive);
  const helpers = new Map(
    Object.values(layout.families).map((family) => [family, paths.filter(globMatcher(family.helpers))]),
  );
  const edits = new Map<string, Promise<Edit>>();
  const reached = new Set<string>();

  async function cause(kind: Cause["kind"], path: string, selector: string | null): Promise<Cause[]> {
    const file = changed.get(path);
    if (!file) return [];
    reached.add(path);
    const edit = edits.get(path) ?? editOf(sides, file);
    edits.set(path, edit);
    const line = editedLine(await edit, selector);
    return line === undefined ? [] : [{ kind, path, line }];
  }

  async function causesOf(point: Point): Promise<[Point, Cause[]]> {
    const { mention, recipe, script, scriptsTried } = await routeOf(sides.head, point);
    const recipes = recipe === null ? (mention?.candidates ?? []) : [recipe];
    const used = script === null ? [] : familiesOf(point.entry, layout);
    const evals = evalRecipeRoute(point, layout);
    const found = await Promise.all([
      ...scriptsTried.map((path) => cause("script", path, null)),
      ...recipes.map((path) => cause("recipe", path, mention?.selector ?? null)),
      ...(evals?.candidates ?? []).map((path) => cause("recipe", path, evals?.selector ?? null)),
      ...used.flatMap((family) => helpers.get(family) ?? []).map((path) => cause("helper", path, null)),
    ]);
    return [point, found.flat()];
  }

  const entries = new Set(paths.flatMap((path) => entriesNear(configs, path, layout)));
  const causes = new Map(await Promise.all([...entries].flatMap(configs.pointsOf).map(causesOf)));
  const indirect = await Promise.all(
    files
      .filter(({ path }) => isLive(path))
      .map((file) => causesThrough(sides, configs, file, reached.has(file.path))),
  );
  for (const [point, found] of indirect.flat()) causes.set(point, [...(causes.get(point) ?? []), found]);
  return { causes, reached };
}
