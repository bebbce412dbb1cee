import type { Checklist } from "./checklist.ts";
import type { ChecklistMatch } from "./match-checklist.ts";
import { PHRASE, type Sentence } from "./not-applicable.ts";
import { CONTRARY_WORDS, HEDGES } from "./vocabulary.ts";
import { wordingOf } from "./wording.ts";
import { isContent, phraseKey, wordsOf } from "./words.ts";

/** What the policy adds to the template. */
export interface Vocabulary {
  /** For each item, the phrases by which a note may name it. */
  topics: readonly (readonly string[])[];
  /** For each item, whether it must be ticked or excused. */
  required: readonly boolean[];
  /** Further phrases that mean "not applicable". */
  phrases: readonly string[];
}

/** The items that some words name, by index, in each of the three ways. */
export interface Named {
  byNumber: number[];
  byTopic: number[];
  /** As "the unticked items". */
  together: number[];
}

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const CARDINALS = "one two three four five six seven eight nine ten".split(" ");
const HAN_DIGITS = "一二三四五六七八九十";
const NOUN = "(?:item|(?:check)?box|bullet|point)(?:e?s)?";
const JOIN = "(?: ?(?:, and|and|to|through|[-–,&/+、和至]) ?第?)";
const listOf = (one: string): string => `(${one}(?:${JOIN}${one}){0,30})`;
const NUMBERS = listOf(String.raw`#?\d{1,3}(?![\w%]|\.\d)`);
const BY_NUMBER = new RegExp(
  [
    String.raw`\b${NOUN} ?(?:number )?${NUMBERS}`,
    String.raw`\b${NOUN} ${listOf(`(?:${CARDINALS.join("|")})\\b`)}`,
    String.raw`^\W{0,3}(?:numbers? )?${NUMBERS}(?= ?(?:$|[:)—–=\uE000-]|(?:is|are)\b))`,
    String.raw`\b${listOf(String.raw`(?:\d{1,2}(?:st|nd|rd|th)|${ORDINALS.join("|")}|last)`)} ${NOUN}\b`,
    `第 ?${listOf(`(?:\\d{1,3}|[${HAN_DIGITS}])`)} ?[项項条條点點]`,
    "(最[后後])一[项項条條]",
  ].join("|"),
  "gi",
);
const UNTICKED = "un-?(?:ticked|checked)|(?:did |have )?not tick(?:ed)?|(?:did|have)n['’]t tick(?:ed)?";
const EMPTY = `(?:${UNTICKED}|empty|blank)`;
const UNTICKED_ITEMS = new RegExp(
  String.raw`\b(?:the (?:two|three|four|five|\d+) )?${EMPTY} (?:${NOUN}|ones)\b|\b(?:${NOUN}|anything|everything) (?:(?:that|i|have|are|is|left) ){0,4}${EMPTY}\b|^\W*(?:${UNTICKED}) ?=|(?:未|没有?)(?:勾?[选選]|打勾)的?(?:[项項]目?|条目)`,
  "i",
);
const IS_SINGULAR = /\b(?:item|box|checkbox|bullet|point)\b/i;
const EXCEPTION = /\b(?:except\w*|apart|aside|besides|other than|excluding|not counting)\b|除/i;
/** These make an exception only after the phrase. */
const CONTRAST = /\b(?:but|save|however|though)\b|[(,] ?not (?:the|for)\b|但/i;
/** Between two names, these show that each has a statement of its own: "Item 2 is empty, item 4 is N/A". */
const OWN_STATEMENT = new RegExp(
  String.raw`\b(?:is|are|because|since|as|${EMPTY})\b|[,:](?= ?${NOUN} #?\d+ is\b)`,
  "i",
);

/** Beside the names of items, only these words may stand in "Items 2 and 4 are both N/A". */
const LINKING_WORDS = new Set([
  ..."the this these it item items box boxes checkbox checkboxes check checks point points bullet bullets".split(
    " ",
  ),
  ..."criterion criteria requirement requirements related above and both all also is are therefore simply".split(
    " ",
  ),
  ..."checklist here in pr clearly obviously definitely just course leaving leave".split(" "),
  ..."for to re regarding about on of as because since they i have left marked unticked unchecked empty blank".split(
    " ",
  ),
  ..."项項目条均都和与及为是的此本该这",
]);
const CLAUSE_START = /[,:(—–]| - |\b(?:so|therefore|hence|thus|but|and|because)\b|所以|因此/gi;
const CONCLUSION = /\b(?:so|therefore|hence|thus) (?:(?:it|this|that)(?: item| box| one)?(?: is|['’]s)? )?$/i;
/** These bound the work on one phrase. */
export const MAX_CLAUSES = 4;
const MAX_SUBJECT_LENGTH = 200;

function numbersIn(text: string, count: number): number[] {
  return [...text.matchAll(BY_NUMBER)].flatMap((found) => {
    const digits = found
      .slice(1)
      .join("")
      .toLowerCase()
      .replace(/last|最[后後]/, String(count))
      .replaceAll("第", "")
      .replace(/(?<=\d)(?:st|nd|rd|th)/g, "")
      .replace(/[a-z]+|\p{sc=Han}/gu, (word) =>
        String(
          ORDINALS.indexOf(word) + 1 || CARDINALS.indexOf(word) + 1 || HAN_DIGITS.indexOf(word) + 1 || word,
        ),
      );
    return [...digits.matchAll(/(?<from>\d+)(?: ?(?:[-–至]|to|through) ?#?(?<to>\d+))?/g)].flatMap(
      ({ groups }) => {
        const from = Number(groups?.from);
        const to = Math.min(Number(groups?.to ?? from), count);
        return Array.from({ length: Math.max(1, to - from + 1) }, (_, step) => from + step - 1);
      },
    );
  });
}

/** Reads which items a note is about. */
export class NoteReader {
  readonly #template: Checklist;
  readonly #topics: string[][];
  /** The required items whose boxes are not ticked. */
  readonly #open: number[];

  constructor(template: Checklist, { answers }: ChecklistMatch, { topics, required }: Vocabulary) {
    this.#template = template;
    this.#topics = topics.map((each) => each.map(phraseKey));
    this.#open = [...answers.keys()].filter((index) => required[index] && answers[index]?.state !== "ticked");
  }

  /** The items that a text names anywhere. */
  mentioned(text: string): Named {
    const key = phraseKey(text);
    const group = UNTICKED_ITEMS.exec(text)?.[0];
    const isClear =
      group !== undefined &&
      (!IS_SINGULAR.test(group) || /\b(?:each|every)\b/i.test(text) || this.#open.length === 1);
    return {
      byNumber: numbersIn(text, this.#template.items.length),
      byTopic: [...this.#topics.keys()].filter((index) =>
        this.#topics[index]?.some((topic) => key.includes(topic)),
      ),
      together: isClear ? this.#open : [],
    };
  }

  #indexesIn(text: string): number[] {
    const { byNumber, byTopic } = this.mentioned(text);
    return [...new Set([...byNumber, ...byTopic])];
  }

  /** The items that a text names, if it does nothing else. */
  subject(words: string): Named | null {
    const bare = words.replace(/\([^()]*\)/g, "").trim();
    const text = this.mentioned(bare).byNumber.length > 0 ? bare : words.trim();
    if (text.length > MAX_SUBJECT_LENGTH || /^\W*(?:is|are)\b/i.test(text) || /^[^"“]*["“][^"”]*$/.test(text))
      return null;
    const named = this.mentioned(text);
    const indexes = [...named.byNumber, ...named.byTopic];
    const parts = text.split(OWN_STATEMENT).map((part) => this.#indexesIn(part));
    if (new Set(parts.filter((part) => part.length > 0).map(String)).size > 1) return null;
    const wording = wordingOf(this.#template.items).items;
    const isOfItem = (stem: string): boolean =>
      indexes.some(
        (index) =>
          wording[index]?.stems.has(stem) ||
          this.#topics[index]?.some((topic) => topic.includes(` ${stem} `)),
      );
    const rest = wordsOf(
      text
        .replace(BY_NUMBER, " ")
        .replace(UNTICKED_ITEMS, " ")
        .replace(new RegExp(`\\b(?:each|every|${UNTICKED})\\b|所有`, "gi"), ""),
    );
    const isPlain = rest.every(
      (word) =>
        LINKING_WORDS.has(word.form) ||
        (isContent(word) && !HEDGES.has(word.form) && !CONTRARY_WORDS.has(word.form) && isOfItem(word.stem)),
    );
    if (!isPlain || indexes.length + named.together.length === 0) return null;
    return indexes.length > 0 ? { ...named, together: [] } : named;
  }

  /** What stands before the phrase: all of it, or else its last clause, as in "Docs only, so item 4 is N/A". */
  #subjectBefore(text: string, after: string): Named | null {
    const near = text.slice(-MAX_SUBJECT_LENGTH);
    const clauses = [...near.matchAll(CLAUSE_START)]
      .slice(-MAX_CLAUSES)
      .map(({ index, 0: mark }) => near.slice(index + mark.length));
    // In "not item 2 and item 4", the word "and" starts no clause.
    const whole = clauses.filter(
      (clause) => !/(?:\d|\bitem|\bbox),? and$/i.test(near.slice(0, near.length - clause.length)),
    );
    for (const words of [text, ...whole.reverse()]) {
      const named = this.subject(words);
      if (named) return named;
    }
    // In "There is no migration, so it is N/A", the reason names the item. It must not name two.
    const named = this.mentioned(near);
    const isLastWord = named.byNumber.length > 0 && /[,.;。] ?$/.test(near) && /^[.!。]?$/.test(after);
    const concludes = isLastWord || CONCLUSION.test(near);
    return concludes && this.#indexesIn(near).length === 1 ? { ...named, together: [] } : null;
  }

  /** The items of which a sentence says that they do not apply: "Item 4 is N/A", or "N/A for item 4". */
  excused({ text, line }: Sentence, following: readonly Sentence[]): Named[] {
    const parts = text.split(PHRASE);
    return parts.slice(1).flatMap((after, index) => {
      const before = parts[index] ?? "";
      const object = /(?:^|[,:;])[^\p{L}\p{N}"“'‘]*$/u.test(before)
        ? /^ ?(?:for |to |[:—–-])(?<names>(?:[^,:;(—]|, ?(?=#?\d|and \d))*)/.exec(after)?.groups?.names
        : undefined;
      const isObject =
        object !== undefined && !/\b(?:is|are)\b/i.test(object) && !before.trim().endsWith(":");
      const named =
        (isObject ? this.subject(object.replace(/[.!]$/, "")) : null) ?? this.#subjectBefore(before, after);
      if (!named) return [];
      const later = `${after} ${following
        .filter((each) => each.line === line)
        .map((each) => each.text)
        .join(" ")}`;
      const makesException =
        EXCEPTION.test(line) || CONTRAST.test(later) || following[0]?.text.search(EXCEPTION) === 0;
      return makesException ? { ...named, together: [] } : named;
    });
  }
}
