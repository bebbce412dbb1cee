import {
  atLine,
  type Block,
  code,
  codeSpans,
  columnOf,
  findDay,
  LineError,
  type Prose,
  requireDay,
  type Table,
} from "../../../engine/pack-api.ts";
import { EVERYTHING, type Model, type Retirement } from "./catalogue.ts";
import { isSupportMatrix } from "./support-matrix.ts";
import {
  ALREADY,
  endingOn,
  NOT_ENACTED,
  noticeStatusOf,
  type ScenarioNames,
  SENTENCE_END,
  scopesIn,
  type Timing,
  timingOf,
  WHOLE_MODEL,
  withoutBrackets,
} from "./wording.ts";

const MODEL = /^models?$/;
const DEPRECATED = /^deprecated\b/;
const LAST_DAY = /\b(?:is|was|will be) the (?:last|final) day\b/i;
/** The same the other way round. What it matches ends before the day. */
const LAST_DAY_FIRST = /\bthe (?:last|final) day (?:for|of|to)\b.{0,300}? (?:is|was|will be) /i;
const ENDING =
  /\b(?:retir\w+|deprecat\w+|sunset\w*|discontinu\w+|ends?|ended|stops?|dropped|phased out|no longer|last day|final day|until)\b/i;

interface Known {
  models: Map<string, Model>;
  names: ScenarioNames;
}

/** The prefixes in a text, each with the others of its row. */
function prefixesIn(text: string, { models }: Known): string[] {
  const named = codeSpans(text.toLowerCase()).flatMap((span) => models.get(span)?.prefixes ?? []);
  return [...new Set(named)];
}

/** "DATE is the last day for SCENARIO on `prefix`", and perhaps that the model is then fully retired. */
function readSentence({ text, line }: Prose, words: string, timing: Timing, known: Known): Retirement[] {
  const prefixes = prefixesIn(words, known);
  if (prefixes.length === 0) return [];
  const scopes = scopesIn(words, known.names);
  if (scopes.length === 0 || /\bfully retired after\b/i.test(text)) scopes.push(EVERYTHING);
  // Here "on" and "for" lead to the model's name, which looks like the name of some hardware.
  const status = noticeStatusOf(words.replace(/\b(?:on|for) /g, ""), NOT_ENACTED.test(text));
  return scopes.map((scope) => ({ ...scope, ...timing, prefixes, status, line, words }));
}

function readTable(table: Table, section: Timing, suspended: boolean, known: Known): Retirement[] {
  const columns = [MODEL, DEPRECATED].map((title) => columnOf(table, title));
  return table.rows.flatMap(({ line, cells }) => {
    const [model = "", words = ""] = columns.map((column) => cells[column]);
    if (model === "" && words === "") return [];
    const listed = prefixesIn(model, known);
    const prefixes = listed.length > 0 ? listed : codeSpans(model.toLowerCase());
    if (prefixes.length === 0)
      throw new LineError(`The notice names ${code(model)} without its prefix in backticks.`, line);
    const own = atLine(line, () => timingOf(words));
    const timing = /\bday (?:0|zero)\b/i.test(words) ? ALREADY : own.from ? own : section;
    const scopes = scopesIn(withoutBrackets(words), known.names);
    const understood = suspended || scopes.length > 0 || WHOLE_MODEL.test(words);
    const status = understood ? noticeStatusOf(words, suspended) : "unclear";
    return (scopes.length > 0 ? scopes : [EVERYTHING]).map(
      (scope): Retirement => ({ ...scope, ...timing, prefixes, status, line, words }),
    );
  });
}

/** Only the line that introduces a table, or the status right under it, suspends it. */
function isSuspended(above: Block | undefined, below: Block | undefined): boolean {
  const introduces = (block: Prose): boolean => block.text.endsWith(":");
  if (above?.kind === "paragraph" && introduces(above) && NOT_ENACTED.test(above.text)) return true;
  return (
    below?.kind === "paragraph" &&
    !introduces(below) &&
    NOT_ENACTED.test(below.text.split(SENTENCE_END)[0] ?? "")
  );
}

function isNoticeTable(table: Table): boolean {
  return columnOf(table, MODEL) >= 0 && columnOf(table, DEPRECATED) >= 0 && !isSupportMatrix(table);
}

/** The last day that a sentence states. Prose about last days in general states none. */
function lastDayIn(sentence: string, line: number): Timing | undefined {
  const when = LAST_DAY.test(sentence) ? sentence.split(LAST_DAY)[0] : sentence.split(LAST_DAY_FIRST)[1];
  const day = atLine(line, () => (/\d/.test(when ?? "") ? requireDay(sentence) : findDay(sentence)));
  return day === null ? undefined : endingOn(day);
}

/** A dated sentence that seems to end something for a model, in other words than a last day. */
function readOtherSentence({ line }: Prose, words: string, known: Known): Retirement[] {
  const prefixes = prefixesIn(words, known);
  if (prefixes.length === 0 || !ENDING.test(words) || NOT_ENACTED.test(words)) return [];
  const timing = atLine(line, () => timingOf(words));
  if (timing.from === null) return [];
  const scopes = scopesIn(words, known.names);
  return (scopes.length > 0 ? scopes : [EVERYTHING]).map(
    (scope): Retirement => ({ ...scope, ...timing, prefixes, status: "unclear", line, words }),
  );
}

/** The dated announcements, in prose and in the tables under them. */
export function readNotices(blocks: Block[], models: Model[], names: ScenarioNames): Retirement[] {
  const byPrefix = new Map(
    models.flatMap((model) => model.prefixes.map((prefix) => [prefix, model] as const)),
  );
  const known = { models: byPrefix, names };
  let section: Timing | undefined;
  return blocks.flatMap((block, index) => {
    if (block.kind === "table") {
      const suspended = isSuspended(blocks[index - 1], blocks[index + 1]);
      return isNoticeTable(block) ? readTable(block, section ?? ALREADY, suspended, known) : [];
    }
    if (block.kind === "heading") {
      const day = atLine(block.line, () => findDay(block.text));
      section = day === null ? undefined : endingOn(day);
    }
    return block.text.split(SENTENCE_END).flatMap((sentence) => {
      if (!LAST_DAY.test(sentence) && !LAST_DAY_FIRST.test(sentence))
        return readOtherSentence(block, sentence, known);
      section = lastDayIn(sentence, block.line) ?? section;
      return section ? readSentence(block, sentence, section, known) : [];
    });
  });
}
