import type { PullContext } from "../../core/check.ts";
import type { ChangedFile, FileBlob } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { globMatcher } from "../../text/globs.ts";
import { code } from "../../text/phrases.ts";
import { normalizeText, type SourceFile } from "../../text/source-file.ts";
import { mapVersions, sameEdits, type Versions } from "../../text/text-edits.ts";
import { differingListEntries, differingYamlKeys, type KeyDifference } from "./yaml-edits.ts";

export interface Difference {
  /** A clause, such as "`run.sh` is edited differently". */
  what: string;
  path?: string;
  line?: number;
  /** Nothing is known to differ, but the post cannot be tied to a commit. */
  unbound?: boolean;
}

/** Files are compared this many at a time, which bounds memory, until enough differences are known to name. */
const FILES_AT_ONCE = 25;
const DIFFERENCES_WORTH_NAMING = 5;

interface Pair {
  path: string;
  signed?: ChangedFile;
  present?: ChangedFile;
}

function compareYaml(
  context: PullContext,
  path: string,
  blobs: Versions<FileBlob | null>,
): KeyDifference[] | null {
  const files = mapVersions(
    blobs,
    (blob): SourceFile | null =>
      blob && { commit: "", path, blob: blob.id, text: normalizeText(blob.text ?? "") },
  );
  const { "append-only-lists": lists, "filled-in": filledIn } = context.policy.freshness;
  try {
    if (globMatcher(lists)(path)) return differingListEntries(files, filledIn);
    const keys = differingYamlKeys(files);
    // On one base, two different files are two different changes, even where only the layout differs.
    return keys?.length === 0 && blobs.signedBase?.id === blobs.base?.id ? [{ keys: [] }] : keys;
  } catch (error) {
    if (error instanceof EvidenceError) return null;
    throw error;
  }
}

function compareBlobs(context: PullContext, path: string, blobs: Versions<FileBlob | null>): Difference[] {
  const { signedBase, signedHead, base, head } = mapVersions(blobs, (blob) => blob?.id);
  if (signedHead === head && (signedBase === base || base === head)) return [];
  const edited = [{ what: `${code(path)} is edited differently`, path }];
  if (!head || !signedHead || Object.values(blobs).some((blob) => blob?.text === null)) return edited;
  const keys = /\.ya?ml$/.test(path) ? compareYaml(context, path, blobs) : null;
  if (!keys) return sameEdits(mapVersions(blobs, (blob) => blob?.text?.split("\n") ?? [])) ? [] : edited;
  return keys.map(({ keys: names, line }) => ({
    what:
      names.length > 0
        ? `${code(names.join("."))} differs in ${code(path)}`
        : `${code(path)} is edited differently`,
    path,
    line,
  }));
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
  const baseIsMoot = commits.signedBase === commits.base || present?.status === "added";
  if (isKnownSame && baseIsMoot && (present?.blob || present?.status === "removed")) return [];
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

/** Compares the change as it was at an earlier head with the change now, each against its own merge base. */
export async function differencesFrom(context: PullContext, signedHead: string): Promise<Difference[]> {
  const earlier = await context.evidence.change(signedHead);
  const commits = {
    signedBase: earlier.mergeBase,
    signedHead,
    base: context.base.commit,
    head: context.head.commit,
  };
  const pairs = new Map<string, Pair>(
    earlier.files.map((signed) => [signed.path, { path: signed.path, signed }]),
  );
  for (const present of context.files)
    pairs.set(present.path, { ...pairs.get(present.path), path: present.path, present });

  const waiting = [...pairs.values()];
  const differences: Difference[] = [];
  while (waiting.length > 0 && differences.length < DIFFERENCES_WORTH_NAMING) {
    const compared = await Promise.all(
      waiting.splice(0, FILES_AT_ONCE).map((pair) => comparePair(context, commits, pair)),
    );
    differences.push(...compared.flat());
  }
  return differences;
}
