/**
 * Headings, paragraphs and tables of a Markdown document, as plain text with line numbers.
 * A scan by lines, because remark's table extension takes longer than a whole evaluation may.
 */
import { proseLines } from "./markdown-lines.ts";

/** A row of a table. Its cells are plain text with their code spans. */
export interface Row {
  line: number;
  cells: string[];
}

/** A Markdown table. `line` is that of its header. */
export interface Table {
  kind: "table";
  line: number;
  header: string[];
  rows: Row[];
}

/** A heading or a paragraph, as plain text with its code spans. */
export interface Prose {
  /** A list item counts as a paragraph. */
  kind: "heading" | "paragraph";
  line: number;
  text: string;
}

/** A part of a document, as `readDocument` gives it. */
export type Block = Table | Prose;

const HEADING = /^#{1,6}\s+/;
const UNDERLINE = /^(?:=+|-{2,})$/;
const LIST_MARK = /^(?:[-*+]|\d{1,9}[.)])\s+/;
const DELIMITER_CELL = /^:?-+:?$/;

/** Keeps the words and the code spans; drops link targets, emphasis, footnote marks and what is struck out. */
function plain(markdown: string): string {
  return markdown
    .replace(/\[\^[\w-]{1,40}\]|~~[^~]*~~/g, "")
    .replace(/\[(?<label>[^[\]]*)\]\([^()]*\)/g, "$<label>")
    .replace(/<br ?\/?>/gi, "; ")
    .replace(/<\/?code>/gi, "`")
    .replace(/(?<![^\s(])\*\*(?<span>`[^`]*`)\*\*/g, "$<span>")
    .replace(
      /(?<span>`[^`]*`)|(?<![\w/*])(?:\*{1,3}|_{1,2})(?<inner>[^*_`]+)(?:\*{1,3}|_{1,2})(?![\w/])/g,
      "$<span>$<inner>",
    )
    .replace(/\\(?<mark>[^\w\s])/g, "$<mark>")
    .replace(/[\u2010\u2011]/g, "-")
    .replace(/(?:\s|&nbsp;)+/g, " ")
    .trim();
}

function cellsOf(line: string): string[] {
  return line
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

function isDelimiterRow(line: string | undefined): boolean {
  return line?.includes("|") === true && cellsOf(line).every((cell) => DELIMITER_CELL.test(cell));
}

export function readBlocks(markdown: string): Block[] {
  const lines = proseLines(markdown.replace(/^(?:[^\S\n]|>)+/gm, "")).map((line) => line.trim());
  const blocks: Block[] = [];
  let open: Block | undefined;
  const start = (block: Block): Block => blocks[blocks.push(block) - 1] ?? block;
  for (const [index, text] of lines.entries()) {
    const line = index + 1;
    if (text === "") open = undefined;
    else if (isDelimiterRow(text)) continue;
    else if (HEADING.test(text)) {
      start({ kind: "heading", line, text: text.replace(HEADING, "") });
      open = undefined;
    } else if (isDelimiterRow(lines[index + 1])) {
      open = start({ kind: "table", line, header: cellsOf(text).map(plain), rows: [] });
    } else if (isRow(text, open, blocks.at(-1))) {
      open = blocks.at(-1);
      if (open?.kind === "table") open.rows.push({ line, cells: cellsOf(text).map(plain) });
    } else if (open?.kind === "paragraph" && UNDERLINE.test(text)) open.kind = "heading";
    else if (open?.kind === "paragraph" && !LIST_MARK.test(text)) open.text += ` ${text}`;
    else open = start({ kind: "paragraph", line, text: text.replace(LIST_MARK, "") });
  }
  return blocks.map((block) => (block.kind === "table" ? block : { ...block, text: plain(block.text) }));
}

/** A row cut off from its table by a blank line or a comment is still meant as a row. */
function isRow(text: string, open: Block | undefined, last: Block | undefined): boolean {
  return last?.kind === "table" && (open ? text.includes("|") : text.startsWith("|"));
}

/** The index of the column with this title, whatever its letter case and punctuation; -1 if there is none. */
export function columnOf(table: Table, title: string | RegExp): number {
  const simple = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  return table.header.findIndex((cell) =>
    typeof title === "string" ? simple(cell) === simple(title) : title.test(simple(cell)),
  );
}

/** What stands between backticks in a text. */
export function codeSpans(text: string): string[] {
  return [...text.matchAll(/`(?<inner>[^`]+)`/g)].map((span) => span.groups?.inner?.trim() ?? "");
}

/** The names that a cell lists: its code spans, or else its parts between commas. */
export function namesIn(cell: string): string[] {
  const spans = codeSpans(cell);
  return (spans.length > 0 ? spans : cell.split(/[,;]/)).map((name) => name.trim()).filter(Boolean);
}
