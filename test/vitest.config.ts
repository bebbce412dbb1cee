import "./support/offline.ts";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { builtSource, smallGraphqlSchema, textModules } from "./support/vite-plugins.ts";

const root = fileURLToPath(new URL("..", import.meta.url));

// Node reads these certificates at every start, which triples its cost. Tests reach only loopback.
delete process.env.NODE_EXTRA_CA_CERTS;

/** Tests run most code only a few times, and make much short-lived garbage. V8's defaults suit neither. */
const V8_FLAGS = [
  "--min-semi-space-size=32",
  "--max-semi-space-size=32",
  "--single-threaded-gc",
  "--interrupt-budget=1000000",
];

export default defineConfig({
  root,
  test: {
    silent: "passed-only",
    // Vitest would leave one core to itself, and it needs little.
    maxWorkers: Math.min(availableParallelism(), 8),
    projects: [
      {
        plugins: [textModules, smallGraphqlSchema, builtSource()],
        test: {
          name: "node",
          root,
          include: ["test/**/*.test.ts"],
          exclude: ["test/**/*.workerd.test.ts"],
          // Loading the source again for each file took longer than the tests.
          isolate: false,
          execArgv: V8_FLAGS,
          // This would put a slow proxy before each use of a library.
          deps: { interopDefault: false },
          env: { NO_COLOR: "1" },
          restoreMocks: true,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      "test/worker/vitest.config.ts",
    ],
  },
});
