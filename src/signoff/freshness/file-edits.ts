import type { PullContext } from "../../core/check.ts";
import type { ChangedFile, FileBlob } from "../../core/evidence/facts.ts";
import { code } from "../../text/phrases.ts";
import { isPlainlySame, mapVersions, sameEdits, type Versions } from "../../text/text-edits.ts";
import { compareYaml } from "./yaml-edits.ts";

export interface Difference {
  /** A clause, such as "`run.sh` is edited differently". */
  what: string;
  path?: string;
  line?: number;
  /** Nothing is known to differ, but the post cannot be tied to a commit. */
  isCommitUnknown?: boolean;
}

/** Files are compared this many at a time, which bounds memory, until enough differences are known to name. */
const FILES_AT_ONCE = 25;
const DIFFERENCES_WORTH_NAMING = 5;

interface Pair {
  path: string;
  signed?: ChangedFile;
  present?: ChangedFile;
}

/** Bytes that are not UTF-8 all decode to U+FFFD, so such a text does not show whether they changed. */
function isExactText(blob: FileBlob | null): boolean {
  return blob === null || (blob.text !== null && !blob.text.includes("\uFFFD"));
}

function compareBlobs(context: PullContext, path: string, blobs: Versions<FileBlob | null>): Difference[] {
  const ids = mapVersions(blobs, (blob) => blob?.id);
  if (isPlainlySame(ids)) return [];
  const edited = { what: `${code(path)} is edited differently`, path };
  if (!ids.head || !ids.signedHead || !Object.values(blobs).every(isExactText)) return [edited];
  const texts = mapVersions(blobs, (blob) => blob?.text ?? null);
  const keys = /\.ya?ml$/.test(path) ? compareYaml(context, path, texts) : null;
  if (!keys) return sameEdits(mapVersions(texts, (text) => text?.split("\n") ?? [])) ? [] : [edited];
  return keys.map(({ keys: names, line }) =>
    names.length > 0
      ? { what: `${code(names.join("."))} differs in ${code(path)}`, path, line }
      : { ...edited, line },
  );
}

const MODE_NAMES: Record<string, string> = {
  100644: "not executable",
  100755: "executable",
  120000: "a symbolic link",
  160000: "a submodule",
};

/** The run bit and the kind of a file are not part of its blob. */
async function compareModes(
  { evidence }: PullContext,
  commits: Versions<string>,
  pairs: Pair[],
): Promise<Difference[]> {
  const paths = pairs.map(({ path }) => path);
  const [signedBase, signedHead, base, head] = await Promise.all([
    evidence.modes(
      commits.signedBase,
      pairs.map(({ path, signed }) => signed?.previousPath ?? path),
    ),
    evidence.modes(commits.signedHead, paths),
    evidence.modes(
      commits.base,
      pairs.map(({ path, present }) => present?.previousPath ?? path),
    ),
    evidence.modes(commits.head, paths),
  ]);
  return paths.flatMap((path, index) => {
    const modes = mapVersions({ signedBase, signedHead, base, head }, (all) => all[index]);
    const now = MODE_NAMES[modes.head ?? ""] ?? "of another kind";
    return isPlainlySame(modes) ? [] : [{ what: `${code(path)} is now ${now}`, path }];
  });
}

async function comparePair(
  context: PullContext,
  commits: Versions<string>,
  { path, signed, present }: Pair,
): Promise<Difference[]> {
  const isKnownSame =
    signed?.status === present?.status &&
    signed?.previousPath === present?.previousPath &&
    signed?.blob === present?.blob;
  const baseDoesNotMatter = commits.signedBase === commits.base || present?.status === "added";
  if (isKnownSame && baseDoesNotMatter && (present?.blob || present?.status === "removed")) return [];
  if (signed && present && signed.previousPath !== present.previousPath) {
    return [{ what: `${code(path)} is renamed differently`, path }];
  }
  const [signedBase, signedHead, base, head] = await Promise.all([
    context.evidence.file(commits.signedBase, signed?.previousPath ?? path),
    context.evidence.file(commits.signedHead, path),
    context.evidence.file(commits.base, present?.previousPath ?? path),
    context.evidence.file(commits.head, path),
  ]);
  if (!signed) return [{ what: `${code(path)} is now ${present?.status} too`, path }];
  // A submodule is listed as changed, but has no blob to compare.
  if (present && present.status !== "removed" && !head) {
    return isKnownSame && present.blob ? [] : [{ what: `${code(path)} cannot be compared`, path }];
  }
  const differences = compareBlobs(context, path, { signedBase, signedHead, base, head });
  const isDropped = !present && (differences.length > 0 || (!signedBase && !signedHead));
  return isDropped ? [{ what: `${code(path)} is no longer changed` }] : differences;
}

/** Compares the change as it was at an earlier head with `files`, the change now, each against its own merge base. */
export async function differencesFrom(
  context: PullContext,
  files: readonly ChangedFile[],
  signedHead: string,
  target?: string,
): Promise<Difference[]> {
  const { evidence } = context;
  const earlier = await (target ? evidence.change(signedHead, target) : evidence.change(signedHead));
  const commits = {
    signedBase: earlier.mergeBase,
    signedHead,
    base: context.base.commit,
    head: context.head.commit,
  };
  if (commits.signedBase === commits.base && signedHead === commits.head) return [];
  const pairs = new Map<string, Pair>(
    earlier.files.map((signed) => [signed.path, { path: signed.path, signed }]),
  );
  for (const present of files)
    pairs.set(present.path, { ...pairs.get(present.path), path: present.path, present });

  const waiting = [...pairs.values()];
  const differences: Difference[] = [];
  while (waiting.length > 0 && differences.length < DIFFERENCES_WORTH_NAMING) {
    const compared = await Promise.all(
      waiting.splice(0, FILES_AT_ONCE).map((pair) => comparePair(context, commits, pair)),
    );
    differences.push(...compared.flat());
  }
  return differences.length > 0 ? differences : compareModes(context, commits, [...pairs.values()]);
}
