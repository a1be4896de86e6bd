// Each way to install, outside the checkout and with nothing but Node and npm.
import { appendFileSync, cpSync, existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { ONLINE_ENV, PLAIN_ENV, ROOT, scratch, spawned, writeFiles } from "./support/cli";
import { installed } from "./support/install";
import { packFiles, zipped } from "./support/packs";

const BUILD_MS = 20 * 60_000;
const PROJECT = { "package.json": '{"private": true, "type": "module"}' };
const POLICY = '{ policy: "p", gates: [{ id: "green", metric: "totals.failed", max: 0 }] }';

/** This machine as it would be with no pnpm, and outside any package script. */
function bareEnv() {
  const bin = scratch();
  const linked = new Set(["pnpm", "pnpx", "pn", "pnx", "corepack", "evidence"]);
  const folders = PLAIN_ENV.PATH.split(delimiter).filter(
    (folder) => !/node_modules/.test(folder) && existsSync(folder),
  );
  for (const folder of folders) {
    for (const name of readdirSync(folder).filter((name) => !linked.has(name))) {
      linked.add(name);
      symlinkSync(join(folder, name), join(bin, name));
    }
  }
  const scripted = Object.keys(PLAIN_ENV).filter((name) =>
    /^(npm_(?!config_(registry|cache)$)|pnpm_|PNPM_|NODE_PATH$)/.test(name),
  );
  return { ...Object.fromEntries(scripted.map((name) => [name, undefined])), PATH: bin };
}

async function output(program, args, options) {
  const { code, stdout, stderr } = await spawned(program, args, options);
  expect(code, `${program} ${args.join(" ")}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

const npm = (args, cwd, env = {}) =>
  output("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], {
    cwd,
    env: { ...bareEnv(), ...ONLINE_ENV, ...env },
  });
const node = (script, cwd, type = "module") => output("node", [`--input-type=${type}`, "-e", script], { cwd });

/** Type-checks every declaration that `files` reach, with no type of Node's. */
function typeCheck(cwd, files) {
  const compilerOptions = {
    module: "nodenext",
    strict: true,
    noEmit: true,
    skipLibCheck: false,
    types: [],
    lib: ["es2023"],
  };
  writeFiles(cwd, { ...files, "tsconfig.json": JSON.stringify({ compilerOptions, files: Object.keys(files) }) });
  return output("node", [join(ROOT, "node_modules/typescript/bin/tsc")], { cwd });
}

/** It passes only if the parser and a grammar were installed. */
const ONLY_A_COMMENT = {
  "a.js": "// Why.\n",
  "a.diff": "--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+// Why.\n",
  "lcov.info": "SF:a.js\nDA:1,0\nend_of_record\n",
  "lines.yaml": "{policy: lines, gates: [{id: covered, metric: diff.uncovered_lines, max: 0}]}",
};

const ON_THREADS = { EVIDENCE_THREADS: "2", NODE_DEBUG: "evidence" };

/** The two commands, on a change that passes and then on one that fails. */
async function expectGatedProject(bin) {
  const tests =
    'import { equal } from "node:assert";\nimport { test } from "node:test";\nimport * as fares from "./fares.js";\n';
  const cwd = scratch({
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "fares.js": "export const fare = (km) => km * 2;\n",
    "fares.test.js": `${tests}test("fare", () => equal(fares.fare(3), 6));\n`,
  });
  const options = { cwd, env: bareEnv() };
  const commit = "git add -A && git -c user.name=test -c user.email=test@example.com commit -qm work";
  await output(
    "sh",
    ["-c", `git init -qb main && ${commit} && "$0" init --pull-request && ${commit} && git switch -qc tip`, bin],
    options,
  );
  appendFileSync(
    join(cwd, "fares.js"),
    "export function tip(fare) {\n  const share = fare / 10;\n  return share + 1;\n}\n",
  );
  appendFileSync(join(cwd, "fares.test.js"), 'test("tip", () => equal(fares.tip(20), 3));\n');
  expect(await output(bin, ["run", "--base", "main"], options)).toMatch(/^Mutants: \d+ killed/m);
  appendFileSync(join(cwd, "fares.test.js"), 'test("free", () => equal(fares.fare(1), 0));\n');
  const failing = await spawned(bin, ["run", "--base", "main"], options);
  expect([failing.code, failing.stdout]).toEqual([1, expect.stringContaining("1 new failure")]);
}

async function expectWorkingCli(bin, home) {
  const options = { cwd: scratch(), env: bareEnv() };
  cpSync(join(ROOT, "examples"), options.cwd, { recursive: true });
  await output(bin, ["verdict", "reports/"], options);
  expect(JSON.parse(readFileSync(join(options.cwd, "default.verdict.json"), "utf8")).result).toBe("pass");
  const failing = await spawned(bin, ["verdict", "failing-reports/"], {
    ...options,
    env: { ...options.env, ...ON_THREADS },
  });
  expect([failing.code, failing.stderr]).toEqual([1, expect.stringContaining("a thread read")]);
  await output(bin, ["verdict", "checkout.evidence", "-p", "release.policy.yaml", "--report", "html=a.html"], options);
  writeFiles(options.cwd, ONLY_A_COMMENT);
  await output(bin, ["verdict", "lcov.info", "--diff", "a.diff", "-p", "lines.yaml"], options);

  expect(readdirSync(join(home, "schemas"))).toEqual(readdirSync(join(ROOT, "schemas")));
  expect(readFileSync(join(home, "LICENSE"), "utf8")).toContain("Apache License");
}

async function expectLibrary(name, cwd) {
  expect(await node(`import { EVALUATOR } from "${name}"; console.log(EVALUATOR)`, cwd)).toMatch(/^evidence \d/);
  const judging = `import { verdict } from "${name}";
    console.log((await verdict("lcov.info", { diff: "a.diff", policy: "lines.yaml" }))[0].result)`;
  expect(await node(judging, writeFiles(cwd, ONLY_A_COMMENT))).toMatch(/^pass/);
  const reading = `import { verdict } from "${name}"; await verdict(${JSON.stringify(join(ROOT, "examples/reports"))})`;
  const { stderr } = await spawned("node", ["--input-type=module", "-e", reading], { cwd, env: ON_THREADS });
  expect(stderr).toContain("a thread read");
  await typeCheck(cwd, {
    "use.ts": `import { type Verdict, verdict } from "${name}";
      export const all: Verdict[] = await verdict("a.evidence", { policies: [{ content: "" }] });`,
  });
}

describe("tarballs", () => {
  test("the CLI's, made by pnpm, is all that is needed", async () => {
    const { dir, bin } = await installed("cli");
    const home = join(dir, "node_modules/@evidence/cli");
    expect(readdirSync(join(dir, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["@evidence"]);
    await expectWorkingCli(bin("evidence"), home);
    await expectGatedProject(bin("evidence"));
    await expectLibrary("@evidence/cli", dir);
    expect(readFileSync(join(home, "dist/THIRD-PARTY-LICENSES.txt"), "utf8")).toMatch(
      /^yaml [\d.]+ \(ISC\)\n\nCopyright/m,
    );
  });

  test("those made by npm install too", async () => {
    const cwd = scratch(PROJECT);
    const folders = ["cli", "core", "policy", "pack", "conformance"].map((name) => join(ROOT, "packages", name));
    const tarballs = JSON.parse(await npm(["pack", "--json", ...folders], cwd));
    for (const { files } of tarballs)
      expect(files.map(({ path }) => path)).toEqual(
        expect.arrayContaining(["LICENSE", "README.md", "dist/THIRD-PARTY-LICENSES.txt"]),
      );
    await npm(["install", ...tarballs.map(({ filename }) => `./${filename}`)], cwd);
    await expectWorkingCli(join(cwd, "node_modules/.bin/evidence"), join(cwd, "node_modules/@evidence/cli"));
    const imports = 'export * as policy from "@evidence/policy"; export * as pack from "@evidence/pack";';
    await node(imports, cwd);
    await typeCheck(cwd, { "use.ts": imports });
  });

  test("core's alone works by import and by require, with its types", async () => {
    const { dir } = await installed("core");
    writeFiles(dir, { "a.evidence": zipped(packFiles({ tests: { a: "failed" } })) });
    const judged = `node.loadPackFacts("a.evidence").then((facts) => core.judge(facts, ${POLICY}, null, { evaluatedAt: new Date() }).result)`;
    const imports = 'import * as core from "@evidence/core"; import * as node from "@evidence/core/node";';
    const requires = 'const core = require("@evidence/core"); const node = require("@evidence/core/node");';
    expect(await node(`${imports} ${judged}.then(console.log)`, dir)).toBe("fail\n");
    expect(await node(`${requires} ${judged}.then(console.log)`, dir, "commonjs")).toBe("fail\n");

    const typed = `export const result: Promise<"pass" | "review" | "fail" | "errored"> = ${judged};
      // @ts-expect-error: a policy has gates
      export const bad: core.Policy = { policy: "p" };`;
    await typeCheck(dir, { "use.mts": imports + typed, "use.cts": requires.replaceAll("const", "import") + typed });
  });

  test("core and policy bundle for a browser, and run with nothing of Node's", async () => {
    const { dir } = await installed("core", "policy");
    const gates = `[{id: a, expr: "tests.all(t, t.id.matches('^a'))"}, {id: b, file: run.yaml, schema: {required: [x]}}]`;
    const contents = `import { judge, readPackFacts } from "@evidence/core"; import { loadPolicies } from "@evidence/policy";
      const policies = loadPolicies([{ content: ${JSON.stringify(`policy: p\ngates: ${gates}`)} }]);
      export const verdict = readPackFacts(new Uint8Array([${zipped(packFiles())}]), { policies })
        .then((facts) => judge(facts, policies[0], null, { evaluatedAt: new Date() }));`;
    // For a browser, esbuild fails on any import of Node's.
    const options = { bundle: true, platform: "browser", globalName: "page", write: false };
    const [{ text }] = buildSync({ stdin: { contents, resolveDir: dir }, ...options }).outputFiles;
    const verdict = await runInNewContext(`${text}; page.verdict`, { TextDecoder, TextEncoder, URL });
    expect([...verdict.gates].map(({ status }) => status)).toEqual(["pass", "fail"]);
  });

  test("a bundle of `judge` alone has no reader of zips or YAML", async () => {
    const { dir } = await installed("core", "policy");
    const bundleOf = (name) => {
      const stdin = { contents: `export { ${name} } from "@evidence/core";`, resolveDir: dir };
      return buildSync({ stdin, bundle: true, format: "esm", write: false, logLevel: "error" }).outputFiles[0].text;
    };
    const marks = ["js-yaml", "function indexZip"];
    expect(marks.filter((mark) => bundleOf("judge").includes(mark))).toEqual([]);
    expect(marks.filter((mark) => bundleOf("readPackFacts").includes(mark))).toEqual(marks);
  });
});

describe("the repository's URL", () => {
  /** A repository of the working tree as it is now, committed or not. */
  async function repositoryUrl() {
    const cwd = scratch();
    await output("git", ["init", "-q"], { cwd });
    await output("git", [`--git-dir=${join(cwd, ".git")}`, "--work-tree=.", "add", "-A"], { cwd: ROOT });
    const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    await output("git", [...author, "commit", "-qm", "Snapshot", "--no-verify"], { cwd });
    return `git+${pathToFileURL(cwd)}`;
  }

  test("installs in a project", { timeout: BUILD_MS }, async () => {
    const cwd = scratch(PROJECT);
    await npm(["install", "--allow-git=root", await repositoryUrl()], cwd);
    await expectWorkingCli(join(cwd, "node_modules/.bin/evidence"), join(cwd, "node_modules/evidence"));
    await expectLibrary("evidence", cwd);
  });

  test("installs globally", { timeout: BUILD_MS }, async () => {
    const prefix = scratch();
    // The install in a project builds from nothing. This one is about where the files end up.
    const alreadyBuilt = { TURBO_CACHE_DIR: join(ROOT, ".turbo/cache") };
    await npm(["install", "-g", "--allow-git=all", "--prefix", prefix, await repositoryUrl()], scratch(), alreadyBuilt);
    const home = join(prefix, "lib/node_modules/evidence");
    expect(lstatSync(home).isDirectory()).toBe(true);
    await expectWorkingCli(join(prefix, "bin/evidence"), home);
    await expectGatedProject(join(prefix, "bin/evidence"));
    // No lock file tells `init --ci` where a global install came from.
    expect(readFileSync(join(home, "packages/cli/dist/installed-from.txt"), "utf8")).toMatch(/^git\+.*#[0-9a-f]{40}$/);
  });
});
