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
  const known = new Set(settings.length > 0 ? plan.settings.map(settingId) : []);
  const added = settings.filter((setting) => !known.has(settingId(setting)));
  return {
    ...plan,
    settings: added.length > 0 ? [...plan.settings, ...added] : plan.settings,
    files: [...new Set([...plan.files, ...files])],
    gaps: [...plan.gaps, ...gaps],
  };
}
