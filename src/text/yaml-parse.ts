import { LRUCache } from "lru-cache";
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type YAMLMap } from "yaml";
import { EvidenceError } from "./evidence-error.ts";
import { code } from "./phrases.ts";
import { unsafeNestingAt } from "./yaml-depth.ts";
import { mergeInto, movedDown, type YamlMap, type YamlNode } from "./yaml-node.ts";
import { parseSimpleYaml } from "./yaml-simple.ts";

export const MAX_YAML_CHARACTERS = 4 * 1024 * 1024;
export const MAX_YAML_DEPTH = 64;
/** How many values the aliases of one document may stand for, in all. */
const MAX_ALIASED_VALUES = 200_000;
/** A tree takes some twenty bytes for each character. */
const CACHED_CHARACTERS = 768 * 1024;

/** A YAML file. A `SourceFile` will do. */
export interface YamlSource {
  path: string;
  text: string;
  commit?: string;
}

// By text and not by blob, so that every version of a master config shares the entries that did not change.
const parsed = new LRUCache<string, YamlNode>({
  maxSize: CACHED_CHARACTERS,
  sizeCalculation: (_node, text) => text.length + 32,
});

/** Text whose lines are counted from 1, though it begins at `firstLine` of its file. */
type Part = YamlSource & { firstLine?: number };

function unreadable({ path, commit, firstLine = 1 }: Part, reason: string, at?: number): EvidenceError {
  const line = at && at + firstLine - 1;
  return new EvidenceError("unreadable", `${code(path)} ${reason}.`, { path, line, commit });
}

/** Refuses what is not worth parsing: text over the limit, and a merge left unfinished. */
export function screenYaml(source: YamlSource): void {
  if (source.text.length > MAX_YAML_CHARACTERS) {
    throw unreadable(source, `is over ${MAX_YAML_CHARACTERS / 2 ** 20} MB`);
  }
  if (!source.text.includes("<<<<<<<") && !source.text.includes(">>>>>>>")) return;
  const marker = source.text.search(/^(?:<{7}|>{7})(?: |$)/m);
  if (marker >= 0) {
    throw unreadable(source, "has a merge conflict marker", source.text.slice(0, marker).split("\n").length);
  }
}

/** Turns the library's nodes into ours, with aliases and merge keys resolved. */
class Locator {
  readonly #anchors = new Map<string, { node: YamlNode; size: number }>();
  readonly #source: Part;
  readonly #lineAt: (offset: number) => number;
  #values = 0;
  #aliased = 0;

  constructor(source: Part, lineAt: (offset: number) => number) {
    this.#source = source;
    this.#lineAt = lineAt;
  }

  locate(raw: unknown, line: number, depth: number): YamlNode {
    if (depth > MAX_YAML_DEPTH) throw unreadable(this.#source, `nests deeper than ${MAX_YAML_DEPTH}`, line);
    if (isAlias(raw)) return this.#resolve(raw.source, line);
    const before = this.#values++;
    const node = this.#convert(raw, line, depth);
    if (isNode(raw) && raw.anchor) this.#anchors.set(raw.anchor, { node, size: this.#values - before });
    return node;
  }

  #lineOf(raw: unknown, fallback: number): number {
    return isNode(raw) && raw.range ? this.#lineAt(raw.range[0]) : fallback;
  }

  #resolve(name: string, line: number): YamlNode {
    const anchored = this.#anchors.get(name);
    if (!anchored) throw unreadable(this.#source, `uses the alias ${code(name)}, which has no anchor`, line);
    this.#values += anchored.size;
    this.#aliased += anchored.size;
    if (this.#aliased > MAX_ALIASED_VALUES) {
      throw unreadable(this.#source, `has aliases that stand for over ${MAX_ALIASED_VALUES} values`, line);
    }
    return { ...anchored.node, line };
  }

  #convert(raw: unknown, line: number, depth: number): YamlNode {
    if (isMap(raw)) return this.#convertMap(raw, line, depth);
    if (isSeq(raw)) {
      const items = raw.items.map((item) => this.locate(item, this.#lineOf(item, line), depth + 1));
      return { kind: "list", line, items };
    }
    if (!isScalar(raw) || raw.value === null) return { kind: "scalar", line, value: null, text: "" };
    const value = typeof raw.value === "number" || typeof raw.value === "boolean" ? raw.value : undefined;
    const text = raw.source ?? String(raw.value);
    return { kind: "scalar", line, value: value ?? text, text };
  }

  #convertMap(raw: YAMLMap, line: number, depth: number): YamlMap {
    const map: YamlMap = { kind: "map", line, entries: new Map(), repeated: [] };
    const merged: YamlNode[] = [];
    for (const pair of raw.items) {
      const key = isScalar(pair.key) ? (pair.key.source ?? String(pair.key.value)) : String(pair.key);
      const value = this.locate(pair.value, this.#lineOf(pair.key, line), depth + 1);
      if (key === "<<") {
        merged.push(value);
        continue;
      }
      if (map.entries.has(key)) map.repeated.push({ key, line: value.line });
      map.entries.set(key, value);
    }
    mergeInto(map, merged);
    return map;
  }
}

function parseAnew(source: Part): YamlNode {
  const tooDeep = unsafeNestingAt(source.text);
  if (tooDeep !== null) {
    const line = source.text.slice(0, tooDeep).split("\n").length;
    throw unreadable(source, `nests deeper than ${MAX_YAML_DEPTH}`, line);
  }
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // The library's own search for repeated keys takes quadratic time.
  const document = parseDocument(source.text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors;
  if (error) throw unreadable(source, `is not valid YAML: ${error.message}`, lineAt(error.pos[0]));
  return new Locator(source, lineAt).locate(document.contents, lineAt(document.contents?.range[0] ?? 0), 0);
}

/** Reads any YAML, slowly. */
export function parseWithLibrary(source: YamlSource, firstLine: number): YamlNode {
  let node = parsed.get(source.text);
  if (!node) {
    // A slice of a file would keep the whole file in memory.
    const text = structuredClone(source.text);
    node = parseAnew({ path: source.path, commit: source.commit, text, firstLine });
    parsed.set(text, node);
  }
  return firstLine === 1 ? node : movedDown(node, firstLine - 1);
}

/** Parses text that begins at `firstLine` of its file. */
export function parseYamlPart(source: YamlSource, firstLine: number): YamlNode {
  return parseSimpleYaml(source.text, firstLine) ?? parseWithLibrary(source, firstLine);
}

/** Throws an `unreadable` `EvidenceError` with the file and line. An empty file is a null scalar. */
export function parseYaml(source: YamlSource): YamlNode {
  screenYaml(source);
  return parseYamlPart(source, 1);
}
