/** Stands in `Text.text` for each stretch whose value cannot be determined without running the script. */
export const UNKNOWN = "\uE000";

/** How many values an undecided stretch may keep before it is simply unknown. */
const MAX_OPTIONS = 12;

export interface Origin {
  path: string;
  line: number;
}

export interface Hole {
  /** How it is shown to a reader, such as `$PORT` or `$(nproc)`. */
  label: string;
  /** Its possible values, where undecided branches gave it several. */
  options?: readonly Text[];
  /** What it was computed from, such as the words of a substituted command. */
  inputs?: readonly Text[];
}

/** A stretch of text that was written in one place. A hole's `text` is `UNKNOWN`. */
export interface Fragment extends Origin {
  text: string;
  hole?: Hole;
}

/** A string that may be partly unknown, and that remembers where each stretch of it was written. */
export interface Text {
  text: string;
  fragments: readonly Fragment[];
  /** As a word or an array element: it is there only on some undecided branches. */
  optional?: boolean;
}

export const EMPTY: Text = { text: "", fragments: [] };

export function literal(text: string, { path, line }: Origin): Text {
  return { text, fragments: [{ text, path, line }] };
}

export function unknown(hole: Hole, { path, line }: Origin): Text {
  return { text: UNKNOWN, fragments: [{ text: UNKNOWN, path, line, hole }] };
}

export function fromFragments(fragments: readonly Fragment[]): Text {
  let text = "";
  for (const fragment of fragments) text += fragment.text;
  return { text, fragments };
}

export function isKnown({ text }: Text): boolean {
  return !text.includes(UNKNOWN);
}

export function concat(texts: readonly Text[], separator?: Text): Text {
  if (texts.length === 1 && texts[0]) return texts[0];
  const fragments: Fragment[] = [];
  let text = "";
  for (let at = 0; at < texts.length; at++) {
    if (separator && at > 0) {
      fragments.push(...separator.fragments);
      text += separator.text;
    }
    const each = texts[at] ?? EMPTY;
    for (const fragment of each.fragments) fragments.push(fragment);
    text += each.text;
  }
  return { text, fragments };
}

