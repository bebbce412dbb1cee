import { globMatcher } from "../../../engine/pack-api.ts";
import type { Layout } from "./layout-schema.ts";
import type { Entry, Point } from "./model.ts";
import { type RecipeRoute, recipeRoute } from "./recipe-route.ts";
import type { Repository } from "./repository.ts";
import { scriptCandidates } from "./script-route.ts";

/** The files that start a point. */
export interface Route {
  mention: RecipeRoute | null;
  recipe: string | null;
  script: string | null;
  /** Where the script was looked for, up to where it was found. */
  scriptsTried: string[];
}

export async function routeOf(repository: Repository, point: Point): Promise<Route> {
  const [tree, mention] = await Promise.all([repository.launchTree(), recipeRoute(repository, point)]);
  const candidates = scriptCandidates(point, repository.layout);
  const index = candidates.findIndex((path) => tree.has(path));
  return {
    mention,
    recipe: mention?.candidates.find((path) => tree.has(path)) ?? null,
    script: candidates[index] ?? null,
    scriptsTried: index < 0 ? candidates : candidates.slice(0, index + 1),
  };
}

export function familiesOf(entry: Entry, layout: Layout): Layout["families"][string][] {
  if (!entry.multinode) return [];
  return Object.values(layout.families).filter(({ frameworks }) => frameworks.includes(entry.framework));
}

export async function launchFilesOf(repository: Repository, point: Point): Promise<string[]> {
  const { recipe, script } = await routeOf(repository, point);
  const own = [recipe, script].filter((path) => path !== null);
  const families = script === null ? [] : familiesOf(point.entry, repository.layout);
  if (families.length === 0) return own;
  const tree = [...(await repository.launchTree())];
  return [...own, ...families.flatMap(({ helpers }) => tree.filter(globMatcher(helpers)))];
}
