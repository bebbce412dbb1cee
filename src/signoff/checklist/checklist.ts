/** Lines count from 1, in the text that was parsed. */
export interface Position {
  line: number;
  endLine: number;
}

/** A stretch of text as a reader sees it. */
export interface Span {
  text: string;
  struck: boolean;
}

/** A line of prose, or a bullet without a box. */
export interface Note {
  text: string;
  links: string[];
  line: number;
  kind: "prose" | "heading" | "quote" | "code";
  /** The parts of `text` that are in backticks, if any. */
  code?: string[];
}

/** What is quoted, or pasted as code, need not be the writer's own statement. */
export function isSpoken({ kind }: Note): boolean {
  return kind === "prose" || kind === "heading";
}

/** A text with the backticks that it was written with. */
export function withCodeMarks({ text, code = [] }: Pick<Note, "text" | "code">): string {
  let [marked, rest] = ["", text];
  for (const part of code) {
    const at = rest.indexOf(part);
    if (at < 0) continue;
    marked += `${rest.slice(0, at)}\`${part}\``;
    rest = rest.slice(at + part.length);
  }
  return marked + rest;
}

/** A heading, a `<summary>`, a bullet or the line that leads into a list. `endLine` is how far it reaches. */
export interface Label extends Position {
  text: string;
}

export interface Item extends Position {
  ticked: boolean;
  /** `N/A` if the box holds that, or else empty. */
  mark: string;
  /** The text after the box, with any lines that continue it. */
  text: string;
  spans: Span[];
  links: string[];
  /** The parts of `text` that are in backticks, if any. */
  code?: string[];
  /** Each of its lines that has HTML tags, with those tags. `text` leaves them out. */
  tagged?: string[];
  /** The index of the item that it is nested in. */
  parent: number | null;
  /** What is nested in it without a box. */
  notes: Note[];
}

export type HidingPlace = "quote" | "code" | "comment" | "html";

/** A box that counts for nothing, and why. */
export interface IgnoredBox {
  text: string;
  ticked: boolean;
  line: number;
  within: HidingPlace;
}

/** A template or a filled-in copy of one, as `parseChecklist` reads it. */
export interface Checklist {
  /** The line that leads into the first item. */
  opener: Note | null;
  items: Item[];
  /** All that stands outside the items, the opener included. */
  notes: Note[];
  labels: Label[];
  /** What follows `Signed:`. */
  signature: { name: string; line: number } | null;
  ignored: IgnoredBox[];
}
