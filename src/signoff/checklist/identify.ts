import { type Alignment, align } from "./align.ts";
import type { Span } from "./checklist.ts";
import { addedInSentence, isInRequest, isReversed } from "./reversal.ts";
import { textOf } from "./visible-lines.ts";
import { NEGATIONS } from "./vocabulary.ts";
import { type ItemWording, MAX_ITEM_WORDS, respeller, type Wording, weightOf } from "./wording.ts";
import { isContent, phraseKey, type Word, wordsOf } from "./words.ts";

/** The share of a claim's weight that a copy must keep, if it puts words of its own in, or only leaves some out. */
const KEPT_IF_REWORDED = 0.9;
const KEPT_IF_SHORTENED = 0.6;
const KEPT_IF_REVERSED = 0.75;
/** A long claim may be cut further, down to this many of its words and this much weight. */
const GIST_WORDS = 4;
const GIST_WEIGHT = 1;
/** Only the likeliest items are aligned with a line, and only so many word pairs are compared for one post. */
const MAX_CANDIDATES = 3;
const MAX_COMPARISONS = 2_000_000;

/** Which item a line is a copy of. */
export interface Identity {
  /** Several, if the template has the same text more than once. */
  items: number[];
  /** It starts with the item's claim, and has all of that. */
  isFaithful: boolean;
  reversed: boolean;
  struck: boolean;
  /** The remarks that the writer put before, inside and after it. */
  added: string;
  /** It has words that the item lacks, as a remark or within the sentence. */
  addsWords: boolean;
  /** The parts of the item that it leaves out or strikes through. */
  dropped: string[];
}

interface Fit {
  index: number;
  item: ItemWording;
  alignment: Alignment;
  weight: number;
  /** The share of its claim that the copy has. */
  share: number;
  isCopy: boolean;
}

/** "Checked in the catalogue" does not stand for "Checked in the catalogue that the model is not retired". */
function stopsShortOfNegation(claim: readonly Word[], last: Word | undefined): boolean {
  const negation = claim.findIndex(({ form }) => NEGATIONS.has(form));
  const dropped = last && negation >= 0 ? claim.slice(claim.indexOf(last) + 1, negation + 1) : [];
  return dropped.length > 0 && dropped.every(({ clause, form }) => clause === last?.clause && form !== "and");
}

function keepsGist(wording: Wording, claim: readonly Word[], kept: readonly Word[]): boolean {
  const isEnough = kept.filter(isContent).length >= GIST_WORDS && weightOf(wording, kept) >= GIST_WEIGHT;
  return isEnough && !stopsShortOfNegation(claim, kept.at(-1));
}

function fit(wording: Wording, index: number, item: ItemWording, typed: Word[]): Fit {
  const alignment = align(item.words, typed, item.claimLength);
  const claim = item.words.slice(0, item.claimLength);
  const kept = claim.filter((word) => alignment.kept.has(word));
  const share = weightOf(wording, kept) / (weightOf(wording, claim) || 1);
  const isReworded = alignment.gaps.some(
    (gap) =>
      gap.removed.some((word) => claim.includes(word) && isContent(word)) &&
      addedInSentence(gap, item.words, alignment).some(isContent),
  );
  // A reversed copy never counts, so recognizing it only makes the finding more exact.
  const isCopy = isReworded
    ? share >= KEPT_IF_REWORDED || (share >= KEPT_IF_REVERSED && isReversed(item.words, alignment))
    : share >= KEPT_IF_SHORTENED || keepsGist(wording, claim, kept);
  return { index, item, alignment, weight: weightOf(wording, [...alignment.kept.keys()]), share, isCopy };
}

function likeliest(wording: Wording, typed: readonly Word[]): [number, ItemWording][] {
  const distinct = [...new Map(typed.map((word) => [word.stem, word])).values()];
  const rated = wording.items.map((item, index) => {
    const shared = weightOf(
      wording,
      distinct.filter(({ stem }) => item.stems.has(stem)),
    );
    // Dividing by the item's size keeps a long item from winning on a long remark.
    return {
      index,
      item,
      rating: shared ** 2 / (weightOf(wording, item.words.slice(0, item.claimLength)) || 1),
    };
  });
  return rated
    .filter(({ rating }) => rating > 0)
    .sort((one, other) => other.rating - one.rating)
    .slice(0, MAX_CANDIDATES)
    .map(({ index, item }) => [index, item]);
}

