import type { ConfiguredCheck } from "../core/check.ts";
import {
  type ChecklistPolicy,
  type ItemPolicy,
  isAuthorsChecklist,
  type SectionPolicy,
} from "../core/checklist-schema.ts";
import type { Finding } from "../core/outcome.ts";
import { code } from "../text/phrases.ts";
import type { Item, Label } from "./checklist/checklist.ts";
import { isBelow, labelsOf } from "./checklist/labels.ts";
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

/** A section of the policy, with the boxes that it has in one template. */
export interface OutlinedSection extends SectionPolicy {
  id: string;
  /** The text of its label, or else its id. */
  title: string;
  indexes: number[];
}

export interface Outline {
  items: OutlinedItem[];
  sections: OutlinedSection[];
  /** Ids of the policy's items whose words no template item has. */
  unmatched: string[];
  /** Ids of those whose words several have. They stand for the first. */
  ambiguous: string[];
}

/** The label that `under` names. Each of its phrases is looked for below the label of the one before. */
function findLabel(labels: readonly Label[], [phrase, ...inner]: readonly string[]): Label | undefined {
  const key = phraseKey(phrase ?? "");
  const fitting = [
    ...labels.filter(({ text }) => phraseKey(text) === key),
    ...labels.filter(({ text }) => phraseKey(text) !== key && phraseKey(text).includes(key)),
  ];
  if (inner.length === 0) return fitting[0];
  for (const outer of fitting) {
    const found = findLabel(
      labels.filter((label) => isBelow(label, outer)),
      inner,
    );
    if (found) return found;
  }
  return undefined;
}

function indexesBelow({ items }: Template, label: Label | undefined): number[] {
  return items.flatMap((item, index) => (label && isBelow(item, label) ? [index] : []));
}

/** The items that an entry of the policy may mean. */
function candidatesFor(template: Template, { match, under }: ItemPolicy, prefersExact: boolean): number[] {
  const keys = wordingOf(template.items).items.map(({ key }) => key);
  const phrases = match.map(phraseKey);
  const scope = under ? indexesBelow(template, findLabel(template.labels, under)) : [...keys.keys()];
  const containing = scope.filter((index) => phrases.some((phrase) => keys[index]?.includes(phrase)));
  const exact = containing.filter((index) => phrases.includes(keys[index] ?? ""));
  const found = (prefersExact || under) && exact.length > 0 ? exact : containing;
  // Below one question, its own "No" is meant, and not that of a question nested in its "Yes".
  const outermost = found.filter((index) => !scope.includes(template.items[index]?.parent ?? -1));
  return under && outermost.length > 0 ? outermost : found;
}

const ANSWER = /^(?:yes|no)(?:$|[.,:!])|^[是否]$/i;

/** "Yes" says nothing without its question. */
function withQuestion(template: Template, item: Item): string {
  const needsIt =
    ANSWER.test(item.text) || template.items.some((other) => other !== item && other.text === item.text);
  const label = needsIt ? labelsOf(template, item).at(-1) : undefined;
  return label ? `${label.text} — ${item.text}` : item.text;
}

/** Ties a template's items to the policy's, and to the checks that verify them. */
export function outlineTemplate(
  template: Template,
  checklist: ChecklistPolicy,
  checks: readonly ConfiguredCheck[],
): Outline {
  const picks = Object.entries(checklist.items).map(([id, entry]) => ({
    id,
    entry,
    indexes: candidatesFor(template, entry, isAuthorsChecklist(checklist)),
  }));
  const items = template.items.map((item, index) => {
    const entries = new Map(
      picks.filter(({ indexes }) => indexes[0] === index).map(({ id, entry }) => [id, entry]),
    );
    return {
      text: (isAuthorsChecklist(checklist) ? withQuestion(template, item) : item.text).replace(/\s+/g, " "),
      line: template.lineOffset + item.line,
      entries,
      checks: checks.filter(({ verifies }) => verifies.some((id) => entries.has(id))),
    };
  });
  const sections = Object.entries(checklist.sections).map(([id, section]) => {
    const label = section.under && findLabel(template.labels, section.under);
    const below = indexesBelow(template, label);
    const indexes = [...items.keys()].filter(
      (index) => below.includes(index) || section.items.some((name) => items[index]?.entries.has(name)),
    );
    return { ...section, id, title: label?.text ?? id, indexes };
  });
  return {
    items,
    sections,
    unmatched: picks.filter(({ indexes }) => indexes.length === 0).map(({ id }) => id),
    ambiguous: picks.filter(({ indexes }) => indexes.length > 1).map(({ id }) => id),
  };
}

/** Warnings for a maintainer, where the policy names something that the template does not have, or has twice. */
export function mismatchWarnings(
  { items, sections, unmatched, ambiguous }: Outline,
  path: string,
): Finding[] {
  const warning = (message: string, fix: string): Finding => ({
    level: "warn",
    message,
    fix,
    path,
    line: items[0]?.line,
  });
  const ofItem = (id: string, problem: string): Finding =>
    warning(
      `The policy's item ${code(id)} ${problem}.`,
      "Change its `match` in the policy; its checks run either way.",
    );
  return [
    ...unmatched.map((id) => ofItem(id, "matches no item of this template")),
    ...ambiguous.map((id) => ofItem(id, "matches several items of this template, and stands for the first")),
    ...sections
      .filter(({ indexes }) => indexes.length === 0)
      .map(({ id }) =>
        warning(
          `The policy's section ${code(id)} has no box in this template.`,
          "Change its `under` or its `items` in the policy.",
        ),
      ),
  ];
}
