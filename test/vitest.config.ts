import "./support/offline.ts";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));

const textModules = {
  name: "text-modules",
  transform: (text: string, id: string) =>
    /\.(yaml|md)$/.test(id) ? `export default ${JSON.stringify(text)}` : null,
};

export default defineConfig({
  root,
  test: {
    silent: "passed-only",
    projects: [
      {
        plugins: [textModules],
        test: {
          name: "node",
          root,
          include: ["test/**/*.test.ts"],
          exclude: ["test/**/*.workerd.test.ts"],
          // Loading the source again for each file took longer than the tests.
          isolate: false,
          restoreMocks: true,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      "test/worker/vitest.config.ts",
    ],
  },
});
