import type { ArithmeticBinary, ArithmeticExpression, ArithmeticUnary, ArithmeticWord } from "unbash";
import type { Shell } from "./shell.ts";
import { isVariableName } from "./store.ts";
import { substitute } from "./streams.ts";
import type { Text } from "./text.ts";
import { readVariable } from "./variables.ts";
import { expandText } from "./words.ts";

/** Undefined if it is unknown. */
type Integer = number | undefined;

const OPERATORS: Record<string, (left: number, right: number) => number | boolean> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => Math.trunc(left / right),
  "%": (left, right) => left % right,
  "**": (left, right) => left ** right,
  "<<": (left, right) => left * 2 ** right,
  ">>": (left, right) => Math.floor(left / 2 ** right),
  "&": (left, right) => Number(BigInt(left) & BigInt(right)),
  "|": (left, right) => Number(BigInt(left) | BigInt(right)),
  "^": (left, right) => Number(BigInt(left) ^ BigInt(right)),
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
};

export function calculate(operator: string, left: Integer, right: Integer): Integer {
  if (left === undefined || right === undefined) return undefined;
  const result = Number(OPERATORS[operator]?.(left, right));
  return Number.isSafeInteger(result) ? result : undefined;
}

/** Arithmetic reads such a number as octal. */
export function isZeroPadded(text: string): boolean {
  return /^[+-]?0\d+$/.test(text.trim());
}

export function parseInteger(text: string): Integer {
  const digits = text.trim().replace(/^10#/, "");
  return /^(?:[+-]?\d{1,15}|0x[\da-f]{1,12})$/i.test(digits) ? Number(digits) : undefined;
}

function parseOperand(text: string): Integer {
  if (!isZeroPadded(text)) return parseInteger(text);
  return /[89]/.test(text) || text.length > 15 ? undefined : Number.parseInt(text, 8);
}

function variableValue(shell: Shell, name: string): Integer {
  const value = readVariable(shell, name);
  if (value?.optional) return undefined;
  return value?.text ? parseOperand(value.text) : 0;
}

/** A number, or the name of a variable that holds one. */
export function evaluateInteger(shell: Shell, { text }: Pick<Text, "text">): Integer {
  return isVariableName(text) ? variableValue(shell, text) : parseOperand(text);
}

function assign(shell: Shell, target: ArithmeticExpression, value: Integer): Integer {
  if (target.type === "ArithmeticWord" && isVariableName(target.value))
    shell.setText(
      target.value,
      value === undefined ? shell.unknown(`$${target.value}`) : shell.literal(`${value}`),
    );
  return value;
}

function evaluateWord(shell: Shell, { value, parts, pos, end }: ArithmeticWord): Integer {
  if (parts) return evaluateInteger(shell, expandText(shell, { text: value, parts, pos, end }));
  return /^\$(?:\w+|#)$/.test(value)
    ? variableValue(shell, value.slice(1))
    : evaluateInteger(shell, { text: value });
}

function evaluateUnary(shell: Shell, { operator, operand, prefix }: ArithmeticUnary): Integer {
  const value = evaluateArithmetic(shell, operand);
  if (operator === "!") return calculate("==", value, 0);
  if (operator === "~") return calculate("-", -1, value);
  if (operator.length === 1) return calculate(operator, 0, value);
  const stepped = assign(shell, operand, calculate(operator.charAt(0), value, 1));
  return prefix ? stepped : value;
}

function evaluateBinary(shell: Shell, { operator, left, right }: ArithmeticBinary): Integer {
  if (operator === "=") return assign(shell, left, evaluateArithmetic(shell, right));
  const first = evaluateArithmetic(shell, left);
  if (operator === "&&" || operator === "||") {
    const decisive = Number(operator === "||");
    if (calculate("!=", first, 0) === decisive) return decisive;
    const second = calculate("!=", evaluateArithmetic(shell, right), 0);
    return first !== undefined || second === decisive ? second : undefined;
  }
  const second = evaluateArithmetic(shell, right);
  if (operator === ",") return second;
  if (operator in OPERATORS) return calculate(operator, first, second);
  return assign(shell, left, calculate(operator.slice(0, -1), first, second));
}

export function evaluateArithmetic(shell: Shell, expression: ArithmeticExpression | undefined): Integer {
  shell.spend(0.25);
  switch (expression?.type) {
    case "ArithmeticWord":
      return evaluateWord(shell, expression);
    case "ArithmeticGroup":
      return evaluateArithmetic(shell, expression.expression);
    case "ArithmeticUnary":
      return evaluateUnary(shell, expression);
    case "ArithmeticBinary":
      return evaluateBinary(shell, expression);
    case "ArithmeticTernary": {
      const test = evaluateArithmetic(shell, expression.test);
      return test === undefined
        ? test
        : evaluateArithmetic(shell, test ? expression.consequent : expression.alternate);
    }
    case "ArithmeticCommandExpansion":
      return parseOperand(substitute(shell, expression.script).text);
    default:
      return undefined;
  }
}
