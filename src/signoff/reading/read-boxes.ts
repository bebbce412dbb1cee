import { type PullContext, touches } from "../../core/check.ts";
import { type ChecklistPolicy, isAuthorsChecklist } from "../../core/checklist-schema.ts";
import type { FilledBox } from "../../core/signoff.ts";
import { explanations } from "../checklist/explanations.ts";
import { type ChecklistMatch, hasBox } from "../checklist/match-checklist.ts";
import { itemSource } from "../checklist/template.ts";
import type { TemplateVersion } from "../required-checklists.ts";
import type { OutlinedSection } from "../template-outline.ts";

const CHOICES = {
  "exactly-one": { least: 1, most: 1, words: "exactly one" },
  "at-least-one": { least: 1, most: Number.POSITIVE_INFINITY, words: "at least one" },
  "at-most-one": { least: 0, most: 1, words: "at most one" },
};

/** A filled-in copy of a template, under one checklist of the policy. */
export interface TemplateCopy {
  context: PullContext;
  checklist: ChecklistPolicy;
  version: TemplateVersion;
  match: ChecklistMatch;
  /** Indexes of the boxes whose tick is from the wrong person, and so counts as none. */
  discounted?: readonly number[];
}

/** Whose tick counts on an item. */
export function tickerOf({ sections }: TemplateVersion, index: number): OutlinedSection["ticked-by"] {
  const rules = sections
    .filter(({ indexes }) => indexes.includes(index))
    .map((section) => section["ticked-by"]);
  return rules.findLast((rule) => rule !== "anyone") ?? "anyone";
}

/** What the policy asks of one item, for this change and with these other boxes ticked. */
interface BoxRule {
  applies: boolean;
  /** It must be ticked or excused. */
  required: boolean;
  /** Its line must be there. A reviewer's optional item is expected too, or a stale copy would pass. */
  expected: boolean;
  /** Ticking it is a free choice, on which the boxes nested in it depend. */
  isFree: boolean;
}

export function choiceOf({ tick }: OutlinedSection): (typeof CHOICES)[keyof typeof CHOICES] | null {
  return tick === undefined || tick === "all" || tick === "any" ? null : CHOICES[tick];
}

export function outermost({ template }: TemplateVersion, { indexes }: OutlinedSection): number[] {
  return indexes.filter((index) => !indexes.includes(template.items[index]?.parent ?? -1));
}

function isActive({ context, version, match }: TemplateCopy, section: OutlinedSection): boolean {
  const { paths, "if-ticked": id } = section;
  const box = id === undefined ? -1 : version.items.findIndex(({ entries }) => entries.has(id));
  // If the template has lost that box, the section applies: rewording switches nothing off.
  return touches(context, paths) && (box < 0 || match.answers[box]?.state === "ticked");
}

export function boxRulesOf(copy: TemplateCopy): BoxRule[] {
  const { context, checklist, version, match } = copy;
  const isAuthors = isAuthorsChecklist(checklist);
  const rules: BoxRule[] = [];
  for (const [index, item] of version.items.entries()) {
    const entries = [...item.entries.values()];
    const sections = version.sections.filter(({ indexes }) => indexes.includes(index));
    const parent = version.template.items[index]?.parent ?? -1;
    const outer = rules[parent];
    const applies =
      entries.every(({ paths }) => touches(context, paths)) &&
      sections.every((section) => isActive(copy, section)) &&
      (!outer || (outer.applies && (!outer.isFree || match.answers[parent]?.state === "ticked")));
    const isChoice = sections.some(
      (section) => choiceOf(section) && outermost(version, section).includes(index),
    );
    const isAsked = isAuthors
      ? sections.some(({ tick }) => tick === "all")
      : sections.every(({ tick }) => tick !== "any");
    const isFree = !entries.some(({ required }) => required) && (isChoice || !isAsked);
    const required = applies && !isFree && !entries.some(({ optional }) => optional);
    rules.push({ applies, required, expected: isAuthors ? required : applies && !isFree, isFree });
  }
  return rules;
}

/** How each item of the template was answered. */
export function readBoxes(copy: TemplateCopy): FilledBox[] {
  const { checklist, version, match } = copy;
  const rules = boxRulesOf(copy);
  const hasEmptyBox = match.answers.some(({ state }) => state === "unticked" || state === "struck");
  const said = hasEmptyBox
    ? explanations(version.template, match, {
        topics: version.items.map(({ entries }) => [...entries.values()].flatMap(({ topics }) => topics)),
        required: rules.map(({ required }) => required),
        phrases: checklist["not-applicable"],
      })
    : [];
  return version.items.map(({ text, line, entries, checks }, index) => {
    const answer = match.answers[index];
    const found = answer && hasBox(answer) ? answer.state : "missing";
    const state = copy.discounted?.includes(index) ? "unticked" : found;
    const { required = false, expected = false } = rules[index] ?? {};
    const explanation = required && (state === "unticked" || state === "struck") ? said[index] : undefined;
    return {
      number: index + 1,
      text,
      source: itemSource(version.template, index),
      place: { path: version.path, commit: version.commit, line },
      ids: [...entries.keys()],
      checks: checks.map(({ id }) => id),
      state,
      required: state === "reversed" ? expected : required,
      unticked: [...entries.values()].find(({ unticked }) => unticked)?.unticked ?? checklist.unticked,
      words: explanation?.words ?? answer?.remarks.join("\n") ?? "",
      saysNotApplicable: explanation?.saysNotApplicable ?? false,
    };
  });
}
