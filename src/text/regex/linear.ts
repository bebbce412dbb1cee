import { RE2JS } from "re2js";
import type { Atom, RegexNode, RegexTree, Spans } from "./syntax.ts";

/** RE2 refuses a higher count. */
const MAX_COUNT = 1000;
/** The program's size times the text's length. That takes about a quarter of a second at worst. */
const MAX_WORK = 2_000_000;
const POSITIONS: Record<string, string> = { "^": "\\A", $: "\\z", "\\b": "\\b", "\\B": "\\B" };
/** JavaScript reads the two halves of an emoji apart, and RE2 does not. So each half is shown to RE2 as U+FFFD. */
const HALVES = /[\ud800-\udfff]/g;

class NotForRe2 extends Error {}

let everyCharacter: string | undefined;
const classes = new Map<string, string>();

/** The two dialects differ on `\s`, `.` and letter case, so RE2 is given the very characters that JavaScript matches. */
function classOf({ source, flags }: Atom): string {
  const key = `${flags}/${source}`;
  const known = classes.get(key);
  if (known) return known;
  everyCharacter ??= Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join("");
  const runs = new RegExp(`(?:${source})+`, `${flags}g`);
  const halves = everyCharacter.slice(0xd800, 0xe000).concat("\ufffd");
  if (![0, halves.length].includes(halves.replace(runs, "").length)) throw new NotForRe2();
  const ranges = Array.from(everyCharacter.matchAll(runs), ({ index, 0: run }) =>
    [index, index + run.length - 1].map((code) => `\\x{${code.toString(16)}}`).join("-"),
  );
  const found = ranges.length > 0 ? `[${ranges.join("")}]` : "[^\\s\\S]";
  if (source.length <= 2) classes.set(key, found);
  return found;
}

function translate(node: RegexNode): string {
  switch (node.type) {
    case "character":
      return classOf(node);
    case "sequence":
    case "choice":
      return `(?:${node.items.map(translate).join(node.type === "choice" ? "|" : "")})`;
    case "group":
      return `(${translate(node.body)})`;
    case "repeat": {
      const max = Number.isFinite(node.max) ? node.max : "";
      if (Math.max(node.min, Number(max)) > MAX_COUNT) break;
      return `(?:${translate(node.body)}){${node.min},${max}}${node.lazy ? "?" : ""}`;
    }
    case "position":
      if (!node.flags.includes("m")) return String(POSITIONS[node.source]);
  }
  throw new NotForRe2();
}

/** Finds the first match from a position on. Undefined if the text is too long for it. */
export type LinearSearch = (text: string, from: number) => Spans | null | undefined;

/** A search by RE2, whose time grows only with the text's length. Null for what RE2 lacks, such as a look-ahead. */
export function linearSearch({ root, groupCount }: RegexTree): LinearSearch | null {
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(translate(root));
  } catch {
    return null;
  }
  return (text, from) => {
    if (compiled.programSize() * (text.length - from) > MAX_WORK) return undefined;
    const matcher = compiled.matcher(text.replace(HALVES, "\ufffd"));
    if (!matcher.find(from)) return null;
    return Array.from({ length: groupCount + 1 }, (_, group) => [
      matcher.start(group),
      matcher.end(group),
    ]).flat();
  };
}
