// Guesses how a template is built: its choices, its placeholders and its reviewer's section.
import type { Item, Label } from "../../signoff/checklist/checklist.ts";
import { labelsOf } from "../../signoff/checklist/labels.ts";
import { itemSource, type Template } from "../../signoff/checklist/template.ts";
import { groupBy } from "../../text/group-by.ts";
import { withoutComments } from "../../text/markdown-lines.ts";
import { conditionAbove } from "./wording.ts";

export interface Choice {
  kind: "yes-no" | "kind-of-change" | "options";
  items: Item[];
  /** What they stand below, outermost first. */
  labels: Label[];
  tick: "any" | "exactly-one" | "at-least-one" | "at-most-one";
  reason: string;
}

const VERB = String.raw`\b(?:select|choose|pick|check|tick|mark|put an? \W?x\W?)\b[^.\n]{0,25}?`;
const COUNTS: [Choice["tick"], RegExp][] = [
  [
    "at-least-one",
    new RegExp(`${VERB}(?:at least (?:one|1)|one or more)\\b|\\(at least one\\)|至少.{0,2}一`, "i"),
  ],
  ["at-most-one", new RegExp(`${VERB}(?:at most|up to|no more than) (?:one|1)\\b|\\(at most one\\)`, "i")],
  [
    "exactly-one",
    new RegExp(
      `${VERB}(?<!each |every |the |than |least |no )\\b(?:one|1|a single)\\b(?! by| or)|\\b(?:only|exactly) one(?: (?:box|option)|\\))|单选`,
      "i",
    ),
  ],
];
export const YES = /^\W*(?:yes\b|是)/i;
const NO = /^\W*(?:no\b|否)/i;
const UNSURE = /^\W*(?:n\/?a|not (?:applicable|sure|needed)|unsure|maybe|I (?:don|need))/i;
const KIND_LABEL =
  /\b(?:types?|kinds?|nature|category) of (?:this |the )?(?:change|PR|pull)|\b(?:PR|change|request) (?:type|kind|category)/i;
const CATCH_ALL = /^\P{L}*(?:others?\b|misc|something else|none\b|其[他它])/iu;
const REVIEWERS =
  /^\W*(?:(?:for|by)(?: the)? )?(?:code )?(?:reviewer|maintainer|approver|committer)(?:s|['’]s|s['’])?\b(?! notes?)|\b(?:for|by) (?:the )?(?:reviewer|maintainer)s?\W*(?:only\W*)?$/i;

/** All that the template says between the last heading or box and this item, comments included. */
function instructionsBefore({ source, items }: Template, first: Item): string {
  const above = source.split("\n").slice(items[items.indexOf(first) - 1]?.endLine ?? 0, first.line - 1);
  const heading = above.findLastIndex((line) => /^#{1,6} /.test(line));
  return above.slice(Math.max(heading, 0)).join("\n");
}

function isYesOrNo(items: Item[]): boolean {
  const count = (answer: RegExp): number => items.filter(({ text }) => answer.test(text)).length;
  const isOnePair = count(YES) === 1 || count(NO) === 1;
  return (
    count(YES) > 0 && count(NO) > 0 && isOnePair && count(YES) + count(NO) + count(UNSURE) === items.length
  );
}

function listsKinds(items: Item[], label: string): boolean {
  const names = items
    .map(({ text }) => text.replace(/\(.*/s, ""))
    .filter((name) => name.split(" ").length <= 5);
  const has = (word: RegExp): boolean => names.some((name) => word.test(name));
  return (
    KIND_LABEL.test(label) || (has(/\b(?:bug|fix)|修复/i) && has(/\b(?:feat|enhancement|new\b)|特性|功能/i))
  );
}

function choiceOf(template: Template, items: [Item, ...Item[]]): Choice | null {
  const [first] = items;
  const labels = labelsOf(template, first);
  const instructions = instructionsBefore(template, first);
  const isKinds = listsKinds(items, `${labels.at(-1)?.text} ${/^#.*/.exec(instructions)?.[0]}`);
  const kind = isYesOrNo(items) ? "yes-no" : isKinds ? "kind-of-change" : "options";
  // A question that is nested in a box is asked only when that box is ticked, so its "if" is already met.
  const isOptional = first.parent === null && labels.some(({ text }) => conditionAbove(text));
  function choice(tick: Choice["tick"], reason: string): Choice {
    if (!isOptional) return { kind, items, labels, tick, reason };
    const relaxed = tick.endsWith("least-one") || tick === "any" ? "any" : "at-most-one";
    return { kind, items, labels, tick: relaxed, reason: `${reason}, and it may not apply` };
  }
  if (kind === "yes-no") return choice("exactly-one", "it is a question with Yes and No");
  for (const [tick, wording] of COUNTS) {
    const said = wording.exec(instructions)?.[0];
    if (said) return choice(tick, `the template says "${said.replace(/[()]/g, "")}"`);
  }
  if (!isKinds) return null;
  return items.some(({ text }) => CATCH_ALL.test(text))
    ? choice("at-least-one", "it lists kinds of change, and one of them always fits")
    : choice("any", "it lists kinds of change, and none may fit");
}

/** Lists whose boxes are answers to one question. */
export function findChoices(template: Template): Choice[] {
  const listOf = (item: Item): string => `${item.parent} ${labelsOf(template, item).at(-1)?.line}`;
  return groupBy(template.items, listOf).flatMap(
    (items) => (items.length > 1 && choiceOf(template, items)) || [],
  );
}

/** The heading or summary of the boxes that a reviewer ticks. */
export function findReviewersLabel({ labels }: Template): Label | undefined {
  return labels.find(({ text }) => text.split(" ").length <= 8 && REVIEWERS.test(text));
}

const BLANK =
  /#(?:x{2,}|n{3,}|0{3,}|_{2,}|\?+|\(?issue(?:[-_ ]?(?:number|id|no))?\)?|<[^<>\n]{1,40}>)(?!\w)|<[a-z][\w -]{1,40}>/gi;
const SHOWS_A_FORM =
  /\b(?:e\.g|ex|example|like|such as|form(?:at)?|named|(?:starts?|begins?) with|syntax|using|includ\w+)\b|["“]/i;

/** Whether the author is meant to replace it. Often it only shows the form of a name or of a message. */
function isToBeFilled(blank: string, before: string, after: string): boolean {
  if (SHOWS_A_FORM.test(before) || /[\w/.-]$/.test(before) || /^[./_-][\w<]/.test(after)) return false;
  const isInCode = before.split("`").length % 2 === 0;
  if (/^<[A-Z][A-Z_ -]{2,}>$/.test(blank)) return true;
  return (
    !isInCode &&
    /(?:\b(?:close|fix|resolve|issue)\w*|:)[ *]*$/i.test(before) &&
    !/^<(?:br|b|i|a|code|kbd)\b/.test(blank)
  );
}

/** Text in the items that a ticked box must no longer have. */
export function findPlaceholders(template: Template): string[] {
  const found = template.items.flatMap((_, index) => {
    const source = withoutComments(itemSource(template, index)).replace(/\\(?=\W)/g, "");
    return [...source.matchAll(BLANK)].map(({ 0: blank, index: at }) => ({
      blank,
      isFilled: isToBeFilled(blank, source.slice(0, at), source.slice(at + blank.length)),
    }));
  });
  // A placeholder holds for every item, so each of its uses must be one to fill in.
  return groupBy(found, ({ blank }) => blank.toLowerCase())
    .filter((uses) => uses.every(({ isFilled }) => isFilled))
    .map(([{ blank }]) => blank);
}
