import type { WordPart } from "unbash";
import { evaluateArithmetic } from "./arithmetic.ts";
import { MAX_SCRIPT_LENGTH, unreadable } from "./limits.ts";
import { expandParameter } from "./parameters.ts";
import type { Expandable, Piece, Quoting, Shell } from "./shell.ts";
import { substitute } from "./streams.ts";
import { concat, literal, type Text } from "./text.ts";

const ESCAPES: Record<Quoting, RegExp> = { none: /\\./gs, double: /\\[$`"\\\n]/g, document: /\\[$`\\\n]/g };
const CHARACTERS_FOR_A_STEP = 256;

function decode(shell: Shell, span: Pick<Expandable, "pos" | "end">, quoting: Quoting): Text {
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

export function expandPieces(shell: Shell, word: Expandable, quoting: Quoting): Piece[] {
  if (word.parts) return expandParts(shell, word.parts, quoting);
  shell.spend(0.25);
  return [{ text: decode(shell, word, quoting), quoted: quoting !== "none", written: word.text }];
}
