import {
  type Checklist,
  type HidingPlace,
  type Item,
  isSpoken,
  type Note,
  withCodeMarks,
} from "./checklist.ts";
import { type Identity, identifier } from "./identify.ts";
import { labelsOf } from "./labels.ts";
import { ownNotes } from "./own-notes.ts";
import { type Placeholders, unfilledPlaceholder, withoutPlaceholders } from "./placeholders.ts";
import { URL_PATTERN } from "./visible-lines.ts";
import { wordingOf } from "./wording.ts";
import { phraseKey } from "./words.ts";

/** How far into a post an item without a live box is looked for. It only changes what the finding says. */
const MAX_LINES_SEARCHED = 150;

/** From worst to best. Of two copies of one item the worse counts, so that a box cannot be both. */
const BOX_STATES = ["reversed", "struck", "unticked", "ticked"] as const;
export type AnswerState = (typeof BOX_STATES)[number] | "missing" | "no-box" | HidingPlace;

/** What became of one template item in a filled-in copy. */
export interface Answer {
  state: AnswerState;
  /** Null where it is missing. */
  line: number | null;
  /** What the reviewer wrote on it and under it. */
  words: string;
  /** The reviewer's own links on it and under it. */
  links: string[];
  /** The lines of `words` that are the reviewer's own statement, and not quoted. */
  remarks: string[];
  /** Some copy of it is ticked, though another may not be. */
  hasTick: boolean;
  /** The parts of the item that the copy leaves out. */
  dropped: string[];
  /** A placeholder of the item that is not filled in. */
  unfilled?: string;
}

export interface ChecklistMatch {
  /** One for each item of the template, in its order. */
  answers: Answer[];
  /** The reviewer's own notes, without the template's. */
  notes: Note[];
  /** Boxes that the template does not have. */
  extra: Item[];
}

export function hasBox(answer: Answer): answer is Answer & { state: (typeof BOX_STATES)[number] } {
  return BOX_STATES.some((each) => each === answer.state);
}

function rank({ state }: Answer): number {
  return (BOX_STATES as readonly AnswerState[]).indexOf(state);
}

function stateOf(item: Item, { reversed, struck }: Identity): AnswerState {
  if (struck) return "struck";
  if (!item.ticked) return "unticked";
  return reversed ? "reversed" : "ticked";
}

function withoutMarkup(source: string): string {
  return source.replace(URL_PATTERN, "").replace(/\]\(\)|[[*`]/g, "");
}

function absent(state: AnswerState, line: number | null): Answer {
  return { state, line, words: "", links: [], remarks: [], hasTick: false, dropped: [] };
}

/** How many labels are above only one of two items. A label may have an answer written after it. */
function labelDistance(printed: readonly string[], typed: readonly string[]): number {
  const shared = printed.filter((key) => typed.some((each) => each.startsWith(key))).length;
  return printed.length - shared + Math.max(0, typed.length - shared);
}

const knownLabels = new WeakMap<Item, string[]>();

function labelKeys(checklist: Checklist, item: Item | undefined): string[] {
  if (!item) return [];
  const keys = knownLabels.get(item) ?? labelsOf(checklist, item).map(({ text }) => phraseKey(text));
  knownLabels.set(item, keys);
  return keys;
}

/** Of several items with one text, such as "Yes", those whose labels are most like the copy's, in that order. */
function byLabels(template: Checklist, filled: Checklist, copy: Item, indexes: number[]): number[] {
  if (indexes.length < 2) return indexes;
  const typed = labelKeys(filled, copy);
  const ranked = indexes
    .map((index) => ({ index, distance: labelDistance(labelKeys(template, template.items[index]), typed) }))
    .sort((one, other) => one.distance - other.distance);
  const exact = ranked.filter(({ distance }) => distance === 0);
  return (exact.length > 0 ? exact : ranked).map(({ index }) => index);
}

/** Pairs the boxes of a filled-in checklist with the items of its template. */
export function matchChecklist(template: Checklist & Placeholders, filled: Checklist): ChecklistMatch {
  const { placeholders = [] } = template;
  const blanked = (item: Item): Pick<Item, "spans"> => ({
    spans: withoutPlaceholders(item.spans, placeholders),
  });
  const identify = identifier(
    wordingOf(placeholders.length > 0 ? template.items.map(blanked) : template.items),
  );
  const own = ownNotes(template);
  const answers = template.items.map(() => absent("missing", null));
  const firstMissing = (indexes: readonly number[] = []): number | undefined =>
    indexes.find((index) => answers[index]?.state === "missing");

  // Faithful copies go first. A box that only resembles an item which is already answered is the reviewer's own.
  const boxes = filled.items
    .map((item) => ({ item, identity: identify(blanked(item).spans) }))
    .sort((one, other) => Number(other.identity?.isFaithful ?? 0) - Number(one.identity?.isFaithful ?? 0));
  const extra: Item[] = [];
  for (const { item, identity } of boxes) {
    const isCopy = identity?.isFaithful || identity?.reversed;
    const alike = byLabels(template, filled, item, identity?.items ?? []);
    const index = firstMissing(alike) ?? (isCopy ? alike[0] : undefined);
    const earlier = answers[index ?? -1];
    if (!identity || index === undefined || !earlier) {
      extra.push(item);
      continue;
    }
    const below = own.notes(item.notes);
    const said = below.filter(({ kind }) => kind !== "code").map(({ text }) => text);
    const added = own.words(identity.added);
    const remarks = [
      item.mark,
      ...withCodeMarks({ text: added, code: item.code }).split("\n"),
      ...below.filter(isSpoken).map(withCodeMarks),
    ];
    const isFilledIn = identity.addsWords || own.links(item.links).length > 0;
    const answer = {
      state: stateOf(item, identity),
      line: item.line,
      words: [earlier.words, item.mark, added, ...said].filter(Boolean).join("\n"),
      links: [...earlier.links, ...own.links(item.links), ...below.flatMap(({ links }) => links)],
      remarks: [...earlier.remarks, ...remarks.filter(Boolean)],
      hasTick: earlier.hasTick || stateOf(item, identity) === "ticked",
      dropped: [...earlier.dropped, ...identity.dropped],
      unfilled:
        earlier.unfilled ?? unfilledPlaceholder(placeholders, template.items[index], item, isFilledIn),
    };
    const { state, line } = hasBox(earlier) && rank(earlier) < rank(answer) ? earlier : answer;
    answers[index] = { ...answer, state, line };
  }

  /** Records why an item that seems to be missing does not count. */
  function explainsAbsence(text: string, line: number, state: AnswerState): boolean {
    if (line > MAX_LINES_SEARCHED || answers.every((answer) => answer.state !== "missing")) return false;
    const index = firstMissing(identify([{ text, struck: false }])?.items);
    if (index !== undefined) answers[index] = absent(state, line);
    return index !== undefined;
  }
  for (const { text, line, within } of filled.ignored) explainsAbsence(withoutMarkup(text), line, within);
  const notes = own.notes(filled.notes).filter(({ text, line }) => !explainsAbsence(text, line, "no-box"));
  return { answers, notes, extra };
}
