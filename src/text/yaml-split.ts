import { entriesAt, fingerprint, itemsAt, nodeAt, type RepeatedKey, type YamlNode } from "./yaml-node.ts";
import { parseYaml, parseYamlPart, screenYaml, type YamlSource } from "./yaml-parse.ts";

/** One key of a top-level map, or one item of a top-level list. */
export interface YamlBlock {
  /** Null for an item of a list. */
  key: string | null;
  line: number;
  /** Blocks with equal text have equal values, and it holds every plain word of the value. */
  text: string;
  /** Parsed on first use. Throws like `parseYaml`. */
  value(): YamlNode;
}

export interface SplitYaml {
  kind: "map" | "list" | "scalar" | "empty";
  /** In the order of the file. Of a repeated key, the last value. */
  blocks: YamlBlock[];
  /** Top-level keys that are given again. */
  repeated: RepeatedKey[];
}

interface Start {
  key: string | null;
  line: number;
  offset: number;
}

const splits = new WeakMap<YamlSource, SplitYaml>();

const KEY = /^(?<key>\w[\w./+-]*):(?: |$)/;
const ITEM = /^-(?: |$)/;
const NAME = /(?<![^\s[{,])[&*](?<name>[^\s[\]{},]+)/y;
const NO_CONTENT = /^\s*(?:#|$)/;

function namesAfter(sign: "&" | "*", text: string): string[] {
  const names: string[] = [];
  for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
    NAME.lastIndex = at;
    const name = NAME.exec(text)?.groups?.name;
    if (name) names.push(name);
  }
  return names;
}

function usesAnchors(text: string): boolean {
  const anchors = new Set(namesAfter("&", text));
  return anchors.size > 0 && namesAfter("*", text).some((alias) => anchors.has(alias));
}

/** Where blocks begin; null if a line at the margin is anything but a plain key or an item. */
function findStarts(text: string): Start[] | null {
  const starts: Start[] = [];
  for (let line = 1, offset = 0, end = 0; offset < text.length; line++, offset = end + 1) {
    end = text.indexOf("\n", offset);
    if (end < 0) end = text.length;
    if (starts.length > 0 && text[offset] === " ") continue;
    const row = text.slice(offset, end);
    if (NO_CONTENT.test(row)) continue;
    const key = KEY.exec(row)?.groups?.key ?? null;
    const inMap = starts.length > 0 && starts[0]?.key !== null;
    if (key === null ? !ITEM.test(row) : starts.length > 0 && !inMap) return null;
    // A map's list may stand at the margin, under its key.
    if (key !== null || !inMap) starts.push({ key, line, offset });
  }
  return starts;
}

function lazyBlock(source: YamlSource, { key, line, offset }: Start, end: number | undefined): YamlBlock {
  const text = source.text.slice(offset, end);
  let value: YamlNode | undefined;
  function parse(): YamlNode {
    const part = parseYamlPart({ path: source.path, commit: source.commit, text }, line);
    return (key === null ? itemsAt(part)[0] : nodeAt(part, key)) ?? part;
  }
  return { key, line, text, value: () => (value ??= parse()) };
}

function splitByParsing(source: YamlSource): SplitYaml {
  const root = parseYaml(source);
  const children = [...entriesAt(root), ...itemsAt(root).map((item) => [null, item] as const)];
  return {
    kind: root.kind === "scalar" && root.value === null ? "empty" : root.kind,
    blocks: children.map(([key, node]) => ({
      key,
      line: node.line,
      text: `${key ?? ""}\n${fingerprint(node)}`,
      value: () => node,
    })),
    repeated: root.kind === "map" ? root.repeated : [],
  };
}

function split(source: YamlSource): SplitYaml {
  screenYaml(source);
  const starts = usesAnchors(source.text) ? null : findStarts(source.text);
  if (!starts?.[0]) return splitByParsing(source);
  const blocks = starts.map((start, index) => lazyBlock(source, start, starts[index + 1]?.offset));
  if (starts[0].key === null) return { kind: "list", blocks, repeated: [] };
  const byKey = new Map<string | null, YamlBlock>();
  const repeated: RepeatedKey[] = [];
  for (const block of blocks) {
    const earlier = byKey.get(block.key);
    // Nothing else would parse it, and an error in it spoils the file.
    earlier?.value();
    if (earlier) repeated.push({ key: block.key ?? "", line: block.line });
    byKey.set(block.key, block);
  }
  return { kind: "map", blocks: [...byKey.values()], repeated };
}

/** Cuts a large file at its margin, so that only the blocks that matter are ever parsed. */
export function splitYaml(source: YamlSource): SplitYaml {
  const result = splits.get(source) ?? split(source);
  splits.set(source, result);
  return result;
}

function lacking(
  blocks: YamlBlock[],
  others: YamlBlock[],
  identity: (block: YamlBlock) => string,
): YamlBlock[] {
  const spare = new Map<string, number>();
  for (const id of others.map(identity)) spare.set(id, (spare.get(id) ?? 0) + 1);
  return blocks.filter((block) => {
    const id = identity(block);
    const left = spare.get(id) ?? 0;
    spare.set(id, left - 1);
    return left <= 0;
  });
}

/** The blocks that only one side has, as multisets of values. Only blocks whose text differs are parsed. */
export function differingBlocks(
  before: YamlBlock[],
  after: YamlBlock[],
): { removed: YamlBlock[]; added: YamlBlock[] } {
  const byText = (block: YamlBlock): string => block.text;
  const byValue = (block: YamlBlock): string => `${block.key} ${fingerprint(block.value())}`;
  // A long list mostly grows at its end.
  let same = 0;
  while (same < before.length && before[same]?.text === after[same]?.text) same++;
  const [old, now] = [before.slice(same), after.slice(same)];
  const [gone, come] = [lacking(old, now, byText), lacking(now, old, byText)];
  return { removed: lacking(gone, come, byValue), added: lacking(come, gone, byValue) };
}
