import type { Gap, Launch, Setting, Source } from "../model.ts";

/** A launch while it is being put together. */
export type Plan = Omit<Launch, "speculation">;
export type PlanPart = Partial<Pick<Plan, "settings" | "files" | "gaps">>;

export function unknownPlan(concurrencies: number[], kind: Gap["kind"], message: string, at: Source): Plan {
  const gaps = [{ kind, message, path: at.path, line: at.line }];
  return { concurrencies, settings: [], files: [], recipe: null, gaps };
}

/** Adds to a plan. The settings that it already has stand. */
export function withMore(plan: Plan, { settings = [], files = [], gaps = [] }: PlanPart): Plan {
  const id = ({ role, kind, name }: Setting): string => `${role} ${kind} ${name}`;
  const known = new Set(plan.settings.map(id));
  return {
    ...plan,
    settings: [...plan.settings, ...settings.filter((setting) => !known.has(id(setting)))],
    files: [...new Set([...plan.files, ...files])],
    gaps: [...plan.gaps, ...gaps],
  };
}
