import { escapeRegExp } from "../../text/regex/index.ts";
import type { Item, Span } from "./checklist.ts";

export interface Placeholders {
  /** Text in a template's items that is to be replaced, such as `#xxx`. */
  placeholders?: readonly string[];
}

/** Matches a placeholder in any letter case, but not as a part of a longer word. */
function patternOf(placeholder: string): RegExp {
  const text = placeholder.replace(/\\(?=\W)/g, "");
  const literal = escapeRegExp(text).replace(/\s+/g, "\\s*");
  return new RegExp(`${/^\w/.test(text) ? "\\b" : ""}${literal}${/\w$/.test(text) ? "\\b" : ""}`, "gi");
}

/** Without its placeholders, an item is the same whatever is filled in. */
export function withoutPlaceholders(spans: readonly Span[], placeholders: readonly string[]): Span[] {
  const patterns = placeholders.map(patternOf);
  return spans.map(({ text, struck }) => ({
    text: patterns.reduce((rest, pattern) => rest.replace(pattern, " "), text),
    struck,
  }));
}

/** GitHub takes `<MODULE>` for a tag and does not show it, so tags are searched too. */
export function hasPlaceholder({ text, tagged = [] }: Item, placeholder: string): boolean {
  return [text, ...tagged].some((each) => patternOf(placeholder).test(each));
}

/** A placeholder of an item that its copy still has, or has removed with nothing in its place. */
export function unfilledPlaceholder(
  placeholders: readonly string[],
  original: Item | undefined,
  copy: Item,
  addsSomething: boolean,
): string | undefined {
  return placeholders.find(
    (each) => original && hasPlaceholder(original, each) && (!addsSomething || hasPlaceholder(copy, each)),
  );
}
