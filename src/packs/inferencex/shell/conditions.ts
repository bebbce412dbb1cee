import type { TestBinaryExpression, TestExpression, Word } from "unbash";
import { calculate, evaluateInteger, isZeroPadded } from "./arithmetic.ts";
import { agreed, negated } from "./branches.ts";
import { scriptExists } from "./child-scripts.ts";
import { matchesGlob, matchRegex } from "./patterns.ts";
import type { Shell, Status } from "./shell.ts";
import { isVariableName } from "./store.ts";
import { alternatives, isKnown, type Text } from "./text.ts";
import { optional } from "./values.ts";
import { isEmpty, readVariable } from "./variables.ts";
import { expandPattern, expandText } from "./words.ts";

const COMPARISONS = new Map(
  Object.entries({ "-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">=" }),
);
const EQUALITY = new Set(["=", "==", "!="]);
const FILE_TESTS = new Set(["-f", "-e", "-r", "-s", "-x"]);

function combine(decisive: boolean, operands: readonly (() => Status)[]): Status {
  let result: Status = !decisive;
  for (const operand of operands) {
    const status = operand();
    if (status === decisive) return decisive;
    if (status === undefined) result = undefined;
  }
  return result;
}

function matchesEach(shell: Shell, pattern: string, subject: Text): Status {
  shell.spend((pattern.length * subject.text.length) / 64);
  return agreed(alternatives(subject).map(({ text }) => matchesGlob(pattern, text)));
}

export function matchesAny(shell: Shell, patterns: readonly Word[], subject: Text): Status {
  return combine(
    true,
    patterns.map((word) => () => matchesEach(shell, expandPattern(shell, word), subject)),
  );
}

function unary(shell: Shell, operator: string, operand: Text): Status {
  if (operator === "-z") return isEmpty(operand);
  if (operator === "-n") return negated(isEmpty(operand));
  if (FILE_TESTS.has(operator)) return scriptExists(shell, operand);
  if (operator !== "-v" || !isVariableName(operand.text)) return undefined;
  const value = readVariable(shell, operand.text);
  return value?.optional ? undefined : value !== undefined;
}

function binary(shell: Shell, operator: string, left: Text, right: Text): Status {
  if (EQUALITY.has(operator)) {
    const [known, other] = isKnown(right) ? [right, left] : [left, right];
    const equal = isKnown(known) ? matchesEach(shell, known.text.replace(/\W/g, "\\$&"), other) : undefined;
    return operator === "!=" ? negated(equal) : equal;
  }
  const number = (text: Text): number | undefined => {
    // `[` reads it as decimal, and `[[` as octal.
    if (isZeroPadded(text.text)) return undefined;
    return text.text === "" ? 0 : evaluateInteger(shell, text);
  };
  const results = alternatives(left).map((each) =>
    calculate(COMPARISONS.get(operator) ?? "", number(each), number(right)),
  );
  return agreed(results.map((result) => (result === undefined ? result : result === 1)));
}

function testPattern(shell: Shell, { operator, left, right }: TestBinaryExpression): Status {
  const subject = expandText(shell, left);
  if (operator !== "=~") {
    const matches = matchesAny(shell, [right], subject);
    return operator === "!=" ? negated(matches) : matches;
  }
  shell.spend(subject.text.length);
  const match = matchRegex(expandPattern(shell, right), subject.text);
  const items =
    match === undefined
      ? [optional(shell.unknown("$BASH_REMATCH", [subject]))]
      : (match ?? []).map((group) => shell.literal(group ?? ""));
  shell.store.set("BASH_REMATCH", { kind: "list", items });
  return match === undefined ? match : match !== null;
}

/** `[[ ... ]]` */
export function testExpression(shell: Shell, test: TestExpression): Status {
  switch (test.type) {
    case "TestGroup":
      return testExpression(shell, test.expression);
    case "TestNot": {
      const status = testExpression(shell, test.operand);
      return test.negations.length % 2 === 1 ? negated(status) : status;
    }
    case "TestLogical":
      return combine(
        test.operator === "||",
        test.operands.map((operand) => () => testExpression(shell, operand)),
      );
    case "TestUnary":
      return unary(shell, test.operator, expandText(shell, test.operand));
    case "TestBinary":
      if (EQUALITY.has(test.operator) || test.operator === "=~") return testPattern(shell, test);
      return binary(shell, test.operator, expandText(shell, test.left), expandText(shell, test.right));
  }
}

/** `test ...` and `[ ... ]` */
export function testWords(shell: Shell, words: readonly Text[]): Status {
  if (words.some((word) => word.optional)) return undefined;
  for (const joiner of words.length > 3 ? ["-o", "-a"] : []) {
    const at = words.findIndex((word) => word.text === joiner);
    if (at < 0) continue;
    const sides = [words.slice(0, at), words.slice(at + 1)];
    return combine(
      joiner === "-o",
      sides.map((side) => () => testWords(shell, side)),
    );
  }
  const [first, second, third] = words;
  if (!first) return false;
  if (!second) return negated(isEmpty(first));
  if (first.text === "!") return negated(testWords(shell, words.slice(1)));
  if (!third) return unary(shell, first.text, second);
  return words.length === 3 ? binary(shell, second.text, first, third) : undefined;
}
