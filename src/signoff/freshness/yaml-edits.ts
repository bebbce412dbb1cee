import { diffArrays } from "diff";
import type { PullContext } from "../../core/check.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { globMatcher } from "../../text/globs.ts";
import { normalizeText } from "../../text/source-file.ts";
import { isPlainlySame, mapVersions, sameEdits, type Versions } from "../../text/text-edits.ts";
import { entriesAt, fingerprint, itemsAt, nodeAt, textAt, type YamlNode } from "../../text/yaml-node.ts";
import type { YamlSource } from "../../text/yaml-parse.ts";
import { differingBlocks, splitYaml, type YamlBlock } from "../../text/yaml-split.ts";

/** Parsed, the versions of a longer file would not fit in a Worker's memory. Its lines are compared instead. */
const MAX_KEYED_YAML_LENGTH = 1_500_000;
/** Past this many added and removed entries, the change counts as different. */
const MAX_EDITED_ENTRIES = 1000;

export interface KeyDifference {
  keys: string[];
  line?: number;
}

type Nodes = Versions<YamlNode | undefined>;
type Files = Versions<YamlSource | null>;

function keysOf(nodes: Nodes): string[] {
  return [...new Set(Object.values(nodes).flatMap((node) => entriesAt(node).map(([key]) => key)))];
}

function differingKeys(nodes: Nodes, keys: string[]): KeyDifference[] {
  if (isPlainlySame(mapVersions(nodes, fingerprint))) return [];
  const here = [{ keys, line: nodes.head?.line }];
  const kind = nodes.head?.kind;
  if (!kind || kind !== nodes.signedHead?.kind) return here;
  if (kind === "map") {
    return keysOf(nodes).flatMap((key) =>
      differingKeys(
        mapVersions(nodes, (node) => nodeAt(node, key)),
        [...keys, key],
      ),
    );
  }
  if (kind === "scalar")
    return sameEdits(mapVersions(nodes, (node) => textAt(node)?.split("\n") ?? [])) ? [] : here;
  const lists = mapVersions(nodes, (node) => itemsAt(node));
  if (sameEdits(mapVersions(lists, (items) => items.map(fingerprint)))) return [];
  if (Object.values(lists).some((items) => items.length !== lists.head.length)) return here;
  return lists.head.flatMap((_, index) =>
    differingKeys(
      mapVersions(lists, (items) => items[index]),
      [...keys, String(index)],
    ),
  );
}

function blocksOf(file: YamlSource | null): YamlBlock[] {
  return file ? splitYaml(file).blocks : [];
}

/** The keys of a YAML map at which the two changes differ; null if the file is no map. */
function differingYamlKeys(files: Files): KeyDifference[] | null {
  if (Object.values(files).some((file) => file && splitYaml(file).kind !== "map")) return null;
  const maps = mapVersions(files, (file) => new Map(blocksOf(file).map((block) => [block.key ?? "", block])));
  return [...new Set(Object.values(maps).flatMap((map) => [...map.keys()]))].flatMap((key) => {
    const blocks = mapVersions(maps, (map) => map.get(key));
    if (isPlainlySame(mapVersions(blocks, (block) => block?.text))) return [];
    return differingKeys(
      mapVersions(blocks, (block) => block?.value()),
      [key],
    );
  });
}

/** Compares the entries that each change adds to and removes from a list, wherever they stand. */
function differingListEntries(files: Files, filledIn: string[]): KeyDifference[] | null {
  if (Object.values(files).some((file) => file && !["list", "empty"].includes(splitYaml(file).kind)))
    return null;
  function identity(block: YamlBlock, ignored: string[]): string {
    const node = block.value();
    if (node.kind !== "map") return fingerprint(node);
    return fingerprint({
      ...node,
      entries: new Map(entriesAt(node).filter(([key]) => !ignored.includes(key))),
    });
  }
  const signed = differingBlocks(blocksOf(files.signedBase), blocksOf(files.signedHead));
  const present = differingBlocks(blocksOf(files.base), blocksOf(files.head));
  // Only a new entry may be filled in: once old ones are rewritten, every field counts.
  const ignored = signed.removed.length === 0 ? filledIn : [];
  const summarize = ({ removed, added }: typeof signed): string =>
    JSON.stringify([removed, added].map((blocks) => blocks.map((block) => identity(block, ignored)).sort()));
  return summarize(signed) === summarize(present) ? [] : [{ keys: [], line: present.added[0]?.line }];
}

// Entries of a YAML file look alike, so a diff of all its lines may place one edit in several ways.
// These compare the bytes entry by entry, and do not parse them.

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
function sameKeyBytes(texts: Versions<string>): boolean {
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
    return isPlainlySame(mapVersions(lines, (each) => each.join("\n"))) || sameEdits(lines);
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
function sameEntryBytes(texts: Versions<string>, filledIn: readonly string[]): boolean {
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

/** Where two changes to a YAML file differ, by value and then by bytes. Null if it does not have the expected shape. */
export function compareYaml(
  context: PullContext,
  path: string,
  texts: Versions<string | null>,
): KeyDifference[] | null {
  const files = mapVersions(texts, (text) => (text === null ? null : { path, text: normalizeText(text) }));
  const raw = mapVersions(texts, (text) => text ?? "");
  const { "append-only-lists": lists, "filled-in": filledIn } = context.policy.freshness;
  try {
    const isList = globMatcher(lists)(path);
    if (!isList && Object.values(raw).some(({ length }) => length > MAX_KEYED_YAML_LENGTH)) return null;
    const keys = isList ? differingListEntries(files, filledIn) : differingYamlKeys(files);
    if (keys?.length !== 0) return keys;
    // Equal values are not enough: another reader may tell `3.10` from `3.1`, or know a tag.
    return (isList ? sameEntryBytes(raw, filledIn) : sameKeyBytes(raw)) ? [] : [{ keys: [] }];
  } catch (error) {
    if (error instanceof EvidenceError) return null;
    throw error;
  }
}
