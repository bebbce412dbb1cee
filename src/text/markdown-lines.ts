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

/** Removes HTML comments, and keeps their line ends so that line numbers hold. */
export function withoutComments(markdown: string): string {
  return markdown.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]+/g, ""));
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
