import type { Role, Setting } from "../../submission/model.ts";
import { settingsHiding, settingsNamed } from "../../submission/settings.ts";
import type { Subject } from "../../submission/subjects.ts";
import type { AcceptanceOptions, PinRule } from "./options.ts";

/** A setting that fixes how many drafted tokens are accepted. */
export interface Pin extends Setting {
  unit: PinRule["unit"];
}

/** Engines take zero, a negative number and an empty value to mean "measure it". */
function isSet({ value }: Setting): boolean {
  return value === null || Number(value) > 0;
}

function obeys(engine: string | null, { engines }: PinRule): boolean {
  return engine === null || (engines?.includes(engine) ?? true);
}

/** Unknown values in which a pin may be. */
export function settingsHidingPin(
  { launch, engine }: Subject,
  roles: readonly Role[],
  options: AcceptanceOptions,
): Setting[] {
  const names = Object.entries(options.pins).flatMap(([name, rule]) => (obeys(engine, rule) ? [name] : []));
  return settingsHiding(launch, names, roles);
}

/** The pin that takes effect in some roles: several settings if undecided branches give several. */
export function pinsOf(
  { launch, engine }: Subject,
  roles: readonly Role[],
  options: AcceptanceOptions,
): Pin[] {
  for (const [name, rule] of Object.entries(options.pins)) {
    const { unit, needs } = rule;
    const isEnabled = Object.entries(needs).every(([needed, wanted]) =>
      settingsNamed(launch, needed, roles).some(({ value }) => value === wanted || value === null),
    );
    const found = obeys(engine, rule) && isEnabled ? settingsNamed(launch, name, roles).filter(isSet) : [];
    if (found.length > 0) return found.map((setting) => ({ ...setting, unit }));
  }
  return [];
}

/** The acceptance length that a pin amounts to; NaN if its value is not known. */
export function pinnedLength({ value, unit }: Pin, draftLength: number): number {
  const number = Number(value ?? Number.NaN);
  if (unit === "length") return number;
  return 1 + (unit === "rate" ? number * draftLength : number);
}

/** The value that a pin must have for an acceptance length. */
export function valueFor(length: number, unit: Pin["unit"], draftLength: number): number {
  if (unit === "length") return length;
  return Number(((length - 1) / (unit === "rate" ? draftLength : 1)).toFixed(5));
}
