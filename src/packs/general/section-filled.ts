import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type MarkdownLine,
  partOfPull,
  scanLines,
  withoutComments,
} from "../../engine/pack-api.ts";
import { readDescriptionTemplate } from "./description-text.ts";

/** A line in bold, a summary or a label with a colon is a heading below all others. */
const LABEL_DEPTH = 7;
const LABEL = /^\s*(?:\*\*|__|(?:<details[^<>]*>\s*)?<summary)|^[^:]{1,80}:\s*$/i;
const BOX = /^\s*(?:(?:[-*+]|\d+[.)])\s*)?\[.?\]/;
const STUBS = ["todo", "tbd", "wip"];
/** So many words in a row are the template's own, however the lines were wrapped. */
const COPIED_WORDS = 4;

/** Scripts without spaces count a word for each character. */
function wordsOf(text: string): string[] {
  const bare = text.replace(/<\/?(?:details|summary|b|strong|br|p)\b[^<>]*>/gi, " ").toLowerCase();
  return bare.match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+/gu) ?? [];
}

const keyOf = (text: string): string => wordsOf(text).join(" ");

interface Line extends MarkdownLine {
  /** Its words, in small letters. */
  key: string;
  /** Set for a heading. */
  depth?: number;
}

function linesOf(markdown: string): Line[] {
  const lines = scanLines(withoutComments(markdown));
  return lines.map((line, index) => {
    const key = keyOf(line.text);
    if (line.kind !== "text" || !key) return { ...line, key };
    const marks = /^ {0,3}(?<marks>#{1,6})\s/.exec(line.text)?.groups?.marks;
    // Dashes right under an answer are mostly meant as a rule, so only `===` makes a heading.
    const isUnderlined = /^=+\s*$/.test(lines[index + 1]?.text ?? "");
    return { ...line, key, depth: marks?.length ?? (isUnderlined ? 1 : undefined) };
  });
}

/** What stands under a heading or after a label, up to the next of its rank; null if there is no such heading. */
function sectionOf(lines: Line[], heading: string, template: Line[]): Line[] | null {
  const title = keyOf(heading);
  const starts = ({ kind, key }: Line): boolean => kind === "text" && `${key} `.startsWith(`${title} `);
  const start =
    lines.find((line) => line.depth && line.key === title) ??
    lines.find((line) => line.depth && starts(line)) ??
    lines.find(starts);
  if (!start) return null;
  const labels = template.filter(({ text, key }) => key && LABEL.test(text));
  const isLabel = ({ text, key }: Line): boolean =>
    labels.some((label) => key === label.key || (key.startsWith(label.key) && LABEL.test(text)));
  const rest = lines.slice(lines.indexOf(start) + 1);
  const end = rest.findIndex(
    (line) => (line.depth ?? (isLabel(line) ? LABEL_DEPTH : Infinity)) <= (start.depth ?? LABEL_DEPTH),
  );
  // An answer may follow its label on the same line.
  const isAnswered = !start.depth && !template.some(({ key }) => key === start.key);
  const answer = isAnswered ? start.key.slice(title.length).trim() : "";
  return [{ kind: "text", text: answer, key: answer }, ...rest.slice(0, end < 0 ? undefined : end)];
}

function countOwnWords(lines: Line[], template: Line[]): number {
  const keys = template.map(({ key }) => key).filter(Boolean);
  const [known, whole] = [new Set(keys), ` ${keys.join(" ")} `];
  return lines
    .filter(({ kind, text, depth }) => !depth && !kind.endsWith("fence") && !BOX.test(text))
    .filter(({ key }) => key && !known.has(key))
    .map(({ key }) => key.split(" "))
    .filter((words) => words.length < COPIED_WORDS || !whole.includes(` ${words.join(" ")} `))
    .flat()
    .filter((word) => !STUBS.includes(word)).length;
}

export const sectionFilled = defineCheck({
  meta: { id: "section-filled", title: "Description" },
  options: z.strictObject({
    heading: z
      .string()
      .refine((text) => keyOf(text) !== "", "expected some words")
      .optional()
      .describe("The section's heading or label; by default, the whole description"),
    words: z.int().min(1).default(1).describe("The least number of words that the author must add"),
  }),
  async run(context, { heading, words }) {
    const all = linesOf(partOfPull(context.pull, "body"));
    const template = linesOf(await readDescriptionTemplate(context));
    const lines = heading === undefined ? all : sectionOf(all, heading, template);
    const name = heading === undefined ? "The description" : `The section ${code(heading)}`;
    const written = lines ? countOwnWords(lines, template) : 0;
    if (written >= words) return conclude([], `${name} is filled in.`);
    const lack =
      written > 0
        ? `adds only ${counted(written, "word")} to the template, and needs ${words}`
        : "holds nothing besides the template's own text";
    const message = `${name} ${lines ? lack : "is missing from the description"}.`;
    return conclude([{ level: "fail", message, fix: "Edit the description and fill it in." }], "");
  },
});
