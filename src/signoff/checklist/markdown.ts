import type { Nodes, Root } from "mdast";
import { gfmStrikethroughFromMarkdown } from "mdast-util-gfm-strikethrough";
import { gfmStrikethrough } from "micromark-extension-gfm-strikethrough";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { scanLines } from "../../text/markdown-lines.ts";

/** For Markdown files in a repository: four times GitHub's cap on a comment. */
const MAX_DOCUMENT_LENGTH = 262_144;
/** Quotes and lists opened on one line, and steps of four columns before them. */
const MAX_NESTING = 12;
/** What remark may spend on a text. It comes to about 1,900 plain lines. */
const MAX_PARSING_COST = 350_000;

/** Measured on the worst inputs found, in microseconds or so. */
const COST = {
  line: 40,
  linePair: 0.15,
  container: 200,
  openContainer: 4,
  mark: 6,
  markPair: 0.25,
  markedCharacter: 0.004,
  rescannedCharacter: 1,
};

const CONTAINER = /[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?=[ \t]|$))/y;
const ENDS_PARAGRAPH = /^[ \t]*$|^ {0,3}(?:[-+*]|#{1,6}) +[^ \t]/;
const PAIRED_MARK = /[*_~[\]]/g;
const OTHER_MARK = /[\\&<!`]/g;
/** What may be left open, which makes remark read to the end of the paragraph and then start again. */
const OPENING = /\\`|<[!?]|\]\((?![^\s()<\]]*\))/g;

/** Markdown that is refused, since parsing it would take too long. Its message is a clause. */
export class MarkdownLimitError extends Error {
  override readonly name = "MarkdownLimitError";
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function containersOpened(line: string): number {
  let opened = 0;
  CONTAINER.lastIndex = 0;
  while (opened <= MAX_NESTING && CONTAINER.test(line)) opened++;
  return opened;
}

function indentSteps(line: string): number {
  return Math.floor(line.slice(0, line.search(/[^ \t]|$/)).replaceAll("\t", "    ").length / 4);
}

/** The cost of each further line of one paragraph, which grows with the marks that came before it. */
function paragraphMeter(): (line: string) => number {
  const backtickRuns = new Set<number>();
  let marks = 0;
  let openings = 0;
  return (line) => {
    const [paired, others] = [count(line, PAIRED_MARK), count(line, OTHER_MARK)];
    const added = paired + others / 4;
    marks += added;
    openings += count(line, OPENING);
    // Runs of the same length close each other, so each length is left open once at most.
    for (const run of line.match(/`+/g) ?? []) backtickRuns.add(run.length);
    return (
      (paired + others) * COST.mark +
      added * marks * COST.markPair +
      line.length * marks * COST.markedCharacter +
      line.length * (openings + backtickRuns.size) * COST.rescannedCharacter
    );
  };
}

/** Estimates in linear time what remark would spend, and gives the error for a text that is past a limit. */
function exceededLimit(text: string): MarkdownLimitError | null {
  if (text.length > MAX_DOCUMENT_LENGTH)
    return new MarkdownLimitError(`it is longer than ${MAX_DOCUMENT_LENGTH} characters`, 1);
  let spent = 0;
  let deepest = 0;
  let inlineCost = paragraphMeter();
  for (const [index, line] of text.split("\n").entries()) {
    const opened = containersOpened(line);
    if (opened > 0) deepest = Math.max(deepest, opened + indentSteps(line));
    if (deepest > MAX_NESTING)
      return new MarkdownLimitError(`its quotes and lists nest more than ${MAX_NESTING} deep`, index + 1);
    if (ENDS_PARAGRAPH.test(line)) inlineCost = paragraphMeter();
    spent += COST.line + index * COST.linePair + opened * COST.container + deepest * COST.openContainer;
    spent += inlineCost(line);
    if (spent > MAX_PARSING_COST)
      return new MarkdownLimitError("it has too many lines, list items or formatting marks", index + 1);
  }
  return null;
}

// The rest of GFM is left out: its tables and autolinks are slow, and its task lists miss boxes such as `[x ]`.
const parser = unified()
  .use(remarkParse)
  .data({
    micromarkExtensions: [gfmStrikethrough()],
    fromMarkdownExtensions: [gfmStrikethroughFromMarkdown()],
  });

/** A fence that never closes keeps its text, since the list item that holds it may end it. */
function withEmptyFences(text: string): string {
  const lines = scanLines(text);
  const end = lines.findLastIndex(({ kind }) => kind === "closing-fence");
  return lines.map((line, index) => (line.kind === "code" && index < end ? "" : line.text)).join("\n");
}

/**
 * Parses text with LF line ends, or throws a `MarkdownLimitError` if that would take too long.
 * A pasted log can look costly, so a text that is past a limit is tried again with its fenced blocks emptied.
 */
export function parseMarkdown(text: string): Root {
  if (!exceededLimit(text)) return parser.parse(text);
  const lighter = withEmptyFences(text);
  const refusal = exceededLimit(lighter);
  if (refusal) throw refusal;
  return parser.parse(lighter);
}

export function firstLine({ position }: Nodes): number {
  return position?.start.line ?? 1;
}

export function lastLine({ position }: Nodes): number {
  return position?.end.line ?? 1;
}
