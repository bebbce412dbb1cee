import type { Checklist, Note } from "./checklist.ts";
import { bareLinks, URL_PATTERN } from "./visible-lines.ts";
import { phraseKey, wordsOf } from "./words.ts";

/** Starts each line that a draft fills in. Its links count as the reviewer's, and its words never do. */
export const GENERATED_PREFIX = "signoff-bot found:";

/** Filters that take out of a filled-in copy what its template already had. */
export interface OwnParts {
  notes(notes: readonly Note[]): Note[];
  links(links: readonly string[]): string[];
  /** For the words added to an item, which take in any line of the template that follows it with no blank line. */
  words(added: string): string;
}

export function ownNotes(template: Checklist): OwnParts {
  const printed = [...template.notes, ...template.items.flatMap(({ notes }) => notes)];
  const printedKeys = printed.map(({ text }) => phraseKey(text)).filter((key) => key.trim() !== "");
  const printedLinks = new Set([...printed, ...template.items].flatMap(({ links }) => links));

  /** Reviewers also write straight after a label or a placeholder. */
  function afterPrinted(text: string): string {
    const words = wordsOf(text);
    const key = phraseKey(words);
    if (printedKeys.includes(key)) return "";
    const lead = printedKeys.map((each) => (key.startsWith(each) ? each.trim().split(" ").length : 0));
    const length = Math.max(0, ...lead);
    return length < 3 ? text : text.slice(words[length - 1]?.end).replace(/^[\s.,;:—–-]+/, "");
  }

  const links = (all: readonly string[]): string[] => all.filter((url) => !printedLinks.has(url));
  const isGenerated = (text: string): boolean => text.includes(GENERATED_PREFIX);
  return {
    links,
    words: (added) =>
      added
        .replace(URL_PATTERN, (url) => (links(bareLinks(url)).length > 0 ? url : ""))
        .split("\n")
        .filter((line) => !isGenerated(line))
        .map((line) => afterPrinted(line.trim()))
        .filter(Boolean)
        .join("\n"),
    notes: (notes) =>
      notes
        .map((note) => ({
          ...note,
          text: isGenerated(note.text) ? "" : afterPrinted(note.text),
          links: links(note.links),
        }))
        .filter((note) => note.text !== "" || note.links.length > 0),
  };
}
