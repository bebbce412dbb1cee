import { defineConfig } from "vitest/config";
import suite from "../vitest.config.ts";

// The suite's Node project has what the source needs to load.
const [node] = suite.test.projects;

export default defineConfig({
  root: suite.root,
  plugins: node.plugins,
  test: { include: ["test/browser/*.browser.ts"], testTimeout: 120_000, hookTimeout: 300_000 },
});
