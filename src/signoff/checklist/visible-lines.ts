import type { Heading, Paragraph, PhrasingContent } from "mdast";
import { leadingBox } from "./box.ts";
import type { Span } from "./checklist.ts";

/** One line of a paragraph as a reader sees it. */
export interface VisibleLine {
  line: number;
  spans: Span[];
  links: string[];
  code: string[];
  /** Its text with the HTML tags in it. */
  tagged: string;
}

export const URL_PATTERN = /https?:\/\/[^\s<>"`)\]|，。；）]+/gi;
const STRIKE_TAG = /^<(?<closing>\/)?(?:s|del|strike)\s*>$/i;
const QUOTING_TAG = /^<\/?(?:q|code|blockquote)>$/i;
const HREF = /^<a\s[^>]*href=["'](?<url>[^"']+)/i;

export function bareLinks(text: string): string[] {
  return (text.match(URL_PATTERN) ?? []).map((url) => url.replace(/[.,;:!?'*_~]{1,5}$/, ""));
}

export function textOf(spans: readonly Span[]): string {
  return spans.map(({ text }) => text).join("");
}

/** A whole item in a code span keeps its backticks, so that it does not start with a box. */
function shownCode(value: string): string {
  const text = value.replaceAll("\n", " ");
  return (leadingBox(text)?.length ?? text.length) < text.length ? `\`${text}\`` : text;
}

/** `definitions` gives the URL of each reference link by its identifier. */
export function visibleLines(
  block: Paragraph | Heading,
  definitions: ReadonlyMap<string, string>,
  isAllStruck: boolean,
): VisibleLine[] {
  let current: VisibleLine = {
    line: block.position?.start.line ?? 1,
    spans: [],
    links: [],
    code: [],
    tagged: "",
  };
  const lines = [current];
  let withinStrikeTag = false;

  function startLine(line: number): void {
    current = { line, spans: [], links: [], code: [], tagged: "" };
    lines.push(current);
  }

  function write(value: string, struck: boolean, firstLine: number, tag?: string): void {
    for (const [index, text] of value.split("\n").entries()) {
      if (index > 0) startLine(firstLine + index);
      current.tagged += tag ?? text;
      const last = current.spans.at(-1);
      if (last?.struck === struck) last.text += text;
      else current.spans.push({ text, struck });
    }
  }

  function link(url: string | undefined, struck: boolean): void {
    if (url && !struck) current.links.push(url);
  }

  function read(node: PhrasingContent, withinDelete: boolean): void {
    const struck = withinDelete || withinStrikeTag;
    const { start, end } = node.position ?? { start: current, end: current };
    if (node.type === "text") write(node.value, struck, start.line);
    else if (node.type === "inlineCode") {
      write(shownCode(node.value), struck, start.line);
      current.code.push(node.value.replaceAll("\n", " "));
    } else if (node.type === "break") startLine(end.line);
    else if (node.type === "html") {
      const strike = STRIKE_TAG.exec(node.value);
      if (strike) withinStrikeTag = !strike.groups?.closing;
      else
        write(
          QUOTING_TAG.test(node.value) ? '"' : " ",
          struck,
          start.line,
          node.value.startsWith("<!--") ? " " : node.value,
        );
      link(HREF.exec(node.value)?.groups?.url, struck);
    } else if ("children" in node) {
      if (node.type === "link") link(node.url, struck);
      if (node.type === "linkReference") link(definitions.get(node.identifier), struck);
      for (const child of node.children) read(child, withinDelete || node.type === "delete");
    }
  }

  for (const child of block.children) read(child, isAllStruck);
  return lines.map(({ line, spans, links, code, tagged }) => {
    const bare = spans.flatMap(({ text, struck }) => (struck ? [] : bareLinks(text)));
    return { line, spans, code, tagged, links: [...new Set([...links, ...bare])] };
  });
}
