import { diffArrays } from "diff";
import { mapVersions, sameEdits, type Versions } from "../../text/text-edits.ts";
import { isSettled } from "./yaml-edits.ts";

// Entries of a YAML file look alike, so a diff of all its lines may place one edit in several ways.
// These compare the bytes entry by entry, and do not parse them.

/** Past this many added and removed entries, the change counts as different. */
const MAX_EDITED_ENTRIES = 1000;

const BETWEEN_ENTRIES = /^(?:#|\s*$)/;

interface Entry {
  /** The line that starts it; empty for what stands before the first entry or after the last. */
  start: string;
  /** With the comments and blank lines above it. */
  lines: string[];
}

function entriesOf(text: string, starts: RegExp): Entry[] {
  const entries: Entry[] = [];
  let above: string[] = [];
  for (const line of text.split("\n")) {
    above.push(line);
    if (BETWEEN_ENTRIES.test(line)) continue;
    const last = entries.at(-1);
    if (last && !starts.test(line)) for (const each of above) last.lines.push(each);
    else entries.push({ start: line, lines: above });
    above = [];
  }
  return [...entries, { start: "", lines: above }];
}

/** Whether both changes make the same edits to the bytes of a map. */
export function sameKeyBytes(texts: Versions<string>): boolean {
  if (sameEdits(mapVersions(texts, (text) => text.split("\n")))) return true;
  if (texts.signedBase === texts.base) return false;
  const keyOf = ({ start }: Entry): string => start.split(/:(?:\s|$)/, 1)[0] ?? "";
  const lists = mapVersions(texts, (text) => entriesOf(text, /^[^\s-]/));
  const maps = mapVersions(lists, (entries) => new Map(entries.map((entry) => [keyOf(entry), entry.lines])));
  const repeatsKeys = Object.values(lists).some(
    (entries) => new Set(entries.map(keyOf)).size < entries.length,
  );
  const order = mapVersions(lists, (entries) =>
    entries.map(keyOf).filter((key) => maps.signedHead.has(key) && maps.head.has(key)),
  );
  if (repeatsKeys || order.signedHead.join("\n") !== order.head.join("\n")) return false;
  return [...new Set(Object.values(maps).flatMap((map) => [...map.keys()]))].every((key) => {
    const lines = mapVersions(maps, (map) => map.get(key) ?? []);
    return isSettled(mapVersions(lines, (each) => each.join("\n"))) || sameEdits(lines);
  });
}

/** An entry of a list without the blank lines above it, which merges add and drop, and without some fields. */
function entryText(lines: string[], ignored: readonly string[] = []): string {
  const first = lines.findIndex((line) => line.trim() !== "");
  const isIgnored = (line: string): boolean =>
    ignored.includes(/^[- ] (?<key>[^\s:]+):/.exec(line)?.groups?.key ?? "");
  return first < 0
    ? ""
    : lines
        .slice(first)
        .filter((line) => !isIgnored(line))
        .join("\n");
}

/** Whether both changes add and remove the same bytes in a list. New entries may move, and have fields filled in. */
export function sameEntryBytes(texts: Versions<string>, filledIn: readonly string[]): boolean {
  const lists = mapVersions(texts, (text) => entriesOf(text, /^-(?:\s|$)/));
  function editsOf(before: Entry[], after: Entry[]): string | undefined {
    const [old, now] = [
      before.map(({ lines }) => entryText(lines)),
      after.map(({ lines }) => entryText(lines)),
    ];
    const parts = diffArrays(old, now, { maxEditLength: MAX_EDITED_ENTRIES });
    const removed = parts?.flatMap((part) => (part.removed ? part.value : []));
    const added = parts?.flatMap((part) => (part.added ? part.value : []));
    const filled = added?.map((text) => entryText(text.split("\n"), filledIn));
    return parts && JSON.stringify([removed, filled?.sort()]);
  }
  const signed = editsOf(lists.signedBase, lists.signedHead);
  return signed !== undefined && signed === editsOf(lists.base, lists.head);
}
