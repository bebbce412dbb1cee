import type { ConfiguredCheck } from "../core/check.ts";
import type { ChecklistPolicy, ItemPolicy } from "../core/checklist-schema.ts";
import type { Template } from "./checklist/template.ts";
import { wordingOf } from "./checklist/wording.ts";
import { phraseKey } from "./checklist/words.ts";

/** A template item, with what the policy says about it. */
export interface OutlinedItem {
  text: string;
  /** In the template's file. */
  line: number;
  /** The policy's entries that pick it out, by id. */
  entries: Map<string, ItemPolicy>;
  /** Empty for an item that is attested only. */
  checks: ConfiguredCheck[];
}

export interface Outline {
  items: OutlinedItem[];
  /** Ids of the policy's items whose words no template item has. */
  unmatched: string[];
  /** Ids of those whose words several have. They stand for the first. */
  ambiguous: string[];
}

/** Ties a template's items to the policy's, and to the checks that verify them. */
export function outlineTemplate(
  template: Template,
  checklist: ChecklistPolicy,
  checks: readonly ConfiguredCheck[],
): Outline {
  const keys = wordingOf(template.items).items.map(({ key }) => key);
  const picks = Object.entries(checklist.items).map(([id, entry]) => {
    const phrases = entry.match.map(phraseKey);
    const indexes = [...keys.keys()].filter((index) =>
      phrases.some((phrase) => keys[index]?.includes(phrase)),
    );
    return { id, entry, indexes };
  });
  const items = template.items.map(({ text, line }, index) => {
    const entries = new Map(
      picks.filter(({ indexes }) => indexes[0] === index).map(({ id, entry }) => [id, entry]),
    );
    return {
      text: text.replace(/\s+/g, " "),
      line: template.lineOffset + line,
      entries,
      checks: checks.filter(({ verifies }) => verifies.some((id) => entries.has(id))),
    };
  });
  return {
    items,
    unmatched: picks.filter(({ indexes }) => indexes.length === 0).map(({ id }) => id),
    ambiguous: picks.filter(({ indexes }) => indexes.length > 1).map(({ id }) => id),
  };
}
