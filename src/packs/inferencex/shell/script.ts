import { LRUCache } from "lru-cache";
import { type ParsedScript, parse } from "unbash";
import type { SourceFile } from "../../../engine/pack-api.ts";
import { MAX_SCRIPT_LENGTH, MAX_SUBSTITUTION_DEPTH, MAX_SUBSTITUTIONS, unreadable } from "./limits.ts";
import { literal, type Origin, sameText, slice, sliceFragments, type Text } from "./text.ts";

/** Code whose offsets lead back to files and lines. */
export interface Source {
  /** Text that was put together at run time may be cut short by a hole, so its syntax errors prove nothing. */
  assembled: boolean;
  code: string;
  /** What the literal at each offset stands for. Sources are cached, so this is worth keeping. */
  decoded: Map<number, { end: number; text: Text }>;
  origin(offset: number): Origin;
  slice(start: number, end: number): Text;
}

export interface Script {
  source: Source;
  tree: ParsedScript;
}

/** A tree takes some fifty bytes for each character, and a Worker has 128 MB. */
const CACHED_CHARACTERS = 600_000;
const MAX_VERSIONS = 4;
const parsedFiles = new LRUCache<string, Script>({
  maxSize: CACHED_CHARACTERS,
  sizeCalculation: ({ source }) => source.code.length + 100,
});

/** The index of the last of the ascending `starts` that is not past `offset`. */
function indexAt(starts: readonly number[], offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low;
}

function fileSource({ path, text }: SourceFile): Source {
  const lineStarts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lineStarts.push(at + 1);
  const origin = (offset: number): Origin => ({ path, line: indexAt(lineStarts, offset) + 1 });
  return {
    assembled: false,
    code: text,
    decoded: new Map(),
    origin,
    slice: (start, end) => literal(text.slice(start, end), origin(start)),
  };
}

/** A long command line has thousands of fragments, so each word is cut from only those that it lies in. */
export function textSource(text: Text, fallback: Origin, assembled = true): Source {
  const starts = [0];
  for (const fragment of text.fragments) starts.push((starts.at(-1) ?? 0) + fragment.text.length);
  function part(start: number, end: number): Text {
    if (start === 0 && end === text.text.length) return slice(text, start, end);
    const first = indexAt(starts, start);
    const offset = starts[first] ?? 0;
    return sliceFragments(text.fragments, start - offset, end - offset, first);
  }
  function origin(offset: number): Origin {
    const fragment = part(offset, offset + 1).fragments[0] ?? text.fragments.at(-1);
    return fragment ? { path: fragment.path, line: fragment.line } : fallback;
  }
  return { assembled, code: text.text, decoded: new Map(), origin, slice: part };
}

function refuseCostlyCode({ code, origin }: Source): void {
  if (code.length > MAX_SCRIPT_LENGTH)
    throw unreadable(`it is over ${MAX_SCRIPT_LENGTH / 1024} KB`, origin(0));
  let [count, depth] = [0, 0];
  for (const { 0: token, index } of code.matchAll(/\$\(|\)/g)) {
    depth = token === ")" ? Math.max(depth - 1, 0) : depth + 1;
    if (token !== ")") count++;
    if (depth > MAX_SUBSTITUTION_DEPTH || count > MAX_SUBSTITUTIONS)
      throw unreadable("it has too many command substitutions, or they nest too deeply", origin(index));
  }
}

export function refuseSyntaxErrors({ source, tree }: Script): void {
  const [error] = tree.errors ?? [];
  if (error && !source.assembled) throw unreadable(error.message, source.origin(error.pos));
}

export function parseSource(source: Source): Script {
  refuseCostlyCode(source);
  const marker = /^<{7} /m.exec(source.code);
  if (marker && /^>{7} /m.test(source.code))
    throw unreadable("it holds a merge conflict marker", source.origin(marker.index));
  const script = { source, tree: parse(source.code) };
  refuseSyntaxErrors(script);
  return script;
}

/** Launches put the same code together again and again, such as for `bash -c`, though not always from the same places. */
const parsedTexts = new LRUCache<string, (Script & { text: Text })[]>({
  maxSize: CACHED_CHARACTERS / 8,
  sizeCalculation: (versions, code) => versions.length * (code.length + 100),
});

export function parseText(text: Text, fallback: Origin): Script {
  const versions = parsedTexts.get(text.text) ?? [];
  const cached = versions.find((each) => sameText(each.text, text));
  if (cached) return cached;
  const script = { ...parseSource(textSource(text, fallback)), text };
  parsedTexts.set(text.text, [script, ...versions.slice(0, MAX_VERSIONS - 1)]);
  return script;
}

export function parseFile(file: SourceFile): Script {
  const key = `${file.blob}:${file.path}`;
  const cached = parsedFiles.get(key);
  if (cached?.source.code === file.text) return cached;
  const script = parseSource(fileSource(file));
  parsedFiles.set(key, script);
  return script;
}
