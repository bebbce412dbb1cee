import { LRUCache } from "lru-cache";
import type { TreeEntry } from "../core/evidence/facts.ts";
import type { GitObject } from "./object-reader.ts";

const MODES = { folder: "40000", submodule: "160000" };
const CACHED_ENTRIES = 200_000;

/** A tree object is a run of `MODE NAME\0ID`, with the id in binary. */
function* childrenOf({ id, content }: GitObject): Generator<{ mode: string; name: string; id: string }> {
  for (let at = 0; at < content.length; ) {
    const [space, nameEnd] = [content.indexOf(" ", at), content.indexOf(0, at)];
    const end = nameEnd + 1 + id.length / 2;
    yield {
      mode: content.toString("latin1", at, space),
      name: content.toString("utf8", space + 1, nameEnd),
      id: content.toString("hex", nameEnd + 1, end),
    };
    at = end;
  }
}

/** The modes of the files, links and submodules in a tree, by name. */
export function modesIn(tree: GitObject): Map<string, string> {
  const files = [...childrenOf(tree)].filter(({ mode }) => mode !== MODES.folder);
  return new Map(files.map(({ name, mode }) => [name, mode]));
}

export function childId(tree: GitObject, child: string): string | undefined {
  return [...childrenOf(tree)].find(({ name }) => name === child)?.id;
}

export function listsFile(tree: GitObject, file: string): boolean {
  if (!tree.content.includes(` ${file}\0`)) return false;
  return [...childrenOf(tree)].some(({ mode, name }) => name === file && mode !== MODES.submodule);
}

/** Lists the files below a tree. Neighbouring commits share most folders, so each is read once. */
export class TreeReader {
  readonly #read: (id: string) => Promise<GitObject>;
  readonly #listed = new LRUCache<string, TreeEntry[]>({
    maxSize: CACHED_ENTRIES,
    sizeCalculation: (entries) => entries.length + 1,
  });

  constructor(read: (id: string) => Promise<GitObject>) {
    this.#read = read;
  }

  /** `prefix` is the tree's own path, empty or ending in a slash. */
  async files(id: string, prefix: string): Promise<TreeEntry[]> {
    const key = id + prefix;
    const known = this.#listed.get(key);
    if (known) return known;
    const children = [...childrenOf(await this.#read(id))].filter(({ mode }) => mode !== MODES.submodule);
    const below = await Promise.all(
      children.map(({ mode, name, id: child }) =>
        mode === MODES.folder ? this.files(child, `${prefix}${name}/`) : { path: prefix + name, blob: child },
      ),
    );
    const files = below.flat();
    this.#listed.set(key, files);
    return files;
  }
}
