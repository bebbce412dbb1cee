import type { Checklist } from "./checklist.ts";
import type { ChecklistMatch } from "./match-checklist.ts";

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(
  " ",
);
const NOUN = "(?:item|(?:check)?box|bullet|point|criteri(?:on|a))(?:e?s)?";
const JOIN = String.raw`(?: ?(?:, and|,|&|/|\+|and|to|through|[-–]) ?)`;
const NUMBER = String.raw`#?\d{1,3}(?![\w%]|\.\d)`;
const NUMBERS = `(?<numbers>${NUMBER}(?:${JOIN}${NUMBER}){0,20})`;
const ORDINAL = String.raw`(?:\d{1,2}(?:st|nd|rd|th)|${ORDINALS.join("|")}|last)`;

const BY_NOUN = new RegExp(String.raw`\b${NOUN} ?(?:no\.? ?|number )?${NUMBERS}`, "gi");
const BY_CHECK = new RegExp(String.raw`\bchecks? ${NUMBERS}`, "gi");
const BY_ORDINAL = new RegExp(
  String.raw`\b(?<numbers>${ORDINAL}(?:${JOIN}${ORDINAL}){0,20}) (?:${NOUN}|checks?)\b`,
  "gi",
);
/** "5 and 6 are N/A", "(5) not needed" and "N/A for #5". */
const BARE = new RegExp(
  String.raw`(?:^\(?|(?=#)|\bn/a(?: for|:) )${NUMBERS}(?= ?(?:[.:)—–-]|$|(?:is|are|do|does|not|n/a)\b|do(?:es)?n))`,
  "gi",
);

/** Without such words, a bare number may only number the notes. */
const SETS_ASIDE =
  /\bn\/?a\b|(?:not|n['’]t) (?:appl|need|requir|relevant)|\b(?:skipped|waived|exempt|un(?:check|tick)ed)/i;

interface Setting {
  template: Checklist;
  match: ChecklistMatch;
  names: readonly { checkNumbers: readonly number[] }[];
}

function numbersIn(statement: string, pattern: RegExp, last: number): number[] {
  return [...statement.toLowerCase().matchAll(pattern)].flatMap(({ groups }) => {
    const digits = (groups?.numbers ?? "")
      .replace("last", String(last))
      .replace(/[a-z]+/g, (word) => String(ORDINALS.indexOf(word) + 1 || word));
    return [...digits.matchAll(/(?<from>\d+)(?: ?(?:[-–]|to|through) ?#?(?<to>\d+))?/g)].flatMap((range) => {
      const from = Number(range.groups?.from);
      const to = Math.min(Number(range.groups?.to ?? from), last);
      return Array.from({ length: Math.max(1, to - from + 1) }, (_, step) => from + step);
    });
  });
}

/** The indexes of the items that a statement names by number. */
export function itemNumbers(statement: string, { template, match, names }: Setting): number[] {
  const all = [...template.items.keys()];
  const outer = all.filter((index) => template.items[index]?.parent === null);
  const isEmpty = (index: number | undefined): boolean =>
    index !== undefined && match.answers[index]?.state !== "ticked";
  const found = (pattern: RegExp): number[] => numbersIn(statement.trim(), pattern, all.length);

  // Some count nested items and some do not, so a number is read in the first way that makes it an empty box.
  const placed = (number: number): number[] =>
    [all[number - 1], outer[number - 1]].filter((index): index is number => isEmpty(index)).slice(0, 1);
  const checked = (number: number): number[] => {
    const verified = all.filter((index) => names[index]?.checkNumbers.includes(number) && isEmpty(index));
    return verified.length > 0 ? verified : placed(number);
  };
  return [
    ...[...found(BY_NOUN), ...found(BY_ORDINAL), ...(SETS_ASIDE.test(statement) ? found(BARE) : [])].flatMap(
      placed,
    ),
    ...found(BY_CHECK).flatMap(checked),
  ];
}
