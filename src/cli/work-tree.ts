import { readdir, stat } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { Clone } from "../git/clone.ts";
import { normalizeText, type SourceFile } from "../text/source-file.ts";
import { readInput } from "./arguments.ts";

/** A checkout's files as they are on disk, committed or not. */
export interface WorkTree {
  root: string;
  readFirst(paths: readonly string[]): Promise<SourceFile | null>;
}

/** The checkout that holds a folder, or the folder itself outside git. */
export async function workTreeAt(directory: string): Promise<WorkTree> {
  if (!(await stat(directory).catch(() => null))?.isDirectory())
    throw new Error(`There is no folder ${directory}.`);
  const top = await new Clone(directory).git("rev-parse", "--show-toplevel").catch(() => "");
  const root = top.trim() || resolve(directory);
  async function readFirst(paths: readonly string[]): Promise<SourceFile | null> {
    for (const path of paths) {
      if (!(await stat(join(root, path)).catch(() => null))?.isFile()) continue;
      const text = normalizeText(await readInput(join(root, path)));
      // With no blob id at hand, the text itself is the cache key.
      return { commit: "", path, blob: text, text };
    }
    return null;
  }
  return { root, readFirst };
}

/** The files that git tracks or would add. Outside git, all the files below the folder. */
export async function pathsIn(root: string): Promise<string[]> {
  try {
    const listed = await new Clone(root).git("ls-files", "-z", "--cached", "--others", "--exclude-standard");
    return [...new Set(listed.split("\0").filter(Boolean))];
  } catch {
    return (await readdir(root, { recursive: true, withFileTypes: true }))
      .filter((entry) => !entry.isDirectory())
      .map(({ parentPath, name }) => relative(root, join(parentPath, name)).replaceAll(sep, "/"));
  }
}
