import { createHash } from "node:crypto";
import type { ChangedFile, PullCommit, Revision } from "../../../src/core/evidence/facts.ts";
import type { GitBackend, Tree } from "./backend.ts";

export const MODES = { plain: "100644", executable: "100755", link: "120000" };

type Content = string | Uint8Array;

/** Contents by path; null removes a file. A file keeps the mode or the content that is not given. */
export type Files = Record<string, Content | { mode: string; content?: Content } | null>;

interface Commit extends PullCommit {
  tree: Tree;
  at: string;
}

export const sha1 = (content: string | Uint8Array) => createHash("sha1").update(content).digest("hex");

/** Commits held in memory, on their own or on top of another back end's. */
export class MemoryGit implements GitBackend {
  /** Oldest first. */
  readonly #commits = new Map<string, Commit>();
  readonly #blobs = new Map<string, Buffer>();
  /** The modes that were set in memory, by tree and path. */
  readonly #modes = new WeakMap<Tree, Map<string, string>>();
  /** What the commits that were given a message say. */
  readonly messages = new Map<string, { message: string; by: string }>();
  readonly #below: GitBackend | undefined;

  constructor(below?: GitBackend) {
    this.#below = below;
  }

  async commit(parents: string[], files: Files, at: string, start?: Tree): Promise<string> {
    const { tree, modes } = this.#copy(start ?? (parents[0] ? await this.tree(parents[0]) : new Map()));
    for (const [path, file] of Object.entries(files)) {
      if (file === null) {
        tree.delete(path);
        modes.delete(path);
      } else if (typeof file === "object" && "mode" in file) {
        modes.set(path, file.mode);
        if (file.content !== undefined) tree.set(path, this.#store(Buffer.from(file.content)));
      } else tree.set(path, this.#store(Buffer.from(file)));
    }
    const id = sha1(JSON.stringify([parents, at, this.#commits.size, [...tree]]));
    this.#commits.set(id, { id, parents, tree, at });
    return id;
  }

  /** `onto` with what `head` changed since they parted. Whole files are taken, and `head` wins a conflict. */
  async combine(onto: string, head: string): Promise<Tree> {
    const { tree, modes } = this.#copy(await this.tree(onto));
    for (const file of await this.changedFiles(await this.mergeBase(onto, head), head)) {
      tree.delete(file.previousPath ?? file.path);
      if (file.blob) tree.set(file.path, file.blob);
      modes.set(file.path, (await this.mode(head, file.path)) ?? MODES.plain);
    }
    return tree;
  }

  parentOf(commit: string) {
    const parent = this.#commits.get(commit)?.parents[0];
    if (!parent) throw new Error(`The commit ${commit} has no parent in memory.`);
    return parent;
  }

  /** A commit and its ancestors in memory, newest first. */
  log(commit: string) {
    const ancestors = this.#ancestors(commit);
    return [...this.#commits.values()].filter(({ id }) => ancestors.has(id)).reverse();
  }

  async has(commit: string) {
    return this.#commits.has(commit) || ((await this.#below?.has(commit)) ?? false);
  }

  async resolve(name: string) {
    return this.#commits.has(name) ? name : this.#lower(name).resolve(name);
  }

  async tree(commit: string) {
    return this.#commits.get(commit)?.tree ?? this.#lower(commit).tree(commit);
  }

  async mode(commit: string, path: string): Promise<string | null> {
    const tree = this.#commits.get(commit)?.tree;
    if (!tree) return this.#lower(commit).mode(commit, path);
    if (!tree.has(path)) return null;
    const set = this.#modes.get(tree)?.get(path);
    return set ?? (await this.#below?.mode(this.#footing(this.#ancestors(commit)), path)) ?? MODES.plain;
  }

  async blob(id: string) {
    return this.#blobs.get(id) ?? this.#below?.blob(id) ?? null;
  }

  async mergeBase(one: string, other: string) {
    const [ones, others] = [this.#ancestors(one), this.#ancestors(other)];
    const shared = [...this.#commits.keys()].findLast((id) => ones.has(id) && others.has(id));
    return shared ?? this.#lower(one).mergeBase(this.#footing(ones), this.#footing(others));
  }

  async changedFiles(from: string, to: string): Promise<ChangedFile[]> {
    if (!this.#commits.has(from) && !this.#commits.has(to)) return this.#lower(to).changedFiles(from, to);
    const [before, after] = [await this.tree(from), await this.tree(to)];
    const gone = new Set([...before.keys()].filter((path) => !after.has(path)));
    const goneByBlob = new Map([...gone].map((path) => [before.get(path), path]));
    const modeIn = (tree: Tree, path: string) => this.#modes.get(tree)?.get(path) ?? MODES.plain;
    const files: ChangedFile[] = [];
    for (const [path, blob] of after) {
      const previousPath = before.has(path) ? undefined : goneByBlob.get(blob);
      if (previousPath && gone.delete(previousPath))
        files.push({ path, blob, previousPath, status: "renamed" });
      else if (before.get(path) !== blob || modeIn(before, path) !== modeIn(after, path))
        files.push({ path, blob, status: before.has(path) ? "modified" : "added" });
    }
    for (const path of gone) files.push({ path, status: "removed" });
    return files.sort((one, other) => (one.path < other.path ? -1 : 1));
  }

  async commits(base: string, head: string): Promise<PullCommit[]> {
    const [excluded, included] = [this.#ancestors(base), this.#ancestors(head)];
    const own = [...this.#commits.values()].filter(({ id }) => included.has(id) && !excluded.has(id));
    const lower = (await this.#below?.commits(this.#footing(excluded), this.#footing(included))) ?? [];
    return [...lower, ...own.map(({ id, parents }) => ({ id, parents }))];
  }

  async history(start: string, path: string): Promise<Revision[]> {
    const revisions: Revision[] = [];
    let id: string | undefined = start;
    for (let commit = this.#commits.get(id); commit; commit = this.#commits.get(id ?? "")) {
      id = commit.parents[0];
      const earlier = id && (await this.tree(id)).get(path);
      if (earlier !== commit.tree.get(path)) revisions.push({ commit: commit.id, committedAt: commit.at });
    }
    return id ? [...revisions, ...(await this.#lower(id).history(id, path))] : revisions;
  }

  close() {
    this.#below?.close();
  }

  #copy(source: Tree) {
    const [tree, modes] = [new Map(source), new Map(this.#modes.get(source))];
    this.#modes.set(tree, modes);
    return { tree, modes };
  }

  #store(content: Buffer) {
    const id = sha1(Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]));
    this.#blobs.set(id, content);
    return id;
  }

  #lower(commit: string) {
    if (!this.#below) throw new Error(`The stand-in has no commit ${commit}.`);
    return this.#below;
  }

  /** The commit, its ancestors in memory, and the lower commits that those stand on. */
  #ancestors(commit: string) {
    const found = new Set([commit]);
    for (const id of found) for (const parent of this.#commits.get(id)?.parents ?? []) found.add(parent);
    return found;
  }

  #footing(ancestors: Set<string>) {
    return [...ancestors].find((id) => !this.#commits.has(id)) ?? "";
  }
}
