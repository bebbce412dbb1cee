import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { LRUCache } from "lru-cache";
import { MAX_REVISIONS } from "../core/evidence/evidence.ts";
import {
  type ChangedFile,
  type CommitMessage,
  type FileBlob,
  MAX_FILE_BYTES,
  type PullCommit,
  type Revision,
  type TreeEntry,
} from "../core/evidence/facts.ts";
import { modesByFolder } from "../core/evidence/snapshot.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { code, shortCommit } from "../text/phrases.ts";
import { type GitObject, ObjectReader } from "./object-reader.ts";
import { childOf, listsFile, modesIn, TreeReader } from "./tree-reader.ts";

// A partial clone would otherwise fetch what it lacks, and a local run uses no network.
const ENV = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_LITERAL_PATHSPECS: "1", LC_ALL: "C" };
const STATUSES: Record<string, ChangedFile["status"]> = { A: "added", D: "removed", R: "renamed" };
const MAX_STEPS_TO_KNOWN_HISTORY = 50;

function lines(output: string): string[] {
  return output.split("\n").filter(Boolean);
}

function leavesTheTree(path: string): boolean {
  return path.split("/").some((part) => part === "" || part === "." || part === "..");
}

/** Null for a file that is too large, or that git would take for binary. */
export function textOf(content: Buffer): string | null {
  return content.length <= MAX_FILE_BYTES && !content.subarray(0, 8000).includes(0)
    ? content.toString()
    : null;
}

