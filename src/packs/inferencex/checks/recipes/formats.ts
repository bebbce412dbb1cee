// Reads the forms in which upstream recipes are written: guides, model files and command builders.

import {
  entriesAt,
  fitsWildcard,
  itemsAt,
  scanLines,
  textAt,
  withoutComments,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import { argumentName } from "../../submission/settings.ts";
import type { RecipeContent, Scope, Statement } from "./recipe.ts";
import type { Upstream } from "./recipe-rules.ts";

/** How far after an option its value may reach. */
const MAX_VALUE_CHARACTERS = 1000;

const OPTION = /(?<![^\s"'`([])--?[a-z][\w-]*(?:\.[\w-]+)*/g;
const VARIABLE = /(?<![\w-])(?<name>[A-Z][A-Z0-9_]{2,})=["']?(?<value>[\w.$-]+)/g;
const JSON_FIELD = /"(?<key>[\w-]+)\\?"\s?:\s?\\?"?(?<value>[\w.-]+)/g;
/** After a space or `=` in a command, or after `", "` in a list of words. */
const VALUE = /^(?:=|[ \t]+|["'],\s*)["']?(?<value>[\w$<{][\w.$<{-]*)/;
const MODEL = /(?<![\w.-])(?<!:\/\/)[\w-]+\/[A-Za-z][\w.-]*\w(?![\w/])/g;

function known(value: string): string | null {
  return /[$<{]/.test(value) ? null : value.replace(/\.$/, "");
}

function optionStatements(name: string, following: string, scope: Scope): Statement[] {
  const value = VALUE.exec(following)?.groups?.value;
  if (value === undefined) return [{ name, value: "true", scope }];
  const fields = value.startsWith("{") ? [...following.matchAll(JSON_FIELD)] : [];
  return [
    { name, value: known(value), scope },
    ...fields.map(({ groups }) => ({
      name: `${name}.${argumentName(groups?.key ?? "")}`,
      value: groups?.value ?? null,
      scope,
    })),
  ];
}

/** The options and variables in a stretch of commands, prose or source code. */
function statementsIn(text: string, scope: Scope): Statement[] {
  const options = [...text.matchAll(OPTION)];
  return [
    ...options.flatMap((option, position) => {
      const start = option.index + option[0].length;
      const end = Math.min(options[position + 1]?.index ?? text.length, start + MAX_VALUE_CHARACTERS);
      return optionStatements(argumentName(option[0]), text.slice(start, end), scope);
    }),
    ...[...text.matchAll(VARIABLE)].map(({ groups }) => ({
      name: groups?.name ?? "",
      value: known(groups?.value ?? ""),
      scope,
    })),
  ];
}

/** Everything of the form `owner/name`, which takes in the checkpoints. */
function modelsIn(text: string): string[] {
  return [...new Set(text.match(MODEL))];
}

const HEADING = /^(?<marks>#{1,6})\s/;
const SERVED = /(?:\bserve|--model(?:-path)?)[\s=\\]{1,40}(?<model>[\w-]+\/[\w.-]+)/g;

interface Passage {
  text: string;
  fenced: boolean;
  headings: string[];
}

/** Each fenced block and each other line, with the headings above it. */
function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = [];
  let headings: string[] = [];
  let block: Passage | null = null;
  for (const { text: line, kind } of scanLines(withoutComments(markdown))) {
    if (kind === "opening-fence" || kind === "closing-fence") {
      block = kind === "opening-fence" ? { text: "", fenced: true, headings } : null;
      if (block) passages.push(block);
    } else if (block) {
      if (!line.trimStart().startsWith("#")) block.text += `${line}\n`;
    } else {
      const depth = HEADING.exec(line)?.groups?.marks?.length;
      if (depth) headings = [...Array.from({ length: depth - 1 }, (_, level) => headings[level] ?? ""), line];
      passages.push({ text: line, fenced: false, headings });
    }
  }
  return passages;
}

function hardwareNamed(text: string, names: ReadonlySet<string>): string[] {
  // Counts are written against the name, as in "8xH200".
  const words = text
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .map((word) => word.replace(/^\d+x/, ""));
  return words.filter((word) => names.has(word));
}

function statementsOf({ text, fenced, headings }: Passage, hardwareNames: ReadonlySet<string>): Statement[] {
  if (!/[-=]/.test(text)) return [];
  const nearestFirst = [...(fenced ? [] : [text.replace(/`[^`]*`/g, "")]), ...headings.toReversed()];
  const hardware = nearestFirst
    .map((each) => hardwareNamed(each, hardwareNames))
    .find((named) => named.length > 0);
  const served = new Set([...text.matchAll(SERVED)].map(({ groups }) => groups?.model));
  const model = served.size === 1 ? [...served][0] : undefined;
  return statementsIn(text, { hardware, model, from: "prose" });
}

/** A guide in Markdown. What it says applies to the hardware that its line or its nearest heading names. */
export function readGuide(markdown: string, hardwareNames: ReadonlySet<string>): RecipeContent {
  return {
    models: modelsIn(markdown),
    statements: passagesOf(markdown).flatMap((passage) => statementsOf(passage, hardwareNames)),
  };
}

function textsAt(node: YamlNode, ...keys: string[]): string[] {
  return itemsAt(node, ...keys).map((item) => textAt(item) ?? "");
}

/** Lists named `*args` and maps named `*env` may stand at any depth: in features, modes, strategies and roles. */
function statementsBelow(node: YamlNode, scope: Scope): Statement[] {
  return entriesAt(node).flatMap(([key, value]) => {
    if (key.endsWith("args") && value.kind === "list") return statementsIn(textsAt(value).join(" "), scope);
    if (key.endsWith("env"))
      return entriesAt(value).map(([name, set]) => ({ name, value: textAt(set) ?? null, scope }));
    if (key !== "hardware_overrides") return statementsBelow(value, scope);
    return entriesAt(value).flatMap(([name, override]) =>
      statementsBelow(override, { ...scope, hardware: [name.toLowerCase()] }),
    );
  });
}

function strategyStatements(root: YamlNode, { strategies }: Upstream): Statement[] {
  const offered = [
    ...textsAt(root, "compatible_strategies"),
    ...entriesAt(root, "strategy_overrides").flatMap(([, strategy]) =>
      entriesAt(strategy).flatMap(([, role]) => textAt(role, "parallelism") ?? []),
    ),
  ];
  return Object.entries(strategies)
    .filter(([pattern]) => offered.some((strategy) => fitsWildcard(pattern, strategy)))
    .flatMap(([, added]) =>
      added.map((name) => ({ name: argumentName(name), value: "true", scope: { from: "data" } })),
    );
}

/** A model's YAML file in vLLM's recipes: base arguments, features, variants, overrides and a guide. */
export function readModelFile(
  root: YamlNode,
  upstream: Upstream,
  hardwareNames: ReadonlySet<string>,
): RecipeContent {
  const base = textAt(root, "model", "model_id");
  const variants = entriesAt(root, "variants").map(([, node]) => ({
    node,
    model: textAt(node, "model_id") ?? base,
  }));
  const shared = entriesAt(root).filter(([key]) => key !== "variants");
  const guide = readGuide(textAt(root, "guide") ?? "", hardwareNames);
  return {
    models: [base, ...variants.map(({ model }) => model), ...guide.models].filter(
      (model) => model !== undefined,
    ),
    statements: [
      ...statementsBelow(
        { kind: "map", line: root.line, entries: new Map(shared), repeated: [] },
        { from: "data" },
      ),
      ...variants.flatMap(({ node, model }) => statementsBelow(node, { model, from: "data" })),
      ...strategyStatements(root, upstream),
      ...guide.statements,
    ],
  };
}

const CELL_START = /(?=\bmatch:\s*\{)/;
const CELL_HARDWARE = /^match:\s*\{[^{}]{0,500}?\bhw:\s*["'](?<hardware>[\w-]+)["']/;

/**
 * A command builder of the SGLang cookbook, in JavaScript. Newer ones are tables with a cell for each hardware;
 * older ones compute the command, so what they say cannot be tied to any hardware.
 */
export function readSnippet(source: string): RecipeContent {
  const program = source.replace(/^[ \t]*\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/gm, "");
  const parts = program.split(CELL_START);
  const from = parts.length > 1 ? "data" : "code";
  return {
    models: modelsIn(program),
    statements: parts.flatMap((part) => {
      const hardware = CELL_HARDWARE.exec(part)?.groups?.hardware?.toLowerCase();
      return statementsIn(part, { hardware: hardware ? [hardware] : undefined, from });
    }),
  };
}
