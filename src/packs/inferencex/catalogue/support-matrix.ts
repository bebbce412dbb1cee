import {
  atLine,
  code,
  columnOf,
  findDay,
  LineError,
  namesIn,
  type Row,
  requireDay,
  type Table,
} from "../../../engine/pack-api.ts";
import { EVERYTHING, type Model, type Retirement, type Scope } from "./catalogue.ts";
import {
  ALREADY,
  endingOn,
  NOT_ENACTED,
  noticeStatusOf,
  phrasesOf,
  precisionsIn,
  type ScenarioNames,
  scenariosIn,
  scopesIn,
  timingOf,
  WHOLE_MODEL,
  withoutBrackets,
} from "./wording.ts";

const COLUMNS = {
  prefix: /^(?:model )?prefix(?:es)?$/,
  active: /^active(?: scenarios?)?$/,
  deprecated: /^deprecated(?: scenarios?)?$/,
  name: /^model(?! prefix)/,
};
const NOTHING = /^\W*(?:none|n\/a|(?:fully )?retired)\b|^[—–]|^-+ ?(?:\(|$)/i;

type Statement = Omit<Retirement, "prefixes" | "line">;

export function isSupportMatrix(table: Table): boolean {
  return [COLUMNS.prefix, COLUMNS.active, COLUMNS.deprecated].every((title) => columnOf(table, title) >= 0);
}

/** A row named "X-2.5/2.6" with the one prefix `x2.5` also stands for `x2.6`. */
function versionPrefixes(name: string, prefix: string): string[] {
  const [first = "", ...later] = /(?<![\d.])\d[\d.]*(?:\/\d[\d.]*)+/.exec(name)?.[0].split("/") ?? [];
  return prefix.endsWith(first) ? later.map((version) => prefix.slice(0, -first.length) + version) : [];
}

/** What a phrase of the Active cell says will end. Its date is always a last day. */
function endingScopes(phrase: string, names: ScenarioNames): Scope[] {
  const scenarios = scenariosIn(phrase, names);
  const each = (scope: Scope): Scope[] => scenarios.map((scenario) => ({ ...scope, scenario }));
  if (/\bonly from\b/i.test(phrase) && precisionsIn(phrase).length === 0) {
    return each({ ...EVERYTHING, withoutSpeculation: true });
  }
  if (/\b(?:until|through) (?:\d|[a-z]+[.,]? (?:\d|[a-z]+ \d))/i.test(phrase)) return each(EVERYTHING);
  if (!/\bretired\b/i.test(withoutBrackets(phrase)) || findDay(phrase) === null) return [];
  const scopes = scopesIn(withoutBrackets(phrase), names);
  return scopes.length === 0 && WHOLE_MODEL.test(phrase) ? [EVERYTHING] : scopes;
}

function announced(words: string, names: ScenarioNames): Statement[] {
  const status = NOT_ENACTED.test(words) ? "suspended" : "binding";
  return endingScopes(words, names).map((scope) => ({
    ...scope,
    ...endingOn(requireDay(words)),
    status,
    words,
  }));
}

function deprecated(words: string, names: ScenarioNames): Statement[] {
  const scopes = scopesIn(withoutBrackets(words), names);
  if (scopes.length === 0) return [{ ...EVERYTHING, ...ALREADY, status: "unclear", words }];
  const status = noticeStatusOf(words);
  return scopes.map((scope) => ({ ...scope, ...timingOf(words), status, words }));
}

function statementsOf(active: string, ended: string, names: ScenarioNames): Statement[] {
  const listed = NOTHING.test(ended) ? [] : phrasesOf(ended).flatMap((phrase) => deprecated(phrase, names));
  if (!NOTHING.test(active))
    return [...phrasesOf(active).flatMap((phrase) => announced(phrase, names)), ...listed];
  const whole: Statement = { ...EVERYTHING, ...timingOf(active), status: "binding", words: active };
  return [whole, ...listed.filter(({ status }) => status === "binding")];
}

function readRow(
  table: Table,
  { line, cells }: Row,
  names: ScenarioNames,
): Model & { statements: Statement[] } {
  const cell = (column: keyof typeof COLUMNS): string => cells[columnOf(table, COLUMNS[column])] ?? "";
  const written = namesIn(cell("prefix").toLowerCase());
  if (cells.slice(table.header.length).some(Boolean)) {
    throw new LineError(
      `The row has ${cells.length} cells, and the table ${table.header.length} columns.`,
      line,
    );
  }
  if (written.length === 0) throw new LineError(`The row of ${code(cell("name"))} has no prefix.`, line);
  if (cell("active") === "") {
    throw new LineError(
      `The row of ${code(written.join(", "))} says neither \`None\` nor which scenarios are active.`,
      line,
    );
  }
  const statements = atLine(line, () => statementsOf(cell("active"), cell("deprecated"), names));
  const lasting = phrasesOf(cell("active")).filter((phrase) => endingScopes(phrase, names).length === 0);
  return {
    prefixes: [...written, ...written.flatMap((prefix) => versionPrefixes(cell("name"), prefix))],
    active: NOTHING.test(cell("active"))
      ? []
      : lasting.flatMap((phrase) => scenariosIn(withoutBrackets(phrase), names)),
    line,
    statements,
  };
}

export function readMatrix(
  tables: Table[],
  names: ScenarioNames,
): { models: Model[]; retirements: Retirement[] } {
  const rows = tables.flatMap((table) =>
    table.rows.filter(({ cells }) => cells.some(Boolean)).map((row) => readRow(table, row, names)),
  );
  // A version that has a row of its own is judged by that row.
  const ownRows = new Set(rows.map(({ prefixes }) => prefixes[0]));
  const settled = rows.map((row) => ({
    ...row,
    prefixes: row.prefixes.filter((prefix, index) => index === 0 || !ownRows.has(prefix)),
  }));
  return {
    models: settled.map(({ prefixes, active, line }) => ({ prefixes, active, line })),
    retirements: settled.flatMap(({ prefixes, line, statements }) =>
      statements.map((each) => ({ ...each, prefixes, line })),
    ),
  };
}
