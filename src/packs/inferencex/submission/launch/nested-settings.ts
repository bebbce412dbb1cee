import { fingerprint, parseYaml, type YamlNode } from "../../../../engine/pack-api.ts";
import { type Fragment, fromFragments, isKnown, originAt, type Text, UNKNOWN } from "../../shell/text.ts";
import { problemFrom } from "../masters.ts";
import type { Role, Setting, Source } from "../model.ts";
import { argumentName } from "../settings.ts";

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
function withComputedNumbers(value: Text): Text {
  return value.fragments.some(({ hole }) => hole?.inputs)
    ? fromFragments(value.fragments.map(computed))
    : value;
}

/** A setting before its value is looked into. */
export type Stem = Omit<Setting, "value">;

/** Where a key or value of a parsed text was written. */
type Locate = (node: YamlNode, key: string) => Source;

function parseQuietly(text: string): YamlNode | null {
  try {
    return parseYaml({ path: "", text });
  } catch (error) {
    problemFrom(error);
    return null;
  }
}

// A change may have a hundred thousand settings, and listing fields is several times quicker than spreading them.
function placed({ role, kind, certain }: Stem, name: string, { path, line }: Source): Stem {
  return { role, kind, name, certain, path, line };
}

function withValue({ role, kind, name, certain, path, line }: Stem, text: string): Setting {
  if (!text.includes(UNKNOWN)) return { role, kind, name, certain, path, line, value: text };
  return { role, kind, name, certain, path, line, value: null, partly: text.replaceAll(UNKNOWN, "…") };
}

function childSettings(stem: Stem, node: YamlNode, locate: Locate): Setting[] {
  if (node.kind !== "map") return [];
  return [...node.entries].flatMap(([key, child]) => {
    const name = stem.name === "" ? argumentName(key) : `${stem.name}.${argumentName(key)}`;
    return settingsOfNode(placed(stem, name, locate(child, key)), child, locate);
  });
}

function settingsOfNode(stem: Stem, node: YamlNode, locate: Locate): Setting[] {
  if (node.kind === "map") return [withValue(stem, ""), ...childSettings(stem, node, locate)];
  if (node.kind === "scalar" && node.value === null) return [];
  const text = node.kind === "list" ? fingerprint(node) : node.text;
  const inner = text.trimStart().startsWith("{") && node.kind === "scalar" ? parseQuietly(text) : null;
  if (inner?.kind === "map") return settingsOfNode(stem, inner, () => ({ path: stem.path, line: stem.line }));
  return [withValue(stem, text)];
}

/** The setting of one key of a YAML map, and of each key below it, at any depth and inside JSON strings. */
export function settingsOfField(role: Role, key: string, node: YamlNode, filePath: string): Setting[] {
  const locate = ({ path = filePath, line }: YamlNode): Source => ({ path, line });
  const { path, line } = locate(node);
  return settingsOfNode(
    { role, kind: "argument", name: argumentName(key), certain: true, path, line },
    node,
    locate,
  );
}

function offsetsOfLines({ text }: Text): number[] {
  return [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
}

/** Places a value where its first character was written, which may be an assignment far from its use. */
function locatorIn(whole: Text, fallback: Source): Locate {
  const starts = offsetsOfLines(whole);
  return (node, key) => {
    const at = whole.text.indexOf(key, starts[node.line - 1]) + key.length;
    const lead =
      node.kind === "scalar" ? (/^["' :]*/.exec(whole.text.slice(at, at + 20))?.[0].length ?? 0) : -1;
    return originAt(whole, at + lead) ?? fallback;
  };
}

/** The settings in a YAML file that a script writes; null if it does not parse. */
export function settingsOfWrittenFile(stem: Stem, contents: Text): Setting[] | null {
  const withoutBlanks = contents.text.replace(new RegExp(`^ *${UNKNOWN}+ *$`, "gm"), (row) =>
    " ".repeat(row.length),
  );
  const node = parseQuietly(withoutBlanks);
  return node && childSettings({ ...stem, name: "" }, node, locatorIn(contents, stem));
}

/** One option or variable of a command, with a setting for each key if its value is JSON. */
export function settingsOfText(stem: Stem, written: Text): Setting[] {
  const value = withComputedNumbers(written);
  const here = placed(stem, stem.name, originAt(value) ?? stem);
  if (value.text.trimStart().startsWith("{")) {
    // JSON needs no space after a colon, where YAML wants one after a key that has lost its quotes.
    const node = parseQuietly(value.text.replace(/(?<=[{,]\s?[\w.-]{1,80}):(?=\S)/g, ": "));
    if (node?.kind === "map") return settingsOfNode(here, node, locatorIn(value, here));
    return [{ ...here, value: null, partly: value.text.replaceAll(UNKNOWN, "…") }];
  }
  return [withValue(here, value.text)];
}
