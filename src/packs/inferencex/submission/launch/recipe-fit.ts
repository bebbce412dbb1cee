import { textAt } from "../../../../engine/pack-api.ts";
import { isTrue } from "../entry.ts";
import type { Layout } from "../layout-schema.ts";
import type { Point } from "../model.ts";
import { fieldOf } from "../points.ts";
import { settingsNamed } from "../settings.ts";
import type { Plan } from "./plan.ts";

function agrees(stated: string, wanted: string): boolean {
  if (/^(?:true|false)$/i.test(wanted)) return isTrue(stated) === isTrue(wanted);
  return stated.split(/[\s,[\]"]+|(?<=\d)x/).includes(wanted);
}

/** How many fields of the row a variant restates; -1 if it contradicts one. */
function closeness(variant: Plan, point: Point, concurrency: number, { recipes }: Layout): number {
  let matched = 0;
  for (const [rule, names] of Object.entries(recipes.fit)) {
    const [field = "", fallback] = rule.split("|");
    const wanted = field === "conc" ? String(concurrency) : (textAt(fieldOf(point, field)) ?? fallback);
    const role = point.workers.find((workers) => field.startsWith(`${workers.role}.`))?.role;
    const stated = settingsNamed(variant, names, role ? [role] : ["aggregate", "client", "recipe"]);
    if (wanted === undefined || stated.length === 0) continue;
    if (!stated.some(({ value }) => agrees(value ?? "", wanted))) return -1;
    matched++;
  }
  return matched;
}

/** Gives each concurrency of a row without a selector to the variants that fit it best. */
export function fitVariants(
  variants: Plan[],
  point: Point,
  layout: Layout,
): { fitted: Plan[]; unfitted: number[] } {
  const taken = new Map<Plan, number[]>();
  const unfitted: number[] = [];
  for (const concurrency of point.concurrencies) {
    const scores = variants.map((variant) => closeness(variant, point, concurrency, layout));
    const best = scores.reduce((most, score) => Math.max(most, score), -1);
    if (best < 0) unfitted.push(concurrency);
    for (const variant of variants.filter((_, index) => best >= 0 && scores[index] === best)) {
      taken.set(variant, [...(taken.get(variant) ?? []), concurrency]);
    }
  }
  return { fitted: [...taken].map(([variant, concurrencies]) => ({ ...variant, concurrencies })), unfitted };
}
