import * as z from "zod";
import {
  addDays,
  atLine,
  type Block,
  codeList,
  columnOf,
  LineError,
  namesIn,
  type Row,
  requireDay,
  type Table,
} from "../../../engine/pack-api.ts";

const MAX_DEPRECATED_NAMES = 2000;

const title = z.string().min(1);

export const columnsSchema = z
  .strictObject({
    name: title.describe("The column of what is deprecated: paths, or words to look for"),
    "last-day": title.optional().describe("The column of the last day (UTC) on which it is allowed"),
    since: title.optional().describe("The column of the first day (UTC) on which it is not allowed"),
    replacement: title.optional().describe("The column of what to use instead"),
  })
  .refine((columns) => !(columns["last-day"] && columns.since), "expected `last-day` or `since`, not both");
export type Columns = z.infer<typeof columnsSchema>;

export interface Deprecation {
  names: string[];
  /** The first day on which it is not allowed; null where the row has no date, so that it already holds. */
  from: string | null;
  replacement: string;
  line: number;
}

const NOTHING = /^(?:[—–-]*|n\/a|none)$/i;
const UNDECIDED = /^(?:tb[ad]|never)$/i;

function readRow(table: Table, { line, cells }: Row, columns: Columns): Deprecation[] {
  const cell = (column: string | undefined): string => {
    const text = column === undefined ? "" : (cells[columnOf(table, column)] ?? "");
    return NOTHING.test(text) ? "" : text;
  };
  const names = namesIn(cell(columns.name));
  const date = cell(columns["last-day"] ?? columns.since);
  if (names.length === 0 || UNDECIDED.test(date)) return [];
  const day = date === "" ? null : atLine(line, () => requireDay(date));
  const from = day !== null && columns["last-day"] ? addDays(day, 1) : day;
  return [{ names, from, replacement: cell(columns.replacement), line }];
}

function missingColumns(titles: string[], nearest: Table | undefined, lead: string): LineError {
  const found = nearest
    ? ` The table at line ${nearest.line} has ${codeList(nearest.header, { most: 8 })}.`
    : "";
  return new LineError(`${lead} ${codeList(titles, { most: 8 })}.${found}`, nearest?.line);
}

/** The tables of deprecations. One must have all the columns. A further one needs the name and one more. */
function findTables(blocks: Block[], columns: Columns): Table[] {
  const titles = Object.values(columns);
  const all = blocks.filter((block) => block.kind === "table");
  const named = all.filter((table) => columnOf(table, columns.name) >= 0);
  const countColumns = (table: Table): number => titles.filter((each) => columnOf(table, each) >= 0).length;
  if (!named.some((table) => countColumns(table) === titles.length))
    throw missingColumns(titles, named[0] ?? all[0], "No table has the columns");
  const tables = named.filter((table) => countColumns(table) >= Math.min(2, titles.length));
  const date = columns["last-day"] ?? columns.since;
  const undated = date && tables.find((table) => columnOf(table, date) < 0);
  if (undated) throw missingColumns([date], undated, "Each table of deprecations needs the column");
  return tables;
}

/** The rows of every table of deprecations. */
export function readDeprecations(blocks: Block[], columns: Columns): Deprecation[] {
  const tables = findTables(blocks, columns);
  const rows = tables.flatMap((table) => table.rows.flatMap((row) => readRow(table, row, columns)));
  if (rows.flatMap(({ names }) => names).length > MAX_DEPRECATED_NAMES) {
    throw new LineError(`It lists over ${MAX_DEPRECATED_NAMES} names.`);
  }
  return rows;
}
