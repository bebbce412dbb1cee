import { isFenced, scanLines } from "../text/markdown-lines.ts";

/** A waiver is free-form: a topic may stand under a heading, after a label, or in a plain paragraph. */

const MIN_WORDS_UNDER_HEADING = 3;
const MIN_WORDS_IN_PARAGRAPH = 6;
const MAX_LABEL_LENGTH = 80;
/** A line in bold is a heading below all others. */
const BOLD_DEPTH = 7;
const HEADING = /^(?<marks>#{1,6})\s+(?<title>.*)/;
const BOLD_LINE = /^(?:\*\*|__)[^*_]{1,120}(?:\*\*|__):?$/;
const PLACEHOLDER =
  /<[^<>:]{1,200}>|\b(?:TODO|TBD|FIXME|XXX|N\/A)\b.*|\bto be (?:filled|written|added|determined|decided)\b.*/gi;

interface Passage {
  /** The depth of a heading; undefined for a paragraph or a list item. */
  depth: number | undefined;
  text: string;
}

/** Where a label such as `Why:` or a table's first cell ends; -1 if the text has none. */
function labelEnd(text: string): number {
  return text.slice(0, MAX_LABEL_LENGTH).search(/[:：|](?!\/\/)(?<!^.)/);
}

/** A line that starts in lower case only carries a sentence on. */
function isLabelled(text: string, topics: readonly RegExp[]): boolean {
  const label = text.slice(0, Math.max(labelEnd(text), 0));
  return /^[-*_| ]*[\p{Lu}\p{Lo}]/u.test(label) && topics.some((topic) => topic.test(label));
}

function passagesOf(markdown: string, topics: readonly RegExp[]): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  for (const scanned of scanLines(markdown)) {
    const line = scanned.text.trim();
    const heading = isFenced(scanned) ? undefined : HEADING.exec(line)?.groups;
    if (open && /^(?:=+|-{2,})$/.test(line)) open.depth = line.startsWith("=") ? 1 : 2;
    else if (heading) passages.push({ depth: heading.marks?.length, text: heading.title ?? "" });
    else if (BOLD_LINE.test(line)) passages.push({ depth: BOLD_DEPTH, text: line });
    else if (line !== "") {
      if (open && !/^(?:[-*+|]|\d+\.)/.test(line) && !isLabelled(line, topics)) open.text += ` ${line}`;
      else passages.push({ depth: undefined, text: line });
      open = passages.at(-1);
      continue;
    }
    open = undefined;
  }
  return passages;
}

/** Scripts without spaces count a word for each character. */
function wordsIn(text: string): number {
  return text.replace(PLACEHOLDER, "").match(/\p{Script=Han}|[\p{L}\p{N}]+/gu)?.length ?? 0;
}

function wordsUnder(
  passages: readonly Passage[],
  index: number,
  depth: number,
  others: readonly RegExp[],
): number {
  let words = 0;
  for (let at = index + 1; words < MIN_WORDS_UNDER_HEADING; at++) {
    const passage = passages[at];
    if (!passage || (passage.depth !== undefined && passage.depth <= depth)) break;
    if (depth === BOLD_DEPTH && isLabelled(passage.text, others)) break;
    if (passage.depth === undefined) words += wordsIn(passage.text);
  }
  return words;
}

function treats(passages: readonly Passage[], topic: RegExp, others: readonly RegExp[]): boolean {
  const headed = passages.flatMap(({ depth, text }, index) =>
    depth !== undefined && topic.test(text) ? [{ index, depth }] : [],
  );
  if (headed.length > 0)
    return headed.some(
      ({ index, depth }) => wordsUnder(passages, index, depth, others) >= MIN_WORDS_UNDER_HEADING,
    );
  return passages.some(({ text }, index) => {
    const colon = labelEnd(text);
    if (colon < 0 || !topic.test(text.slice(0, colon)))
      return topic.test(text) && wordsIn(text) >= MIN_WORDS_IN_PARAGRAPH;
    const next = passages[index + 1];
    const below = next && next.depth === undefined && !isLabelled(next.text, others) ? next.text : "";
    const answer = text.slice(colon + 1).replace(/^[*_\s]+/, "") || below;
    return wordsIn(answer) >= MIN_WORDS_UNDER_HEADING;
  });
}

/** The names of the topics that a waiver leaves out, or leaves as a placeholder. `visible` has no comments. */
export function missingTopics(visible: string, topics: Readonly<Record<string, RegExp>>): string[] {
  const all = Object.values(topics);
  const passages = passagesOf(visible, all);
  return Object.entries(topics).flatMap(([name, topic]) =>
    treats(
      passages,
      topic,
      all.filter((other) => other !== topic),
    )
      ? []
      : [name],
  );
}
