/** GitHub's cap on a comment. */
export const MAX_POST_LENGTH = 65_536;
/** For Markdown files in a repository. */
export const MAX_DOCUMENT_LENGTH = 4 * MAX_POST_LENGTH;
/** Quotes and lists opened on one line. */
export const MAX_NESTING = 12;
/** What remark may spend on a text, in about a microsecond each. */
const BUDGET = 350_000;

const COST = { line: 12, container: 60, mark: 6, cell: 25, markPair: 0.25, rescannedCharacter: 0.1 };

const CONTAINER = /[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?=[ \t]|$))/y;
/** An underscore inside a word can neither open nor close emphasis, but remark still pairs it up. */
const PAIRED_MARK = /[*_~[\]]/g;
/** What is left open makes remark read on to the end of the paragraph, and then start again. */
const OPENING_MARK = /`+|<[!?a-z]|\][([]/gi;
const OTHER_MARK = /[\\&<!]/g;

/** Markdown that is refused, since parsing it would take too long. */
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

/**
 * Estimates, in linear time, the work that remark would do, and gives the error for a text that is past a limit.
 * That work grows with the square of the marks in one paragraph, and of the lists and quotes in the text.
 */
export function exceededLimit(text: string, { tables = false } = {}): MarkdownLimitError | null {
  if (text.length > MAX_DOCUMENT_LENGTH)
    return new MarkdownLimitError(`it is longer than ${MAX_DOCUMENT_LENGTH} characters`, 1);
  let spent = 0;
  let containers = 0;
  let paragraph = { marks: 0, openings: 0 };
  for (const [index, line] of text.split("\n").entries()) {
    const opened = containersOpened(line);
    if (opened > MAX_NESTING)
      return new MarkdownLimitError(`its quotes and lists nest more than ${MAX_NESTING} deep`, index + 1);
    if (/^[ \t]*$|^ {0,3}(?:[-+*]|#{1,6}) +[^ \t]/.test(line)) paragraph = { marks: 0, openings: 0 };

    const paired = count(line, PAIRED_MARK);
    const cells = tables ? count(line, /\|/g) : 0;
    const others = count(line, OTHER_MARK) + 1;
    const depth = opened + Math.min(line.search(/[^ ]|$/) / 16, 8) + count(line, /\t/g) / 8;
    paragraph.marks += paired + others / 4;
    paragraph.openings += count(line, OPENING_MARK);
    containers += depth;
    spent +=
      COST.line +
      depth * (COST.container + containers / 16) +
      cells * COST.cell +
      (paired + others) * COST.mark +
      (paired + others / 4) * paragraph.marks * COST.markPair +
      paragraph.openings * line.length * COST.rescannedCharacter;
    if (spent > BUDGET)
      return new MarkdownLimitError("it has too many lines, list items or formatting marks", index + 1);
  }
  return null;
}
