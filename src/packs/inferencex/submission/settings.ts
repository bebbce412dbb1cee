import { LRUCache } from "lru-cache";
import { code, fitsWildcard } from "../../../engine/pack-api.ts";
import { isTrue } from "./entry.ts";
import type { Launch, Point, Role, ServerRole, Setting } from "./model.ts";

export const SERVER_ROLES: readonly ServerRole[] = ["aggregate", "prefill", "decode"];

export function isServerRole(role: Role): role is ServerRole {
  return SERVER_ROLES.some((each) => each === role);
}

/** The name of a word of a command that is not known, and may hold any options. */
export const UNKNOWN_OPTIONS = "…";

/** Engines take `--max_model_len` and `--max-model-len` alike. */
export function argumentName(written: string): string {
  return written.replace(/^-+/, "").replaceAll("_", "-").toLowerCase();
}

/** Equal for settings of which one overrides the other. */
export function settingId({ role, kind, name }: Setting): string {
  return `${role} ${kind} ${name}`;
}

/** A test for names. Few have a pattern's longest plain part, which is far quicker to look for. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  const exact = new Set(patterns.filter((pattern) => !pattern.includes("*")));
  const loose = patterns
    .filter((pattern) => !exact.has(pattern))
    .map((pattern) => ({
      pattern,
      part: pattern.split("*").sort((one, other) => other.length - one.length)[0] ?? "",
    }));
  if (loose.length === 0) return (name) => exact.has(name);
  return (name) =>
    exact.has(name) || loose.some(({ pattern, part }) => name.includes(part) && fitsWildcard(pattern, name));
}

type SettingTest = (setting: Setting) => boolean;

const testsByText = new LRUCache<string, SettingTest>({ max: 500 });
// A policy's lists are asked about for every launch.
const testsByList = new WeakMap<readonly string[], SettingTest>();

function testFor(names: readonly string[], key: string): SettingTest {
  const known = testsByText.get(key);
  if (known) return known;
  const [isVariable, isOption] = [nameMatcher(names), nameMatcher(names.map(argumentName))];
  const test: SettingTest = ({ kind, name }) => (kind === "argument" ? isOption(name) : isVariable(name));
  testsByText.set(key, test);
  return test;
}

/** A test for settings with one of the names, in which `*` stands for any text. */
export function isNamed(names: string | readonly string[]): SettingTest {
  if (typeof names === "string") return testFor([names], names);
  const known = testsByList.get(names);
  if (known) return known;
  const test = testFor(names, names.join("\n"));
  testsByList.set(names, test);
  return test;
}

/** By default, in any role. */
export function settingsNamed(
  launch: Pick<Launch, "settings">,
  names: string | readonly string[],
  roles?: readonly Role[],
): Setting[] {
  const matches = isNamed(names);
  return launch.settings.filter((setting) => matches(setting) && (roles?.includes(setting.role) ?? true));
}

/** Unknown values in which one of the names may be set: JSON above it, or unknown options. */
export function settingsHiding(
  launch: Pick<Launch, "settings">,
  names: string | readonly string[],
  roles: readonly Role[],
): Setting[] {
  const unknown = launch.settings.filter(({ role, value }) => value === null && roles.includes(role));
  if (unknown.length === 0) return [];
  // A name in capitals is a variable, which no option sets.
  const options = [names]
    .flat()
    .filter((name) => /[a-z]/.test(name))
    .map(argumentName);
  const mayHold = (name: string): boolean =>
    options.some((option) => name === UNKNOWN_OPTIONS || option.startsWith(`${name}.`));
  return unknown.filter(({ name }) => mayHold(name));
}

/** Such as "the value of `x`", for a setting whose value is not known. */
export function unknownPart({ name }: Setting): string {
  return name === UNKNOWN_OPTIONS ? "a part of its command line" : `the value of ${code(name)}`;
}

/** The settings whose value fits the pattern given for their name. */
export function settingsMatching(
  launch: Pick<Launch, "settings">,
  values: Readonly<Record<string, RegExp>>,
  roles?: readonly Role[],
): Setting[] {
  return Object.entries(values).flatMap(([name, wanted]) =>
    settingsNamed(launch, name, roles).filter(({ value }) => value !== null && wanted.test(value)),
  );
}

export function serverRolesOf({ settings }: Pick<Launch, "settings">): ServerRole[] {
  return SERVER_ROLES.filter((role) => settings.some((setting) => setting.role === role));
}

export function isOn({ value }: Setting): boolean {
  return isTrue(value);
}

/** Such as "`key` (8k1k)". */
export function pointLabel({ entry, scenario }: Point): string {
  return `${code(entry.key)} (${scenario.name})`;
}
