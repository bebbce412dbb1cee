import { LRUCache } from "lru-cache";
import type { ChangedFile, TreeEntry } from "../core/evidence/facts.ts";
import type { GitObject } from "./object-reader.ts";

const MODES = { folder: "40000", submodule: "160000" };
const FILE_MODES = ["100644", "100755", "120000"];
const CACHED_ENTRIES = 200_000;

interface Child {
  mode: string;
  name: string;
  id: string;
}

/** A tree object is a run of `MODE NAME\0ID`, with the id in binary. */
function* childrenOf({ id, content }: GitObject): Generator<Child> {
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

export function childOf(tree: GitObject, child: string): Child | undefined {
  return [...childrenOf(tree)].find(({ name }) => name === child);
}

export function listsFile(tree: GitObject, file: string): boolean {
  if (!tree.content.includes(` ${file}\0`)) return false;
  return [...childrenOf(tree)].some(({ mode, name }) => name === file && mode !== MODES.submodule);
}

/** Lists and compares trees. Neighbouring commits share most folders, so each is listed once. */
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

  /**
   * The files that a change edits or adds, in git's order. Null where it does anything else: a removal may be
   * half of a rename, which git itself has to find.
   */
  async editsAndAdditions(from: string | null, to: string, prefix = ""): Promise<ChangedFile[] | null> {
    const [old, present] = await Promise.all([from && this.#read(from), this.#read(to)]);
    const oldChildren = old ? [...childrenOf(old)] : [];
    // Names that are not UTF-8 can read alike.
    if (oldChildren.some(({ name }) => name.includes("\uFFFD"))) return null;
    const before = new Map(oldChildren.map((child) => [child.name, child]));
    const differing = [...childrenOf(present)].flatMap((child) => {
      const was = before.get(child.name);
      before.delete(child.name);
      return was?.id === child.id && was.mode === child.mode ? [] : { ...child, was };
    });
    if (before.size > 0) return null;
    const changes = await Promise.all(
      differing.map(({ mode, name, id, was }): ChangedFile[] | Promise<ChangedFile[] | null> | null => {
        const modes = [mode, was?.mode ?? mode];
        if (modes.every((each) => each === MODES.folder))
          return this.editsAndAdditions(was?.id ?? null, id, `${prefix}${name}/`);
        if (!modes.every((each) => FILE_MODES.includes(each))) return null;
        return [{ path: prefix + name, status: was ? "modified" : "added", blob: id }];
      }),
    );
    return changes.every((files) => files !== null) ? changes.flat() : null;
  }
}
