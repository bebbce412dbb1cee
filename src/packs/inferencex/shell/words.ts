import type { ParsedScript, Word, WordPart } from "unbash";
import { evaluateArithmetic } from "./arithmetic.ts";
import { subshell } from "./branches.ts";
import { type Piece, splitFields } from "./fields.ts";
import { MAX_SCRIPT_LENGTH, unreadable } from "./limits.ts";
import { expandParameter } from "./parameters.ts";
import { refuseSyntaxErrors, textSource } from "./script.ts";
import type { Shell } from "./shell.ts";
import { runList } from "./statements.ts";
import { capture } from "./streams.ts";
import { concat, literal, oneOf, slice, type Text, UNKNOWN } from "./text.ts";
import { optional, orEmpty } from "./values.ts";

export type Quoting = "none" | "double" | "document";

const ESCAPES: Record<Quoting, RegExp> = { none: /\\./gs, double: /\\[$`"\\\n]/g, document: /\\[$`\\\n]/g };
const CHARACTERS_FOR_A_STEP = 256;

interface Span {
  pos: number;
  end: number;
}

function decode(shell: Shell, span: Span, quoting: Quoting): Text {
  const { source } = shell.frame;
  const known = source.decoded.get(span.pos);
  if (known?.end === span.end) return known.text;
  const written = source.code.slice(span.pos, span.end);
  const stretches: Text[] = [];
  let from = span.pos;
  for (const { 0: pair, index } of written.includes("\\") ? written.matchAll(ESCAPES[quoting]) : []) {
    stretches.push(source.slice(from, span.pos + index));
    from = span.pos + index + (pair === "\\\n" ? 2 : 1);
  }
  const text = concat([...stretches, source.slice(from, span.end)]);
  source.decoded.set(span.pos, { end: span.end, text });
  return text;
}

function trimLineEnds(text: Text): Text {
  const last = text.fragments.at(-1);
  if (last?.hole?.options) {
    const options = last.hole.options.map(trimLineEnds);
    return concat([slice(text, 0, text.text.length - 1), oneOf(options, last.hole.label, last)]);
  }
  let end = text.text.length;
  while (text.text[end - 1] === "\n") end--;
  return slice(text, 0, end);
}

/** What `$(...)` stands for. */
export function substitute(shell: Shell, tree: ParsedScript | undefined): Text {
  if (!tree) return shell.unknown("$(…)");
  const source = tree.source ? textSource(shell.literal(tree.source), shell.origin) : shell.frame.source;
  refuseSyntaxErrors({ source, tree });
  const { output, status } = shell.within({ source, redirections: [] }, () =>
    capture(shell, () => subshell(shell, () => runList(shell, tree))),
  );
  shell.status = status;
  return trimLineEnds(output);
}

function expandPart(shell: Shell, part: WordPart, quoting: Quoting): Piece[] {
  const quoted = quoting !== "none";
  const { source } = shell.frame;
  switch (part.type) {
    case "Literal":
      return [{ text: decode(shell, part, quoting), quoted, written: part.text }];
    case "SingleQuoted": {
      const inset = quoted ? 0 : 1;
      return [{ text: source.slice(part.pos + inset, part.end - inset), quoted: true }];
    }
    case "AnsiCQuoted":
      return [{ text: literal(part.value, source.origin(part.pos)), quoted: true }];
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) return [{ text: literal("", source.origin(part.pos)), quoted: true }];
      return expandParts(shell, part.parts, "double");
    case "SimpleExpansion":
    case "ParameterExpansion":
      return expandParameter(shell, part, quoting);
    case "CommandExpansion":
      return [{ text: substitute(shell, part.script), quoted }];
    case "ArithmeticExpansion": {
      const value = evaluateArithmetic(shell, part.expression);
      const text =
        value === undefined ? shell.unknown(part.text) : literal(`${value}`, source.origin(part.pos));
      return [{ text, quoted }];
    }
    case "ProcessSubstitution":
      return [{ text: shell.unknown(`${part.operator}(…)`, [substitute(shell, part.script)]), quoted: true }];
    default:
      if (part.type === "BraceExpansion" && part.parts) return expandParts(shell, part.parts, quoting);
      return [{ text: source.slice(part.pos, part.end), quoted, written: part.text }];
  }
}

function expandParts(shell: Shell, parts: readonly WordPart[], quoting: Quoting): Piece[] {
  const pieces: Piece[] = [];
  for (const part of parts) for (const piece of expandPart(shell, part, quoting)) pieces.push(piece);
  let length = 0;
  for (const { text } of pieces) {
    length += text.text.length;
    shell.spend(0.25 + text.fragments.length / 16 + text.text.length / CHARACTERS_FOR_A_STEP);
  }
  if (length > MAX_SCRIPT_LENGTH)
    throw unreadable(`a value is over ${MAX_SCRIPT_LENGTH / 1024} KB`, shell.origin);
  return pieces;
}

export type Expandable = Span & Pick<Word, "text" | "parts">;

export function expandPieces(shell: Shell, word: Expandable, quoting: Quoting = "none"): Piece[] {
  if (word.parts) return expandParts(shell, word.parts, quoting);
  shell.spend(0.25);
  return [{ text: decode(shell, word, quoting), quoted: quoting !== "none", written: word.text }];
}

export function joinPieces(shell: Shell, pieces: readonly Piece[]): Text {
  return concat(
    pieces.map(({ text, startsField }) => {
      const spaced = startsField ? concat([shell.literal(" "), text]) : text;
      return orEmpty(text.optional ? optional(spaced) : spaced, "…", shell.origin);
    }),
  );
}

/** A word as one string, as in an assignment. */
export function expandText(shell: Shell, word: Expandable, quoting: Quoting = "none"): Text {
  return joinPieces(shell, expandPieces(shell, word, quoting));
}

/** A word as a glob or regular expression, in which quoted characters stand for themselves. */
export function expandPattern(shell: Shell, word: Word): string {
  const escaped = (text: string): string =>
    text.replace(/[^\w\s]/g, (mark) => (mark === UNKNOWN ? mark : `\\${mark}`));
  return expandPieces(shell, word)
    .map(({ text, quoted, written }) => (quoted ? escaped(text.text) : (written ?? text.text)))
    .join("");
}

/** A word of an array or a loop. A glob stands for any number of files, so it is optional. */
export function expandItems(shell: Shell, word: Word): Text[] {
  const pieces = expandPieces(shell, word);
  const isGlob = pieces.some(({ quoted, written }) => !quoted && /(?<!\\)\*/.test(written ?? ""));
  const fields = splitFields(shell, pieces);
  return isGlob && !word.text.startsWith("-") ? fields.map(optional) : fields;
}

/** A word as the arguments that it becomes. Globs stay as they are written. */
export function expandWord(shell: Shell, word: Word): Text[] {
  return splitFields(shell, expandPieces(shell, word));
}
