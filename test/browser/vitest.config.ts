import "../support/offline.ts";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: fileURLToPath(new URL("../..", import.meta.url)),
  test: { include: ["test/browser/*.browser.ts"], testTimeout: 120_000, hookTimeout: 300_000 },
});
