import { EvidenceError } from "../../text/evidence-error.ts";
import { normalizeText, type SourceFile } from "../../text/source-file.ts";
import type { Evidence } from "./evidence.ts";
import { MAX_FILE_BYTES, type TreeEntry } from "./facts.ts";

/** The repository at one commit. Reads started together share a round trip. */
export interface Snapshot {
  commit: string;
  read(path: string): Promise<SourceFile | null>;
  /** The first of several places where a file may be. */
  readFirst(paths: readonly string[]): Promise<SourceFile | null>;
  list(folder: string): Promise<TreeEntry[]>;
}

/** The repository at any commit. A file that is not text, or is too large, is `unreadable`. */
export function snapshotAt(evidence: Pick<Evidence, "file" | "tree">, commit: string): Snapshot {
  async function read(path: string): Promise<SourceFile | null> {
    const blob = await evidence.file(commit, path);
    if (!blob) return null;
    if (blob.text === null) {
      const message = `\`${path}\` is not UTF-8 text, or is over ${MAX_FILE_BYTES / 2 ** 20} MB.`;
      throw new EvidenceError("unreadable", message, { path, commit });
    }
    return { commit, path, blob: blob.id, text: normalizeText(blob.text) };
  }
  return {
    commit,
    read,
    readFirst: async (paths) => (await Promise.all(paths.map(read))).find((file) => file !== null) ?? null,
    list: (folder) => evidence.tree(commit, folder),
  };
}

/** Looks up the modes of paths, and lists each of their folders once. */
export function modesByFolder(
  paths: readonly string[],
  list: (folder: string) => Promise<ReadonlyMap<string, string>>,
): Promise<(string | null)[]> {
  const listings = new Map<string, ReturnType<typeof list>>();
  return Promise.all(
    paths.map(async (path) => {
      const cut = path.lastIndexOf("/");
      const folder = path.slice(0, Math.max(cut, 0));
      const listing = listings.get(folder) ?? list(folder);
      listings.set(folder, listing);
      return (await listing).get(path.slice(cut + 1)) ?? null;
    }),
  );
}
