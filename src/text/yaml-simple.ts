// Nearly all YAML that we meet is maps, lists and one-line values. Reading those directly is many times quicker than
// the library. This reader never reports an error: it gives up, and the library decides. Tests compare the two.

import { mergeInto, type YamlMap, type YamlNode, type YamlScalar } from "./yaml-node.ts";

const MAX_DEPTH = 32;
/** Well below the number at which a document is refused. */
const MAX_ALIASED_VALUES = 20_000;
/** YAML allows 1,024. */
const MAX_KEY_LENGTH = 1000;

/** Tabs and other control characters, a byte-order mark, and the marks of a document's start and end. */
const UNUSUAL = /[^\n -\ufefe\uff00-\uffff]|^(?:---|\.\.\.)/m;
const PLAIN_START = /[^-?:,[\]{}#&*!|>%@` \n]|-[^,[\]{} \n]/y;
const NAME = /[&*][\w-]+(?=[ \n,\]}]|$)/y;
const NOT_TEXT =
  /^(?:(?<nothing>~|null|Null|NULL)|(?<yes>true|True|TRUE)|(?<no>false|False|FALSE)|(?<rare>0[ox]\w+|[-+]?\.[a-zA-Z]{3})|[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?)$/;

const NOT_SIMPLE = new Error("The text needs the library.");

function isBlank(character: string | undefined): boolean {
  return character === " " || character === "\n" || character === undefined;
}

function isFlowMark(character: string | undefined): boolean {
  return (
    character === "," || character === "]" || character === "}" || character === "[" || character === "{"
  );
}

/** By YAML 1.2's core schema. */
function plainScalar(text: string, line: number): YamlScalar {
  const form = NOT_TEXT.exec(text)?.groups;
  if (!form) return { kind: "scalar", line, value: text, text };
  if (form.rare) throw NOT_SIMPLE;
  if (form.nothing) return { kind: "scalar", line, value: null, text: "" };
  return { kind: "scalar", line, value: form.yes || form.no ? !form.no : Number(text), text };
}

function put(map: YamlMap, key: string, value: YamlNode): void {
  const { size } = map.entries;
  if (map.entries.set(key, value).size > size) return;
  if (key === "<<") throw NOT_SIMPLE;
  map.repeated.push({ key, line: value.line });
}

function withMerged(map: YamlMap): YamlMap {
  const named = map.entries.get("<<");
  if (named && map.entries.delete("<<")) mergeInto(map, [named]);
  return map;
}

class Reader {
  readonly #text: string;
  #anchors: Map<string, { node: YamlNode; size: number }> | undefined;
  /** No fewer than have been read, with those that aliases stand for. */
  #values = 0;
  #aliased = 0;
  #at = 0;
  #line: number;
  /** Where the next key, item or value starts in its line; -1 at the end of the text. */
  #column = 0;

  constructor(text: string, firstLine: number) {
    this.#text = text;
    this.#line = firstLine;
  }

  document(): YamlNode {
    this.#skipEmptyLines();
    const root = this.#block(0);
    if (this.#column >= 0) throw NOT_SIMPLE;
    return root;
  }

  #skipSpaces(): string | undefined {
    while (this.#text[this.#at] === " ") this.#at++;
    return this.#text[this.#at];
  }

  /** Moves past the line's end, unless more than a comment is left on it. */
  #leaveLine(): boolean {
    const next = this.#skipSpaces();
    if (next !== "\n" && !(next === "#" && isBlank(this.#text[this.#at - 1]))) return next === undefined;
    const end = this.#text.indexOf("\n", this.#at);
    this.#at = end < 0 ? this.#text.length : end + 1;
    this.#line++;
    return true;
  }

  #skipEmptyLines(): void {
    let start = this.#at;
    while (this.#at < this.#text.length && this.#leaveLine()) start = this.#at;
    this.#column = this.#at < this.#text.length ? this.#at - start : -1;
  }

  #isAt(mark: string): boolean {
    return this.#text[this.#at] === mark && isBlank(this.#text[this.#at + 1]);
  }

  #isQuoted(): boolean {
    return this.#text[this.#at] === '"' || this.#text[this.#at] === "'";
  }

  #plain(inFlow: boolean): string {
    const text = this.#text;
    const start = this.#at;
    PLAIN_START.lastIndex = start;
    if (!PLAIN_START.test(text)) throw NOT_SIMPLE;
    for (let at = start; at < text.length; at++) {
      const character = text[at];
      if (character === "\n" || (inFlow && isFlowMark(character))) break;
      if (character === ":" && (isBlank(text[at + 1]) || (inFlow && isFlowMark(text[at + 1])))) break;
      if (character === "#" && text[at - 1] === " ") break;
      if (character !== " ") this.#at = at + 1;
    }
    return text.slice(start, this.#at);
  }

  #quoted(): string {
    const text = this.#text;
    const start = this.#at;
    const quote = text[start];
    let hasEscape = false;
    for (let at = start + 1; at < text.length && text[at] !== "\n"; at++) {
      if (quote === '"' ? text[at] === "\\" : text[at] === "'" && text[at + 1] === "'") {
        hasEscape = true;
        at++;
      } else if (text[at] === quote) {
        this.#at = at + 1;
        const inner = text.slice(start + 1, at);
        if (!hasEscape) return inner;
        // YAML has all of JSON's escapes. Any other one makes this throw.
        return quote === '"' ? String(JSON.parse(`"${inner}"`)) : inner.replaceAll("''", "'");
      }
    }
    throw NOT_SIMPLE;
  }

  /** Reads a key and its colon, or else stays where it is. */
  #key(inFlow: boolean): string | null {
    const start = this.#at;
    if (isFlowMark(this.#text[start]) || this.#text[start] === "*") return null;
    const key = this.#isQuoted() ? this.#quoted() : this.#plain(inFlow);
    const isKey = inFlow ? this.#text[this.#at] === ":" : this.#isAt(":");
    this.#at = isKey && this.#at - start <= MAX_KEY_LENGTH ? this.#at + 1 : start;
    return this.#at === start ? null : key;
  }

  /** The name of an anchor or an alias. */
  #name(): string {
    NAME.lastIndex = this.#at;
    const [written] = NAME.exec(this.#text) ?? [];
    if (!written) throw NOT_SIMPLE;
    this.#at += written.length;
    return written.slice(1);
  }

  #alias(): YamlNode {
    const anchored = this.#anchors?.get(this.#name());
    if (!anchored || this.#aliased + anchored.size > MAX_ALIASED_VALUES) throw NOT_SIMPLE;
    this.#values += anchored.size;
    this.#aliased += anchored.size;
    return { ...anchored.node, line: this.#line };
  }

  /** A value that ends on its line. */
  #inline(inFlow: boolean, depth: number): YamlNode {
    if (depth > MAX_DEPTH) throw NOT_SIMPLE;
    const line = this.#line;
    const first = this.#skipSpaces();
    this.#values++;
    if (first === "*") return this.#alias();
    if (first === "[") {
      const items: YamlNode[] = [];
      while (this.#hasFlowItem("]", items.length === 0)) items.push(this.#inline(true, depth + 1));
      return { kind: "list", line, items };
    }
    if (first === "{") {
      const map: YamlMap = { kind: "map", line, entries: new Map(), repeated: [] };
      while (this.#hasFlowItem("}", map.entries.size === 0)) {
        const key = this.#key(true);
        if (key === null) throw NOT_SIMPLE;
        put(map, key, this.#inline(true, depth + 1));
      }
      return withMerged(map);
    }
    if (!this.#isQuoted()) return plainScalar(this.#plain(inFlow), line);
    const text = this.#quoted();
    return { kind: "scalar", line, value: text, text };
  }

  /** Moves past the opening bracket or a comma, or past the closing bracket. */
  #hasFlowItem(closing: string, isFirst: boolean): boolean {
    if (isFirst || this.#skipSpaces() === ",") this.#at++;
    else if (this.#text[this.#at] !== closing) throw NOT_SIMPLE;
    if (this.#skipSpaces() !== closing) return true;
    this.#at++;
    return false;
  }

  #restOfLine(depth: number): YamlNode {
    const value = this.#inline(false, depth);
    if (!this.#leaveLine()) throw NOT_SIMPLE;
    this.#skipEmptyLines();
    return value;
  }

  /** The list or map that starts here, if one does. */
  #collection(line: number, depth: number): YamlNode | null {
    if (depth > MAX_DEPTH) throw NOT_SIMPLE;
    this.#values++;
    if (this.#isAt("-")) return this.#list(line, depth);
    const key = this.#key(false);
    return key === null ? null : this.#map(key, line, depth);
  }

  #block(depth: number): YamlNode {
    return this.#collection(this.#line, depth) ?? this.#restOfLine(depth);
  }

  /** Any other value below its key or anchor has rules of its own for comments and indentation. */
  #collectionBelow(line: number, depth: number): YamlNode {
    const node = this.#collection(line, depth);
    if (!node) throw NOT_SIMPLE;
    return node;
  }

  #list(line: number, depth: number): YamlNode {
    const column = this.#column;
    const items: YamlNode[] = [];
    while (this.#column === column && this.#isAt("-")) {
      const dash = this.#at++;
      const isAnchored = this.#skipSpaces() === "&";
      this.#column += this.#at - dash;
      items.push(
        isAnchored ? this.#anchored(() => this.#itemAfterAnchor(column, depth + 1)) : this.#block(depth + 1),
      );
    }
    if (this.#column > column) throw NOT_SIMPLE;
    return { kind: "list", line, items };
  }

  #map(firstKey: string, line: number, depth: number): YamlNode {
    const column = this.#column;
    const map: YamlMap = { kind: "map", line, entries: new Map(), repeated: [] };
    for (let key: string | null = firstKey; key !== null; key = this.#key(false)) {
      const read = (): YamlNode => this.#valueOfKey(column, depth + 1);
      put(map, key, this.#skipSpaces() === "&" ? this.#anchored(read) : read());
      if (this.#column < column) return withMerged(map);
      if (this.#column > column) break;
    }
    throw NOT_SIMPLE;
  }

  #anchored(read: () => YamlNode): YamlNode {
    const [name, before] = [this.#name(), this.#values];
    if (this.#skipSpaces() === "*") throw NOT_SIMPLE;
    const node = read();
    this.#anchors ??= new Map();
    this.#anchors.set(name, { node, size: this.#values - before });
    return node;
  }

  #itemAfterAnchor(column: number, depth: number): YamlNode {
    if (!this.#leaveLine()) return this.#restOfLine(depth);
    this.#skipEmptyLines();
    if (this.#column <= column) throw NOT_SIMPLE;
    return this.#collectionBelow(this.#line, depth);
  }

  #valueOfKey(column: number, depth: number): YamlNode {
    const line = this.#line;
    this.#values++;
    if (!this.#leaveLine()) return this.#restOfLine(depth);
    this.#skipEmptyLines();
    const isNested = this.#column > column || (this.#column === column && this.#isAt("-"));
    return isNested ? this.#collectionBelow(line, depth) : { kind: "scalar", line, value: null, text: "" };
  }
}

/** What the library would make of a text that begins at `firstLine` of its file; null if it is not simple. */
export function parseSimpleYaml(text: string, firstLine: number): YamlNode | null {
  if (UNUSUAL.test(text)) return null;
  try {
    return new Reader(text, firstLine).document();
  } catch (error) {
    if (error === NOT_SIMPLE || error instanceof SyntaxError) return null;
    throw error;
  }
}
