import * as z from "zod";
import type { Change, ChangedFile } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { COMPARED_FILES, type Comparison, diffEntrySchema } from "./comparison.ts";
import { notePlace } from "./files.ts";
import type { Source } from "./source.ts";
import { listRecursively } from "./trees.ts";

const MAX_CHANGED_FILES = 20_000;

interface Difference {
  files: ChangedFile[];
  /** The blob that each removed path held. */
  removed: Map<string, string>;
}

async function diffTrees(source: Source, from: string, to: string): Promise<Difference> {
  const [older, newer] = await Promise.all([listRecursively(source, from), listRecursively(source, to)]);
  const before = new Map(older.map((entry) => [entry.path, entry]));
  const files: ChangedFile[] = [];
  for (const { path, sha, mode } of newer) {
    const earlier = before.get(path);
    before.delete(path);
    if (earlier?.sha !== sha || earlier.mode !== mode)
      files.push({ path, status: earlier ? "modified" : "added", blob: sha });
  }
  return { files, removed: new Map([...before.values()].map(({ path, sha }) => [path, sha])) };
}

/** Pairs added files with removed ones, for which `originOf` names the candidate. */
function pairRenames(
  { files, removed }: Difference,
  originOf: (file: ChangedFile) => string | undefined,
): void {
  for (const file of files) {
    const previousPath = file.status === "added" && originOf(file);
    if (previousPath && removed.delete(previousPath))
      Object.assign(file, { status: "renamed", previousPath });
  }
}

function originsIn(listed: ChangedFile[]): (file: ChangedFile) => string | undefined {
  const origins = new Map(listed.map(({ path, previousPath }) => [path, previousPath]));
  return ({ path }) => origins.get(path);
}

/**
 * Past a comparison's cap the two trees decide what changed, since they are whole. GitHub's own lists only say
 * which files were renamed with edits. One that they do not reach counts as removed and added.
 */
async function largeChange(
  source: Source,
  head: string,
  comparison: Comparison,
  pull: number | null,
): Promise<ChangedFile[]> {
  const difference = await diffTrees(source, comparison.mergeBase, head);
  const { files, removed } = difference;
  pairRenames(difference, originsIn(comparison.files));
  const byBlob = new Map([...removed].map(([path, blob]) => [blob, path]));
  pairRenames(difference, ({ blob = "" }) => byBlob.get(blob));
  if (files.length + removed.size > MAX_CHANGED_FILES) {
    throw new EvidenceError("unreadable", `The pull request changes more than ${MAX_CHANGED_FILES} files.`);
  }
  if (pull !== null && removed.size > 0 && files.some(({ status }) => status === "added")) {
    const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}/files";
    pairRenames(
      difference,
      originsIn(
        await source.github.list(route, { ...source.names, pull_number: pull }, z.array(diffEntrySchema)),
      ),
    );
  }
  const removals = [...removed.keys()].map((path): ChangedFile => ({ path, status: "removed" }));
  return [...files, ...removals].sort((one, other) => (one.path < other.path ? -1 : 1));
}

/** `pull` is the number of the pull request whose head this is now, if it is one's. */
export async function readChange(
  source: Source,
  head: string,
  comparison: Comparison,
  pull: number | null,
): Promise<Change> {
  const { mergeBase } = comparison;
  // Keyed without the target branch's tip, so that an earlier head is described as it was when it was the head.
  const files = await source
    .cacheOf<ChangedFile[]>("change")
    .through(`${mergeBase}..${head}`, async () =>
      comparison.files.length < COMPARED_FILES
        ? comparison.files
        : largeChange(source, head, comparison, pull),
    );
  for (const { path, blob } of files) if (blob) notePlace(source, head, path, blob);
  return { mergeBase, files };
}
