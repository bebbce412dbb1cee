import { globMatcher, groupBy } from "../../../engine/pack-api.ts";
import { fileNameOf, isBelow } from "../paths.ts";
import { launchFileKind } from "./loose-files.ts";
import { problemFrom } from "./masters.ts";
import type { Repository } from "./repository.ts";

/** The model, precision and hardware that a launch script's name begins with. */
export function stemOf(path: string): string[] {
  return fileNameOf(path).replace(/\.sh$/, "").split("_").slice(0, 3);
}

function mentions(text: string, name: string): boolean {
  const names = (row: string): boolean =>
    !row.trimStart().startsWith("#") && row.split(/[^\w.+-]+/).includes(name);
  return text.includes(name) && text.split("\n").some(names);
}

/** A commit's active recipes, and its launch scripts: all of them, and by stem. */
interface LaunchIndex {
  recipes: string[];
  scripts: string[];
  byStem: Map<string, string[]>;
}

const indexes = new WeakMap<Repository, Promise<LaunchIndex>>();

async function indexOf(repository: Repository): Promise<LaunchIndex> {
  const active = [...(await repository.launchTree())].filter((path) => !repository.isRetired(path));
  const kinds = active.map((path) => launchFileKind(path, repository.layout));
  const ofKind = (kind: string): string[] => active.filter((_, index) => kinds[index] === kind);
  const scripts = ofKind("script");
  const stems = groupBy(scripts, (path) => stemOf(path).join());
  return {
    recipes: ofKind("recipe"),
    scripts,
    byStem: new Map(stems.map((paths) => [stemOf(paths[0]).join(), paths])),
  };
}

/**
 * The launch scripts that name a script, or the recipes that name a setup script.
 * For a row's own script only its namesakes are read, so that the usual change stays cheap.
 */
export async function callersOf(repository: Repository, path: string, isRouted: boolean): Promise<string[]> {
  const { layout } = repository;
  const known = [...layout.shared, ...Object.values(layout.families).flatMap(({ helpers }) => helpers)];
  if (!path.endsWith(".sh") || globMatcher(known)(path)) return [];
  const pending = indexes.get(repository) ?? indexOf(repository);
  indexes.set(repository, pending);
  const { recipes, scripts, byStem } = await pending;
  const isSetup = layout.recipes["setup-scripts"].some((folder) => isBelow(path, folder));
  const others = isSetup
    ? [...recipes, ...Object.keys(layout.recipes["shared-blocks"])]
    : isRouted
      ? (byStem.get(stemOf(path).join()) ?? [])
      : scripts;
  const found = await Promise.all(
    others
      .filter((other) => other !== path)
      .map(async (other) => {
        const file = await repository.read(other).catch((error: unknown) => {
          // A file that cannot be read is a gap in its own launches.
          problemFrom(error);
          return null;
        });
        return file && mentions(file.text, fileNameOf(path)) ? [other] : [];
      }),
  );
  return found.flat();
}
