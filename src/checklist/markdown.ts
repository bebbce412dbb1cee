import type { Root } from "mdast";
import { gfmStrikethroughFromMarkdown } from "mdast-util-gfm-strikethrough";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmStrikethrough } from "micromark-extension-gfm-strikethrough";
import { gfmTable } from "micromark-extension-gfm-table";
import remarkParse from "remark-parse";
import { unified } from "unified";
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

/** Parses text with LF line ends, or throws a `MarkdownLimitError` if that would take too long. */
export function parseMarkdown(text: string, { tables = false } = {}): Root {
  const refusal = exceededLimit(text, { tables });
  if (refusal) throw refusal;
  return (tables ? withTables : withoutTables).parse(text);
}
