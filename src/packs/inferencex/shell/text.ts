/** Stands in `Text.text` for each stretch whose value cannot be determined without running the script. */
export const UNKNOWN = "\uE000";

/** How many values an undecided stretch may keep before it is simply unknown. */
export const MAX_OPTIONS = 12;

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
  texts.forEach((each, index) => {
    if (separator && index > 0) fragments.push(...separator.fragments);
    for (const fragment of each.fragments) fragments.push(fragment);
  });
  return fromFragments(fragments);
}

function countLineEnds(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export function slice(whole: Text, start: number, end = whole.text.length): Text {
  if (start === 0 && end === whole.text.length && end > 0 && !whole.optional) return whole;
  const fragments: Fragment[] = [];
  let offset = 0;
  for (const fragment of whole.fragments) {
    if (offset >= end) break;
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
  const fragment = slice(whole, offset, offset + 1).fragments[0] ?? whole.fragments.at(-1);
  return fragment && { path: fragment.path, line: fragment.line };
}

/** For messages: holes are shown as they were written. */
export function display(whole: Text): string {
  let shown = "";
  for (const { hole, text } of whole.fragments) shown += hole?.label ?? text;
  return shown;
}

/** The values that it may have, one for each choice of branches; itself alone if they are too many. */
export function alternatives(whole: Text): Text[] {
  if (!whole.fragments.some(({ hole }) => hole?.options)) return [whole];
  if (whole.fragments.length === 1) return [...(whole.fragments[0]?.hole?.options ?? [])];
  let choices: Fragment[][] = [[]];
  for (const fragment of whole.fragments) {
    const options = fragment.hole?.options;
    if (!options) for (const choice of choices) choice.push(fragment);
    else if (choices.length * options.length > MAX_OPTIONS) return [whole];
    else choices = choices.flatMap((choice) => options.map((option) => [...choice, ...option.fragments]));
  }
  return choices.map(fromFragments);
}

/** One of several values. What they all start with stays known. */
export function oneOf(values: readonly Text[], label: string, origin: Origin): Text {
  const [first = EMPTY] = values;
  if (values.every((value) => value === first || (value.text === first.text && isKnown(value)))) return first;
  let shared = 0;
  const isShared = (fragment?: Fragment): boolean =>
    fragment !== undefined && values.every((value) => value.fragments[shared] === fragment);
  while (isShared(first.fragments[shared])) shared++;
  const distinct = new Map<string, Text>();
  for (const value of values)
    for (const rest of alternatives(shared > 0 ? fromFragments(value.fragments.slice(shared)) : value))
      distinct.set(display(rest), rest);
  const options = [...distinct.values()];
  const start = fromFragments(first.fragments.slice(0, shared));
  if (options.length === 1) return concat([start, ...options]);
  const nested = options.some((option) => option.fragments.some((fragment) => fragment.hole?.options));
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
