import type { SourceFile } from "../../text/source-file.ts";
import { mapVersions, sameEdits, type Versions } from "../../text/text-edits.ts";
import { entriesAt, fingerprint, itemsAt, nodeAt, textAt, type YamlNode } from "../../text/yaml-node.ts";
import { differingBlocks, splitYaml, type YamlBlock } from "../../text/yaml-split.ts";

export interface KeyDifference {
  keys: string[];
  line?: number;
}

type Nodes = Versions<YamlNode | undefined>;
type Files = Versions<SourceFile | null>;

function keysOf(nodes: Nodes): string[] {
  return [...new Set(Object.values(nodes).flatMap((node) => entriesAt(node).map(([key]) => key)))];
}

function isSettled({ signedBase, signedHead, base, head }: Versions<string | undefined>): boolean {
  const untouched = signedBase === signedHead && base === head;
  return untouched || (signedHead === head && (signedBase === base || base === head));
}

function differingKeys(nodes: Nodes, keys: string[]): KeyDifference[] {
  if (isSettled(mapVersions(nodes, fingerprint))) return [];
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

function blocksOf(file: SourceFile | null): YamlBlock[] {
  return file ? splitYaml(file).blocks : [];
}

function commentsOf(file: SourceFile | null): string[] {
  return file?.text.match(/(?<=^|\s)#.*$/gm) ?? [];
}

function addedComments(before: SourceFile | null, after: SourceFile | null): Set<string> {
  const known = new Set(commentsOf(before));
  return new Set(commentsOf(after).filter((comment) => !known.has(comment)));
}

/** The keys of a YAML map at which the two changes differ; null if the file is no map. */
export function differingYamlKeys(files: Files): KeyDifference[] | null {
  if (Object.values(files).some((file) => file && splitYaml(file).kind !== "map")) return null;
  const maps = mapVersions(files, (file) => new Map(blocksOf(file).map((block) => [block.key ?? "", block])));
  const differences = [...new Set(Object.values(maps).flatMap((map) => [...map.keys()]))].flatMap((key) => {
    const blocks = mapVersions(maps, (map) => map.get(key));
    if (isSettled(mapVersions(blocks, (block) => block?.text))) return [];
    return differingKeys(
      mapVersions(blocks, (block) => block?.value()),
      [key],
    );
  });
  if (differences.length > 0) return differences;
  const signedComments = addedComments(files.signedBase, files.signedHead);
  return [...addedComments(files.base, files.head)].every((comment) => signedComments.has(comment))
    ? []
    : [{ keys: [] }];
}

/** Compares the entries that each change adds to and removes from a list, wherever they stand. */
export function differingListEntries(files: Files, filledIn: string[]): KeyDifference[] | null {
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
