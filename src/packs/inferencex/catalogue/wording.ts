import { addDays, findDay } from "../../../engine/pack-api.ts";
import { type Catalogue, type NoticeStatus, type Retirement, type Scope, scenarioId } from "./catalogue.ts";

export type ScenarioNames = Catalogue["scenarios"];
export type Timing = Pick<Retirement, "from" | "namesLastDay">;

export const ALREADY: Timing = { from: null, namesLastDay: false };
/** A full stop before a new sentence, and not the one in "Aug. 3" or "3. August 2026". */
export const SENTENCE_END = /\. (?=[A-Z][a-z]*:? [a-zA-Z])/;
export const NOT_ENACTED = /\bnot (?:yet )?enacted\b/i;
export const WHOLE_MODEL = /\b(?:fully|entirely) retired\b|\b(?:all|every) scenarios?\b/i;

const LENGTHS = /\b(?<isl>\d+)k ?\/? ?(?<osl>\d+)k\b/gi;
const PRECISION = /\b(?:bf|fp|int|nvfp|mxfp)\d+\b/gi;
const PLAIN_ARM = /\bnon-\w+/i;
const INCLUSIVE = /\b(?:until|through|after|last day)\b/i;
/** Words that narrow a statement to some hardware, engine or purpose. */
const NARROWING =
  /\b(?:only|except|excluding|unless|other than|standalone|baseline)\b|\b(?:on|for) [a-z]+\d/i;

export function endingOn(lastDay: string): Timing {
  return { from: addDays(lastDay, 1), namesLastDay: true };
}

/** "Until" and "after" name the last day; "since", "retired" and "removed" name the first day without. */
export function timingOf(text: string): Timing {
  const day = findDay(text.replace(/\(added [^()]*\)/gi, ""));
  if (day === null) return ALREADY;
  return INCLUSIVE.test(text) ? endingOn(day) : { from: day, namesLastDay: false };
}

export function noticeStatusOf(words: string, suspended = false): NoticeStatus {
  if (suspended || NOT_ENACTED.test(words)) return "suspended";
  return NARROWING.test(words) ? "unclear" : "binding";
}

export function scenariosIn(text: string, names: ScenarioNames): string[] {
  const words = text.toLowerCase().replaceAll("-", " ");
  const named = [...names].filter(([, name]) => words.includes(name.replaceAll("-", " "))).map(([id]) => id);
  const byLengths = [...text.matchAll(LENGTHS)].map(({ groups }) =>
    scenarioId("", Number(groups?.isl) * 1024, Number(groups?.osl) * 1024),
  );
  return [...new Set([...named, ...byLengths])];
}

export function precisionsIn(text: string): string[] {
  return [...new Set(text.toLowerCase().match(PRECISION))];
}

/** What a phrase such as "Agentic coding, non-MTP" or "all bf16 recipes" covers; empty if it names nothing. */
export function scopesIn(text: string, names: ScenarioNames): Scope[] {
  const [scenarios, precisions] = [scenariosIn(text, names), precisionsIn(text)];
  const withoutSpeculation = PLAIN_ARM.test(text) && !/\bincluding\b/i.test(text);
  if (scenarios.length + precisions.length === 0 && !withoutSpeculation) return [];
  const orAny = (values: string[]): (string | null)[] => (values.length > 0 ? values : [null]);
  return orAny(scenarios).flatMap((scenario) =>
    orAny(precisions).map((precision) => ({ scenario, precision, withoutSpeculation })),
  );
}

/** The phrases of a cell: cut at commas, semicolons and dashes, but not in brackets or inside a date. */
export function phrasesOf(cell: string): string[] {
  const phrases: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of cell.matchAll(/[()]|;|,(?! ?\d{4}\b| ?(?:non-|including\b))| [—–-] /gi)) {
    if (mark === "(" || mark === ")") depth = Math.max(0, depth + (mark === "(" ? 1 : -1));
    else if (depth === 0) {
      phrases.push(cell.slice(start, index));
      start = index + mark.length;
    }
  }
  return [...phrases, cell.slice(start)].map((phrase) => phrase.trim()).filter(Boolean);
}

export function withoutBrackets(text: string): string {
  return text.replace(/\([^()]*\)/g, " ");
}
