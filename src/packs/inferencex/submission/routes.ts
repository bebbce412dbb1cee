// How a row leads to the recipe and the script that start it.

import { globMatcher, textAt } from "../../../engine/pack-api.ts";
import { fileNameOf, fillName, isBelow, joinPath } from "../paths.ts";
import type { Layout } from "./layout-schema.ts";
import type { Entry, Point, Source } from "./model.ts";
import { fieldOf } from "./points.ts";
import type { Repository } from "./repository.ts";

/** A row's mention of a recipe, at the line of the mention. */
export interface RecipeRoute extends Source {
  written: string;
  selector: string | null;
  /** Where it may be in this repository, in order. */
  candidates: string[];
  /** It may be kept in the orchestrator's own repository instead. */
  mayBeExternal: boolean;
}

export const RECIPE_FIELD = "srt-recipe";

const COPY = /\bcp +(?:-\w+ +)*"?(?<from>[^\s"]+)"?(?: |\\\n)+"?(?<to>[^\s"]+)/g;

function splitSelector(reference: string): { written: string; selector: string | null } {
  const [written = "", ...rest] = reference.trim().split(":");
  return { written, selector: rest.join(":") || null };
}

/** Some launchers copy a folder of recipes to another name before a row can use it. */
async function copiedFrom(repository: Repository, point: Point, written: string): Promise<string[]> {
  const name = `/${fileNameOf(written)}`;
  const twins = [...(await repository.launchTree())].filter((path) => path.endsWith(name));
  if (twins.length === 0) return [];
  const launchers = await repository.launchersOf(point.entry);
  const sources = launchers
    .flatMap(({ text }) => [...text.matchAll(COPY)])
    .map(({ groups }) => ({ from: groups?.from ?? "", to: joinPath(groups?.to ?? "") }))
    .filter(({ to }) => isBelow(written, to))
    .map(({ from, to }) => joinPath(from, written.slice(to.length)));
  const found = twins.filter((path) => sources.some((source) => source.endsWith(path)));
  const score = (path: string): number => Number(path.includes(point.entry.precision));
  return found.sort((one, other) => score(other) - score(one));
}

async function routeByVariable(repository: Repository, point: Point): Promise<RecipeRoute | null> {
  const { variable, folders, "staged-in": stage } = repository.layout.recipes;
  const mention = variable === undefined ? undefined : point.variables.get(variable);
  if (!mention) return null;
  const { written, selector } = splitSelector(mention.value);
  const staged = stage !== undefined && isBelow(written, stage);
  const relative = staged ? written.slice(stage.length) : written;
  const candidates = [written, ...folders.map((folder) => joinPath(folder, relative))];
  const tree = await repository.launchTree();
  if (staged && !candidates.some((path) => tree.has(path))) {
    candidates.push(...(await copiedFrom(repository, point, written)));
  }
  return { path: mention.path, line: mention.line, written, selector, candidates, mayBeExternal: staged };
}

function routeByField(point: Point, field: string, { recipes }: Layout): RecipeRoute | null {
  const mention = fieldOf(point, field);
  const reference = textAt(mention);
  if (!recipes.directories || !mention || reference === undefined) return null;
  const { written, selector } = splitSelector(reference);
  const folder = recipes.directories[point.entry.multinode ? "multi-node" : "single-node"];
  const path = joinPath(folder, textAt(fieldOf(point, "srt-recipe-dir")) ?? "", written);
  return {
    path: point.path,
    line: mention.line,
    written,
    selector,
    candidates: [path],
    mayBeExternal: false,
  };
}

async function recipeRoute(repository: Repository, point: Point): Promise<RecipeRoute | null> {
  return routeByField(point, RECIPE_FIELD, repository.layout) ?? routeByVariable(repository, point);
}

export function evalRecipeRoute(point: Point, layout: Layout): RecipeRoute | null {
  return routeByField(point, `eval-${RECIPE_FIELD}`, layout);
}

/** Where the runners' launchers look for a row's script, in order. */
function scriptCandidates({ entry, scenario, speculation }: Point, { scripts }: Layout): string[] {
  const places = scripts.places?.[entry.multinode ? "multi-node" : "single-node"];
  if (!places) return [];
  const { prefix, precision, framework } = entry;
  const hardware = entry.hardware ?? entry.runner.replace(/^\w+:/, "").split("-")[0] ?? "";
  const templates = places.names.filter(
    (name) => name.includes("{framework}") || !scripts["always-named"].includes(framework),
  );
  // One script may serve plain and speculative rows alike.
  const suffixes = speculation === "none" ? [""] : [`_${speculation}`, ""];
  const names = suffixes.flatMap((suffix) =>
    templates.map((name) => fillName(name, { prefix, precision, hardware, framework, suffix })),
  );
  const folders = scenario.agentic ? places.agentic : places.other;
  return [...new Set(folders.flatMap((folder) => names.map((name) => `${folder}/${name}`)))];
}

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
