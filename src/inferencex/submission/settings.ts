import { LRUCache } from "lru-cache";
import { code } from "../../text/phrases.ts";
import { fitsWildcard } from "../../text/wildcard.ts";
import { isTrue } from "./entry.ts";
import type { Launch, Point, Role, ServerRole, Setting } from "./model.ts";

export const SERVER_ROLES: readonly ServerRole[] = ["aggregate", "prefill", "decode"];

/** Engines take `--max_model_len` and `--max-model-len` alike. */
export function argumentName(written: string): string {
  return written.replace(/^-+/, "").replaceAll("_", "-").toLowerCase();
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
  return (name) =>
    exact.has(name) || loose.some(({ pattern, part }) => name.includes(part) && fitsWildcard(pattern, name));
}

const nameTests = new LRUCache<string, (setting: Setting) => boolean>({ max: 500 });

/** A test for settings with one of the names, in which `*` stands for any text. */
export function isNamed(names: string | readonly string[]): (setting: Setting) => boolean {
  const key = typeof names === "string" ? names : names.join("\n");
  const known = nameTests.get(key);
  if (known) return known;
  const [isVariable, isOption] = [nameMatcher([names].flat()), nameMatcher([names].flat().map(argumentName))];
  const test = ({ kind, name }: Setting): boolean =>
    kind === "argument" ? isOption(name) : isVariable(name);
  nameTests.set(key, test);
  return test;
}

/** By default, in any role. */
export function settingsNamed(
  launch: Pick<Launch, "settings">,
  names: string | readonly string[],
  roles?: readonly Role[],
): Setting[] {
  const matches = isNamed(names);
  return launch.settings.filter((setting) => (roles?.includes(setting.role) ?? true) && matches(setting));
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
