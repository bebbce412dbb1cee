import { type Checklist, isSpoken, type Note } from "./checklist.ts";
import { itemNumbers } from "./item-numbers.ts";
import type { ChecklistMatch } from "./match-checklist.ts";
import { bareLinks, URL_PATTERN } from "./visible-lines.ts";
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
  /\b(?:n\/?a|no|not|none|nothing|never|cannot|without|because|since|only|already|non|due to|except(?:ion|ed)?|exempt(?:ed)?|waive[dr]|skip(?:s|ped)?|irrelevant|inapplicable|unnecessary|un(?:checked|ticked|changed|affected|verified|related))\b|n['’]t\b|不|无|没/i;
const EMPTY = "un-?(?:checked|ticked)|empty|blank";
const BOXES = "ones|items|(?:check)?boxes|criteria";
const ALL_EMPTY_BOXES = new RegExp(
  String.raw`\b(?:(?:${EMPTY}|remaining|other) (?:${BOXES})|(?:${BOXES}|anything) (?:\w+ ){0,3}(?:${EMPTY})|the rest (?:is|are|do))\b`,
  "i",
);
const SOME_EMPTY_BOX =
  /\b(?:un-?|not )(?:checked|ticked)\b|\b(?:empty|blank|remaining) (?:item|box)|\bleft (?:empty|blank)/i;
const NO_EMPTY_BOX = new RegExp(
  String.raw`\b(?:nothing|no (?:${BOXES})|(?:not|n['’]t) leave)(?: (?:is|are|was|were|left|any\w*|${BOXES})){0,3} (?:${EMPTY})\b`,
  "i",
);
/** They point, or put off, and explain nothing. */
const FILLERS = new Set(
  "link see below above run item box checkbox note todo tbd wip pending later unchecked unticked left additional detail section verify thanks lgtm"
    .split(" ")
    .map(stemOf),
);
/** The words that a note needs to be a reason. Beside a link it takes more to be other than its label. */
const LEAST_WORDS = { excuse: 1, statement: 2, besideLink: 4 };
const ELABORATION_WEIGHT = 0.3;

type Statement = Pick<Note, "text" | "links">;

function saysSomething(words: readonly Word[], least: number): boolean {
  return words.filter((word) => isContent(word) && !FILLERS.has(word.stem)).length >= least;
}

/** Each line of the notes, with the next one if it is only a label. */
function statements(notes: readonly Note[]): Statement[] {
  const own = notes.filter(isSpoken);
  return own.map((note, index) => {
    const { text, links, kind } = note;
    const looksLikeLabel =
      kind === "heading" || text.endsWith(":") || !saysSomething(wordsOf(text), LEAST_WORDS.statement);
    const next = looksLikeLabel && links.length === 0 && !EXCUSE.test(text) ? own[index + 1] : undefined;
    return next ? { text: `${text} ${next.text}`, links: next.links } : note;
  });
}

function givesReason({ text, links }: Statement, words: readonly Word[]): boolean {
  if (EXCUSE.test(text.replace(URL_PATTERN, ""))) return saysSomething(words, LEAST_WORDS.excuse);
  return saysSomething(words, links.length > 0 ? LEAST_WORDS.besideLink : LEAST_WORDS.statement);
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
    names[index]?.optional || index === names.length - 1
      ? words.split("\n").map((text) => ({ text, links: bareLinks(text) }))
      : [],
  );

  for (const statement of [...statements(match.notes), ...strayNotes]) {
    const { text } = statement;
    const words = wordsOf(text);
    if (!givesReason(statement, words) || NO_EMPTY_BOX.test(text)) continue;
    const named = [
      ...itemNumbers(text, { template, match, names }),
      ...itemsByTopic(wording, words, topicKeys),
    ];
    const isAboutAll = ALL_EMPTY_BOXES.test(text) || (named.length === 0 && SOME_EMPTY_BOX.test(text));
    for (const index of isAboutAll ? template.items.keys() : named) explained.add(index);
  }
  for (const [index, { words }] of match.answers.entries()) {
    const parent = template.items[index]?.parent ?? -1;
    const followsParent = explained.has(parent) && match.answers[parent]?.state !== "ticked";
    if (followsParent || saysSomething(wordsOf(words), 1)) explained.add(index);
  }
  return explained;
}
