import { globMatcher } from "../../../engine/pack-api.ts";
import { launchFileKind } from "./loose-files.ts";
import { problemFrom } from "./masters.ts";
import { fileNameOf, isBelow } from "./paths.ts";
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

/**
 * The launch scripts that name a script, or the recipes that name a setup script.
 * For a row's own script only its namesakes are read, so that the usual change stays cheap.
 */
export async function callersOf(repository: Repository, path: string, isRouted: boolean): Promise<string[]> {
  const { layout } = repository;
  const known = [...layout.shared, ...Object.values(layout.families).flatMap(({ helpers }) => helpers)];
  if (!path.endsWith(".sh") || globMatcher(known)(path)) return [];
  const kind = layout.recipes["setup-scripts"].some((folder) => isBelow(path, folder)) ? "recipe" : "script";
  const stem = stemOf(path).join();
  const others = [...(await repository.launchTree())]
    .filter((other) => other !== path && (!isRouted || stemOf(other).join() === stem))
    .filter((other) => launchFileKind(other, layout) === kind && !repository.isRetired(other));
  const found = await Promise.all(
    others.map(async (other) => {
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
