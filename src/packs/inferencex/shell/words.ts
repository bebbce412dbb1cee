import type { Word } from "unbash";
import { splitFields } from "./fields.ts";
import type { Expandable, Piece, Quoting, Shell } from "./shell.ts";
import { concat, type Text, UNKNOWN } from "./text.ts";
import { optional, orEmpty } from "./values.ts";

export function joinPieces(shell: Shell, pieces: readonly Piece[]): Text {
  if (pieces.length === 1 && pieces[0] && !pieces[0].startsField)
    return orEmpty(pieces[0].text, "…", shell.origin);
  return concat(
    pieces.map(({ text, startsField }) => {
      const spaced = startsField ? concat([shell.literal(" "), text]) : text;
      return orEmpty(text.optional ? optional(spaced) : spaced, "…", shell.origin);
    }),
  );
}

/** A word as one string, as in an assignment. */
export function expandText(shell: Shell, word: Expandable, quoting: Quoting = "none"): Text {
  return joinPieces(shell, shell.expand(word, quoting));
}

/** A word as a glob or regular expression, in which quoted characters stand for themselves. */
export function expandPattern(shell: Shell, word: Word): string {
  const escaped = (text: string): string =>
    text.replace(/[^\w\s]/g, (mark) => (mark === UNKNOWN ? mark : `\\${mark}`));
  return shell
    .expand(word)
    .map(({ text, quoted, written }) => (quoted ? escaped(text.text) : (written ?? text.text)))
    .join("");
}

/** A word of an array or a loop. A glob stands for any number of files, so it is optional. */
export function expandItems(shell: Shell, word: Word): Text[] {
  const pieces = shell.expand(word);
  const isGlob = pieces.some(({ quoted, written }) => !quoted && /(?<!\\)\*/.test(written ?? ""));
  const fields = splitFields(shell, pieces);
  return isGlob && !word.text.startsWith("-") ? fields.map(optional) : fields;
}

/** A word as the arguments that it becomes. Globs stay as they are written. */
export function expandWord(shell: Shell, word: Word): Text[] {
  return splitFields(shell, shell.expand(word));
}