/** A local git repository, bare or not. Close it when done. */
export class Clone {
  readonly directory: string;
  readonly #blobs = new LRUCache<string, FileBlob>({
    maxSize: 32 * 2 ** 20,
    sizeCalculation: (blob) => (blob.text?.length ?? 0) + 1,
  });
  readonly #trees = new TreeReader(async (id) => {
    const tree = await this.#objects.read(id);
    if (!tree) throw new EvidenceError("unreadable", `The clone lacks the tree ${shortCommit(id)}.`);
    return tree;
  });
  /** By path, and then by commit. */
  readonly #histories = new Map<string, Map<string, Promise<Revision[]>>>();
  #reader: ObjectReader | null = null;
  #closed = false;

  constructor(directory: string) {
    this.directory = directory;
  }

  async git(...args: string[]): Promise<string> {
    try {
      const { stdout } = await promisify(execFile)("git", ["-C", this.directory, ...args], {
        env: ENV,
        maxBuffer: 2 ** 28,
      });
      return stdout;
    } catch (error) {
      const said = error instanceof Error ? ("stderr" in error && String(error.stderr)) || error.message : "";
      const reason = lines(said)[0]?.replace(/^fatal: /, "");
      throw new EvidenceError("unreadable", `git ${args[0]} failed in ${this.directory}: ${reason}`);
    }
  }

  get #objects(): ObjectReader {
    // A check that gave up early may still have reads under way. They must not start git again.
    if (this.#closed) throw new EvidenceError("unreadable", "The clone has been closed.");
    this.#reader ??= new ObjectReader(this.directory, ENV);
    return this.#reader;
  }

  /** The id of the commit that a branch, tag or id names. */
  async resolve(ref: string): Promise<string> {
    const object = await this.#objects.read(`${ref}^{commit}`).catch(async (error: unknown) => {
      await this.git("rev-parse", "--git-dir");
      throw error;
    });
    if (!object) throw new EvidenceError("unreadable", `The clone has no commit ${code(ref)}.`);
    return object.id;
  }

  /** Git reads requests line by line, so a name with a line break is looked up in its folder. */
  async #objectAt(commit: string, path: string): Promise<GitObject | null> {
    if (!/[\n\r]/.test(path)) return this.#objects.read(`${commit}:${path}`);
    const entry = await this.#entryAt(commit, path);
    return entry ? this.#objects.read(entry.id) : null;
  }

  async #entryAt(commit: string, path: string): Promise<{ id: string; mode: string } | undefined> {
    const cut = path.lastIndexOf("/");
    const folder = await this.#objectAt(commit, path.slice(0, Math.max(cut, 0)));
    return folder?.type === "tree" ? childOf(folder, path.slice(cut + 1)) : undefined;
  }

  async file(commit: string, path: string): Promise<FileBlob | null> {
    const object = leavesTheTree(path) ? null : await this.#objectAt(commit, path);
    if (!object) await this.#confirmAbsent(commit, path);
    if (object?.type !== "blob") return null;
    const blob = this.#blobs.get(object.id) ?? { id: object.id, text: textOf(object.content) };
    this.#blobs.set(object.id, blob);
    return blob;
  }

  /** Git says "missing" too of a commit that it lacks, and of a file that a partial clone left out. */
  async #confirmAbsent(commit: string, path: string): Promise<void> {
    const cut = path.lastIndexOf("/");
    const folder = leavesTheTree(path) ? null : await this.#objectAt(commit, path.slice(0, Math.max(cut, 0)));
    if (!folder) await this.resolve(commit);
    else if (folder.type === "tree" && listsFile(folder, path.slice(cut + 1)))
      throw new EvidenceError("unreadable", `The clone lacks the content of ${code(path)}. Is it partial?`);
  }

  async tree(commit: string, folder: string): Promise<TreeEntry[]> {
    const path = folder.replace(/\/$/, "");
    const id = await this.resolve(commit);
    const object = path && leavesTheTree(path) ? null : await this.#objectAt(id, path);
    return object?.type === "tree" ? [...(await this.#trees.files(object.id, path && `${path}/`))] : [];
  }

  /** The mode of each path, such as `100644`; null where the commit has no such file. */
  async modes(commit: string, paths: readonly string[]): Promise<(string | null)[]> {
    const id = await this.resolve(commit);
    return modesByFolder(paths, async (folder) => {
      const object = await this.#objectAt(id, folder);
      return object?.type === "tree" ? modesIn(object) : new Map();
    });
  }

  /** The commits that changed a path, newest first, following first parents. */
  async history(commit: string, path: string): Promise<Revision[]> {
    const id = await this.resolve(commit);
    const known = this.#histories.get(path) ?? new Map<string, Promise<Revision[]>>();
    const history =
      known.get(id) ??
      (known.size > 0 ? this.#ancestorsHistory(id, path, known) : Promise.resolve(null)).then(
        (revisions) => revisions ?? this.#logOf(id, path),
      );
    this.#histories.set(path, known.set(id, history));
    return [...(await history)];
  }

  /** An audit asks at one commit after another, and the answer stays the same until the path changes. */
  async #ancestorsHistory(
    commit: string,
    path: string,
    known: ReadonlyMap<string, Promise<Revision[]>>,
  ): Promise<Revision[] | null> {
    const entry = !leavesTheTree(path) && (await this.#entryAt(commit, path));
    if (!entry) return null;
    for (let [id, steps] = [commit, 0]; steps < MAX_STEPS_TO_KNOWN_HISTORY; steps++) {
      const [parent] = await this.#parentsOf(id);
      const before = parent && (await this.#entryAt(parent, path));
      if (!parent || !before || before.id !== entry.id || before.mode !== entry.mode) break;
      if (known.has(parent)) return (await known.get(parent)) ?? null;
      id = parent;
    }
    return null;
  }

  async #logOf(commit: string, path: string): Promise<Revision[]> {
    const output = await this.git(
      "log",
      "--first-parent",
      `-${MAX_REVISIONS}`,
      "--format=%H %ct",
      commit,
      "--",
      path,
    );
    return lines(output).map((line) => {
      const [id = "", seconds] = line.split(" ");
      return { commit: id, committedAt: new Date(Number(seconds) * 1000).toISOString() };
    });
  }

  /** An audit compares each merge with its parent, which needs no process to walk the history. */
  async #parentsOf(commit: string): Promise<string[]> {
    const [header = ""] = (await this.#objects.read(commit))?.content.toString("latin1").split("\n\n") ?? [];
    return header.match(/(?<=^parent )\w+$/gm) ?? [];
  }

  async mergeBase(base: string, head: string): Promise<string> {
    if ((await this.#parentsOf(head)).includes(base)) return base;
    const output = await this.git("merge-base", "--end-of-options", base, head).catch(() => {
      const message = `${shortCommit(base)} and ${shortCommit(head)} share no history. Is the clone shallow?`;
      throw new EvidenceError("unreadable", message);
    });
    return output.trim();
  }

  async changedFiles(from: string, to: string): Promise<ChangedFile[]> {
    // Starting a process costs more than comparing the trees of most changes. Git reports what cannot be read.
    const files = await this.#trees.editsAndAdditions(`${from}^{tree}`, `${to}^{tree}`).catch(() => null);
    return files ?? this.#diffOf(from, to);
  }

  async #diffOf(from: string, to: string): Promise<ChangedFile[]> {
    const output = await this.git(
      "diff-tree",
      "-r",
      "-z",
      "--find-renames",
      "-l5000",
      "--end-of-options",
      from,
      to,
    );
    const fields = output.split("\0").reverse();
    const files: ChangedFile[] = [];
    for (let header = fields.pop(); header; header = fields.pop()) {
      const [, , , blob, letters = ""] = header.split(" ");
      const status = STATUSES[letters.charAt(0)] ?? "modified";
      const renamed = status === "renamed" ? { previousPath: fields.pop() } : {};
      files.push({ path: fields.pop() ?? "", status, ...renamed, ...(status === "removed" ? {} : { blob }) });
    }
    return files;
  }

  async commits(base: string, head: string): Promise<PullCommit[]> {
    if ((await this.#parentsOf(head)).join() === base) return [{ id: head, parents: [base] }];
    const output = await this.git(
      "rev-list",
      "--reverse",
      "--topo-order",
      "--parents",
      "--end-of-options",
      `${base}..${head}`,
    );
    return lines(output).map((line) => {
      const [id = "", ...parents] = line.split(" ");
      return { id, parents };
    });
  }

  async commitMessages(base: string, head: string): Promise<CommitMessage[]> {
    const output = await this.git(
      "log",
      "-z",
      "--reverse",
      "--topo-order",
      "--no-show-signature",
      "--encoding=UTF-8",
      "--format=%H %P%n%an%n%ae%n%B",
      "--end-of-options",
      `${base}..${head}`,
    );
    return output
      .split("\0")
      .filter(Boolean)
      .map((record) => {
        const [ids = "", name = "", email = "", ...message] = record.split("\n");
        const [id = "", ...parents] = ids.trim().split(" ");
        return { id, parents, author: { name, email }, message: message.join("\n").trimEnd() };
      });
  }

  /** Where `origin` points, if that is a repository on a GitHub server. */
  async origin(): Promise<{ serverUrl: string; repository: string } | null> {
    const url = await this.git("config", "--get", "remote.origin.url").catch(() => "");
    const parts =
      /^(?:\w+:\/\/)?(?:[^@/]+@)?(?<host>[\w.-]*github[\w.-]*)(?::\d+)?[:/](?<name>[\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(
        url.trim(),
      )?.groups;
    return parts?.name ? { serverUrl: `https://${parts.host}`, repository: parts.name } : null;
  }

  close(): void {
    this.#reader?.close();
    this.#closed = true;
  }
}

/** Opens a clone for as long as `use` runs. */
export async function withClone<Result>(
  directory: string,
  use: (clone: Clone) => Promise<Result>,
): Promise<Result> {
  const clone = new Clone(directory);
  try {
    return await use(clone);
  } finally {
    clone.close();
  }
}
