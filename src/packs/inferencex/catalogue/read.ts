import { LRUCache } from "lru-cache";
import {
  atLine,
  type Block,
  code,
  columnOf,
  LineError,
  type MarkdownSource,
  readDocument,
  type Table,
} from "../../../engine/pack-api.ts";
import type { Catalogue } from "./catalogue.ts";
import { EVERYTHING, type Retirement, scenarioId } from "./catalogue.ts";
import { readNotices } from "./notices.ts";
import { isSupportMatrix, readMatrix } from "./support-matrix.ts";
import { noticeStatusOf, type ScenarioNames, SENTENCE_END, scenariosIn, timingOf } from "./wording.ts";

const NAME = /^scenarios?(?: name)?$/;
const STATUS = /^status$/;
const LENGTHS = /^(?<isl>\d[\d, ]*)\/ ?(?<osl>\d[\d, ]*)$/;
const ENDED = /\b(?:deprecated|retired|removed|until)\b/i;

function isScenarioTable(table: Table): boolean {
  return columnOf(table, NAME) >= 0 && columnOf(table, STATUS) >= 0;
}

function idOf(name: string, lengths: string): string {
  const { isl, osl } = LENGTHS.exec(lengths)?.groups ?? {};
  const digits = (text: string): number => Number(text.replace(/\D/g, ""));
  if (isl && osl) return scenarioId(name, digits(isl), digits(osl));
  return scenariosIn(name, new Map())[0] ?? scenarioId(name, null, null);
}

/** The scenarios, and those that have ended for every model. */
function readScenarios(tables: Table[]): { names: ScenarioNames; retirements: Retirement[] } {
  const names: ScenarioNames = new Map();
  const retirements: Retirement[] = [];
  for (const table of tables) {
    const columns = [NAME, /^isl osl$/, STATUS].map((title) => columnOf(table, title));
    for (const { line, cells } of table.rows) {
      const [name = "", lengths = "", written] = columns.map((column) => cells[column]);
      if (name === "") continue;
      if (!written) throw new LineError(`The scenario ${code(name)} has no status.`, line);
      const scenario = idOf(name.replaceAll("`", ""), lengths);
      names.set(scenario, name.replaceAll("`", "").toLowerCase());
      // Later sentences tell history, with dates of their own.
      const [words = ""] = written.split(SENTENCE_END);
      if (!ENDED.test(words) || (/^\W*active\b/i.test(words) && !/\buntil\b/i.test(words))) continue;
      const status = noticeStatusOf(words);
      const timing = atLine(line, () => timingOf(words));
      retirements.push({ ...EVERYTHING, ...timing, scenario, prefixes: null, status, line, words });
    }
  }
  return { names, retirements };
}

const MAX_SCENARIOS = 200;

const catalogues = new LRUCache<string, Catalogue>({ max: 16 });

function catalogueOf(blocks: Block[]): Catalogue {
  const tables = blocks.filter((block) => block.kind === "table").filter(({ rows }) => rows.length > 0);
  const [matrices, scenarioTables] = [tables.filter(isSupportMatrix), tables.filter(isScenarioTable)];
  if (matrices.length === 0) {
    throw new LineError(
      "It has no table of models with the columns `Prefix`, `Active scenarios` and `Deprecated scenarios`.",
    );
  }
  if (scenarioTables.length === 0)
    throw new LineError("It has no table of scenarios with the columns `Scenario` and `Status`.");
  const scenarios = readScenarios(scenarioTables);
  if (scenarios.names.size > MAX_SCENARIOS) throw new LineError(`It lists over ${MAX_SCENARIOS} scenarios.`);
  const { models, retirements } = readMatrix(matrices, scenarios.names);
  return {
    models,
    scenarios: scenarios.names,
    retirements: [...readNotices(blocks, models, scenarios.names), ...scenarios.retirements, ...retirements],
  };
}

/** Reads the model catalogue, or throws an `unreadable` `EvidenceError` that says why it cannot. */
export function readCatalogue(file: MarkdownSource): Catalogue {
  if (file.blob === undefined) return readDocument(file, catalogueOf);
  const catalogue = catalogues.get(file.blob) ?? readDocument(file, catalogueOf);
  catalogues.set(file.blob, catalogue);
  return catalogue;
}

/** Every model prefix in the catalogue, active or retired, in small letters. */
export function cataloguePrefixes(file: MarkdownSource): string[] {
  return readCatalogue(file).models.flatMap(({ prefixes }) => prefixes);
}
