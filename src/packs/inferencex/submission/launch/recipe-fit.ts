import { textAt } from "../../../../engine/pack-api.ts";
import { isTrue } from "../entry.ts";
import type { Layout } from "../layout-schema.ts";
import type { Point, Role } from "../model.ts";
import { fieldOf } from "../points.ts";
import { settingsNamed } from "../settings.ts";
import type { Plan } from "./plan.ts";

const SWITCH = /^(?:true|false)$/i;

/** Where one side is a switch and the other a size, the switch is on for a size above 1. */
function agrees(stated: string, wanted: string): boolean {
  const isOn = (value: string): boolean => (/^\d+$/.test(value) ? Number(value) > 1 : isTrue(value));
  if (SWITCH.test(wanted) || SWITCH.test(stated)) return isOn(stated) === isOn(wanted);
  return stated.split(/[\s,[\]"]+|(?<=\d)x/).includes(wanted);
}

/** How many of the rules a variant restates; -1 if it contradicts one. */
function closeness(rules: { stated: string[]; wanted: string | undefined }[]): number {
  let matched = 0;
  for (const { stated, wanted } of rules) {
    if (wanted === undefined || stated.length === 0) continue;
    if (!stated.some((value) => agrees(value, wanted))) return -1;
    matched++;
  }
  return matched;
}

/** Gives each concurrency of a row without a selector to the variants that fit it best. */
export function fitVariants(
  variants: Plan[],
  point: Point,
  { recipes }: Layout,
): { fitted: Plan[]; unfitted: number[] } {
  const rules = Object.entries(recipes.fit).map(([rule, names]) => {
    const [field = "", fallback] = rule.split("|");
    const role = point.workers.find((workers) => field.startsWith(`${workers.role}.`))?.role;
    const roles: Role[] = role ? [role] : ["aggregate", "client", "recipe"];
    return { field, names, roles, wanted: textAt(fieldOf(point, field)) ?? fallback };
  });
  const statedIn = (variant: Plan, { names, roles }: (typeof rules)[number]): string[] =>
    settingsNamed(variant, names, roles).map(({ value }) => value ?? "");
  const [ofRow, ofConcurrency] = [
    rules.filter(({ field }) => field !== "conc"),
    rules.filter(({ field }) => field === "conc"),
  ];
  const possible = variants
    .map((variant) => ({
      variant,
      score: closeness(
        ofRow.map((rule) => ({
          stated: rule.wanted === undefined ? [] : statedIn(variant, rule),
          wanted: rule.wanted,
        })),
      ),
    }))
    .filter(({ score }) => score >= 0)
    .map((each) => ({ ...each, stated: ofConcurrency.flatMap((rule) => statedIn(each.variant, rule)) }));
  const taken = new Map<Plan, number[]>();
  const unfitted: number[] = [];
  for (const concurrency of point.concurrencies) {
    const scores = possible.map(({ score, stated }) => {
      const own = closeness([{ stated, wanted: String(concurrency) }]);
      return own < 0 ? own : score + own;
    });
    const best = Math.max(-1, ...scores);
    if (best < 0) unfitted.push(concurrency);
    for (const { variant } of possible.filter((_, index) => best >= 0 && scores[index] === best)) {
      taken.set(variant, [...(taken.get(variant) ?? []), concurrency]);
    }
  }
  return { fitted: [...taken].map(([variant, concurrencies]) => ({ ...variant, concurrencies })), unfitted };
}
