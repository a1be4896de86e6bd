import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import { defineConfig, type Options } from "tsup";
import { thirdPartyLicenses } from "./licenses";

// Bundled CommonJS code, such as `yaml`, calls `require` for Node's own modules.
const REQUIRE_SHIM =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

interface BundleOptions {
  entry: string[];
  platform?: Options["platform"];
  /** What the package ships from the repository's root, besides the licence. */
  fromRoot?: string[];
}

/** Every published package carries the workspace code that it uses, so that its tarball installs alone. */
export function bundle({ entry, platform = "node", fromRoot = [] }: BundleOptions) {
  return defineConfig({
    entry,
    platform,
    format: "esm",
    target: "es2023",
    clean: true,
    removeNodeProtocol: false,
    external: [/^node:/],
    banner: platform === "node" ? { js: REQUIRE_SHIM } : {},
    esbuildPlugins: [shipping(["LICENSE", ...fromRoot])],
    esbuildOptions(options) {
      options.mainFields = ["module", "main"];
    },
  });
}

const shipping = (fromRoot: string[]): Plugin => ({
  name: "shipping",
  setup({ onEnd }) {
    onEnd(({ metafile }) => {
      if (!metafile) return;
      mkdirSync("dist", { recursive: true });
      writeFileSync("dist/THIRD-PARTY-LICENSES.txt", thirdPartyLicenses(metafile));
      for (const path of fromRoot) {
        rmSync(path, { recursive: true, force: true });
        cpSync(`../../${path}`, path, { recursive: true });
      }
    });
  },
});
