// The one place that finds code fences and HTML blocks, in linear time.

const FENCE = /^\s*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(?<marks>`{3,}|~{3,})(?<rest>.*)$/;
const QUOTED_OR_INDENTED = /^(?: {0,3}>| {4}| {0,3}\t)/;
const HTML_BLOCK = /<!--|<(?<tag>pre|code|blockquote)[\s>]/gi;

type Closes = (line: string) => boolean;

function fenceOpenedBy(line: string): Closes | null {
  const { marks, rest } = FENCE.exec(line)?.groups ?? {};
  if (!marks || (marks.startsWith("`") && rest?.includes("`"))) return null;
  return (later) => later.trim().startsWith(marks) && /^(?:`+|~+)$/.test(later.trim());
}

function htmlLeftOpenBy(line: string): Closes | null {
  const last = [...line.matchAll(HTML_BLOCK)].at(-1);
  if (!last) return null;
  const end = last.groups?.tag ? `</${last.groups.tag.toLowerCase()}>` : "-->";
  const closes: Closes = (text) => text.toLowerCase().includes(end);
  return closes(line.slice(last.index)) ? null : closes;
}

/** A line of Markdown, with what it is part of. */
export interface MarkdownLine {
  text: string;
  /** `code` stands between an opening and a closing fence. `html` is a comment, `pre`, `code` or `blockquote` of several lines. */
  kind: "text" | "opening-fence" | "code" | "closing-fence" | "html";
}

/** Every line of a text, with what it is part of. A block that never closes runs to the end. */
export function scanLines(markdown: string): MarkdownLine[] {
  let fence: Closes | null = null;
  let html: Closes | null = null;
  return markdown.split(/\r\n?|\n/).map((text): MarkdownLine => {
    if (fence) {
      if (fence(text)) fence = null;
      return { text, kind: fence ? "code" : "closing-fence" };
    }
    if (html) {
      if (html(text)) html = null;
      return { text, kind: "html" };
    }
    fence = fenceOpenedBy(text);
    if (fence) return { text, kind: "opening-fence" };
    html = htmlLeftOpenBy(text.replace(/`[^`]*`/g, ""));
    return { text, kind: html ? "html" : "text" };
  });
}

export function isFenced({ kind }: MarkdownLine): boolean {
  return kind !== "text" && kind !== "html";
}

const STARTS_WITH_TAG = /^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?</;
const INLINE_MARK = /\\[^\w\s]|`+|<!--/g;

/** Gives a search for a pattern's next place, or Infinity. Positions must not go back, so no part is read twice. */
function nextPlaceOf(pattern: RegExp, text: string): (from: number) => number {
  let found = -1;
  return (from) => {
    pattern.lastIndex = from;
    if (found < from) found = pattern.exec(text)?.index ?? Number.POSITIVE_INFINITY;
    return found;
  };
}

/** Where each comment starts and ends. As on GitHub, `<!--` is plain text in code, or if its paragraph never closes it. */
function* commentsIn(markdown: string): Generator<[start: number, end: number]> {
  const nextClosing = nextPlaceOf(/-->/g, markdown);
  const nextBlankLine = nextPlaceOf(/\n[ \t\r]*\n/g, markdown);
  let fence: Closes | null = null;
  let isInHtml = false;
  let hiddenUntil = 0;
  for (const { 0: line, index: offset } of markdown.matchAll(/[^\n]*\n?/g)) {
    if (offset >= hiddenUntil) {
      const wasFenced: boolean = fence !== null;
      if (fence?.(line)) fence = null;
      else fence ??= fenceOpenedBy(line.trimEnd());
      if (fence || wasFenced) continue;
      isInHtml = STARTS_WITH_TAG.test(line) || (isInHtml && line.trim() !== "");
    }
    const marks = [...line.matchAll(INLINE_MARK)];
    const lastPlaces = new Map(marks.map(({ 0: mark, index }) => [mark, index]));
    let openSpan: string | null = null;
    for (const { 0: mark, index } of marks) {
      const start = offset + index;
      if (start < hiddenUntil) continue;
      if (openSpan) openSpan = mark.replace("\\", "") === openSpan ? null : openSpan;
      else if (mark.startsWith("`")) openSpan = lastPlaces.get(mark) === index ? null : mark;
      else if (mark === "<!--" && (isInHtml || nextClosing(start + 2) < nextBlankLine(start))) {
        hiddenUntil = Math.min(nextClosing(start + 2) + 3, markdown.length);
        yield [start, hiddenUntil];
      }
    }
  }
}

/** Puts what `replace` gives in the place of each HTML comment. */
export function replaceComments(markdown: string, replace: (comment: string) => string): string {
  let [result, copied] = ["", 0];
  for (const [start, end] of markdown.includes("<!--") ? commentsIn(markdown) : []) {
    result += markdown.slice(copied, start) + replace(markdown.slice(start, end));
    copied = end;
  }
  return result + markdown.slice(copied);
}

/** Removes HTML comments, and keeps their line ends so that line numbers hold. */
export function withoutComments(markdown: string): string {
  return replaceComments(markdown, (comment) => comment.replace(/[^\n]+/g, ""));
}

/** The lines, with comments and fenced code blanked. */
export function proseLines(markdown: string): string[] {
  return scanLines(withoutComments(markdown)).map((line) => (isFenced(line) ? "" : line.text));
}

/** The lines that a post's author says outright, trimmed: not what is quoted, shown as code or hidden. */
export function spokenLines(body: string): string[] {
  return scanLines(body)
    .filter(({ text, kind }) => kind === "text" && !QUOTED_OR_INDENTED.test(text) && text.trim())
    .map(({ text }) => text.trim());
}
