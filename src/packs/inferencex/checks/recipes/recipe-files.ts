import { LRUCache } from "lru-cache";
import {
  code,
  type Evidence,
  EvidenceError,
  globMatcher,
  normalizeText,
  parseYaml,
  type SourceFile,
} from "../../../../engine/pack-api.ts";
import { readGuide, readModelFile, readSnippet } from "./formats.ts";
import type { Recipe, RecipeContent } from "./recipe.ts";
import type { RecipeRules, Upstream } from "./recipe-rules.ts";

export const MAX_RECIPE_CHARACTERS = 512 * 1024;
const MAX_IMPORTS = 10;

const IMPORT = /^import [^\n"']*["']\/(?<path>[^\n"']+)["']/gm;

/** An engine's recipe repository, as one evaluation reads it. */
export interface RecipeSource {
  evidence: Evidence;
  upstream: Upstream;
  rules: RecipeRules;
}

/** A policy's options shape what is read from a file, so each has a cache of its own. */
const caches = new WeakMap<Upstream, LRUCache<string, RecipeContent>>();

function parse(file: SourceFile, { upstream, rules }: RecipeSource): RecipeContent {
  const hardwareNames = new Set(Object.entries(rules.hardware).flat(2));
  if (/\.mdx?$/.test(file.path)) return readGuide(file.text, hardwareNames);
  if (!/\.ya?ml$/.test(file.path)) return readSnippet(file.text);
  try {
    return readModelFile(parseYaml(file), upstream, hardwareNames);
  } catch (error) {
    if (!(error instanceof EvidenceError)) throw error;
    // Without its place, which a reader would take for one in the pull request.
    throw new EvidenceError(error.kind, `In ${code(upstream.repository)}: ${error.message}`);
  }
}

function contentOf(file: SourceFile, source: RecipeSource): RecipeContent {
  const cache = caches.get(source.upstream) ?? new LRUCache({ maxSize: 4 * MAX_RECIPE_CHARACTERS });
  caches.set(source.upstream, cache);
  const content = cache.get(file.blob) ?? parse(file, source);
  cache.set(file.blob, content, { size: file.text.length + 1 });
  return content;
}

async function readFile(
  { evidence, upstream }: RecipeSource,
  commit: string,
  path: string,
): Promise<SourceFile | null> {
  const blob = await evidence.upstreamFile(upstream.repository, commit, path);
  if (!blob) return null;
  if (blob.text === null || blob.text.length > MAX_RECIPE_CHARACTERS) {
    const message = `${code(path)} in ${code(upstream.repository)} is not text, or is over ${MAX_RECIPE_CHARACTERS / 1024} KB.`;
    throw new EvidenceError("unreadable", message);
  }
  return { commit, path, blob: blob.id, text: normalizeText(blob.text) };
}

/** A cookbook page imports its command builder by a path from the site's own folder. */
function importsOf({ path, text }: SourceFile, { files }: Upstream): string[] {
  const [site] = path.split("/");
  const imported = [...text.matchAll(IMPORT)].map(({ groups }) => `${site}/${groups?.path}`);
  return imported.filter(globMatcher(files)).slice(0, MAX_IMPORTS);
}

/** Null if there is no such file at that commit. */
export async function readRecipe(
  source: RecipeSource,
  link: Pick<Recipe, "label" | "url">,
  commit: string,
  path: string,
): Promise<Recipe | null> {
  const file = await readFile(source, commit, path);
  if (!file) return null;
  const imported = await Promise.all(
    importsOf(file, source.upstream).map((each) => readFile(source, commit, each)),
  );
  const files = [file, ...imported.filter((each) => each !== null)];
  const contents = files.map((each) => contentOf(each, source));
  return {
    label: link.label,
    url: link.url,
    text: files.map(({ text }) => text).join("\n"),
    models: contents.flatMap(({ models }) => models),
    statements: contents.flatMap(({ statements }) => statements),
  };
}
