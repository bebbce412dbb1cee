import { code, codeList, type Level } from "../../../../engine/pack-api.ts";
import type { Launch, Setting, Source } from "../../submission/model.ts";
import {
  isNamed,
  isOn,
  serverRolesOf,
  settingsHiding,
  settingsNamed,
  unknownPart,
} from "../../submission/settings.ts";
import type { Requirement } from "./rule-schema.ts";

export interface Breach extends Source {
  level: Level;
  /** A clause whose subject is the point, such as "sets `x` to `9`; it must be at most 5". */
  what: string;
  fix: string;
}

function asNumber(text: string): number {
  return text.trim() === "" ? Number.NaN : Number(text);
}

function sameValue(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase() || asNumber(one) === asNumber(other);
}

function alternatives(values: string[]): string {
  return codeList(values, { joiner: "or", most: 6 });
}

/** Each demand on a value, in words and as a test. */
function demandsOf(requirement: Requirement): { words: string; holds(value: string): boolean }[] {
  const { is, "one-of": allowed, "none-of": barred, "at-least": least, "at-most": most } = requirement;
  const isAmong = (values: string[], value: string): boolean => values.some((each) => sameValue(each, value));
  return [
    is === "absent" && { words: "not be set", holds: () => false },
    allowed && { words: `be ${alternatives(allowed)}`, holds: (value: string) => isAmong(allowed, value) },
    barred && { words: `not be ${alternatives(barred)}`, holds: (value: string) => !isAmong(barred, value) },
    least !== undefined && {
      words: `be at least ${least}`,
      holds: (value: string) => asNumber(value) >= least,
    },
    most !== undefined && { words: `be at most ${most}`, holds: (value: string) => asNumber(value) <= most },
  ].filter((demand) => typeof demand === "object");
}

/** What is not certain cannot fail, and goes to a person. */
function doubtful({ otherwise }: Requirement): Level {
  return otherwise === "warn" ? "warn" : "judgement";
}

function breachesBy(setting: Setting, requirement: Requirement): Breach[] {
  const { name, value, role, certain, path, line } = setting;
  const broken = demandsOf(requirement).find(({ holds }) => value === null || !holds(value));
  if (!broken) return [];
  const decided = certain && (value !== null || requirement.is === "absent");
  const found = `${certain ? "sets" : "may set"} ${code(name)} to ${value === null ? "a value that cannot be determined" : code(value)}`;
  const level = decided ? requirement.otherwise : doubtful(requirement);
  const where = role === "aggregate" ? "" : ` for ${role}`;
  if (requirement.otherwise === "judgement")
    return [{ level, what: found + where, fix: "Check what it does there.", path, line }];
  const fix = decided
    ? requirement.is === "absent"
      ? "Remove it."
      : "Change or remove it."
    : "Check the value that reaches the server.";
  return [{ level, what: `${found}${where}, and it must ${broken.words}`, fix, path, line }];
}

function absences(launch: Launch, requirement: Requirement, fallback: Source): Breach[] {
  const present = [...serverRolesOf(launch), ...new Set(launch.settings.map(({ role }) => role))];
  const roles = requirement.roles.filter((role) => present.includes(role));
  const name = alternatives(requirement.setting);
  return (roles.length > 0 ? roles : requirement.roles.slice(0, 1)).flatMap((role): Breach[] => {
    const settings = settingsNamed(launch, requirement.setting, [role]);
    if (settings.some(({ certain }) => certain)) return [];
    const hiding = settingsHiding(launch, requirement.setting, [role]);
    const decided = settings.length + hiding.length + launch.gaps.length === 0;
    const { path, line } =
      settings[0] ?? launch.settings.find((setting) => setting.role === role) ?? fallback;
    const what = `${decided ? "does not" : "may not"} set ${name}${role === "aggregate" ? "" : ` for ${role}`}, which it must`;
    const wanted = requirement["one-of"] ? ` to ${alternatives(requirement["one-of"])}` : "";
    return [
      {
        level: decided ? requirement.otherwise : doubtful(requirement),
        what,
        fix: `Set it${wanted}.`,
        path,
        line,
      },
    ];
  });
}

function hidden(launch: Launch, requirement: Requirement): Breach[] {
  return settingsHiding(launch, requirement.setting, requirement.roles).map((setting) => ({
    level: doubtful(requirement),
    what: `may set ${alternatives(requirement.setting)}, since ${unknownPart(setting)} cannot be determined`,
    fix: "Check what reaches the server.",
    path: setting.path,
    line: setting.line,
  }));
}

/** Settings that are written somewhere, and that would break the requirement if they reached a server. */
export function possibleBreaches(mentions: Setting[], requirement: Requirement): Breach[] {
  return mentions.filter(isNamed(requirement.setting)).flatMap((setting) => breachesBy(setting, requirement));
}

/** Whether a launch may break the requirement by gaining or losing this setting. */
export function mayBreach(setting: Setting, requirement: Requirement): boolean {
  if (isNamed(requirement["unless-on"])(setting)) return true;
  if (!isNamed(requirement.setting)(setting)) return false;
  return requirement.is === "present" || breachesBy(setting, requirement).length > 0;
}

/** How a launch falls short of one requirement. `fallback` is the place to name where no setting has one. */
export function breachesOf(launch: Launch, requirement: Requirement, fallback: Source): Breach[] {
  const lifting = settingsNamed(launch, requirement["unless-on"], requirement.roles);
  if (lifting.some((setting) => setting.certain && isOn(setting))) return [];
  const breaches = [
    ...settingsNamed(launch, requirement.setting, requirement.roles).flatMap((setting) =>
      breachesBy(setting, requirement),
    ),
    ...hidden(launch, requirement),
    ...(requirement.is === "present" ? absences(launch, requirement, fallback) : []),
  ];
  return breaches.map((breach) => ({
    ...breach,
    fix: [requirement.because, breach.fix].filter(Boolean).join(" "),
  }));
}
