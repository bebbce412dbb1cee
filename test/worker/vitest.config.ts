import "../support/offline.ts";
import { fileURLToPath } from "node:url";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-pool-workers";
import { defineProject } from "vitest/config";

const pathTo = (relative: string) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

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
  ],
  test: {
    name: "workerd",
    root: pathTo(""),
    include: ["test/**/*.workerd.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
