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

export function snapshotAt(evidence: Evidence, commit: string): Snapshot {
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
