import type { Nodes, Root } from "mdast";
import { toString as plainText } from "mdast-util-to-string";
import { leadingBox } from "./box.ts";
import type { Checklist, Item, Label } from "./checklist.ts";
import { firstLine, lastLine } from "./markdown.ts";

const DETAILS_MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<(?<closing>\/)?details\b|<summary\b[^<>]*>(?<summary>[\s\S]{0,500}?)<\/summary>/gi;

/** Each `<summary>`, which reaches to the end of its `<details>`. Markdown does not see these as blocks. */
export function summariesIn(source: string): Label[] {
  const lineCount = source.split("\n").length;
  const summaries: Label[] = [];
  const open: Label[] = [];
  let [line, offset] = [1, 0];
  for (const { 0: markup, index, groups } of source.matchAll(DETAILS_MARKUP)) {
    const end = index + markup.length;
    line += source.slice(offset, end).split("\n").length - 1;
    offset = end;
    const innermost = open.at(-1);
    if (groups?.summary !== undefined && innermost) {
      const text = groups.summary.replace(/<[^<>]*>|[*`#]/g, "").trim();
      summaries.push(Object.assign(innermost, { text, line }));
    } else if (groups?.closing) Object.assign(open.pop() ?? {}, { endLine: line });
    else if (/^<details/i.test(markup)) open.push({ text: "", line, endLine: lineCount });
  }
  return summaries;
}

function textOf(node: Nodes): string {
  return plainText(node, { includeHtml: false });
}

/** The labels among some blocks that stand side by side, and within them. */
function labelsAmong(nodes: readonly Nodes[], endLine: number, isBullet: boolean): Label[] {
  const blocks = nodes.filter(({ type }) => type !== "html" && type !== "definition");
  return blocks.flatMap((block, index): Label[] => {
    if (block.type === "list")
      return block.children.flatMap((bullet) => labelsAmong(bullet.children, lastLine(bullet), true));
    const line = firstLine(block);
    if (block.type === "heading") {
      const next = blocks.find(
        (each, at) => at > index && each.type === "heading" && each.depth <= block.depth,
      );
      return [{ text: textOf(block), line, endLine: next ? firstLine(next) - 1 : endLine }];
    }
    if (block.type !== "paragraph") return [];
    const text = textOf(block);
    if (isBullet && index === 0) return [{ text: text.slice(leadingBox(text)?.length), line, endLine }];
    // Boxes that are typed without bullets are lines of a paragraph.
    const lines = text.split("\n");
    const firstBox = lines.findIndex((each) => leadingBox(each));
    if (firstBox >= 0) return [{ text: lines.slice(0, firstBox).join(" "), line, endLine: lastLine(block) }];
    const next = blocks[index + 1];
    const leadsIn = next?.type === "list" || (next?.type === "paragraph" && leadingBox(textOf(next)));
    return leadsIn ? [{ text, line, endLine: lastLine(next) }] : [];
  });
}

/** All that has boxes below it, in the order of the text. `source` is the text before its tags were removed. */
export function findLabels(root: Root, source: string, items: readonly Item[]): Label[] {
  const summaries = summariesIn(source);
  const blocks = labelsAmong(root.children, lastLine(root), false).filter(
    (block) => !summaries.some(({ line }) => line === block.line),
  );
  return [...summaries, ...blocks]
    .map((label) => ({ ...label, text: label.text.replace(/\s+/g, " ").trim() }))
    .filter((label) => label.text !== "" && items.some((item) => isBelow(item, label)))
    .sort((one, other) => one.line - other.line);
}

export function isBelow({ line }: { line: number }, label: Label): boolean {
  return line > label.line && line <= label.endLine;
}

/** The labels that an item stands below, outermost first. */
export function labelsOf({ labels }: Pick<Checklist, "labels">, item: Item): Label[] {
  return labels.filter((label) => isBelow(item, label));
}
