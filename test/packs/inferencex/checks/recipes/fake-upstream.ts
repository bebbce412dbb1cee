import { createHash } from "node:crypto";
import type { Evidence } from "../../../../../src/core/evidence/evidence.ts";
import type { LinkedPull } from "../../../../../src/core/evidence/facts.ts";

type Files = Record<string, string>;

/** Another repository: its default branch, and pull requests by number with the files that each leaves. */
export function upstreamEvidence(
  published: Files,
  pulls: Record<number, { state: LinkedPull["state"]; files: Files }> = {},
): Partial<Evidence> {
  const at = (ref: string): Files => ({ ...published, ...pulls[Number(ref)]?.files });
  const id = (text: string) => createHash("sha1").update(text).digest("hex");
  return {
    async linkedPull(_repository, number) {
      if (!pulls[number]) return null;
      const { state, files } = pulls[number];
      const mergedAt = state === "merged" ? "2026-01-01T00:00:00.000Z" : null;
      return { state, mergedAt, commit: String(number), paths: Object.keys(files) };
    },
    upstreamFile: async (_repository, ref, path) =>
      path in at(ref) ? { id: id(at(ref)[path]), text: at(ref)[path] } : null,
    upstreamTree: async (_repository, ref, folder) =>
      Object.entries(at(ref))
        .filter(([path]) => path.startsWith(folder))
        .map(([path, text]) => ({ path, blob: id(text) })),
  };
}
