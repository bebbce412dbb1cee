import type { Checklist, HidingPlace, Item, Note } from "./checklist.ts";
import { type Identity, identifier } from "./identify.ts";
import { ownNotes } from "./own-notes.ts";
import { URL_PATTERN } from "./visible-lines.ts";
import { wordingOf } from "./wording.ts";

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
}

export interface ChecklistMatch {
  /** One for each item of the template, in its order. */
  answers: Answer[];
  /** The reviewer's own notes, without the template's. */
  notes: Note[];
  /** Boxes that the template does not have. */
  extra: Item[];
}

export function hasBox({ state }: Answer): boolean {
  return BOX_STATES.some((each) => each === state);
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

/** Pairs the boxes of a filled-in checklist with the items of its template. */
export function matchChecklist(template: Checklist, filled: Checklist): ChecklistMatch {
  const identify = identifier(wordingOf(template.items));
  const own = ownNotes(template);
  const answers = template.items.map((): Answer => ({ state: "missing", line: null, words: "", links: [] }));
  const firstMissing = (identity: Identity | null): number | undefined =>
    identity?.items.find((index) => answers[index]?.state === "missing");

  // Faithful copies go first. A box that only resembles an item which is already answered is the reviewer's own.
  const boxes = filled.items
    .map((item) => ({ item, identity: identify(item.spans) }))
    .sort((one, other) => Number(other.identity?.isFaithful ?? 0) - Number(one.identity?.isFaithful ?? 0));
  const extra: Item[] = [];
  for (const { item, identity } of boxes) {
    const isCopy = identity?.isFaithful || identity?.reversed;
    const index = firstMissing(identity) ?? (isCopy ? identity?.items[0] : undefined);
    const earlier = answers[index ?? -1];
    if (!identity || index === undefined || !earlier) {
      extra.push(item);
      continue;
    }
    const below = own.notes(item.notes);
    const said = below.filter(({ kind }) => kind !== "code").map(({ text }) => text);
    const answer = {
      state: stateOf(item, identity),
      line: item.line,
      words: [earlier.words, item.mark, own.words(identity.added), ...said].filter(Boolean).join("\n"),
      links: [...earlier.links, ...own.links(item.links), ...below.flatMap(({ links }) => links)],
    };
    const { state, line } = hasBox(earlier) && rank(earlier) < rank(answer) ? earlier : answer;
    answers[index] = { ...answer, state, line };
  }

  /** Records why an item that seems to be missing does not count. */
  function explainsAbsence(text: string, line: number, state: AnswerState): boolean {
    if (line > MAX_LINES_SEARCHED || answers.every((answer) => answer.state !== "missing")) return false;
    const index = firstMissing(identify([{ text, struck: false }]));
    if (index !== undefined) answers[index] = { state, line, words: "", links: [] };
    return index !== undefined;
  }
  for (const { text, line, within } of filled.ignored) explainsAbsence(withoutMarkup(text), line, within);
  const notes = own.notes(filled.notes).filter(({ text, line }) => !explainsAbsence(text, line, "no-box"));
  return { answers, notes, extra };
}
