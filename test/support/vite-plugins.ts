import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Plugin } from "vitest/config";

const SOURCE = fileURLToPath(new URL("../../src/", import.meta.url));
const CACHE = fileURLToPath(new URL("../../node_modules/.cache/", import.meta.url));
const NO_SOURCE_MAP = { mappings: "" };

/** Imports .yaml and .md as text, as the bundlers do. */
export const textModules: Plugin = {
  name: "text-modules",
  transform: (text, id) =>
    /\.(yaml|md)$/.test(id) ? { code: `export default ${JSON.stringify(text)}`, map: NO_SOURCE_MAP } : null,
};

/** GitHub's GraphQL schema is 6 MB, which Vite takes seconds over. Most of it is descriptions and white space. */
export const smallGraphqlSchema: Plugin = {
  name: "small-graphql-schema",
  enforce: "pre",
  resolveId: {
    filter: { id: /graphql-schema\/schema\.json$/ },
    handler: () => "\0graphql-schema",
  },
  load: {
    filter: { id: /^\0graphql-schema$/ },
    handler() {
      const text = readFileSync(
        new URL("../../node_modules/@octokit/graphql-schema/schema.json", import.meta.url),
        "utf8",
      );
      const kept = JSON.stringify(JSON.parse(text), (key, value) =>
        key === "description" || value === null ? undefined : value,
      );
      return { code: `export default JSON.parse(${JSON.stringify(kept)})`, map: NO_SOURCE_MAP };
    },
  },
};

/** Builds each file of the source, but for the command's launcher, into a folder that lasts for this run. */
async function buildSource() {
  mkdirSync(CACHE, { recursive: true });
  const outdir = mkdtempSync(`${CACHE}source-`);
  process.once("exit", () => rmSync(outdir, { recursive: true, force: true }));
  const paths = readdirSync(SOURCE, { recursive: true, encoding: "utf8" });
  await build({
    entryPoints: paths.filter((path) => /(?<!\.d|^cli\/main)\.tsx?$/.test(path)).map((path) => SOURCE + path),
    outbase: SOURCE,
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    sourcemap: true,
    sourcesContent: false,
    format: "esm",
    platform: "node",
    packages: "external",
    alias: { "picomatch/posix": "picomatch/posix.js" },
    loader: { ".yaml": "text", ".md": "text" },
  });
  return outdir;
}

/**
 * Lets Node load the source as esbuild builds it. Vite is slow to transform it, and turns each use of an import into
 * a call. Watch mode has to see edits, so there the source still goes through Vite.
 */
export function builtSource(): Plugin {
  let isWatching = false;
  let folder: Promise<string> | undefined;
  return {
    name: "built-source",
    enforce: "pre",
    configureVitest({ vitest }) {
      isWatching = vitest.config.watch;
    },
    resolveId: {
      filter: { id: /\/src\/.*\.tsx?$/ },
      async handler(id, importer = SOURCE) {
        const path = resolve(dirname(importer), id);
        if (isWatching || !path.startsWith(SOURCE)) return null;
        folder ??= buildSource();
        return join(await folder, path.slice(SOURCE.length).replace(/\.tsx?$/, ".mjs"));
      },
    },
  };
}
