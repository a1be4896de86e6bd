// Builds the `evidence` command for a quick start: one CommonJS file, one for an agent's hook, and one for each large
// library, which is read when it is first used. decisions/bundling.md says why.
import { appendFileSync, cpSync, rmSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { grammarLicenses, thirdPartyLicenses } from "./licenses";

const LARGE =
  /^(@marcbachmann\/cel-js|@secretlint\/[\w-]+|@babel\/parser|sucrase|enhanced-resolve|get-tsconfig|jsonc-parser|smol-toml|re2js|yaml|js-yaml|fflate|execa|picomatch|unbash|modern-tar|web-tree-sitter|workerpool|ajv(\/dist\/2020)?)$|\.validator\.js$/;

const LARGE_IN_NODE = /^node:(child_process|zlib|v8)$/;

const OPTIONS = {
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Whitespace stays: without it publint sees no `require`, and takes the words of our messages for ES module syntax.
  minifyIdentifiers: true,
  minifySyntax: true,
  metafile: true,
  define: { "import.meta.dirname": "__dirname", "import.meta.url": "__filename" },
  logLevel: "error",
  logOverride: { "empty-import-meta": "error" },
} satisfies BuildOptions;

/** esbuild copies a module's own keys when it is imported, and leaves its prototype alone. */
const standIn = (file: string) => `
  let loaded;
  const get = (_, name) => (name === "__esModule" ? undefined : (loaded ??= require("${file}"))[name]);
  module.exports = Object.create(new Proxy({}, { get }));`;

/** By the name of its output, the file that each large library starts at. */
const libraries: Record<string, string> = {};

const onFirstUse: Plugin = {
  name: "on-first-use",
  setup({ onResolve, onLoad, resolve }) {
    onResolve({ filter: LARGE }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData) return undefined;
      const name = path.startsWith("ajv") ? path.replaceAll("/", "-") : basename(path, ".js");
      libraries[name] = (await resolve(path, { kind, resolveDir, pluginData: "real" })).path;
      // `import()` is lazy already, and a stand-in that became a part of its own would have only a default export.
      if (kind === "dynamic-import") return { path: `./lib/${name}.cjs`, external: true };
      return { path: `./lib/${name}.cjs`, namespace: "large", sideEffects: false };
    });
    onResolve({ filter: LARGE_IN_NODE, namespace: "file" }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "large", sideEffects: false } : undefined,
    );
    onResolve({ filter: /./, namespace: "large" }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace: "large" }, ({ path }) => ({ contents: standIn(path) }));
  },
};

/** The modules that are read from a file of their own. `bin` only picks one, and `main` is the whole command. */
const PARTS = new Map([
  [resolve("src/main"), "./main.cjs"],
  [resolve("src/hook-main"), "./hook-main.cjs"],
  [resolve("src/agents/judge"), "./main.cjs"],
]);

const apart: Plugin = {
  name: "apart",
  setup({ onResolve }) {
    // Only from beside it, so that `main` itself holds the judge.
    onResolve({ filter: /^\.\/[\w-]+$/ }, ({ path, kind, resolveDir }) => {
      const file = kind === "dynamic-import" && PARTS.get(resolve(resolveDir, path));
      return file ? { path: file, external: true } : undefined;
    });
  },
};

rmSync("dist/lib", { recursive: true, force: true });
const command = await build({
  ...OPTIONS,
  entryPoints: {
    bin: "src/bin.ts",
    main: "src/main.ts",
    "hook-main": "src/hook-main.ts",
    // The library starts it too.
    reader: "../import/src/threads/worker.ts",
  },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  supported: { "dynamic-import": false },
  plugins: [onFirstUse, apart],
});
const large = await build({ ...OPTIONS, entryPoints: libraries, outdir: "dist/lib", outExtension: { ".js": ".cjs" } });

// Optimising a grammar takes longer than a small change parses, so V8 waits until much has been parsed. The flag
// is for a whole process, so the library has none.
const OPTIMISE_LATE = 'require("node:v8").setFlagsFromString("--wasm-tiering-budget=1000000000");\n';
appendFileSync("dist/lib/web-tree-sitter.cjs", OPTIMISE_LATE);

// The parser and its grammars, which the command and the library both read from beside themselves.
cpSync("../source/src/generated", "dist/generated", { recursive: true });

// The command reaches all that the library does.
const outputs = { ...command.metafile.outputs, ...large.metafile.outputs };
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", thirdPartyLicenses({ inputs: {}, outputs }) + grammarLicenses());
