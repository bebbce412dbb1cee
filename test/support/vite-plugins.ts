import { readFileSync } from "node:fs";
import type { Plugin } from "vitest/config";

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
