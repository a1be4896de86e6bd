import { defineConfig, type Options } from "tsup";

// Bundled CommonJS code, such as `yaml`, calls `require` for Node's own modules.
const REQUIRE_SHIM =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

/** Every published package carries the workspace code that it uses, so that its tarball installs alone. */
export function bundle({ entry, platform = "node" }: { entry: string[]; platform?: Options["platform"] }) {
  return defineConfig({
    entry,
    platform,
    format: "esm",
    target: "es2023",
    clean: true,
    removeNodeProtocol: false,
    external: [/^node:/],
    banner: platform === "node" ? { js: REQUIRE_SHIM } : {},
    esbuildOptions(options) {
      options.mainFields = ["module", "main"];
    },
  });
}
