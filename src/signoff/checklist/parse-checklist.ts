import type { Code, Html, Nodes, Paragraph } from "mdast";
import { visit } from "unist-util-visit";
import { boxInSource, leadingBox } from "./box.ts";
import { type Checklist, type HidingPlace, type Item, isSpoken, type Note, type Span } from "./checklist.ts";
import { findLabels } from "./labels.ts";
import { parseMarkdown } from "./markdown.ts";
import { bareLinks, textOf, type VisibleLine, visibleLines } from "./visible-lines.ts";

/** Markdown sees no list right after one of these tags, though the writer meant one. */
const LAYOUT_TAGS =
  /^(?<indent>[ \t]*)(?:<\/?(?:details|summary|div|center|p|br|hr|img|h[1-6])\b[^<>\n]*>[ \t]*)+/gim;

/** Evens out what differs between keyboards and editors. Every line keeps its number. */
function prepareSource(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[\uFEFF\u00AD\u200B\u200E\u200F\u2060]/g, "")
    .replace(/[\u00A0\u2000-\u200A\u202F\u3000]/g, " ")
    .replace(LAYOUT_TAGS, "$<indent>");
}

const MARKUP = /<!--|-->|<(?<closing>\/)?(?<tag>blockquote|s|del|strike)(?=[\s>])/gi;

/** What blocks of raw HTML have opened and not closed. GitHub applies it to all the Markdown that follows. */
class OpenHtml {
  comment = false;
  #depths = { quote: 0, strike: 0 };

  get quoted(): boolean {
    return this.#depths.quote > 0;
  }

  get struck(): boolean {
    return this.#depths.strike > 0;
  }

  read(html: string): void {
    for (const { 0: markup, groups } of html.matchAll(MARKUP)) {
      if (!groups?.tag) this.comment = markup === "<!--";
      else if (!this.comment) {
        const kind = groups.tag.toLowerCase() === "blockquote" ? "quote" : "strike";
        this.#depths[kind] = Math.max(0, this.#depths[kind] + (groups.closing ? -1 : 1));
      }
    }
  }
}

const SIGNATURE = /^\s*signed(?:[ -]off)?(?:[ -]by)?\s*[:：](?<name>.*)$/i;
/** Git's trailer, which comes along when a commit message is pasted. */
const TRAILER = /^\s*signed-off-by:/i;
const NOT_SAID = /<(?:blockquote|q|pre|code|s|del|strike)[\s>]/i;
const ALERT = /^\[!(?:note|tip|important|warning|caution)\]/i;

interface Place {
  /** The index of the item that encloses it. */
  item: number | null;
  quoted: boolean;
  /** Its number in an ordered list, which belongs to its text. */
  label?: string;
}

function dropCharacters(spans: readonly Span[], count: number): Span[] {
  let left = count;
  return spans.flatMap(({ text, struck }) => {
    const rest = text.slice(left);
    left = Math.max(0, left - text.length);
    return rest ? [{ text: rest, struck }] : [];
  });
}

/** Striking out a tick takes it back. */
function isOnlyBoxStruck(spans: readonly Span[]): boolean {
  const [box, next] = spans.filter(({ text }) => text.trim() !== "");
  return box?.struck === true && next?.struck === false;
}

class ChecklistReader {
  readonly checklist: Checklist = {
    opener: null,
    items: [],
    notes: [],
    labels: [],
    signature: null,
    ignored: [],
  };
  readonly #definitions: ReadonlyMap<string, string>;
  readonly #html = new OpenHtml();

  constructor(definitions: ReadonlyMap<string, string>) {
    this.#definitions = definitions;
  }

  read(node: Nodes, place: Place): void {
    if (node.type === "paragraph") this.#paragraph(node, place);
    else if (node.type === "code" || node.type === "html") this.#literal(node, place);
    else if (node.type === "heading") this.#paragraph({ ...node, type: "paragraph" }, place, "heading");
    else if (node.type === "blockquote") {
      const [first] = node.children;
      const lead = first?.type === "paragraph" ? first.children[0] : undefined;
      const quoted = place.quoted || !(lead?.type === "text" && ALERT.test(lead.value));
      for (const child of node.children) this.read(child, { item: place.item, quoted });
    } else if (node.type === "list") {
      for (const [index, child] of node.children.entries())
        this.read(child, { ...place, label: node.ordered ? `${(node.start ?? 1) + index}. ` : undefined });
    } else if (node.type === "listItem") {
      const [first, ...rest] = node.children;
      const next = this.checklist.items.length;
      if (first) this.read(first, place);
      const item = this.checklist.items.length > next ? next : place.item;
      for (const child of rest) this.read(child, { item, quoted: place.quoted });
    } else if (node.type === "root") for (const child of node.children) this.read(child, place);
  }

