import { mapVersions, sameEdits, type Versions } from "../../text/text-edits.ts";
import { entriesAt, fingerprint, itemsAt, nodeAt, textAt, type YamlNode } from "../../text/yaml-node.ts";
import type { YamlSource } from "../../text/yaml-parse.ts";
import { differingBlocks, splitYaml, type YamlBlock } from "../../text/yaml-split.ts";

export interface KeyDifference {
  keys: string[];
  line?: number;
}

type Nodes = Versions<YamlNode | undefined>;
type Files = Versions<YamlSource | null>;

function keysOf(nodes: Nodes): string[] {
  return [...new Set(Object.values(nodes).flatMap((node) => entriesAt(node).map(([key]) => key)))];
}

/** Neither change touches the value, or both make the same of it, or the target branch now has what was signed. */
export function isSettled({ signedBase, signedHead, base, head }: Versions<unknown>): boolean {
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

function blocksOf(file: YamlSource | null): YamlBlock[] {
  return file ? splitYaml(file).blocks : [];
}

/** The keys of a YAML map at which the two changes differ; null if the file is no map. */
export function differingYamlKeys(files: Files): KeyDifference[] | null {
  if (Object.values(files).some((file) => file && splitYaml(file).kind !== "map")) return null;
  const maps = mapVersions(files, (file) => new Map(blocksOf(file).map((block) => [block.key ?? "", block])));
  return [...new Set(Object.values(maps).flatMap((map) => [...map.keys()]))].flatMap((key) => {
    const blocks = mapVersions(maps, (map) => map.get(key));
    if (isSettled(mapVersions(blocks, (block) => block?.text))) return [];
    return differingKeys(
      mapVersions(blocks, (block) => block?.value()),
      [key],
    );
  });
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
