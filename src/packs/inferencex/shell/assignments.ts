import type { ArrayValue, Assignment, CommandArgument } from "unbash";
import { evaluateInteger } from "./arithmetic.ts";
import type { Shell, Status } from "./shell.ts";
import { isVariableName } from "./store.ts";
import { concat, isKnown, slice, type Text, UNKNOWN } from "./text.ts";
import { itemsOf, optional, UNSET, type Value } from "./values.ts";
import { expandItems, expandText, expandWord } from "./words.ts";

export const DECLARATIONS = new Set(["export", "local", "declare", "typeset", "readonly"]);

function mapKey(key: Text): string {
  return isKnown(key) ? key.text : UNKNOWN;
}

/** `NAME=value` as a plain word, such as an argument of `env`. */
export function splitAssignment(word: Text): [name: string, value: Text] | undefined {
  const name = /^[A-Za-z_]\w*(?==)/.exec(word.text)?.[0];
  return name ? [name, { ...slice(word, name.length + 1), optional: word.optional }] : undefined;
}

function arrayValue(shell: Shell, { elements }: ArrayValue, before: Value): Value {
  if (before.kind !== "map")
    return {
      kind: "list",
      items: [...itemsOf(before), ...elements.flatMap((word) => expandItems(shell, word))],
    };
  const entries = new Map(before.entries);
  for (const element of elements.map((word) => expandText(shell, word))) {
    const end = element.text.indexOf("]=");
    if (end > 0) entries.set(mapKey(slice(element, 1, end)), slice(element, end + 2));
  }
  return { kind: "map", entries };
}

function withElement(shell: Shell, before: Value, index: Text, text: Text): Value {
  if (before.kind === "map")
    return { kind: "map", entries: new Map(before.entries).set(mapKey(index), text) };
  const items = itemsOf(before);
  const at = evaluateInteger(shell, index);
  if (at === undefined || at < 0 || at > items.length)
    return { kind: "list", items: [...items, optional(text)] };
  return { kind: "list", items: items.toSpliced(at, 1, text) };
}

function assignedValue(shell: Shell, { name, value, append, index }: Assignment, isMap = false): Value {
  if (value.type !== "ArrayValue" && !index && !append)
    return { kind: "text", text: expandText(shell, value) };
  const current = shell.store.find(name)?.value ?? UNSET;
  shell.spend(itemsOf(current).length / 16);
  if (value.type === "ArrayValue") {
    const empty: Value = isMap || current.kind === "map" ? { kind: "map", entries: new Map() } : UNSET;
    return arrayValue(shell, value, append ? current : empty);
  }
  const text = expandText(shell, value);
  if (index) return withElement(shell, current, expandText(shell, index), text);
  return { kind: "text", text: concat([shell.text(name), text]) };
}

export function assign(shell: Shell, assignment: Assignment): void {
  shell.store.set(assignment.name, assignedValue(shell, assignment), shell.exportsAll || undefined);
}

function declareOne(
  shell: Shell,
  builtin: string,
  flags: string,
  name: string,
  given: Value | undefined,
): void {
  const { store, frame } = shell;
  const isLocal = frame.hidden && builtin !== "export" && builtin !== "readonly" && !flags.includes("g");
  const fresh = isLocal && !frame.hidden?.has(name);
  if (fresh) frame.hidden?.set(name, store.save(name));
  let value = given ?? (fresh ? UNSET : store.get(name, shell.origin));
  if (flags.includes("A") && value.kind !== "map") value = { kind: "map", entries: new Map() };
  if (builtin === "export") store.set(name, value, !flags.includes("n"));
  else if (flags.includes("n")) shell.setText(name, optional(shell.unknown(`$${name}`)));
  else store.set(name, value, flags.includes("x") || undefined);
}

/** `export`, `local`, `declare` and their kin. */
export function declare(shell: Shell, builtin: string, args: readonly CommandArgument[]): Status {
  const flags = args.flatMap(({ text }) => (text.startsWith("-") ? [text] : [])).join("");
  if (/[fFp]/.test(flags)) return undefined;
  for (const argument of args) {
    if (argument.type === "Assignment") {
      declareOne(shell, builtin, flags, argument.name, assignedValue(shell, argument, flags.includes("A")));
      continue;
    }
    for (const word of expandWord(shell, argument)) {
      const [name, text] = splitAssignment(word) ?? [word.text];
      if (isVariableName(name)) declareOne(shell, builtin, flags, name, text && { kind: "text", text });
    }
  }
  return true;
}
