import type { Piece, Shell } from "./shell.ts";
import { concat, type Fragment, fromFragments, hasOptions, slice, type Text } from "./text.ts";
import { optional, scalarOf } from "./values.ts";

const DEFAULT_SEPARATORS = " \t\n";

export function separatorsOf(shell: Shell): string {
  const value = shell.store.find("IFS")?.value;
  return (value && scalarOf(value)?.text) ?? DEFAULT_SEPARATORS;
}

class FieldSplitter {
  readonly #separators: string;
  readonly #fields: Text[] = [];
  #open: Text[] = [];

  constructor(separators: string) {
    this.#separators = separators;
  }

  keep(text: Text): void {
    this.#open.push(text);
  }

  close(): Text[] {
    const field = concat(this.#open);
    if (this.#open.length > 0)
      this.#fields.push(this.#open.some((text) => text.optional) ? optional(field) : field);
    this.#open = [];
    return this.#fields;
  }

  split(text: Text): void {
    const first = this.#fields.length;
    for (const fragment of text.fragments) {
      if (fragment.hole) this.#splitHole(fragment);
      else this.#splitKnown(fromFragments([fragment]));
    }
    if (!text.optional) return;
    this.#fields.push(...this.close().splice(first).map(optional));
  }

  #splitKnown(text: Text): void {
    let from = 0;
    for (let at = 0; at <= text.text.length; at++) {
      const ended = at === text.text.length;
      if (!ended && !this.#separators.includes(text.text.charAt(at))) continue;
      if (at > from) this.keep(slice(text, from, at));
      if (!ended) this.close();
      from = at + 1;
    }
  }

  /** Undecided values that are whole words, such as flags that only one branch adds, become optional words. */
  #splitHole(fragment: Fragment): void {
    const options = fragment.hole?.options ?? [];
    const areWords = options.some(
      ({ text }) => /\s/.test(text) || (this.#open.length === 0 && text.startsWith("-")),
    );
    if (!areWords) {
      this.keep(fromFragments([fragment]));
      return;
    }
    this.close();
    for (const option of options) this.split(optional(option));
  }
}

export function splitText(text: Text, separators: string): Text[] {
  const splitter = new FieldSplitter(separators);
  splitter.split(text);
  return splitter.close();
}

/** Most pieces, such as those of `NAME=$VALUE`, give the splitter nothing to do. */
function staysWhole({ text, quoted, written, startsField }: Piece, separators: string): boolean {
  if (startsField || text.optional) return false;
  if (quoted || written !== undefined) return true;
  if (text.fragments.length !== 1 || text.text === "" || hasOptions(text)) return false;
  for (const separator of separators) if (text.text.includes(separator)) return false;
  return true;
}

export function splitFields(shell: Shell, pieces: readonly Piece[]): Text[] {
  const [only] = pieces;
  if (only && pieces.length === 1 && (only.quoted || only.written !== undefined)) return [only.text];
  const separators = separatorsOf(shell);
  if (pieces.length > 0 && pieces.every((piece) => staysWhole(piece, separators)))
    return [concat(pieces.map(({ text }) => text))];
  const splitter = new FieldSplitter(separators);
  for (const { text, quoted, written, startsField } of pieces) {
    if (startsField) splitter.close();
    if (quoted || written !== undefined) splitter.keep(text);
    else splitter.split(text);
  }
  return splitter.close();
}
