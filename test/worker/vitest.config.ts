import "../support/offline.ts";
import { fileURLToPath } from "node:url";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-pool-workers";
import { defineProject, type Plugin } from "vitest/config";
import { smallGraphqlSchema } from "../support/vite-plugins.ts";

const pathTo = (relative: string) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

/** Bundled ahead, and loaded by workerd itself. Vite would send them over one file at a time, with source maps. */
const LIBRARIES = [
  "@noble/hashes/sha2.js",
  "@noble/hashes/utils.js",
  "@octokit/auth-app",
  "@octokit/rest",
  "csv-stringify/sync",
  "dataloader",
  "diff",
  "fflate",
  "graphql",
  "mdast-util-gfm-strikethrough",
  "micromark-extension-gfm-strikethrough",
  "picomatch/posix",
  "re2js",
  "remark-parse",
  "unbash",
  "unified",
  "unist-util-visit",
  "yaml",
  "zod",
];
const librariesOutsideVite: Plugin = {
  name: "libraries-outside-vite",
  config({ test }) {
    test.server.deps.inline = [/^(?!.*\/deps_ssr\/)/];
  },
};

export default defineProject({
  plugins: [
    cloudflareTest(async () => ({
      wrangler: { configPath: pathTo("wrangler.toml") },
      remoteBindings: false,
      miniflare: {
        bindings: { MIGRATIONS: await readD1Migrations(pathTo("src/records/migrations")) },
        outboundService: () => new Response("Tests reach only the stand-in.", { status: 502 }),
      },
    })),
    librariesOutsideVite,
    smallGraphqlSchema,
  ],
  test: {
    name: "workerd",
    root: pathTo(""),
    include: ["test/**/*.workerd.test.ts"],
    // One runtime loads the source once, for all files. Each test resets the storage.
    isolate: false,
    deps: { optimizer: { ssr: { enabled: true, include: LIBRARIES } } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
