import type { Repository } from "../world/repository.ts";
import { sha1 } from "./memory-git.ts";

export interface Entry {
  /** From the folder that was listed. */
  path: string;
  type: "blob" | "tree";
  sha: string;
}

export function treeId(repository: Repository, commit: string, folder: string) {
  const id = sha1(`tree ${commit}:${folder}`);
  repository.trees.set(id, { commit, folder });
  return id;
}

/** The files and folders in a folder, or all those below it. */
export async function listFolder(
  repository: Repository,
  commit: string,
  folder: string,
  { recursive = false } = {},
) {
  const prefix = folder ? `${folder}/` : "";
  const entries = new Map<string, Entry>();
  for (const [fullPath, sha] of await repository.git.tree(commit)) {
    if (!fullPath.startsWith(prefix)) continue;
    const parts = fullPath.slice(prefix.length).split("/");
    for (let depth = 1; depth <= (recursive ? parts.length : 1); depth++) {
      const path = parts.slice(0, depth).join("/");
      if (depth === parts.length) entries.set(path, { path, type: "blob", sha });
      else if (!entries.has(path))
        entries.set(path, { path, type: "tree", sha: treeId(repository, commit, prefix + path) });
    }
  }
  return [...entries.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
}