function addedText(text: string, copied: readonly Word[]): string {
  const edges = [{ start: 0, end: 0 }, ...copied, { start: text.length, end: text.length }];
  return edges
    .slice(1)
    .map(({ start }, index) => text.slice(edges[index]?.end, start))
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece))
    .map((piece) => piece.replace(/^(?:[-=]>|[\s.,;:)—–-])+/, "").trim())
    .join(" ");
}

function droppedParts({ text, words }: ItemWording, { kept }: Alignment): string[] {
  const runs: Word[][] = [[]];
  for (const word of words) {
    const copy = kept.get(word);
    if ((!copy || copy.struck) && !word.struck && !isInRequest(word, words)) runs.at(-1)?.push(word);
    else runs.push([]);
  }
  return runs.filter((run) => run.some(isContent)).map((run) => text.slice(run[0]?.start, run.at(-1)?.end));
}

function identityOf(
  wording: Wording,
  item: ItemWording,
  alignment: Alignment,
  spans: readonly Span[],
): Identity {
  const unstruck = spans.map(({ text, struck }) => ({
    text: struck ? " ".repeat(text.length) : text,
    struck,
  }));
  const rewording = alignment.gaps
    .filter(({ removed, next }) => next > removed.length && next < item.words.length)
    .flatMap((gap) => addedInSentence(gap, item.words, alignment));
  const copied = [...alignment.kept.values(), ...rewording].sort((one, other) => one.start - other.start);
  return {
    items: wording.items.flatMap(({ key }, index) => (key === item.key ? [index] : [])),
    isFaithful:
      item.words.slice(0, item.claimLength).every((word) => !isContent(word) || alignment.kept.has(word)) &&
      !alignment.gaps.some(({ next, removed, added }) => next === removed.length && added.some(isContent)),
    reversed: isReversed(item.words, alignment),
    struck: item.words.some(
      (word, index) =>
        alignment.kept.get(word)?.struck &&
        !word.struck &&
        (NEGATIONS.has(word.form) || (index < item.claimLength && isContent(word))),
    ),
    added: addedText(textOf(unstruck), copied),
    addsWords: alignment.gaps.some(({ added }) => added.length > 0),
    dropped: droppedParts(item, alignment),
  };
}

function wordForWord(item: ItemWording, typed: readonly Word[]): Alignment {
  return { kept: new Map(item.words.map((word, index) => [word, typed[index] ?? word])), gaps: [] };
}

/** Gives a function that tells which item a line copies. A line that fits two items equally copies neither. */
export function identifier(wording: Wording): (spans: readonly Span[]) => Identity | null {
  const respell = respeller(wording);
  let comparisons = 0;
  return (spans) => {
    const words = wordsOf(spans).slice(0, MAX_ITEM_WORDS);
    const key = phraseKey(words);
    const same = wording.items.find((item) => item.key === key);
    if (same) return identityOf(wording, same, wordForWord(same, words), spans);
    if (comparisons > MAX_COMPARISONS) return null;
    const typed = respell(words);
    const candidates = likeliest(wording, typed);
    comparisons += candidates.reduce((sum, [, item]) => sum + item.words.length * typed.length, 0);
    const fits = candidates.map(([index, item]) => fit(wording, index, item, typed));
    const [best] = fits
      .filter(({ isCopy }) => isCopy)
      .sort((one, other) => other.weight - one.weight || other.share - one.share);
    if (!best) {
      // An answer such as "No" has no telling word, so only a line that starts with it copies it.
      const short = wording.items.find(
        (item) =>
          item.words.length > 0 &&
          !item.words.some(isContent) &&
          key.startsWith(item.key) &&
          words[item.words.length]?.clause !== words[item.words.length - 1]?.clause,
      );
      return short ? identityOf(wording, short, wordForWord(short, words), spans) : null;
    }
    const isAmbiguous =
      best.share < 1 && fits.some(({ item, weight }) => item.key !== best.item.key && weight >= best.weight);
    return isAmbiguous ? null : identityOf(wording, best.item, best.alignment, spans);
  };
}
