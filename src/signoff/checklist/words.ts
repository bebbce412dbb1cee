import { LRUCache } from "lru-cache";
import type { Span } from "./checklist.ts";
import { URL_PATTERN } from "./visible-lines.ts";
import { FUNCTION_WORDS, NEGATIONS, SYNONYMS } from "./vocabulary.ts";

export interface Word {
  /** In small letters, with a contraction spelt out. */
  form: string;
  /** What its inflections have in common. */
  stem: string;
  start: number;
  end: number;
  clause: number;
  sentence: number;
  struck: boolean;
}

const TOKEN = new RegExp(
  [
    `(?<url>${URL_PATTERN.source})`,
    String.raw`(?<word>n/a\b|pull requests?\b|\d+(?:\.\d+)+|\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+(?:['’]\p{L}+)?)`,
    String.raw`(?<stop>(?<!\b(?:e\.g|i\.e|etc|vs))[.!?](?=\s|$)|[。！？])`,
    String.raw`[,;:()[\]—–，；：（）→\n]|\s-+>?\s`,
  ].join("|"),
  "giu",
);
const CONTRACTION = /^(?<verb>is|are|was|were|has|have|had|do|does|did|could|would|should|must|ca|wo)n'?t$/;
const SPELT_OUT: Record<string, string[]> = {
  cannot: ["can", "not"],
  "pull request": ["pr"],
  "pull requests": ["prs"],
  不: ["not"],
  未: ["not"],
  没: ["not"],
};
const CANONICAL = new Map<string, string>(SYNONYMS.flatMap((group) => group.map((word) => [word, group[0]])));

export function stemOf(form: string): string {
  if (FUNCTION_WORDS.has(form) || NEGATIONS.has(form)) return form;
  return (CANONICAL.get(form) ?? form)
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<=.[^s])s$/, "")
    .replace(/(?<=...)(?:ing|ed|e)$/, "")
    .replace(/(?<=(?<doubled>[gnpt]))\k<doubled>$/, "");
}

function formsOf(typed: string): string[] {
  const form = typed.toLowerCase().normalize("NFKC").replace("’", "'");
  const verb = CONTRACTION.exec(form)?.groups?.verb;
  if (verb) return [{ ca: "can", wo: "will" }[verb] ?? verb, "not"];
  return Object.hasOwn(SPELT_OUT, form) ? (SPELT_OUT[form] ?? []) : [form.replace(/'.*/, "")];
}

/** Most words recur, and stemming is the larger part of reading a text. */
const readings = new LRUCache<string, Pick<Word, "form" | "stem">[]>({
  maxSize: 2 ** 16,
  sizeCalculation: (_, typed) => typed.length,
  memoMethod: (typed) => formsOf(typed).map((form) => ({ form, stem: stemOf(form) })),
});

/** The words of a text. URLs and punctuation are left out, but they end a clause. */
export function wordsOf(source: string | readonly Span[]): Word[] {
  const spans = typeof source === "string" ? [{ text: source, struck: false }] : source;
  const words: Word[] = [];
  let [offset, clause, sentence] = [0, 0, 0];
  for (const { text, struck } of spans) {
    for (const { 0: typed, index, groups } of text.matchAll(TOKEN)) {
      if (groups?.stop) sentence++;
      if (!groups?.word) clause++;
      const [start, end] = [offset + index, offset + index + typed.length];
      for (const { form, stem } of groups?.word ? readings.memo(typed) : [])
        words.push({ form, stem, start, end, clause, sentence, struck });
    }
    offset += text.length;
  }
  return words;
}

export function isContent({ form }: Word): boolean {
  return !FUNCTION_WORDS.has(form) && !NEGATIONS.has(form);
}

/** A text reduced to its stems, so that one can be looked for in another. */
export function phraseKey(source: string | readonly Word[]): string {
  const words = typeof source === "string" ? wordsOf(source) : source;
  return ` ${words.map(({ stem }) => stem).join(" ")} `;
}

export function containsPhrase(text: string, phrase: string): boolean {
  return phraseKey(text).includes(phraseKey(phrase));
}
