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

/** The lines that a post's author says outright, trimmed: not what is quoted, shown as code or hidden. */
export function spokenLines(body: string): string[] {
  const spoken: string[] = [];
  let closes: Closes | null = null;
  for (const line of body.split(/\r\n?|\n/)) {
    if (closes) {
      if (closes(line)) closes = null;
      continue;
    }
    closes = fenceOpenedBy(line) ?? htmlLeftOpenBy(line.replace(/`[^`]*`/g, ""));
    if (!closes && !QUOTED_OR_INDENTED.test(line) && line.trim()) spoken.push(line.trim());
  }
  return spoken;
}
