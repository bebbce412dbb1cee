import { type ChangedFile, isUnreadable } from "../../../../engine/pack-api.ts";
import type { Patch } from "./patch.ts";
import type { Scanner } from "./scanner.ts";

export interface Scanned {
  file: ChangedFile;
  patches: Patch[];
}

export interface NewPatch extends Patch {
  /** Its own code was there before; what is new is that the scanned file reaches it. */
  reused: boolean;
}

/** A base that cannot be read excuses nothing, but one that cannot be fetched is waited for. */
function scanBase(base: Scanner, path: string): Promise<Patch[]> {
  return base.scan(path).catch((error: unknown) => {
    if (isUnreadable(error)) return [];
    throw error;
  });
}

/** Tells whether these patches hold all that another one does. */
export function covering(patches: readonly Patch[]): (patch: Patch) => boolean {
  // The writes of one program share its content, which may be long.
  const linesOf = (chosen: readonly Patch[]): Set<string> =>
    new Set([...new Set(chosen.map(({ content }) => content))].flat());
  const lines = {
    fail: linesOf(patches.filter(({ level }) => level === "fail")),
    judgement: linesOf(patches),
  };
  return ({ level, content }) => content.every((line) => lines[level].has(line));
}

/** Tells whether a patch left this file for a helper that the file now calls. */
function extractedFrom({ file, patches, before }: Scanned & { before: Patch[] }): (patch: Patch) => boolean {
  const { path, previousPath = path } = file;
  const had = covering(before.filter((each) => each.path === previousPath));
  const has = covering(patches.filter((each) => each.path === path));
  const helpers = new Set(patches.map((each) => each.path));
  return (patch) => helpers.has(patch.path) && had(patch) && !has(patch);
}

/**
 * The patches that the change brings. One that a file already had is not new, however it is indented or guarded,
 * and neither is one that left another file of the change. A copy is.
 */
export async function newPatches(
  scanned: readonly Scanned[],
  base: Scanner,
  isActive: (path: string) => boolean,
  changed: ReadonlySet<string>,
): Promise<NewPatch[]> {
  const earlier = async ({ path, previousPath = path, status }: ChangedFile): Promise<Patch[]> =>
    status === "added" || !isActive(previousPath) ? [] : scanBase(base, previousPath);
  const gains = scanned.map(async ({ file, patches }) => {
    const wasThere = covering(patches.length > 0 ? await earlier(file) : []);
    return patches
      .filter((each) => !wasThere(each))
      .map((each) => ({ each, isOwn: each.path === file.path }));
  });
  const gained = (await Promise.all(gains)).flat();
  if (gained.length === 0) return [];
  const sides = await Promise.all(
    scanned.map(async (side) => ({ ...side, before: await earlier(side.file) })),
  );
  const hasMoved = covering(
    sides.flatMap(({ before, patches }) => {
      const stays = covering(patches);
      return before.filter((each) => !stays(each));
    }),
  );
  const oldIn = new Map(sides.map(({ file, before }) => [file.path, covering(before)]));
  const extractions = sides.filter(({ before }) => before.length > 0).map(extractedFrom);
  // Only the helper is excused: another file that calls it gains the patch.
  return gained
    .filter(({ each, isOwn }) => !hasMoved(each) && !(isOwn && extractions.some((left) => left(each))))
    .map(({ each }) => ({
      ...each,
      reused: !changed.has(each.path) || (oldIn.get(each.path)?.(each) ?? false),
    }));
}
