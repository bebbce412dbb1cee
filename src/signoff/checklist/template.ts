import type { Heading, RootContent } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { boxInSource } from "./box.ts";
import type { Checklist } from "./checklist.ts";
import { summariesIn } from "./labels.ts";
import { firstLine, parseMarkdown } from "./markdown.ts";
import { lettersOf } from "./opener.ts";
import { parseChecklist } from "./parse-checklist.ts";
import type { Placeholders } from "./placeholders.ts";

export interface Template extends Checklist, Placeholders {
  /** The Markdown that a reviewer copies. The lines of items and notes count within it. */
  source: string;
  /** How many lines of its file come before `source`. */
  lineOffset: number;
}

type Extract = Pick<Template, "source" | "lineOffset">;

/** The blocks and the lines under a heading, up to the next one of its rank; or under a `<summary>`. */
function section(text: string, heading: string | undefined): (Extract & { blocks: RootContent[] }) | null {
  const blocks = parseMarkdown(text).children;
  if (heading === undefined) return { source: text, lineOffset: 0, blocks };
  const headings = blocks.filter((block): block is Heading => block.type === "heading");
  const start = headings.find((each) => lettersOf(plainText(each)) === lettersOf(heading));
  if (!start) {
    const summary = summariesIn(text).find((each) => lettersOf(each.text) === lettersOf(heading));
    if (!summary) return null;
    const { line, endLine } = summary;
    const within = blocks.filter((block) => firstLine(block) > line && firstLine(block) <= endLine);
    return {
      source: text
        .split("\n")
        .slice(line, endLine)
        .join("\n")
        .replace(/<\/details>\s*$/i, ""),
      lineOffset: line,
      blocks: within,
    };
  }
  const end = headings.find((each) => firstLine(each) > firstLine(start) && each.depth <= start.depth);
  const lineOffset = start.position?.end.line ?? 0;
  return {
    source: text
      .split("\n")
      .slice(lineOffset, end && firstLine(end) - 1)
      .join("\n"),
    lineOffset,
    blocks: blocks.slice(blocks.indexOf(start) + 1, end && blocks.indexOf(end)),
  };
}

function read({ source, lineOffset }: Extract): Template {
  const blank = /^(?:[ \t]*\n)*/.exec(source)?.[0] ?? "";
  const trimmed = source.slice(blank.length).trimEnd();
  return {
    ...parseChecklist(trimmed),
    source: trimmed,
    lineOffset: lineOffset + blank.split("\n").length - 1,
  };
}

/**
 * Finds the template in a file with LF line ends, under a heading if one is given: it is the first fenced block
 * with boxes, unless more boxes stand outside it. Gives null if there is no such heading.
 */
export function extractTemplate(text: string, heading?: string): Template | null {
  const found = section(text, heading);
  if (!found) return null;
  const unfenced = read(found);
  const fence = found.blocks
    .filter((block) => block.type === "code")
    .find(({ value }) => value.split("\n").some(boxInSource));
  const fenced = fence && read({ source: fence.value, lineOffset: firstLine(fence) });
  return fenced && fenced.items.length > unfenced.items.length ? fenced : unfenced;
}

/** An item as its template has it, without what is nested in it. */
export function itemSource(template: Template, index: number): string {
  const item = template.items[index];
  return item
    ? template.source
        .split("\n")
        .slice(item.line - 1, item.endLine)
        .join("\n")
    : "";
}
