import { LRUCache } from "lru-cache";
import type { Checklist } from "../checklist/checklist.ts";
import { MarkdownLimitError } from "../checklist/markdown.ts";
import { type ChecklistMatch, matchChecklist } from "../checklist/match-checklist.ts";
import { parseChecklist } from "../checklist/parse-checklist.ts";

/** GitHub's cap on a comment, in characters. */
export const MAX_POST_LENGTH = 65_536;

const parsed = new LRUCache<string, Checklist>({
  maxSize: 2 ** 19,
  sizeCalculation: (_, body) => body.length + 1,
});
const matched = new WeakMap<Checklist, WeakMap<Checklist, ChecklistMatch>>();

/** A post's checklist, or the reason why it is refused. */
export function parsePost(body: string): Checklist | MarkdownLimitError {
  if (body.length > MAX_POST_LENGTH && [...body.slice(0, 2 * MAX_POST_LENGTH + 2)].length > MAX_POST_LENGTH)
    return new MarkdownLimitError(`it is longer than ${MAX_POST_LENGTH} characters`, 1);
  try {
    const checklist = parsed.get(body) ?? parseChecklist(body);
    parsed.set(body, checklist);
    return checklist;
  } catch (error) {
    if (error instanceof MarkdownLimitError) return error;
    throw error;
  }
}

/** `matchChecklist`, remembered for as long as both texts are. */
export function matchPost(template: Checklist, filled: Checklist): ChecklistMatch {
  const byTemplate = matched.get(filled) ?? new WeakMap<Checklist, ChecklistMatch>();
  const match = byTemplate.get(template) ?? matchChecklist(template, filled);
  matched.set(filled, byTemplate.set(template, match));
  return match;
}
