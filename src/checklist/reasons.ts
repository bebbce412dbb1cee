import type { Checklist, Note } from "./checklist.ts";
import { itemNumbers } from "./item-numbers.ts";
import type { ChecklistMatch } from "./match-checklist.ts";
import { URL_PATTERN } from "./visible-lines.ts";
import { type Wording, wordingOf } from "./wording.ts";
import { isContent, phraseKey, stemOf, type Word, wordsOf } from "./words.ts";

/** What a policy knows about an item, beyond its text. */
export interface ItemNames {
  /** Phrases by which reviewers refer to it. */
  topics: readonly string[];
  /** The numbers of the checks that verify it. */
  checkNumbers: readonly number[];
  /** It asks for reasons, so what is written on it is about other items. */
  optional: boolean;
}

const EXCUSE =
  /\b(?:n\/?a|no|not|none|nothing|never|cannot|without|because|since|only|due to|except(?:ion|ed)?|exempt(?:ed)?|waive[dr]|skip(?:s|ped)?|irrelevant|inapplicable|unnecessary|un(?:checked|ticked|changed|affected|verified|related))\b|n['’]t\b|不|无|没/i;
const ALL_EMPTY_BOXES =
  /\b(?:un-?(?:checked|ticked)|empty|blank|remaining|other) (?:ones?|items?|(?:check)?box(?:es)?|criteria)\b|\b(?:items?|(?:check)?box(?:es)?|anything|everything) (?:(?:i|is|are|that|left|above) ){0,4}(?:un-?(?:checked|ticked)|empty|blank|not (?:checked|ticked))\b|\bthe rest (?:is|are|do)/i;
/** They point, or put off, and explain nothing. */
const FILLERS = new Set(
  "link see below above run item box checkbox note todo tbd wip pending later unchecked unticked left additional detail section verify thanks lgtm"
    .split(" ")
    .map(stemOf),
);
/** Without a word such as "because", a statement needs this many words to be more than a label on a link. */
const STATEMENT_WORDS = 4;
const ELABORATION_WEIGHT = 0.3;

function saysSomething(words: readonly Word[], least: number): boolean {
  return words.filter((word) => isContent(word) && !FILLERS.has(word.stem)).length >= least;
}

/** Each line of the notes, with the next one if it is only a label. */
function statements(notes: readonly Note[]): string[] {
  const own = notes.filter(({ kind }) => kind === "prose" || kind === "heading");
  return own.map(({ text, links, kind }, index) => {
    const isLabel =
      links.length === 0 && (kind === "heading" || text.endsWith(":") || !saysSomething(wordsOf(text), 3));
    const next = isLabel && !EXCUSE.test(text) ? (own[index + 1]?.text ?? "") : "";
    return `${text} ${next}`.replace(URL_PATTERN, "");
  });
}

/** How much of what sets each item apart occurs in a statement. */
function affinities(wording: Wording, words: readonly Word[]): number[] {
  const said = new Set(words.map(({ stem }) => stem).filter((stem) => !FILLERS.has(stem)));
  return wording.items.map(({ words: itemWords, claimLength }) => {
    const shared = new Map<string, number>();
    for (const [index, { stem }] of itemWords.entries()) {
      if (said.has(stem) && !shared.has(stem))
        shared.set(stem, (wording.weights.get(stem) ?? 0) * (index < claimLength ? 1 : ELABORATION_WEIGHT));
    }
    return [...shared.values()].reduce((sum, weight) => sum + weight, 0);
  });
}

function itemsByTopic(wording: Wording, words: readonly Word[], topicKeys: readonly string[][]): number[] {
  const key = phraseKey(words);
  const scores = affinities(wording, words);
  const highest = Math.max(...scores);
  return scores.flatMap((score, index) => {
    const topics = topicKeys[index] ?? [];
    // Where the policy lists an item's topics, one shared word is more likely to be chance.
    const least = Math.max(topics.length > 0 ? 2 : 1, highest / 2);
    return score >= least || topics.some((topic) => key.includes(topic)) ? [index] : [];
  });
}

/**
 * The items, by index, for which the reviewer gave a reason: on the item or its parent, or in a note that names it
 * by topic or number, or that speaks of all empty boxes. Whether it is a good reason is not judged.
 */
export function explainedItems(
  template: Checklist,
  match: ChecklistMatch,
  names: readonly ItemNames[],
): Set<number> {
  const wording = wordingOf(template.items);
  const topicKeys = names.map(({ topics }) => topics.map(phraseKey));
  const explained = new Set<number>();
  // Notes that follow the list with no blank line belong, in Markdown, to its last item.
  const strayNotes = match.answers.flatMap(({ words }, index) =>
    names[index]?.optional || index === names.length - 1 ? words.split("\n") : [],
  );

  for (const statement of [...statements(match.notes), ...strayNotes]) {
    const words = wordsOf(statement);
    const hasExcuse = EXCUSE.test(statement);
    if (hasExcuse ? !saysSomething(words, 1) : !saysSomething(words, STATEMENT_WORDS)) continue;
    const named = [
      ...itemNumbers(statement, { template, match, names, hasExcuse }),
      ...itemsByTopic(wording, words, topicKeys),
    ];
    const isAboutAll =
      ALL_EMPTY_BOXES.test(statement) &&
      (named.length === 0 || !/\b(?:item|box|checkbox)\b/i.test(statement));
    for (const index of isAboutAll ? template.items.keys() : named) explained.add(index);
  }
  for (const [index, { words }] of match.answers.entries()) {
    const parent = template.items[index]?.parent ?? -1;
    const followsParent = explained.has(parent) && match.answers[parent]?.state !== "ticked";
    if (followsParent || saysSomething(wordsOf(words), 1)) explained.add(index);
  }
  return explained;
}
