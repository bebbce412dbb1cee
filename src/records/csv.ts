import { stringify } from "csv-stringify/sync";

export type Cell = string | number | null | undefined;

/** A spreadsheet runs a cell that starts like a formula, even after spaces, so such a cell gets an apostrophe. */
function asText(cell: string): string {
  return /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/.test(cell) ? `'${cell}` : cell;
}

export function csvRows(rows: readonly Cell[][]): string {
  return stringify([...rows], {
    cast: { string: asText },
    record_delimiter: "\r\n",
    quoted_match: /[\r\n;\t]/,
  });
}
