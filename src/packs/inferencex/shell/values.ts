import { EMPTY, type Origin, oneOf, sameText, sameTexts, type Text } from "./text.ts";

/** A `text` that is `optional` may be unset. An `optional` item leaves a list's later positions unknown. */
export type Value =
  | { kind: "unset" }
  | { kind: "text"; text: Text }
  | { kind: "list"; items: readonly Text[] }
  | { kind: "map"; entries: ReadonlyMap<string, Text> };

export const UNSET: Value = { kind: "unset" };

export function optional(text: Text): Text {
  return text.optional ? text : { text: text.text, fragments: text.fragments, optional: true };
}

export function required(text: Text): Text {
  return text.optional ? { text: text.text, fragments: text.fragments } : text;
}

export function itemsOf(value: Value): readonly Text[] {
  if (value.kind === "unset") return [];
  if (value.kind === "text") return [value.text];
  return value.kind === "list" ? value.items : [...value.entries.values()];
}

/** What `$name` stands for; undefined if it is unset. */
export function scalarOf(value: Value): Text | undefined {
  if (value.kind === "text") return value.text;
  return value.kind === "map" ? value.entries.get("0") : itemsOf(value)[0];
}

export function sameValue(one: Value, other: Value): boolean {
  if (one === other) return true;
  if (one.kind === "text") return other.kind === "text" && sameText(one.text, other.text);
  if (one.kind !== other.kind || !sameTexts(itemsOf(one), itemsOf(other))) return false;
  if (one.kind !== "map" || other.kind !== "map") return true;
  const keys = [...other.entries.keys()];
  return [...one.entries.keys()].every((key, at) => key === keys[at]);
}

/** The value in a word, where being unset is the same as being empty. */
export function orEmpty(text: Text | undefined, label: string, origin: Origin): Text {
  if (!text?.optional) return text ?? EMPTY;
  const [only] = text.fragments;
  if (text.fragments.length === 1 && only?.hole && !only.hole.options) return required(text);
  return oneOf([EMPTY, required(text)], label, origin);
}

function mergeTexts(texts: readonly (Text | undefined)[], label: string, origin: Origin): Text {
  const merged = oneOf(texts.filter((text) => text !== undefined).map(required), label, origin);
  return texts.some((text) => !text || text.optional) ? optional(merged) : merged;
}

function sameItem(one: Text | undefined, other: Text | undefined): boolean {
  return one !== undefined && one.text === other?.text && one.optional === other.optional;
}

/** Lists of one length merge by position. Otherwise what follows their shared start becomes optional. */
function mergeLists(lists: readonly (readonly Text[])[], label: string, origin: Origin): Text[] {
  const [first = []] = lists;
  const isFlag = (item: Text | undefined): boolean => item?.text.startsWith("-") ?? false;
  const agreeAt = (index: number): boolean => lists.every((list) => sameItem(list[index], first[index]));
  const alike = lists.every(
    (list) => list.length === first.length && list.every((item, at) => agreeAt(at) || !isFlag(item)),
  );
  if (alike) {
    const column = (index: number): (Text | undefined)[] => lists.map((list) => list[index]);
    return first.map((_, index) => mergeTexts(column(index), label, origin));
  }
  let shared = 0;
  const isShared = (item?: Text): boolean =>
    item !== undefined && lists.every((list) => sameText(item, list[shared]));
  while (isShared(first[shared])) shared++;
  return [...first.slice(0, shared), ...lists.flatMap((list) => list.slice(shared).map(optional))];
}

/** A variable's value after undecided branches that each left it as one of `values`. */
export function mergeValues(values: readonly Value[], label: string, origin: Origin): Value {
  const [first = UNSET] = values;
  if (values.every((value) => sameValue(value, first))) return first;
  if (values.some((value) => value.kind === "map")) {
    const maps = values.map((value) => (value.kind === "map" ? value.entries : new Map<string, Text>()));
    const keys = [...new Set(maps.flatMap((map) => [...map.keys()]))];
    const column = (key: string): (Text | undefined)[] => maps.map((map) => map.get(key));
    return {
      kind: "map",
      entries: new Map(keys.map((key) => [key, mergeTexts(column(key), label, origin)])),
    };
  }
  if (values.some((value) => value.kind === "list"))
    return { kind: "list", items: mergeLists(values.map(itemsOf), label, origin) };
  return { kind: "text", text: mergeTexts(values.map(scalarOf), label, origin) };
}
