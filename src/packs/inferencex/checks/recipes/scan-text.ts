import { argumentName } from "../../submission/settings.ts";
import type { Scope, Statement } from "./recipe.ts";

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
export function statementsIn(text: string, scope: Scope): Statement[] {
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
export function modelsIn(text: string): string[] {
  return [...new Set(text.match(MODEL))];
}
