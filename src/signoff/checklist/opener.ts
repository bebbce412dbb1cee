import { type Checklist, isSpoken } from "./checklist.ts";
import { identifier } from "./identify.ts";
import { wordingOf } from "./wording.ts";

export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Whether a text has a phrase, whatever its spacing, markup and letter case. It needs no parsing. */
export function mentions(text: string, phrase: string): boolean {
  return lettersOf(text).includes(lettersOf(phrase));
}

export function startsALine(text: string, phrase: string): boolean {
  const letters = lettersOf(phrase);
  return text.split(/[\r\n]+/).some((line) => lettersOf(line).startsWith(letters));
}

/** Whether the writer says the phrase, and does not just quote it. */
export function hasOpener({ notes, items }: Checklist, opener: string): boolean {
  const spoken = notes.filter(isSpoken);
  return mentions([...spoken, ...items].map(({ text }) => text).join(" "), opener);
}

/** Whether the line that leads into the items is the template's, turned round: "I have not reviewed this:". */
export function reversesOpener(template: Checklist, filled: Checklist): boolean {
  if (!template.opener || !filled.opener) return false;
  const identify = identifier(wordingOf([{ spans: [{ text: template.opener.text, struck: false }] }]));
  return identify([{ text: filled.opener.text, struck: false }])?.reversed ?? false;
}
