import colors from "picocolors";

/** A caption, and under it columns that are as wide as their cells. */
export function textTable(caption: string, titles: string[], rows: string[][]): string {
  const widths = titles.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const lineOf = (row: string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  return [colors.bold(caption), colors.dim(lineOf(titles)), ...rows.map(lineOf)].join("\n");
}