  /** Boxes are found line by line, since one that is typed without its bullet starts no list item. */
  #paragraph(node: Paragraph, place: Place, kind: Note["kind"] = "prose"): void {
    let open: Item | null = null;
    const hidden = this.#html.comment ? "comment" : place.quoted || this.#html.quoted ? "quote" : null;
    for (const [index, visible] of visibleLines(node, this.#definitions, this.#html.struck).entries()) {
      const text = textOf(visible.spans);
      // A symbol before a heading, as in "✅ Checklist", is only decoration.
      const box = kind === "heading" && !/^\s*\[/.test(text) ? null : leadingBox(text);
      const name = hidden ? undefined : SIGNATURE.exec(text)?.groups?.name;
      if (TRAILER.test(text)) open = null;
      else if (name !== undefined) {
        this.checklist.signature = { name: name.trim(), line: visible.line };
        open = null;
      } else if (box && hidden) {
        const { ticked, length } = box;
        this.checklist.ignored.push({
          text: text.slice(length).trim(),
          ticked,
          line: visible.line,
          within: hidden,
        });
      } else if (box) {
        const { line } = visible;
        open = {
          ticked: box.ticked && !isOnlyBoxStruck(visible.spans),
          mark: box.mark,
          text: "",
          spans: [],
          links: [],
          parent: place.item,
          notes: [],
          line,
          endLine: line,
        };
        this.checklist.items.push(open);
        extend(open, { ...visible, spans: dropCharacters(visible.spans, box.length) });
      } else if (open) extend(open, { ...visible, spans: [{ text: "\n", struck: false }, ...visible.spans] });
      else if (hidden !== "comment") {
        const label = index === 0 ? (place.label ?? "") : "";
        const kept = textOf(visible.spans.filter(({ struck }) => !struck));
        const { links, line, code } = visible;
        this.#note(
          { text: label + kept, links, line, kind: hidden ?? kind, ...(code.length > 0 && { code }) },
          place,
        );
      }
    }
    // With no blank line before it, a closing tag is part of the paragraph.
    for (const child of node.children)
      if (child.type === "html" && child.value.startsWith("</")) this.#html.read(child.value);
  }

  #literal(node: Code | Html, place: Place): void {
    const { start, end } = node.position ?? { start: { line: 1 }, end: { line: 1 } };
    const lines = node.value.split("\n");
    const isFenced = node.type === "code" && end.line - start.line >= lines.length;
    const within: HidingPlace =
      node.type === "code" ? "code" : /^\s*<!--/.test(node.value) ? "comment" : "html";
    const isSaid = !place.quoted && !this.#html.quoted && !this.#html.comment && !NOT_SAID.test(node.value);
    for (const [index, source] of lines.entries()) {
      const line = start.line + index + (isFenced ? 1 : 0);
      const box = boxInSource(source);
      if (box) this.checklist.ignored.push({ text: box.text, ticked: box.ticked, line, within });
      else if (within !== "comment") {
        const text = within === "html" ? source.replace(/<[^<>]*>/g, " ") : source;
        const kind = within === "html" && isSaid ? "prose" : "code";
        this.#note({ text, links: bareLinks(source), line, kind }, place);
      }
    }
    if (node.type === "html") this.#html.read(node.value);
  }

  #note(note: Note, place: Place): void {
    const text = note.text.trim();
    const { notes } = this.checklist.items[place.item ?? -1] ?? this.checklist;
    if (text || note.links.length > 0) notes.push({ ...note, text });
  }
}

function extend(item: Item, { spans, links, code, tagged, line }: VisibleLine): void {
  if (tagged.includes("<")) item.tagged = [...(item.tagged ?? []), tagged];
  if (code.length > 0) item.code = [...(item.code ?? []), ...code];
  item.spans.push(...spans);
  item.links.push(...links);
  item.endLine = line;
}

/**
 * Reads a template, or a filled-in copy of one.
 * Throws a `MarkdownLimitError` for a text that would take too long to parse.
 */
export function parseChecklist(markdown: string): Checklist {
  const root = parseMarkdown(prepareSource(markdown));
  const definitions = new Map<string, string>();
  visit(root, "definition", ({ identifier, url }) => void definitions.set(identifier, url));
  const reader = new ChecklistReader(definitions);
  reader.read(root, { item: null, quoted: false });
  const { items, notes } = reader.checklist;
  const lead = notes.filter((note) => isSpoken(note) && note.line < (items[0]?.line ?? 0));
  return {
    ...reader.checklist,
    labels: findLabels(root, markdown.replace(/\r\n?/g, "\n"), items),
    opener: lead.findLast(({ text }) => text.endsWith(":")) ?? lead.at(-1) ?? null,
    items: items.map((item) => ({ ...item, text: textOf(item.spans).trim() })),
  };
}
