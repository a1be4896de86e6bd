import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import tsconfig from "./tsconfig.base.json" with { type: "json" };

export default defineConfig({
  resolve: {
    alias: Object.entries(tsconfig.compilerOptions.paths).map(([entry, files]) => ({
      find: new RegExp(`^${entry}$`),
      replacement: join(import.meta.dirname, ...files),
    })),
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    exclude: ["**/fixtures/**", "**/node_modules/**"],
    reporters: ["default", "junit"],
    outputFile: { junit: "test-results/junit.xml" },
    globalSetup: ["test/support/scratch-root.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Loading the sources again for each file would take longer than most files' tests. So a test undoes what it changes.
    isolate: false,
    // As in the built command: optimising a grammar takes longer than the tests parse with it.
    execArgv: ["--wasm-tiering-budget=1000000000"],
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    // By default vitest leaves a core idle. One more worker keeps each busy while a test waits for a time-out or a retry.
    maxWorkers: availableParallelism() + 1,
    // Some tests start real programs, on a machine that may be busy, and no test measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
