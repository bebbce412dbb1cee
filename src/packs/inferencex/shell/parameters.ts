import type { ParameterDefaultOperation, ParameterExpansionPart, SimpleExpansionPart } from "unbash";
import { evaluateInteger } from "./arithmetic.ts";
import { separatorsOf } from "./fields.ts";
import type { Piece, Quoting, Shell } from "./shell.ts";
import { ARGUMENTS, isVariableName } from "./store.ts";
import { editText } from "./string-edits.ts";
import { alternatives, concat, EMPTY, isKnown, oneOf, type Text, UNKNOWN } from "./text.ts";
import { itemsOf, optional, orEmpty, required } from "./values.ts";
import { countOf, isEmpty, itemAt, readVariable, UNKNOWN_AT_RUN_TIME } from "./variables.ts";
import { expandText, joinPieces } from "./words.ts";

/** `${name[index]}`; undefined if it is unset. */
function readElement(shell: Shell, name: string, index: Text): Text | undefined {
  if (name === "BASH_SOURCE") return readVariable(shell, index.text === "1" ? "0" : name);
  if (!isVariableName(name) || UNKNOWN_AT_RUN_TIME.has(name)) return readVariable(shell, name);
  const value = shell.store.get(name, shell.origin);
  if (value.kind !== "map")
    return itemAt(shell, itemsOf(value), evaluateInteger(shell, index), `$${name}[…]`);
  if (isKnown(index) && !value.entries.has(UNKNOWN)) return value.entries.get(index.text);
  return optional(shell.unknown(`$${name}[…]`, itemsOf(value)));
}

/** `${name:-word}` and its kin. */
function applyDefault(
  shell: Shell,
  name: string,
  value: Text | undefined,
  { operator, operand }: ParameterDefaultOperation,
  quoting: Quoting,
): Piece[] {
  const quoted = quoting !== "none";
  const blank = value && operator.startsWith(":") && isEmpty(value);
  const missing = !value || blank || (value.optional || blank === undefined ? undefined : false);
  if (operator.endsWith("?")) return [{ text: value ? required(value) : shell.unknown(`$${name}`), quoted }];
  const whenSet = operator.endsWith("+");
  if (missing === whenSet) return [{ text: whenSet ? EMPTY : (value ?? EMPTY), quoted }];
  let pieces = shell.expand(operand, quoting).map((piece) => ({ ...piece, written: undefined }));
  if (missing === undefined) {
    const kept =
      whenSet || !value ? [EMPTY] : alternatives(required(value)).filter((each) => each.text !== "");
    const text = oneOf([...kept, joinPieces(shell, pieces)], `$${name}`, shell.origin);
    pieces = [{ text, quoted, written: undefined }];
  }
  if (operator.endsWith("=") && isVariableName(name)) shell.setText(name, joinPieces(shell, pieces));
  return pieces;
}

function listItems(
  shell: Shell,
  part: Pick<ParameterExpansionPart, "prefix" | "operation">,
  name: string,
): readonly Text[] {
  const value = shell.store.get(name, shell.origin);
  const items = itemsOf(value);
  const { prefix, operation } = part;
  if (prefix === "!") {
    if (value.kind === "map") return [...value.entries.keys()].map((key) => shell.literal(key));
    return items.map((item, at) => (item.optional ? optional(shell.unknown("…")) : shell.literal(`${at}`)));
  }
  if (!operation || operation.type === "Default") return items;
  if (operation.type !== "Slice")
    return items.map((item) => ({
      ...editText(shell, item, operation, `$${name}`),
      optional: item.optional,
    }));
  const offset = evaluateInteger(shell, expandText(shell, operation.offset));
  const length = operation.length
    ? evaluateInteger(shell, expandText(shell, operation.length))
    : items.length;
  if (offset === undefined || length === undefined) return items.map(optional);
  return items.slice(name === ARGUMENTS && offset > 0 ? offset - 1 : offset).slice(0, length);
}

/** `$@`, `${name[*]}` and their kin. */
function expandList(
  shell: Shell,
  part: Partial<ParameterExpansionPart>,
  name: string,
  starred: boolean,
  quoting: Quoting,
): Piece[] {
  const quoted = quoting !== "none";
  const { prefix, operation } = part;
  const items = listItems(shell, { prefix, operation }, name);
  if (prefix === "#") return [{ text: countOf(shell, items), quoted }];
  if (operation?.type === "Default") {
    const whenSet = operation.operator.endsWith("+");
    if (whenSet === items.length > 0) return shell.expand(operation.operand, quoting);
  }
  const pieces = items.map((text, index) => ({ text, quoted, startsField: index > 0 }));
  if (!starred || !quoted) return pieces;
  const separator = separatorsOf(shell).charAt(0);
  return [
    { text: separator === " " ? joinPieces(shell, pieces) : concat(items, shell.literal(separator)), quoted },
  ];
}

export function expandParameter(
  shell: Shell,
  part: SimpleExpansionPart | ParameterExpansionPart,
  quoting: Quoting,
): Piece[] {
  const quoted = quoting !== "none";
  const details: Partial<ParameterExpansionPart> = part.type === "ParameterExpansion" ? part : {};
  const { parameter = part.text.slice(1), prefix, index, operation } = details;
  if (parameter === "@" || parameter === "*")
    return expandList(shell, details, ARGUMENTS, parameter === "*", quoting);
  if (index?.text === "@" || index?.text === "*")
    return expandList(shell, details, parameter, index.text === "*", quoting);
  let value = index
    ? readElement(shell, parameter, expandText(shell, index))
    : readVariable(shell, parameter);
  if (prefix === "!")
    value =
      value && isVariableName(value.text)
        ? readVariable(shell, value.text)
        : optional(shell.unknown(part.text));
  if (operation?.type === "Default") return applyDefault(shell, parameter, value, operation, quoting);
  const text = orEmpty(value, `$${parameter}`, shell.origin);
  if (prefix === "#")
    return [
      { text: isKnown(text) ? shell.literal(`${text.text.length}`) : shell.unknown(part.text), quoted },
    ];
  return [{ text: operation && value ? editText(shell, text, operation, part.text) : text, quoted }];
}
