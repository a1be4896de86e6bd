import { join } from "node:path";
import { defineConfig } from "vitest/config";

const packages = join(import.meta.dirname, "packages");

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@evidence\/(\w+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@evidence\/(\w+)\/(.+)$/, replacement: `${packages}/$1/src/$2` },
    ],
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    exclude: ["**/fixtures/**", "**/node_modules/**"],
    reporters: ["default", ["junit", { outputFile: "test-results/junit.xml" }]],
    setupFiles: ["test/support/setup.ts"],
    // Most tests start real processes, and no test measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
