/** Just enough of Python's syntax to tell code from strings and comments. */

import { LRUCache } from "lru-cache";

const CACHED_CHARACTERS = 300_000;

export interface Statement {
  /** With each string replaced by its number in quotes, and an f-string's expressions after it. */
  code: string;
  /** As written, without comments. */
  written: string;
  offset: number;
}

export interface Program {
  statements: Statement[];
  strings: string[];
}

function stringEnd(source: string, from: number, quote: string): number {
  for (let at = from; at < source.length; at++) {
    if (source[at] === "\\") at++;
    else if (source.startsWith(quote, at) || (quote.length === 1 && source[at] === "\n")) return at;
  }
  return source.length;
}

/** Launchers run the same few programs again and again. */
const programs = new LRUCache<string, Program>({
  maxSize: CACHED_CHARACTERS,
  sizeCalculation: (_, source) => source.length + 1,
  memoMethod: parse,
});

export function readPython(source: string): Program {
  return programs.memo(source);
}

function parse(source: string): Program {
  const program: Program = { statements: [], strings: [] };
  const tokens = /#[^\n]*|(?<prefix>\b[rbfuRBFU]{1,2})?(?<quote>"""|'''|"|')|\\\n|\w+|[ \t]+|[\s\S]/y;
  let open: Statement | undefined;
  let depth = 0;
  for (let match = tokens.exec(source); match; match = tokens.exec(source)) {
    let [written] = match;
    let code = written;
    const { prefix = "", quote } = match.groups ?? {};
    if (quote) {
      const end = stringEnd(source, tokens.lastIndex, quote);
      const value = source.slice(tokens.lastIndex, end);
      const expressions = /f/i.test(prefix) ? (value.match(/\{[\w. ]{1,80}/g) ?? []) : [];
      code = `"${program.strings.push(value) - 1}"${expressions.map((each) => `+${each.slice(1)}`).join("")}`;
      written = source.slice(match.index, end + quote.length);
      tokens.lastIndex = end + quote.length;
    } else if ("([{".includes(code)) depth++;
    else if (")]}".includes(code)) depth = Math.max(depth - 1, 0);
    if ((code === "\n" || code === ";") && depth === 0) open = undefined;
    else if (!code.startsWith("#") && (open || code.trim() !== "")) {
      open ??=
        program.statements[program.statements.push({ code: "", written: "", offset: match.index }) - 1];
      if (!open) continue;
      open.code += /^\\?\s/.test(code) ? " " : code;
      open.written += written;
    }
  }
  return program;
}

export function stringsIn({ strings }: Program, code: string): string[] {
  return [...code.matchAll(/"(?<index>\d+)"/g)].map((match) => strings[Number(match.groups?.index)] ?? "");
}

/** The arguments of the call whose opening bracket is at `bracket`. */
export function argumentsAt(code: string, bracket: number): string[] {
  const found: string[] = [];
  let [depth, from] = [0, bracket + 1];
  for (let at = bracket; at < code.length; at++) {
    const mark = code.charAt(at);
    if ("([{".includes(mark)) depth++;
    if (")]}".includes(mark)) depth--;
    if (depth > 1 || (depth === 1 && mark !== ",")) continue;
    found.push(code.slice(from, at).trim());
    from = at + 1;
    if (depth === 0) break;
  }
  return found;
}

/** The expression whose method is called by the dot at `dot`. */
export function receiverAt(code: string, dot: number): string {
  let [depth, from] = [0, dot];
  for (; from > 0; from--) {
    const mark = code.charAt(from - 1);
    if (")]".includes(mark)) depth++;
    else if (depth > 0 && "([".includes(mark)) depth--;
    else if (depth === 0 && !/[\w."]/.test(mark)) break;
  }
  return code.slice(from, dot);
}

/** Each name that an import binds, with the path of its module. */
export function importsOf({ statements }: Program): Map<string, string[]> {
  const imports = new Map<string, string[]>();
  for (const { code } of statements) {
    const { from, names } =
      /^(?:try: ?)?(?:from (?<from>[\w.]+) )?import (?<names>.*)/.exec(code)?.groups ?? {};
    for (const item of names?.replace(/[()]/g, "").split(",") ?? []) {
      const [name = "", alias = name.split(".")[0] ?? ""] = item.trim().split(/ +as +/);
      if (name === "") continue;
      const path = `${from ? `${from}.` : ""}${name}`.replaceAll(".", "/");
      imports.set(alias, [...(imports.get(alias) ?? []), path]);
    }
  }
  return imports;
}
