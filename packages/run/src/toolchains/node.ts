import { biome } from "./biome";
import { word } from "./call";
import { eslint } from "./eslint";
import { jest } from "./jest";
import { mocha } from "./mocha";
import { nodeTest } from "./node-test";
import { managerOf, manifestOf, scriptsOf } from "./npm";
import { npmWorkspace } from "./npm-workspace";
import { playwright } from "./playwright";
import type { Project } from "./project";
import type { Script, Toolchain } from "./toolchain";
import { vitest } from "./vitest";

/** The first of each list that the project has is taken. */
const SCRIPTS: [id: string, role: Script["role"], names: string[]][] = [
  ["build", "build", ["build"]],
  ["lint", "check", ["lint", "check:lint"]],
  ["format", "check", ["format:check", "fmt:check", "check:format", "prettier:check", "check-format"]],
  ["typecheck", "check", ["typecheck", "type-check", "check-types", "check:types", "check:type", "test:types"]],
  ["test", "test", ["test", "test:unit", "test:lib"]],
];

const STRICTNESS = ["strict", "noCheck", "noImplicitAny", "strictNullChecks"].map((key) => `compilerOptions.${key}`);

export const runLine = (project: Project, script: string) => `${managerOf(project).name} run ${word(script)}`;

function scripts(project: Project): Script[] {
  const own = scriptsOf(project);
  // `npm init` writes a test script that only fails.
  const isScript = (name: string) => !/^\s*$|no test specified/.test(own.get(name) ?? "");
  return SCRIPTS.flatMap(([id, role, names]) => {
    const name = names.find(isScript);
    return name ? { id, role, line: runLine(project, name) } : [];
  });
}

function install(project: Project): string | undefined {
  const { dependencies, devDependencies, workspaces } = manifestOf(project);
  if (!dependencies && !devDependencies && !workspaces && !project.has("pnpm-workspace.yaml")) return undefined;
  return managerOf(project).install;
}

export const node: Toolchain = {
  isUsed: (project) => project.has("package.json", "pnpm-workspace.yaml"),
  tools: [vitest, jest, mocha, nodeTest, playwright, eslint, biome],
  scripts,
  install,
  workspace: npmWorkspace,
  protect: (project) => (project.has("tsconfig.json") ? [{ files: "tsconfig.json", keys: STRICTNESS }] : []),
  tests: [
    "**/{test,tests,__tests__}/**",
    "{spec,e2e}/**",
    "**/*.{test,spec,cy}.*",
    "**/__{snapshots,mocks}__/**",
    "test.{js,cjs,mjs,ts}",
  ],
  extensions: ["js", "jsx", "cjs", "mjs", "ts", "tsx", "cts", "mts", "vue", "svelte"],
  testDetection: [
    "\\b(NODE_ENV|env\\.MODE)\\W{0,3}[!=]==?\\s*[\"'`]test",
    "\\benv\\W{1,3}(JEST_WORKER_ID|VITEST|NODE_TEST_CONTEXT)",
    "\\btypeof\\s(jest|describe)\\s*[!=]=|\\bglobal(This)?\\.(it|describe)\\b",
    "\\bprocess\\.argv\\b.*\\b(mocha|jest|vitest)\\b",
  ],
  suppressions: [
    "(//|/\\*|<!--)\\s*((es|ox)lint-disable|biome-ignore|@ts-(ignore|nocheck|expect-error))",
    "/\\*\\s*eslint\\s",
    "(//|/\\*)\\s*((istanbul|c8|v8)\\signore|node:coverage\\s(ignore|disable))",
    "\\b(it|test|describe|suite|context)(\\.\\w+)?\\.only\\b",
    "^\\s*f(it|describe)\\([\"'`]",
  ],
};
