// Holds the structure that docs/development/architecture.md describes.

const MAY_IMPORT = {
  core: [],
  policy: ["core"],
  pack: ["core"],
  host: ["core"],
  import: ["core", "pack", "host"],
  source: ["core"],
  report: ["core"],
  attest: ["core"],
  history: ["core", "host"],
  run: ["core", "pack", "policy", "host", "import", "source"],
  golden: ["core", "policy", "host"],
  cli: ["core", "policy", "pack", "host", "import", "report", "attest", "history", "run", "golden", "source"],
  conformance: ["core"],
};

/** In each package, a folder imports only itself and those before it. The entry files may import any. */
const LAYERS = {
  core: ["base", "cel", "read", "facts", "earlier-releases", "metrics", "gates", "judge", "trace", "node"],
  host: ["files", "secrets", "process", "forge", "git"],
  cli: ["options", "pipeline", "agents", "api", "commands"],
};

const IN_THE_PAGE = "^packages/report/src/(html/browser/|html/row\\.ts$|wording/numbers\\.ts$)";

const anyOf = (names) => `(?:${names.join("|")})`;
const inFolders = (name, folders) => `^packages/${name}/src/${anyOf(folders)}/`;

const rules = [
  ...Object.entries(MAY_IMPORT).map(([name, allowed]) => ({
    name: `imports-of-${name}`,
    comment: `${name} may import ${allowed.join(", ") || "no other package"}.`,
    from: { path: `^packages/${name}/src/` },
    to: { path: "^packages/", pathNot: `^packages/${anyOf([name, ...allowed])}/` },
  })),
  {
    name: "unlisted-package",
    comment: "Add the package to MAY_IMPORT.",
    from: { path: "^packages/", pathNot: `^packages/${anyOf(Object.keys(MAY_IMPORT))}/` },
    to: {},
  },
  {
    name: "entries-only",
    comment: "Import another package by an entry of its `exports` map, such as @evidence/core/internal.",
    // The generator runs before the files that core's entries export exist, and no entry exports the CLI's `main`
    // or the tables that the reference is made from.
    from: {
      path: "^(packages/[^/]+|[^/]+)/",
      pathNot: ["^scripts/(generate\\.ts$|reference/)", "^test/support/cli\\.ts$"],
    },
    to: { path: "^packages/", pathNot: "^$1/", dependencyTypesNot: ["aliased-tsconfig-paths"] },
  },
  {
    name: "unresolved",
    comment: "There is no such file or entry.",
    from: {},
    to: { couldNotResolve: true },
  },
  ...Object.entries(LAYERS).flatMap(([name, layers]) => [
    ...layers.slice(0, -1).map((layer, index) => ({
      name: `${name}-layer-${layer}`,
      comment: `The layers of ${name} are ${layers.join(", ")}, and none imports a later one.`,
      from: { path: inFolders(name, [layer]) },
      to: { path: inFolders(name, layers.slice(index + 1)) },
    })),
    {
      name: `unlisted-${name}-folder`,
      comment: `Move the file into one of the layers of ${name}.`,
      from: { path: `^packages/${name}/src/[^/]+/`, pathNot: inFolders(name, [...layers, "generated"]) },
      to: {},
    },
  ]),
  {
    name: "assurance-apart",
    comment: "Only the list of checks knows of the assurance checks.",
    from: { path: "^packages/run/src/", pathNot: "^packages/run/src/(assurance/|checks/index\\.ts$)" },
    to: { path: "^packages/run/src/assurance/" },
  },
  {
    name: "browser-without-barrels",
    comment: "An entry would bring all its libraries into every page.",
    from: { path: IN_THE_PAGE },
    to: { pathNot: IN_THE_PAGE, dependencyTypesNot: ["type-only"] },
  },
  {
    name: "no-cycles",
    comment: "Move what both files need into one of them, or into a third.",
    from: {},
    to: { circular: true },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    tsConfig: { fileName: "tsconfig.base.json" },
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    exclude: { path: ["^packages/[^/]+/dist/", "test/fixtures/"] },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
