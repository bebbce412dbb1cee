import type { Root } from "mdast";
import { gfmStrikethroughFromMarkdown } from "mdast-util-gfm-strikethrough";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmStrikethrough } from "micromark-extension-gfm-strikethrough";
import { gfmTable } from "micromark-extension-gfm-table";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { scanLines } from "../../text/markdown-lines.ts";
import { exceededLimit } from "./markdown-limits.ts";

export { MarkdownLimitError } from "./markdown-limits.ts";

// The rest of GFM is left out: its autolinks are slow, and its task lists miss boxes such as `[x ]`.
const withoutTables = unified()
  .use(remarkParse)
  .data({
    micromarkExtensions: [gfmStrikethrough()],
    fromMarkdownExtensions: [gfmStrikethroughFromMarkdown()],
  });

const withTables = unified()
  .use(remarkParse)
  .data({
    micromarkExtensions: [gfmStrikethrough(), gfmTable()],
    fromMarkdownExtensions: [gfmStrikethroughFromMarkdown(), gfmTableFromMarkdown()],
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
export function parseMarkdown(text: string, { tables = false } = {}): Root {
  const processor = tables ? withTables : withoutTables;
  if (!exceededLimit(text, { tables })) return processor.parse(text);
  const lighter = withEmptyFences(text);
  const refusal = exceededLimit(lighter, { tables });
  if (refusal) throw refusal;
  return processor.parse(lighter);
}
