import { atLine, code, columnOf, LineError, type Table } from "../../../engine/pack-api.ts";
import { EVERYTHING, type Retirement, scenarioId } from "./catalogue.ts";
import { type ScenarioNames, SENTENCE_END, scenariosIn, standingOf, timingOf } from "./wording.ts";

const NAME = /^scenarios?(?: name)?$/;
const STATUS = /^status$/;
const LENGTHS = /^(?<isl>\d[\d, ]*)\/ ?(?<osl>\d[\d, ]*)$/;
const ENDED = /\b(?:deprecated|retired|removed|until)\b/i;

export function isScenarioTable(table: Table): boolean {
  return columnOf(table, NAME) >= 0 && columnOf(table, STATUS) >= 0;
}

function idOf(name: string, lengths: string): string {
  const { isl, osl } = LENGTHS.exec(lengths)?.groups ?? {};
  const digits = (text: string): number => Number(text.replace(/\D/g, ""));
  if (isl && osl) return scenarioId(name, digits(isl), digits(osl));
  return scenariosIn(name, new Map())[0] ?? scenarioId(name, null, null);
}

/** The scenarios, and those that have ended for every model. */
export function readScenarios(tables: Table[]): { names: ScenarioNames; retirements: Retirement[] } {
  const names: ScenarioNames = new Map();
  const retirements: Retirement[] = [];
  for (const table of tables) {
    const columns = [NAME, /^isl osl$/, STATUS].map((title) => columnOf(table, title));
    for (const { line, cells } of table.rows) {
      const [name = "", lengths = "", status] = columns.map((column) => cells[column]);
      if (name === "") continue;
      if (!status) throw new LineError(`The scenario ${code(name)} has no status.`, line);
      const scenario = idOf(name.replaceAll("`", ""), lengths);
      names.set(scenario, name.replaceAll("`", "").toLowerCase());
      // Later sentences tell history, with dates of their own.
      const [words = ""] = status.split(SENTENCE_END);
      if (!ENDED.test(words) || (/^\W*active\b/i.test(words) && !/\buntil\b/i.test(words))) continue;
      const standing = standingOf(words);
      const timing = atLine(line, () => timingOf(words));
      retirements.push({ ...EVERYTHING, ...timing, scenario, prefixes: null, standing, line, words });
    }
  }
  return { names, retirements };
}
