import type { Gap, Launch, Source } from "../model.ts";
import { settingId } from "../settings.ts";

/** A launch while it is being put together. */
export type Plan = Omit<Launch, "speculation">;
export type PlanPart = Partial<Pick<Plan, "settings" | "files" | "gaps">>;

export function unknownPlan(concurrencies: number[], kind: Gap["kind"], message: string, at: Source): Plan {
  const gaps = [{ kind, message, path: at.path, line: at.line }];
  return { concurrencies, settings: [], files: [], recipe: null, gaps };
}

/** Adds to a plan. The settings that it already has stand. */
export function withMore(plan: Plan, { settings = [], files = [], gaps = [] }: PlanPart): Plan {
  const names = new Set(settings.map(({ name }) => name));
  const namesakes = names.size > 0 ? plan.settings.filter(({ name }) => names.has(name)) : [];
  const known = new Set(namesakes.map(settingId));
  const added = known.size > 0 ? settings.filter((setting) => !known.has(settingId(setting))) : settings;
  return {
    concurrencies: plan.concurrencies,
    settings: added.length > 0 ? plan.settings.concat(added) : plan.settings,
    files: [...new Set(plan.files.concat(files))],
    recipe: plan.recipe,
    gaps: gaps.length > 0 ? plan.gaps.concat(gaps) : plan.gaps,
  };
}
