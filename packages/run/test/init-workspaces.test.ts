// The components and checks that `init` makes of a workspace.
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { evidence, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";
import { textAt } from "./support";

const json = JSON.stringify;
const TEST = { test: "vitest" };
const BUILT = { build: "tsc", ...TEST };

/** Each package by its folder, with its folder's last name for a name. */
const workspace = (packages, top = {}) => ({
  "package.json": json({ workspaces: ["packages/*", "examples/*"], ...top }),
  ...Object.fromEntries(
    Object.entries(packages).flatMap(([folder, manifest]) => [
      [`${folder}/package.json`, json({ name: folder.split("/").at(-1), scripts: TEST, ...manifest })],
      [`${folder}/src/${manifest.scripts && !manifest.scripts.test ? "index" : "index.test"}.js`, ""],
    ]),
  ),
});

async function init(cwd, ...flags) {
  const { stdout } = await evidence(["init", "--pull-request", ...flags], { cwd });
  expect(await evidence(["lint"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  const { checks, protect } = parse(textAt(cwd, "evidence.checks.yaml"));
  const { components } = parse(textAt(cwd, "evidence.policy.yaml"));
  const graph = Object.fromEntries(Object.entries(components ?? {}).map(([name, one]) => [name, one.depends_on ?? []]));
  const commands = checks.filter((check) => check.run && !check.with_base).map(({ id }) => id);
  const byId = Object.fromEntries(checks.map((check) => [check.id, check]));
  return { stdout, protect, components, graph, commands, checks: byId };
}

const drafted = (files) => init(repository(files), "--no-try");

describe("a workspace of package.json files", () => {
  // biome-ignore format: a table
  test.each([
    ["a dependency", { dependencies: { cart: "^1.0.0" } }],
    ["a dev dependency", { devDependencies: { cart: "workspace:*" } }],
    ["a peer", { peerDependencies: { cart: "*" } }],
    ["an optional one", { optionalDependencies: { cart: "*" } }],
    ["an alias", { dependencies: { basket: "npm:cart@1" } }],
    ["an alias in the workspace", { dependencies: { basket: "workspace:cart@*" } }],
    ["a path", { dependencies: { basket: "file:../cart" } }],
    ["a link", { dependencies: { basket: "link:../cart/" } }],
    ["an import that it does not declare", {}, { "packages/shop/a.ts": 'import {\n  a,\n} from "cart/a";' }],
    ["an import by its path", {}, { "packages/shop/src/a.js": 'require("../../cart/src")' }],
    ["its TypeScript settings", {}, { "packages/shop/tsconfig.json": '{ "extends": "cart/tsconfig.json" }' }],
    ["the top's dependencies", {}, { "package.json": json({ workspaces: { packages: ["./packages/*/"] }, devDependencies: { cart: "*" } }) }],
    ["a script that the top runs", {}, workspace({}, { scripts: { build: "node ./packages/cart/generate.js" } })],
    ["the top's settings", {}, { "eslint.config.js": 'import rules from "./packages/cart/rules.js";' }],
  ])("finds that one package uses another through %s", async (_, shop, files = {}) => {
    const { graph } = await drafted({ ...workspace({ "packages/shop": shop, "packages/cart": {} }), ...files });
    expect(graph).toEqual({ cart: [], shop: ["cart"] });
  });

  test("takes no comment for an import, and reads pnpm's list with its exceptions", async () => {
    const { graph } = await drafted({
      ...workspace({ "packages/a": {}, "packages/deep/2024": {}, "packages/old": {} }, { workspaces: undefined }),
      "pnpm-workspace.yaml": "packages:\n  - packages/**\n  - '!**/old/**'\n",
      "packages/a/a.js": '/**\n * import x from "2024";\n */\n// require("2024")',
    });
    expect(graph).toEqual({ a: [], 2024: [] });
  });

  test("has a package depend on what a package among its tests does", async () => {
    const fixture = { scripts: {}, dependencies: { b: "*" } };
    const packages = { "packages/a": {}, "packages/a/test/app": fixture, "packages/a/demo": fixture, "packages/b": {} };
    const { graph } = await drafted(workspace(packages, { workspaces: ["packages/**"] }));
    expect(graph).toEqual({ a: ["app"], app: ["b"], b: [] });
  });

  test("makes a circle one component, and builds it in the order of what each build uses", async () => {
    const { components, checks } = await drafted(
      workspace({
        "packages/a": { scripts: BUILT, dependencies: { b: "*" } },
        "packages/b": { scripts: BUILT, devDependencies: { a: "*" } },
        "packages/c": { scripts: BUILT, dependencies: { a: "*" } },
      }),
    );
    expect(components).toEqual({
      "b-and-a": { paths: ["packages/b/**", "packages/a/**"] },
      c: { paths: ["packages/c/**"], depends_on: ["b-and-a"] },
    });
    expect(checks["build-b"].needs).toBeUndefined();
    expect(checks["build-a"].needs).toEqual(["build-b"]);
    expect(checks["test-b"]).toMatchObject({ component: "b-and-a", needs: ["build-a"] });
    expect(checks["old-tests-c"]).toMatchObject({ component: "c", needs: ["build-c", "test-c"] });
  });

  test("keeps a package with no tests in the graph, and gives examples one component and no checks", async () => {
    const example = { scripts: { build: "vite build" }, dependencies: { shop: "*" } };
    const { components, commands } = await drafted(
      workspace({
        "packages/shop": { dependencies: { types: "*" } },
        "packages/types": { scripts: {}, dependencies: { cart: "*" } },
        "packages/cart": {},
        "examples/a": example,
        "examples/b": example,
      }),
    );
    expect(components).toMatchObject({ shop: { depends_on: ["types"] }, types: { depends_on: ["cart"] } });
    expect(components.examples).toEqual({ paths: ["examples/**"] });
    expect(commands).toEqual(["test-cart", "test-shop"]);
  });

  test.each([
    "pnpm -r test",
    "pnpm --filter './packages/*' run test",
    "npm test --workspaces --if-present",
    "yarn workspaces foreach -A run test",
    "turbo run build test",
    "cross-env CI=1 nx run-many -t test",
    "npm run build && npx lerna run test",
    "vitest",
  ])("runs each package's own scripts in place of `%s`", async (line) => {
    const packages = { "packages/a": { scripts: BUILT }, "packages/b": {} };
    const { commands, checks } = await drafted(workspace(packages, { scripts: { test: line, build: "turbo build" } }));
    expect(commands).toEqual(["build-a", "test-a", "test-b"]);
    expect(checks["test-b"].run).toMatch(/^cd packages\/b && vitest /);
    expect(checks["test-b"].reports).toEqual(["packages/b/.evidence/reports/test-b/vitest.json"]);
  });

  test("keeps what the top does itself, before and after its packages", async () => {
    const scripts = {
      build: "node generate.js && pnpm -r build",
      lint: "eslint . && prettier -c .",
      test: "nx run-many --targets=check:api,unit,test:browser && playwright test",
    };
    const own = { build: "tsc", lint: "eslint .", "check:api": "api-extractor run", "test:browser": "vitest" };
    const { commands, checks } = await drafted(
      workspace({ "packages/a": { scripts: own }, "packages/b": { dependencies: { a: "*" } } }, { scripts }),
    );
    const needs = Object.fromEntries(commands.map((id) => [id, checks[id].needs]));
    expect(needs).toEqual({
      node: undefined,
      "build-a": ["node"],
      "check-api-a": ["build-a"],
      eslint: ["build-a"],
      prettier: undefined,
      "test-a": ["build-a"],
      "test-b": ["build-a"],
      test: ["build-a"],
    });
    expect(checks.eslint.component).toBeUndefined();
  });

  const ROOT_RUNNER = {
    ...workspace(
      { "packages/a": { scripts: {} }, "packages/b": { scripts: { test: "echo From the top && exit 1" } } },
      { scripts: { test: "jest" } },
    ),
    "packages/a/a.test.js": "",
    "packages/b/test/b.js": "",
  };

  test("narrows the top's runner to each package that has no script", async () => {
    const { commands, checks } = await drafted(ROOT_RUNNER);
    expect(commands).toEqual(["test-a", "test-b"]);
    expect(checks["test-a"].run).toMatch(/^jest "\$PWD\/packages\/a\/" --ci .*=packages\/a\/src\/\*\*/);
  });

  test.each([
    ["has tests outside its packages", { "test/all.js": "" }],
    ["has a runner that takes no folder", workspace({}, { scripts: { test: "mocha 'packages/*/test'" } })],
    [
      "has a runner that names other files",
      workspace({ "packages/a": {}, "packages/b": {} }, { scripts: { test: "mocha checks" } }),
    ],
    ["has a runner that is not known", workspace({}, { scripts: { test: "node run-tests.js" } })],
  ])("is checked as a whole if its top %s", async (_, files) => {
    expect(await drafted({ ...ROOT_RUNNER, ...files })).toMatchObject({ commands: ["test"], components: undefined });
  });

  test("gets no components if it has one package, or if its policy is there already", async () => {
    const one = await drafted(workspace({ "packages/a": {} }, { scripts: { test: "pnpm -r test" } }));
    expect(one).toMatchObject({ commands: ["test-a"], components: undefined });
    const policy = "policy: pull-request\ngates: [{id: ran, metric: totals.ran, min: 1}]\n";
    const kept = await drafted({
      ...workspace({ "packages/a": {}, "packages/b": {} }),
      "evidence.policy.yaml": policy,
    });
    expect(Object.keys(kept.checks["test-a"])).not.toContain("component");
  });

  test("says so if its list of packages does not parse", async () => {
    const { stdout, commands } = await drafted({
      "package.json": json({ scripts: TEST }),
      "pnpm-workspace.yaml": "a: [",
    });
    expect(stdout).toContain("Wrote no components, as the workspace cannot be read");
    expect(commands).toEqual(["test"]);
  });
});

test("a go.work's modules depend on what they require, replace or import", async () => {
  const module = (folder, more = "") => ({
    [`${folder}/go.mod`]: `module example.com/${folder === "." ? "shop/v2" : folder} // the name\n${more}`,
    [`${folder}/a_test.go`]: "package a\n",
  });
  const { components, graph, checks } = await drafted({
    "go.work": 'go 1.22\n\nuse .\nuse (\n\t./cart // first\n\t"./cart/tax"\n\t./pay/\n\t// ./old\n\t./web\n)\n',
    ...module(".", "require (\n\texample.com/web v1.0.0\n)\n"),
    "internal/x/x.go": "package x\n",
    ...module("cart"),
    ...module("cart/tax"),
    ...module("old"),
    ...module("pay", "replace other.org/x => ../cart\n"),
    ...module("web"),
    "web/web.go": 'package web\n\nimport (\n\tvat "example.com/cart/tax/vat"\n)\n',
  });
  expect(graph).toEqual({ cart: [], tax: [], pay: ["cart"], web: ["tax"], shop: ["web"] });
  expect(components.cart.paths).toEqual(["cart/**", "!cart/tax/**"]);
  expect(components.shop.paths).toEqual(["*.go", "internal/**"]);
  expect(checks["vet-tax"]).toMatchObject({ component: "tax", run: "cd cart/tax && go vet ./..." });
  expect(checks["test-shop"].run).toMatch(/^go test -json /);
});

test("a Cargo workspace's crates depend on what they name, inherit or rename, for any target", async () => {
  const crate = (folder, more = "") => ({
    [`${folder}/Cargo.toml`]: `[package]\nname = "${folder.split("/").at(-1)}"\n${more}`,
  });
  const { graph, checks, commands } = await drafted({
    "Cargo.toml":
      '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/old"]\n[workspace.dependencies]\nbasket = { package = "cart", path = "crates/cart" }\n',
    ...crate("crates/cart", '[build-dependencies]\ngen = { path = "../../tools/gen" }\n'),
    ...crate("crates/old"),
    ...crate("crates/pay", "[dependencies]\nbasket.workspace = true\n"),
    ...crate("crates/web", "[target.'cfg(unix)'.dev-dependencies]\npay = \"1\"\n"),
    ...crate("tools/gen"),
  });
  expect(graph).toEqual({ gen: [], cart: ["gen"], pay: ["cart"], web: ["pay"], old: [] });
  expect(commands).toEqual(["test-gen", "test-cart", "test-pay", "test-web"]);
  expect(checks["test-pay"].run).toMatch(/^cargo (llvm-cov )?test --package=pay /);
});

test("Maven's modules depend on their parents, their dependencies and the BOMs that they import", async () => {
  const id = (name) => `<artifactId>${name}</artifactId>`;
  const uses = (name, more = "") => `<dependencies><dependency>${id(name)}${more}</dependency></dependencies>`;
  const managed = (inner) => `<dependencyManagement>${inner}</dependencyManagement>`;
  const modules = (...names) => `<modules>${names.map((name) => `<module>${name}</module>`).join("")}</modules>`;
  const pom = (parent, name, more = "") => `<project><parent>${id(parent)}</parent>${id(name)}${more}</project>`;
  const { components, graph, checks, commands } = await drafted({
    "pom.xml": pom(
      "other",
      "all",
      `${modules("bom", "libs", "app", "cli")}<!-- ${modules("old")} -->${managed(uses("app"))}`,
    ),
    "bom/pom.xml": pom("all", "bom", managed(uses("shop-cart"))),
    "libs/pom.xml": pom("all", "libs", modules("cart", "tax/pom.xml") + managed(uses("bom", "<scope>import</scope>"))),
    "libs/cart/pom.xml": pom("libs", "shop-cart"),
    "libs/cart/src/test/java/A.java": "",
    "libs/tax/pom.xml": pom("libs", "shop-tax"),
    "app/pom.xml": pom("all", "app", uses(`$\{prefix}-cart`) + uses("shop-tax")),
    "app/src/test/java/A.java": "",
    "cli/pom.xml": pom("all", "cli"),
    "old/pom.xml": pom("all", "old"),
  });
  expect(graph).toEqual({ bom: [], libs: ["bom"], cart: ["libs"], tax: ["libs"], app: ["cart", "tax"], cli: [] });
  expect(components.libs.paths).toEqual(["libs/**", "!libs/cart/**", "!libs/tax/**"]);
  expect(commands).toEqual(["build-cli", "test-cart", "test-app"]);
  expect(checks["test-cart"].run).toMatch(/^mvn --batch-mode --projects libs\/cart --also-make clean /);
  expect(checks["test-cart"].reports[0]).toMatch(/^libs\/cart\/target\//);
});

test("a real runner's packages are tried, told apart, skipped when carried, and missed when they are new", async () => {
  const source = (folder, body) => ({
    [`packages/${folder}/src/index.js`]: `exports.cost = (total) => {\n  ${body};\n};\n`,
  });
  const shipping = (folder, manifest = {}) => ({
    [`packages/${folder}/package.json`]: json({ name: folder, scripts: { test: "node --test" }, ...manifest }),
    [`packages/${folder}/a.test.js`]: `require("node:test")("costs", () => require("node:assert").equal(require("./src").cost(1), 2));\n`,
    ...source(folder, "return total + 1"),
  });
  const cwd = repository({
    "package.json": json({ workspaces: ["packages/*"] }),
    "src/index.js": "",
    ...shipping("cart"),
    ...shipping("tax"),
    ...shipping("shop"),
    ...source("shop", 'return require("../../cart/src").cost(total)'),
  });
  expect((await init(cwd)).stdout).not.toMatch(/Left out|changes/);
  expect(git(cwd, "status", "--porcelain")).toBe("?? evidence.checks.yaml\n?? evidence.policy.yaml");
  commit(cwd);
  expect(await evidence(["run", "--base", "main", "--record"], { cwd })).toMatchObject({ code: 0 });
  async function judged(change) {
    writeFiles(cwd, change);
    const { code, stdout, stderr } = await evidence(["run", "--base", "main", "--json"], { cwd });
    git(cwd, "checkout", "-q", ".");
    git(cwd, "clean", "-qfd");
    const stopping = JSON.parse(stdout)[0].gates.filter(({ status }) => status !== "pass");
    return { code, ran: [...new Set(stderr.match(/^test-\w+(?=: \$)/gm))], stopping: stopping.map(({ id }) => id) };
  }
  expect(await judged(source("cart", "return 1 + total"))).toEqual({
    code: 0,
    ran: ["test-cart", "test-shop"],
    stopping: [],
  });
  expect(await judged(source("tax", "return total"))).toMatchObject({ code: 1, ran: ["test-tax"] });
  expect((await judged(shipping("pay"))).stopping).toContain("no-unchecked-packages");
}, 120_000);

test("a package's mutants are tried only on its own tests", async () => {
  const script = { test: "node check.js" };
  const cwd = repository({
    ...workspace({ "packages/a": { scripts: script }, "packages/b": { scripts: script } }),
    "packages/a/check.js": 'require("node:assert").equal(require("./cost")(1), 2);',
    "packages/a/cost.js": "module.exports = (total) => {\n  return total + 1;\n};\n",
    "packages/b/check.js": "",
  });
  await init(cwd, "--no-try");
  commit(cwd);
  writeFiles(cwd, { "packages/a/cost.js": "module.exports = (total) => {\n  return 1 + total;\n};\n" });
  const { stderr } = await evidence(["run", "--base", "main", "--all"], { cwd });
  expect(stderr).toMatch(/^mutants-a: pass .* killed, 0 survived/m);
  expect(stderr).toMatch(/^mutants-b: pass .* there is nothing to mutate/m);
}, 120_000);
