import { distance } from "fastest-levenshtein";
import {
  type CheckContext,
  code,
  globMatcher,
  parseUrl,
  plainHost,
  type Signoff,
} from "../../../../engine/pack-api.ts";
import { plainName, type Recipe } from "./recipe.ts";
import { type RecipeSource, readRecipe } from "./recipe-files.ts";
import type { Upstream } from "./recipe-rules.ts";

const MAX_RECIPE_LINKS = 20;

export type RecipeLink = { url: string; label: string } & (
  | { kind: "pull"; number: number }
  /** `page` is a path below one of the folders, without its extension. */
  | { kind: "page"; page: string; folders: string[] }
);

const IN_REPOSITORY = /^(?:pull\/(?<number>\d{1,9})(?!\w)|blob\/(?:main|master)\/(?<file>.+))/;

function withoutExtension(page: string): string {
  return page.replace(/(?:\/|\.(?:html|json|ya?ml|mdx?))$/, "");
}

function after(prefix: string, address: string): string | null {
  return address.toLowerCase().startsWith(`${prefix.toLowerCase()}/`)
    ? address.slice(prefix.length + 1)
    : null;
}

function recipeLink(url: string, { repository, pages }: Upstream): RecipeLink[] {
  const parsed = parseUrl(url);
  if (!parsed) return [];
  const address = plainHost(parsed) + parsed.pathname;
  const { number, file } = IN_REPOSITORY.exec(after(`github.com/${repository}`, address) ?? "")?.groups ?? {};
  if (number) return [{ kind: "pull", number: Number(number), url, label: code(`${repository}#${number}`) }];
  const label = code(address);
  if (file) {
    const folder = file.slice(0, Math.max(0, file.lastIndexOf("/")));
    const page = withoutExtension(file.slice(file.lastIndexOf("/") + 1));
    return [{ kind: "page", page, folders: [folder], url, label }];
  }
  return Object.entries(pages).flatMap(([site, folders]) => {
    const page = after(site, address);
    return page ? [{ kind: "page", page: withoutExtension(page), folders, url, label }] : [];
  });
}

/** The sign-offs' links to an engine's recipes: pull requests, published pages, and files on the default branch. */
export function recipeLinks(signoffs: Signoff[], upstream: Upstream): RecipeLink[] {
  const links = signoffs.flatMap(({ links }) => links).flatMap(({ url }) => recipeLink(url, upstream));
  return [...new Map(links.map((link) => [link.label, link])).values()].slice(0, MAX_RECIPE_LINKS);
}

/** The sign-offs' other links, apart from those into the repository itself, such as the sweep's. */
export function unknownLinks({ signoffs, pull }: CheckContext, upstreams: Upstream[]): string[] {
  const own = `${pull.serverUrl}/${pull.repository}`;
  const addresses = signoffs
    .flatMap(({ links }) => links)
    .filter(({ url }) => after(own, url) === null && upstreams.every((each) => !recipeLink(url, each)[0]))
    .flatMap(({ url }) => parseUrl(url) ?? [])
    .map((url) => code(plainHost(url) + url.pathname));
  return [...new Set(addresses)];
}

/** Of a pull request that changes more recipes, those named most like the models are read. */
const MAX_RECIPES_PER_LINK = 12;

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
  source: RecipeSource,
  link: RecipeLink,
  commit: string,
  paths: string[],
): Promise<Recipe[]> {
  const recipes = await Promise.all(paths.map((path) => readRecipe(source, link, commit, path)));
  return recipes.filter((recipe) => recipe !== null);
}

/** The sites ignore letter case, and send the page of a quantized checkpoint to that of its base model. */
async function filesOfPage(
  { evidence, upstream }: RecipeSource,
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
  source: RecipeSource,
  link: RecipeLink,
  models: string[],
): Promise<FollowedLink> {
  if (link.kind === "page") {
    const recipes = await readAll(source, link, "HEAD", await filesOfPage(source, link.page, link.folders));
    return { link, state: recipes.length > 0 ? "published" : "absent", recipes };
  }
  const pull = await source.evidence.linkedPull(source.upstream.repository, link.number);
  if (!pull) return { link, state: "absent", recipes: [] };
  const paths = likeliest(pull.paths.filter(globMatcher(source.upstream.files)), models);
  if (paths.length === 0) return { link, state: "unrelated", recipes: [] };
  const state = pull.state === "merged" ? "published" : pull.state;
  return { link, state, recipes: await readAll(source, link, pull.commit, paths) };
}
