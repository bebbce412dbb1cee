import { diffArrays } from "diff";

/** A file before and after a change, as the signer saw it and as it is now. */
export interface Versions<Value> {
  signedBase: Value;
  signedHead: Value;
  base: Value;
  head: Value;
}

/** Past this many differing lines a diff is given up, and the change counts as different. */
const MAX_EDITED_LINES = 4000;

export interface Hunk {
  /** The index, in the earlier version, of the first line that it replaces or stands before. */
  start: number;
  removed: string[];
  added: string[];
}

function hunksOf(before: string[], after: string[]): Hunk[] | null {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITED_LINES });
  if (!parts) return null;
  const hunks: Hunk[] = [];
  let open: Hunk | null = null;
  let index = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (!open) hunks.push({ start: index, removed: [], added: [] });
      open = hunks.at(-1) ?? null;
      if (open) open[added ? "added" : "removed"] = value;
    } else {
      open = null;
    }
    if (!added) index += value.length;
  }
  return hunks;
}

/** Where a place of the old base may be in the new one: a range, if the target branch edited right there. */
function movedPlace(start: number, baseHunks: Hunk[]): [first: number, last: number] {
  let shift = 0;
  for (const hunk of baseHunks) {
    if (hunk.start > start) break;
    if (hunk.start + hunk.removed.length >= start)
      return [hunk.start + shift, hunk.start + shift + hunk.added.length];
    shift += hunk.added.length - hunk.removed.length;
  }
  return [start + shift, start + shift];
}

/** Neither change touches the value, or both make the same of it, or the target branch now has what was signed. */
export function isPlainlySame({ signedBase, signedHead, base, head }: Versions<unknown>): boolean {
  const untouched = signedBase === signedHead && base === head;
  return untouched || (signedHead === head && (signedBase === base || base === head));
}

/** Whether both changes make the same edits, in order, at places that correspond. */
export function sameEdits({ signedBase, signedHead, base, head }: Versions<string[]>): boolean {
  const signed = hunksOf(signedBase, signedHead);
  const present = hunksOf(base, head);
  const baseHunks = hunksOf(signedBase, base);
  if (!signed || !present || !baseHunks || signed.length !== present.length) return false;
  const content = ({ removed, added }: Hunk): string => JSON.stringify([removed, added]);
  return signed.every((hunk, index) => {
    const twin = present[index];
    const [first, last] = movedPlace(hunk.start, baseHunks);
    return twin !== undefined && content(twin) === content(hunk) && twin.start >= first && twin.start <= last;
  });
}

/** Converts each of the four versions. */
export function mapVersions<From, To>(versions: Versions<From>, convert: (value: From) => To): Versions<To> {
  const { signedBase, signedHead, base, head } = versions;
  return {
    signedBase: convert(signedBase),
    signedHead: convert(signedHead),
    base: convert(base),
    head: convert(head),
  };
}