function countLineEnds(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export function slice(whole: Text, start: number, end = whole.text.length): Text {
  if (start === 0 && end === whole.text.length && end > 0 && !whole.optional) return whole;
  return sliceFragments(whole.fragments, start, end, 0);
}

/** `start` and `end` count from the fragment at the index `first`. */
export function sliceFragments(all: readonly Fragment[], start: number, end: number, first: number): Text {
  const fragments: Fragment[] = [];
  let offset = 0;
  for (let index = first; offset < end; index++) {
    const fragment = all[index];
    if (!fragment) break;
    const from = Math.max(start - offset, 0);
    const to = Math.min(end - offset, fragment.text.length);
    offset += fragment.text.length;
    if (from >= to) continue;
    if (to - from === fragment.text.length) fragments.push(fragment);
    else {
      const line = fragment.line + countLineEnds(fragment.text, from);
      fragments.push({ text: fragment.text.slice(from, to), path: fragment.path, line });
    }
  }
  return fromFragments(fragments);
}

/** Where the character at `offset` of `whole.text` was written. */
export function originAt(whole: Text, offset = 0): Origin | undefined {
  let start = 0;
  for (const { text, path, line } of offset < 0 ? [] : whole.fragments) {
    if (offset < start + text.length)
      return { path, line: offset > start ? line + countLineEnds(text, offset - start) : line };
    start += text.length;
  }
  const last = whole.fragments.at(-1);
  return last && { path: last.path, line: last.line };
}

/** For messages: holes are shown as they were written. */
export function display(whole: Text): string {
  let shown = "";
  for (const { hole, text } of whole.fragments) shown += hole?.label ?? text;
  return shown;
}

export function hasOptions({ fragments }: Text): boolean {
  for (const { hole } of fragments) if (hole?.options) return true;
  return false;
}

/** The values that it may have, one for each choice of branches; itself alone if they are too many. */
export function alternatives(whole: Text): Text[] {
  if (!hasOptions(whole)) return [whole];
  if (whole.fragments.length === 1) return [...(whole.fragments[0]?.hole?.options ?? [])];
  let count = 1;
  for (const { hole } of whole.fragments) count *= hole?.options?.length ?? 1;
  if (count > MAX_OPTIONS) return [whole];
  let choices: Fragment[][] = [[]];
  for (const fragment of whole.fragments) {
    const options = fragment.hole?.options;
    if (!options) for (const choice of choices) choice.push(fragment);
    else {
      const longer: Fragment[][] = [];
      for (const choice of choices)
        for (const option of options) longer.push(choice.concat(option.fragments));
      choices = longer;
    }
  }
  return choices.map(fromFragments);
}

const NONE: readonly Text[] = [];
/** How far `sameText` looks into what holes were computed from. */
const MAX_COMPARED_DEPTH = 16;
/** Holes that were found equal. Without this, comparing values that share parts could take exponential time. */
const equalHoles = new WeakMap<Hole, Hole>();

export function sameTexts(ones: readonly Text[] = NONE, others: readonly Text[] = NONE, depth = 0): boolean {
  if (ones.length !== others.length) return false;
  for (let at = 0; at < ones.length; at++) if (!sameText(ones[at], others[at], depth)) return false;
  return true;
}

function sameHole(one: Hole, other: Hole, depth: number): boolean {
  if (one.label !== other.label || depth > MAX_COMPARED_DEPTH) return false;
  if (!one.options && !one.inputs) return !other.options && !other.inputs;
  if (equalHoles.get(one) === other) return true;
  const same =
    sameTexts(one.options, other.options, depth + 1) && sameTexts(one.inputs, other.inputs, depth + 1);
  if (same) equalHoles.set(one, other);
  return same;
}

function sameFragment(one: Fragment | undefined, other: Fragment | undefined, depth = 0): boolean {
  if (one === other) return true;
  if (!one || one.line !== other?.line || one.text !== other.text || one.path !== other.path) return false;
  return one.hole === other.hole || (!!one.hole && !!other.hole && sameHole(one.hole, other.hole, depth));
}

/** Whether nothing can tell them apart: they have the same stretches, from the same places. */
export function sameText(one: Text | undefined, other: Text | undefined, depth = 0): boolean {
  if (one === other) return true;
  if (!one || !other || one.optional !== other.optional || one.text.length !== other.text.length)
    return false;
  const { length } = one.fragments;
  if (length !== other.fragments.length) return false;
  for (let at = 0; at < length; at++)
    if (!sameFragment(one.fragments[at], other.fragments[at], depth)) return false;
  return true;
}

/** One of several values. What they all start with stays known. */
export function oneOf(values: readonly Text[], label: string, origin: Origin): Text {
  const [first = EMPTY] = values;
  if (values.every((value) => sameText(value, first) || (value.text === first.text && isKnown(value))))
    return first;
  let shared = 0;
  const isShared = (fragment?: Fragment): boolean =>
    fragment !== undefined && values.every((value) => sameFragment(fragment, value.fragments[shared]));
  while (isShared(first.fragments[shared])) shared++;
  const distinct = new Map<string, Text>();
  for (const value of values)
    for (const rest of alternatives(shared > 0 ? fromFragments(value.fragments.slice(shared)) : value))
      distinct.set(display(rest), rest);
  const options = [...distinct.values()];
  const start = fromFragments(first.fragments.slice(0, shared));
  if (options.length === 1) return concat([start, ...options]);
  const nested = options.some(hasOptions);
  const hole = options.length > MAX_OPTIONS || nested ? { label, inputs: options } : { label, options };
  return concat([start, unknown(hole, origin)]);
}

/** The text itself and all that its holes may be or were computed from. */
export function lineage(whole: Text, most = 200): Text[] {
  const found = new Set([whole]);
  for (const text of found) {
    for (const { hole } of text.fragments) {
      if (!hole || found.size >= most) continue;
      for (const source of [...(hole.options ?? []), ...(hole.inputs ?? [])]) found.add(source);
    }
  }
  return [...found];
}

export function mapKnown(text: Text, change: (known: string) => string): Text {
  return fromFragments(
    text.fragments.map((each) => (each.hole ? each : { ...each, text: change(each.text) })),
  );
}
