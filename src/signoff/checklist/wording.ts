import { distance } from "fastest-levenshtein";
import type { Item } from "./checklist.ts";
import { textOf } from "./visible-lines.ts";
import { CONTRARY_WORDS } from "./vocabulary.ts";
import { isContent, phraseKey, type Word, wordsOf } from "./words.ts";

/** The words of an item that are compared. The longest real item has about 170. */
export const MAX_ITEM_WORDS = 400;
/** How many distinct words of one post are tried as misspellings. */
const MAX_RESPELLINGS = 500;
const NEGATIVE_PREFIX = /^(?:un|non|dis|i[lmnr])(?<rest>.{4,})/;

type Worded = Pick<Item, "spans">;

export interface ItemWording {
  text: string;
  words: Word[];
  key: string;
  stems: ReadonlySet<string>;
  /** How many of `words` make its first sentence, which states the claim. The rest elaborates. */
  claimLength: number;
}

/** A template's items, prepared for comparing. */
export interface Wording {
  items: ItemWording[];
  /** For each stem, how well it tells items apart: 1 if only one item has it, 0.5 if two do. */
  weights: ReadonlyMap<string, number>;
}

function itemWording(item: Worded): ItemWording {
  const words = wordsOf(item.spans).slice(0, MAX_ITEM_WORDS);
  // A lead-in such as "Security." is too short to be the claim.
  const claimSentence = (words.filter(isContent)[1] ?? words[0])?.sentence ?? 0;
  return {
    text: textOf(item.spans),
    words,
    key: phraseKey(words),
    stems: new Set(words.map(({ stem }) => stem)),
    claimLength: words.filter(({ sentence }) => sentence <= claimSentence).length,
  };
}

const prepared = new WeakMap<readonly Worded[], Wording>();

export function wordingOf(templateItems: readonly Worded[]): Wording {
  const known = prepared.get(templateItems);
  if (known) return known;
  const items = templateItems.map(itemWording);
  const counts = new Map<string, number>();
  for (const { words } of items)
    for (const stem of new Set(words.filter(isContent).map((word) => word.stem)))
      counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const wording = { items, weights: new Map([...counts].map(([stem, count]) => [stem, 1 / count])) };
  prepared.set(templateItems, wording);
  return wording;
}

export function weightOf(wording: Wording, words: readonly Word[]): number {
  return words.reduce((sum, { stem }) => sum + (wording.weights.get(stem) ?? 0), 0);
}

function isMisspelling(typed: string, stem: string): boolean {
  if (typed[0] !== stem[0] || Math.abs(typed.length - stem.length) > 2 || /\d/.test(typed + stem))
    return false;
  const longer = Math.max(typed.length, stem.length);
  const edits = distance(typed, stem);
  // Among short words, one letter for another makes another word: "test" and "text".
  if (edits === 1) return longer >= (typed.length === stem.length ? 5 : 4);
  const isSwap = (): boolean => [...typed].sort().join("") === [...stem].sort().join("");
  return edits === 2 && (longer >= 9 || (longer >= 4 && isSwap()));
}

/** Gives a function that reads typing mistakes as the template's words, and "unchanged" as "not changed". */
export function respeller({ weights }: Wording): (words: Word[]) => Word[] {
  const stems = [...weights.keys()];
  const tried = new Map<string, string>();
  return (words) =>
    words.flatMap((word) => {
      if (!isContent(word) || weights.has(word.stem) || CONTRARY_WORDS.has(word.form)) return [word];
      const positive = wordsOf(NEGATIVE_PREFIX.exec(word.form)?.groups?.rest ?? "")[0]?.stem;
      if (positive && weights.has(positive))
        return [
          { ...word, form: "not", stem: "not" },
          { ...word, stem: positive },
        ];
      if (!tried.has(word.stem) && tried.size < MAX_RESPELLINGS)
        tried.set(word.stem, stems.find((stem) => isMisspelling(word.stem, stem)) ?? word.stem);
      return [{ ...word, stem: tried.get(word.stem) ?? word.stem }];
    });
}
