/** YAML with the line of every value. A value in a map has the line of its key. */
export type YamlNode = (YamlMap | YamlList | YamlScalar) & {
  /** Set only on a value that was merged in from another file. */
  path?: string;
};

export interface YamlMap {
  kind: "map";
  line: number;
  /** Of a repeated key, the last value. */
  entries: Map<string, YamlNode>;
  repeated: RepeatedKey[];
}

export interface YamlList {
  kind: "list";
  line: number;
  items: YamlNode[];
}

export interface YamlScalar {
  kind: "scalar";
  line: number;
  value: string | number | boolean | null;
  /** As written, without quotes: `2.50` and `3.10` keep their zeros. */
  text: string;
}

/** A key that one map has twice, with the line of the repeat. */
export interface RepeatedKey {
  key: string;
  line: number;
}

/** The value below some keys of nested maps; undefined if one of them is missing. */
export function nodeAt(node: YamlNode | undefined, ...keys: string[]): YamlNode | undefined {
  return keys.reduce((at, key) => (at?.kind === "map" ? at.entries.get(key) : undefined), node);
}

/** The text of a scalar; undefined for null, a collection or a missing key. */
export function textAt(node: YamlNode | undefined, ...keys: string[]): string | undefined {
  const found = nodeAt(node, ...keys);
  return found?.kind === "scalar" && found.value !== null ? found.text : undefined;
}

/** The items of the list below some keys; none if no list is there. */
export function itemsAt(node: YamlNode | undefined, ...keys: string[]): YamlNode[] {
  const found = nodeAt(node, ...keys);
  return found?.kind === "list" ? found.items : [];
}

/** The keys and values of the map below some keys; none if no map is there. */
export function entriesAt(node: YamlNode | undefined, ...keys: string[]): [string, YamlNode][] {
  const found = nodeAt(node, ...keys);
  return found?.kind === "map" ? [...found.entries] : [];
}

/** Gives a map what its merge keys name: maps, or lists of them. Its own keys win, and then the earlier map's. */
export function mergeInto(map: YamlMap, named: readonly YamlNode[]): void {
  for (const node of named.flatMap((each) => (each.kind === "list" ? each.items : [each])))
    for (const [key, value] of entriesAt(node)) if (!map.entries.has(key)) map.entries.set(key, value);
}

/** The same value, written some lines further down. */
export function movedDown(node: YamlNode, lines: number): YamlNode {
  const line = node.line + lines;
  if (node.kind === "scalar") return { kind: "scalar", line, value: node.value, text: node.text };
  if (node.kind === "list")
    return { kind: "list", line, items: node.items.map((item) => movedDown(item, lines)) };
  const entries = new Map<string, YamlNode>();
  for (const [key, value] of node.entries) entries.set(key, movedDown(value, lines));
  const repeated = node.repeated.map((repeat) => ({ key: repeat.key, line: repeat.line + lines }));
  return { kind: "map", line, entries, repeated };
}

/** The value without its lines, for a schema to check. */
export function plainValue(node: YamlNode): unknown {
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(plainValue);
  return Object.fromEntries([...node.entries].map(([key, value]) => [key, plainValue(value)]));
}

/** Equal for equal values, whatever their layout, comments and order of keys. */
export function fingerprint(node: YamlNode | undefined): string {
  if (node === undefined) return "";
  if (node.kind === "scalar") return JSON.stringify(node.value);
  if (node.kind === "list") return `[${node.items.map(fingerprint).join()}]`;
  const pairs = [...node.entries].map(([key, value]) => `${JSON.stringify(key)}:${fingerprint(value)}`);
  return `{${pairs.sort().join()}}`;
}

/** The line of the first value in `node` that `before` lacks or has otherwise. */
export function firstDifference(node: YamlNode, before: YamlNode | undefined): number | undefined {
  if (fingerprint(node) === fingerprint(before)) return undefined;
  if (node.kind !== before?.kind) return node.line;
  const pairs = [
    ...entriesAt(node).map(([key, value]) => [value, nodeAt(before, key)] as const),
    ...itemsAt(node).map((item, index) => [item, itemsAt(before)[index]] as const),
  ];
  for (const [value, old] of pairs) {
    const line = firstDifference(value, old);
    if (line !== undefined) return line;
  }
  return node.line;
}

/** Keys given twice in one map, at any depth. */
export function repeatedKeys(node: YamlNode): RepeatedKey[] {
  if (node.kind === "scalar") return [];
  if (node.kind === "list") return node.items.flatMap(repeatedKeys);
  return [...node.repeated, ...[...node.entries.values()].flatMap(repeatedKeys)];
}
