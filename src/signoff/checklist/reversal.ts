import type { Alignment, Gap } from "./align.ts";
import { CONTRARY_WORDS, HEDGES, NEGATIONS, OPPOSITES } from "./vocabulary.ts";
import { isContent, phraseKey, stemOf, type Word } from "./words.ts";

/** How far from a negation the words that it governs can be. */
const REACH = 4;
const DOES_NOT_APPLY = / not (?:apply|applicabl|relevant|need|requir) /;
const MODAL = /^(?:can|must|shall)$/;
/** Right before an item, these put it off, or make it true only in part. */
const WEAKENS = / (?:will|(?:need|needs|have|has|going|plan|yet|still) to|(?:some|most|few)(?: of)?) $/;
const DONE = "done|true|verified|checked|confirmed";
const NOT_DONE = new RegExp(` not (?:yet|${DONE}) $`);
/** All that is added after an item. "No" is not among them, since it may well answer the item. */
const BARE_DENIAL = new RegExp(
  `^ (?:false|untrue|todo|(?:i (?:have|did) )?not(?: yet| really)?(?: (?:${DONE}|check|verify))?(?: this| it)?(?: yet)?) $`,
);
const OPPOSITE_STEMS = OPPOSITES.map((sides) => sides.map((side) => side.split(" ").map(stemOf)));

function isNegative({ form }: Word): boolean {
  return NEGATIONS.has(form) || CONTRARY_WORDS.has(form);
}

function formsOf(words: readonly Word[]): string {
  return ` ${words.map(({ form }) => form).join(" ")} `;
}

/** The added words that belong to the copied sentence itself, and not to a remark that is set off from it. */
export function addedInSentence(
  { added, removed, next }: Gap,
  original: readonly Word[],
  { kept }: Alignment,
): Word[] {
  const copyOf = (word: Word | undefined): Word | undefined => word && kept.get(word);
  const [before, after] = [copyOf(original[next - removed.length - 1]), copyOf(original[next])];
  const replaced = removed.filter(({ clause }) => clause === original[next - removed.length - 1]?.clause);
  return added.filter(
    ({ clause }, index) => clause === after?.clause || (clause === before?.clause && index < replaced.length),
  );
}

function addedNegations(gap: Gap, original: readonly Word[], alignment: Alignment): Word[] {
  const inSentence = addedInSentence(gap, original, alignment);
  if (gap.next === original.length && BARE_DENIAL.test(formsOf(gap.added))) return gap.added;
  if (gap.next > gap.removed.length) {
    const isBareAside =
      gap.added.length === 1 && original[gap.next]?.sentence === original[gap.next - 1]?.sentence;
    return (isBareAside ? gap.added : inSentence).filter(isNegative);
  }
  // Before the item, "Could not", "Will" and "Not verified:" take it back, while "Does not apply:" is a remark.
  const lead = gap.added.slice(-REACH);
  if (DOES_NOT_APPLY.test(phraseKey(lead))) return [];
  if (WEAKENS.test(formsOf(inSentence)) || NOT_DONE.test(formsOf(lead))) return lead.slice(-1);
  const deniesVerb = lead.at(-1)?.stem === original[0]?.stem || lead.length === 1;
  return (deniesVerb ? lead : inSentence.slice(-REACH)).filter(isNegative);
}

/** A negation that went with all that it governs only shortens the item. */
function removedNegations({ removed }: Gap, original: readonly Word[], { kept }: Alignment): Word[] {
  return removed.filter(isNegative).filter((negation) => {
    const index = original.indexOf(negation);
    const reach = NEGATIONS.has(negation.form) ? REACH : 1;
    const governed = original.slice(index + 1, index + 1 + reach);
    return governed.some((word) => word.clause === negation.clause && isContent(word) && kept.has(word));
  });
}

function swapsMeaning(removed: readonly Word[], added: readonly Word[]): boolean {
  const has = (words: readonly Word[], stems: readonly string[] = []): boolean =>
    words.some(({ stem }) => stems.includes(stem));
  const numbers = (words: readonly Word[]): string =>
    phraseKey(words.filter(({ form }) => /^[\d.]+$/.test(form))).trim();
  return (
    OPPOSITE_STEMS.some(
      ([one, other]) => (has(removed, one) && has(added, other)) || (has(removed, other) && has(added, one)),
    ) ||
    (numbers(removed) !== "" && numbers(added) !== "" && numbers(removed) !== numbers(added))
  );
}

/** "Should pass" is less than "passes". In a later sentence, or before the item, such words are a remark. */
function hedges(gap: Gap, original: readonly Word[], alignment: Alignment): boolean {
  const { added, removed, next } = gap;
  const isInsideClaim = next > removed.length && original[next]?.sentence === 0;
  // One such word may stand for another, and "most recent" for "latest".
  const isReplaced = (word: Word): boolean =>
    isContent(word) || HEDGES.has(word.form) || MODAL.test(word.form);
  return (
    isInsideClaim &&
    added.length <= REACH &&
    !removed.some(isReplaced) &&
    addedInSentence(gap, original, alignment).some(({ form }) => HEDGES.has(form))
  );
}

/** "Please link the run" claims nothing, so it may be left out, and no answer to it can turn it round. */
export function isInRequest(word: Word | undefined, original: readonly Word[]): boolean {
  const sentence = word?.sentence ?? 0;
  return sentence > 0 && original.find((each) => each.sentence === sentence)?.form === "please";
}

/** A remark in place of a later sentence may share a word or two with it. */
function isWithinRemark({ next }: Gap, original: readonly Word[], { kept }: Alignment): boolean {
  const sentence = original.filter((word) => word.sentence > 0 && word.sentence === original[next]?.sentence);
  return sentence.filter((word) => kept.has(word)).length < sentence.length / 3;
}

/** Whether a copy says the opposite of the original, or puts another figure in it. */
export function isReversed(original: readonly Word[], alignment: Alignment): boolean {
  return alignment.gaps.some((gap) => {
    const added =
      isInRequest(gap.removed[0] ?? original[gap.next], original) || isWithinRemark(gap, original, alignment)
        ? 0
        : addedNegations(gap, original, alignment).length;
    const removed = removedNegations(gap, original, alignment).length;
    // One negation may stand for another: "never" for "not".
    if (added > gap.removed.filter(isNegative).length || removed > added) return true;
    if (hedges(gap, original, alignment)) return true;
    return (
      gap.removed.length <= REACH && swapsMeaning(gap.removed, addedInSentence(gap, original, alignment))
    );
  });
}
