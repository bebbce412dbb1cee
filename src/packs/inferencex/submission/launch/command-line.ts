import { alternatives, isKnown, literal, originAt, slice, type Text, UNKNOWN } from "../../shell/text.ts";
import type { Role, Setting, Source } from "../model.ts";
import { argumentName, UNKNOWN_OPTIONS } from "../settings.ts";
import { settingsOfText } from "./nested-settings.ts";

const OPTION = /^(?<name>--?[a-z][\w.-]*)(?<equals>=|$)/i;
const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;

/** What is known of every setting of one command. */
export interface Owner extends Source {
  role: Role;
  certain: boolean;
}

function settingsOfValue(owner: Owner, kind: Setting["kind"], name: string, value: Text): Setting[] {
  if (isKnown(value) && !value.text.includes("{")) {
    // Nearly all are plain, and a change to a helper has a hundred thousand of them.
    const { path, line } = originAt(value) ?? owner;
    const certain = owner.certain && !value.optional;
    return [{ role: owner.role, kind, name, certain, path, line, value: value.text }];
  }
  const choices = alternatives(value);
  const certain = owner.certain && !value.optional && choices.length === 1;
  const stem = { role: owner.role, kind, name, certain, path: owner.path, line: owner.line };
  return choices.length === 1
    ? settingsOfText(stem, choices[0] ?? value)
    : choices.flatMap((choice) => settingsOfText(stem, choice));
}

/** Splits flags that a YAML file keeps in one string. JSON keeps its quotes and its spaces. */
export function splitWords(whole: Text): Text[] {
  const words: Text[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: word, index } of whole.text.matchAll(WORD)) {
    if (depth === 0) start = index;
    depth = Math.max(depth + word.split("{").length - word.split("}").length, 0);
    if (depth > 0) continue;
    const quoted = Number(/^(?<quote>["']).*\k<quote>$/s.test(word));
    words.push(slice(whole, start + quoted, index + word.length - quoted));
  }
  return words;
}

/** Undecided branches may have left a whole run of options in one word. */
function spread(word: Text): Text[] {
  const choices = alternatives(word);
  const holdsOptions = choices.length > 1 && choices.some(({ text }) => text.trimStart().startsWith("--"));
  return holdsOptions ? choices.flatMap(splitWords).map((part) => ({ ...part, optional: true })) : [word];
}

/** An unknown word among the options that is no option's value. */
function unknownOptions(owner: Owner, words: readonly Text[]): Setting[] {
  const first = words.findIndex(({ text }) => OPTION.test(text));
  const word = words.find(
    (each, index) =>
      first >= 0 &&
      index > first &&
      each.text.startsWith(UNKNOWN) &&
      OPTION.exec(words[index - 1]?.text ?? "")?.groups?.equals !== "" &&
      alternatives(each).some(({ text }) => text.startsWith(UNKNOWN)),
  );
  if (!word) return [];
  const { path, line } = originAt(word) ?? owner;
  return [{ ...owner, path, line, kind: "argument", name: UNKNOWN_OPTIONS, value: null }];
}

/** `--name value`, `--name=value` and bare flags. Of an option given twice for certain, the last counts. */
export function argumentSettings(owner: Owner, written: readonly Text[]): Setting[] {
  const words = written.flatMap(spread);
  const byName = new Map<string, Setting[]>();
  for (const [index, word] of words.entries()) {
    const { name: flag, equals } = OPTION.exec(word.text)?.groups ?? {};
    if (flag === undefined) continue;
    const { path, line } = originAt(word) ?? owner;
    const place = { role: owner.role, path, line, certain: owner.certain && !word.optional };
    const next = words[index + 1];
    const following = next && !OPTION.test(next.text) ? next : literal("true", place);
    const name = argumentName(flag);
    const found = settingsOfValue(place, "argument", name, equals ? slice(word, flag.length + 1) : following);
    byName.set(name, word.optional ? [...(byName.get(name) ?? []), ...found] : found);
  }
  return [...[...byName.values()].flat(), ...unknownOptions(owner, words)];
}

export function environmentSettings(owner: Owner, variables: Iterable<[string, Text]>): Setting[] {
  const settings: Setting[] = [];
  for (const [name, value] of variables) settings.push(...settingsOfValue(owner, "environment", name, value));
  return settings;
}

/** `A=1 B=2` in one string. */
export function assignmentsIn(whole: Text): [string, Text][] {
  return splitWords(whole).flatMap((word): [string, Text][] => {
    const name = /^\w+(?==)/.exec(word.text)?.[0];
    return name === undefined ? [] : [[name, slice(word, name.length + 1)]];
  });
}
