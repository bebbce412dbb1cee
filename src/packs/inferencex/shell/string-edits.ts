import type { ParameterOperation, ParameterReplaceOperation } from "unbash";
import { evaluateInteger } from "./arithmetic.ts";
import { compileGlob, type Glob, matchingLengths } from "./patterns.ts";
import type { Shell } from "./shell.ts";
import { alternatives, concat, EMPTY, isKnown, mapKnown, oneOf, slice, type Text, UNKNOWN } from "./text.ts";
import { expandPattern, expandText } from "./words.ts";

const COMPARISONS_FOR_A_STEP = 32;

function lengthsAtStart(shell: Shell, glob: Glob, subject: string): number[] {
  shell.spend((glob.length * subject.length) / COMPARISONS_FOR_A_STEP);
  return matchingLengths(glob, subject);
}

function lengthsAtEnd(shell: Shell, glob: Glob, subject: string): number[] {
  return lengthsAtStart(shell, glob.toReversed(), subject.split("").reverse().join(""));
}

function remove(shell: Shell, text: Text, glob: Glob, operator: string): Text | undefined {
  const fromStart = operator.startsWith("#");
  const lengths = (fromStart ? lengthsAtStart : lengthsAtEnd)(shell, glob, text.text);
  const length = operator.length === 1 ? lengths[0] : lengths.at(-1);
  if (length === undefined) return isKnown(text) ? text : undefined;
  return fromStart ? slice(text, length) : slice(text, 0, text.text.length - length);
}

function replace(shell: Shell, text: Text, glob: Glob, operation: ParameterReplaceOperation): Text {
  const replacement = expandText(shell, operation.replacement);
  if (operation.operator === "/%") {
    const length = lengthsAtEnd(shell, glob, text.text).at(-1);
    return length === undefined ? text : concat([slice(text, 0, text.text.length - length), replacement]);
  }
  if (operation.operator === "/#" || (text.text === "" && glob.length > 0)) {
    const length = lengthsAtStart(shell, glob, text.text).at(-1);
    return length === undefined ? text : concat([replacement, slice(text, length)]);
  }
  const stretches: Text[] = [];
  let from = 0;
  const [start] = glob;
  for (let at = 0; at < text.text.length; at++) {
    const mayStart = typeof start !== "function" || start(text.text.charAt(at));
    const length = mayStart ? matchingLengths(glob, text.text.slice(at)).at(-1) : 0;
    shell.spend(
      operation.pattern.text.includes("*") ? (glob.length * text.text.length) / COMPARISONS_FOR_A_STEP : 0.25,
    );
    if (!length) continue;
    shell.spend(replacement.text.length / COMPARISONS_FOR_A_STEP);
    stretches.push(slice(text, from, at), replacement);
    from = at + length;
    at = from - 1;
    if (operation.operator === "/") break;
  }
  return concat([...stretches, slice(text, from)]);
}

function edit(shell: Shell, text: Text, operation: ParameterOperation): Text | undefined {
  switch (operation.type) {
    case "Remove": {
      const glob = compileGlob(expandPattern(shell, operation.operand));
      return glob && remove(shell, text, glob, operation.operator);
    }
    case "Replace": {
      const glob = compileGlob(expandPattern(shell, operation.pattern));
      return glob && replace(shell, text, glob, operation);
    }
    case "Slice": {
      const offset = evaluateInteger(shell, expandText(shell, operation.offset));
      const length = operation.length
        ? evaluateInteger(shell, expandText(shell, operation.length))
        : Infinity;
      if (offset === undefined || length === undefined || text.text.includes(UNKNOWN)) return undefined;
      const start = offset < 0 ? text.text.length + offset : offset;
      if (start < 0) return EMPTY;
      return slice(text, start, length < 0 ? text.text.length + length : start + length);
    }
    case "CaseModification": {
      const length = operation.operator.length === 2 ? text.text.length : 1;
      const recase = (known: string): string =>
        operation.operator[0] === "^" ? known.toUpperCase() : known.toLowerCase();
      return concat([mapKnown(slice(text, 0, length), recase), slice(text, length)]);
    }
    default:
      return undefined;
  }
}

/** `${name#pattern}`, `${name/a/b}`, `${name:1:2}` and `${name,,}`, for each value that the text may have. */
export function editText(shell: Shell, text: Text, operation: ParameterOperation, label: string): Text {
  const edited = alternatives(text).map(
    (each) => edit(shell, each, operation) ?? shell.unknown(label, [each]),
  );
  return oneOf(edited, label, shell.origin);
}
