import { agreed } from "./branches.ts";
import type { Shell, Status } from "./shell.ts";
import { ARGUMENTS } from "./store.ts";
import { alternatives, type Text } from "./text.ts";
import { itemsOf, optional, scalarOf } from "./values.ts";

export const UNKNOWN_AT_RUN_TIME = new Set([
  "$",
  "!",
  "-",
  "RANDOM",
  "SECONDS",
  "LINENO",
  "BASHPID",
  "PIPESTATUS",
]);

export function isEmpty(text: Text): Status {
  return agreed(
    alternatives(text).map((each) => (/[^\uE000]/.test(each.text) ? false : !each.text || undefined)),
  );
}

export function itemAt(
  shell: Shell,
  items: readonly Text[],
  index: number | undefined,
  label: string,
): Text | undefined {
  const before = index === undefined || index < 0 ? items : items.slice(0, index + 1);
  if (index !== undefined && !before.some((item) => item.optional)) return items.at(index);
  return optional(shell.unknown(label, items));
}

/** Undefined if it is unset. */
export function readVariable(shell: Shell, name: string): Text | undefined {
  const { store, frame, origin } = shell;
  if (name === "0" || name === "BASH_SOURCE")
    return shell.literal(`${shell.roots[0]}/${name === "0" ? frame.program : frame.file}`);
  if (name === "?") return shell.status ? shell.literal("0") : shell.unknown("$?");
  if (name === "#") return countOf(shell, itemsOf(store.get(ARGUMENTS, origin)));
  if (/^\d+$/.test(name))
    return itemAt(shell, itemsOf(store.get(ARGUMENTS, origin)), Number(name) - 1, `$${name}`);
  if (UNKNOWN_AT_RUN_TIME.has(name)) return shell.unknown(`$${name}`);
  return scalarOf(store.get(name, origin));
}

export function countOf(shell: Shell, items: readonly Text[]): Text {
  const least = items.filter((item) => !item.optional).length;
  return least === items.length ? shell.literal(`${least}`) : shell.unknown("$#");
}
