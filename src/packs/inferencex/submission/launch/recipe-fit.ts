import { textAt } from "../../../../engine/pack-api.ts";
import { isTrue } from "../entry.ts";
import type { Layout } from "../layout-schema.ts";
import type { Point, Role, Setting } from "../model.ts";
import { fieldOf } from "../points.ts";
import { isNamed, settingsNamed } from "../settings.ts";
import type { Plan } from "./plan.ts";

const CONCURRENCY = "conc";
const CONTRADICTS = Number.NEGATIVE_INFINITY;
const SWITCH = /^(?:true|false)$/i;

function isOn(value: string): boolean {
  return /^\d+$/.test(value) ? Number(value) > 1 : isTrue(value);
}

/** Where one side is a switch and the other a size, the switch is on for a size above 1. */
function agrees(stated: string, wanted: string): boolean {
  if (SWITCH.test(wanted) || SWITCH.test(stated)) return isOn(stated) === isOn(wanted);
  return stated.includes(wanted) && stated.split(/[\s,[\]"]+|(?<=\d)x/).includes(wanted);
}

/** A field of the row, and the settings in which a variant may restate it. */
interface Rule {
  field: string;
  names: string[];
  roles: Role[];
  wanted: string | undefined;
}

function rulesFor(point: Point, { recipes }: Layout): Rule[] {
  return Object.entries(recipes.fit).map(([rule, names]) => {
    const [field = "", fallback] = rule.split("|");
    const role = point.workers.find((workers) => field.startsWith(`${workers.role}.`))?.role;
    const roles: Role[] = role ? [role] : ["aggregate", "client", "recipe"];
    return { field, names, roles, wanted: textAt(fieldOf(point, field)) ?? fallback };
  });
}

/** 1 if the settings restate the value, and 0 if there are none. */
function scoreOf(stated: Setting[], wanted: string): number {
  if (stated.length === 0) return 0;
  return stated.some(({ value }) => agrees(value ?? "", wanted)) ? 1 : CONTRADICTS;
}

/** For each of the row's concurrencies, how many of the rules a variant restates. */
function scoresOf(
  variant: Plan,
  rules: Rule[],
  isStated: (setting: Setting) => boolean,
  concurrencies: number[],
): number[] {
  const stating = { settings: variant.settings.filter(isStated) };
  const ofConcurrency: Setting[] = [];
  let score = 0;
  for (const { field, names, roles, wanted } of rules) {
    if (field === CONCURRENCY) ofConcurrency.push(...settingsNamed(stating, names, roles));
    else if (wanted !== undefined) score += scoreOf(settingsNamed(stating, names, roles), wanted);
  }
  return concurrencies.map((concurrency) => score + scoreOf(ofConcurrency, String(concurrency)));
}

/** Gives each concurrency of a row without a selector to the variants that fit it best. */
export function fitVariants(
  variants: Plan[],
  point: Point,
  layout: Layout,
): { fitted: Plan[]; unfitted: number[] } {
  const rules = rulesFor(point, layout);
  const isStated = isNamed(rules.flatMap(({ names }) => names));
  const scores = variants.map((variant) => scoresOf(variant, rules, isStated, point.concurrencies));
  const taken = new Map<Plan, number[]>();
  const unfitted: number[] = [];
  point.concurrencies.forEach((concurrency, at) => {
    const best = scores.reduce((most, own) => Math.max(most, own[at] ?? CONTRADICTS), CONTRADICTS);
    if (best === CONTRADICTS) unfitted.push(concurrency);
    else
      for (const variant of variants.filter((_, index) => scores[index]?.[at] === best))
        taken.set(variant, (taken.get(variant) ?? []).concat(concurrency));
  });
  return { fitted: [...taken].map(([variant, concurrencies]) => ({ ...variant, concurrencies })), unfitted };
}
