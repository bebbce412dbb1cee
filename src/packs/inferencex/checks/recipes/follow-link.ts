import { distance } from "fastest-levenshtein";
import { globMatcher } from "../../../../engine/pack-api.ts";
import { plainName } from "./models.ts";
import type { Recipe } from "./recipe.ts";
import { type Library, readRecipe } from "./recipe-files.ts";
import type { RecipeLink } from "./recipe-links.ts";

/** Of a pull request that changes more recipes, those named most like the models are read. */
export const MAX_RECIPES_PER_LINK = 12;

export interface FollowedLink {
  link: RecipeLink;
  /** `unrelated`: a pull request that changes no recipe, such as a fix to the engine. */
  state: "published" | "open" | "closed" | "absent" | "unrelated";
  recipes: Recipe[];
}

function stem(path: string): string {
  return path.replace(/\.[a-z]+$/, "");
}

async function readAll(
  library: Library,
  link: RecipeLink,
  commit: string,
  paths: string[],
): Promise<Recipe[]> {
  const recipes = await Promise.all(paths.map((path) => readRecipe(library, link, commit, path)));
  return recipes.filter((recipe) => recipe !== null);
}

/** The sites ignore letter case, and send the page of a quantized checkpoint to that of its base model. */
async function filesOfPage(
  { evidence, upstream }: Library,
  page: string,
  folders: string[],
): Promise<string[]> {
  const trees = folders.map((folder) =>
    evidence.upstreamTree(upstream.repository, "HEAD", folder === "." ? "" : folder),
  );
  const paths = (await Promise.all(trees))
    .flat()
    .map(({ path }) => path)
    .filter(globMatcher(upstream.files));
  const wanted = folders.map((folder) =>
    (folder === "." || folder === "" ? page : `${folder}/${page}`).toLowerCase(),
  );
  const exact = paths.filter((path) => wanted.includes(stem(path).toLowerCase()));
  if (exact.length > 0) return exact.slice(0, 1);
  const bases = paths.filter((path) => `${plainName(page)}-`.startsWith(`${plainName(stem(path))}-`));
  return bases.sort((one, other) => plainName(other).length - plainName(one).length).slice(0, 1);
}

function likeliest(paths: string[], models: string[]): string[] {
  const remoteness = (path: string): number =>
    Math.min(...models.map((model) => distance(plainName(model), plainName(stem(path)))));
  return paths
    .map((path) => ({ path, remoteness: remoteness(path) }))
    .sort((one, other) => one.remoteness - other.remoteness)
    .slice(0, MAX_RECIPES_PER_LINK)
    .map(({ path }) => path);
}

/** The recipes behind a link: as a pull request left them, or as they are published now. */
export async function followLink(
  library: Library,
  link: RecipeLink,
  models: string[],
): Promise<FollowedLink> {
  if (link.kind === "page") {
    const recipes = await readAll(library, link, "HEAD", await filesOfPage(library, link.page, link.folders));
    return { link, state: recipes.length > 0 ? "published" : "absent", recipes };
  }
  const pull = await library.evidence.linkedPull(library.upstream.repository, link.number);
  if (!pull) return { link, state: "absent", recipes: [] };
  const paths = likeliest(pull.paths.filter(globMatcher(library.upstream.files)), models);
  if (paths.length === 0) return { link, state: "unrelated", recipes: [] };
  const state = pull.state === "merged" ? "published" : pull.state;
  return { link, state, recipes: await readAll(library, link, pull.commit, paths) };
}
