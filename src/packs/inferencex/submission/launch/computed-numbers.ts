import { type Fragment, fromFragments, isKnown, type Text } from "../../shell/text.ts";

const MAX_FORMULA_LENGTH = 200;
const NUMBER = String.raw`(?<![\d.)])(-?\d+(?:\.\d+)?)`;
const STEPS = [
  new RegExp(String.raw`\(${NUMBER}\)`),
  new RegExp(String.raw`${NUMBER}([*/])(-?\d+(?:\.\d+)?)`),
  new RegExp(String.raw`(?<![*/])${NUMBER}([+-])(-?\d+(?:\.\d+)?)(?![\d.*/])`),
];
const PRINTED = /(?:print|printf *\(?"%\.(?<digits>\d+)f(?:\\n)?", *)(?<formula>[^;}"]+)/;

function operate(left: number, operator: string, right: number): number {
  if (operator === "*" || operator === "/") return operator === "*" ? left * right : left / right;
  return operator === "+" ? left + right : left - right;
}

/** Works out `+ - * /` and brackets by rewriting the innermost part first; NaN for anything else. */
function calculate(formula: string): number {
  const step = STEPS.find((pattern) => pattern.test(formula));
  if (!step) return formula === "" ? Number.NaN : Number(formula);
  return calculate(
    formula.replace(step, (_whole, left: string, operator: unknown, right: string) =>
      typeof operator === "string" ? operate(Number(left), operator, Number(right)).toFixed(12) : left,
    ),
  );
}

/** The number that a one-line `awk` or `python` program prints. */
function printedNumber(words: string[]): string | undefined {
  if (!/^(?:awk|python[\d.]*)$/.test(words[0] ?? "")) return undefined;
  const program = words.at(-1) ?? "";
  if (program.length > MAX_FORMULA_LENGTH || !/^\s*(?:BEGIN\s*\{\s*)?print/.test(program)) return undefined;
  const { formula = "", digits = "6" } = PRINTED.exec(program)?.groups ?? {};
  const given = new Map(words.map((word) => [word.split("=")[0], word.split("=")[1]]));
  const value = calculate(
    formula.replace(/[a-z_]\w*/gi, (name) => given.get(name) ?? name).replace(/\s/g, ""),
  );
  return Number.isFinite(value) ? String(Number(value.toFixed(Math.min(Number(digits), 12)))) : undefined;
}

function computed(fragment: Fragment): Fragment {
  const inputs = fragment.hole?.inputs ?? [];
  const text = inputs.every(isKnown) ? printedNumber(inputs.map((input) => input.text)) : undefined;
  return text === undefined ? fragment : { text, path: fragment.path, line: fragment.line };
}

/** The shell has no fractions, so scripts ask another program for them. */
export function withComputedNumbers(value: Text): Text {
  return isKnown(value) ? value : fromFragments(value.fragments.map(computed));
}
