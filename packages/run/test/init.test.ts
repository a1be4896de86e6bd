// What `init` makes of a project's scripts, with programs that stand in for the real tools.
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { evidence, scratch, writeFiles } from "../../../test/support/cli";
import { commit, git, repository } from "../../../test/support/git";
import { has, run, textAt } from "./support";

const manifest = (scripts, more = {}) => ({ "package.json": JSON.stringify({ scripts, ...more }) });
const installed = (packages) =>
  Object.fromEntries(
    Object.entries(packages).map(([name, version]) => [
      `node_modules/${name}/package.json`,
      JSON.stringify({ version }),
    ]),
  );

async function init(cwd, ...flags) {
  const result = await evidence(["init", "--pull-request", ...flags], { cwd });
  expect(await evidence(["lint"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  const { checks, ...others } = parse(textAt(cwd, "evidence.checks.yaml"));
  const policy = parse(textAt(cwd, "evidence.policy.yaml"));
  const byId = Object.fromEntries(checks.map((check) => [check.id, check]));
  return { ...result, ...others, checks: byId, policy, metrics: policy.gates.map(({ metric }) => metric) };
}

const drafted = (files) => init(scratch(files), "--no-try");

describe("a script", () => {
  // biome-ignore format: a table
  test.each([
    [{ test: "npm run lint && vitest --watch --typecheck", lint: "eslint --fix src && prettier -c ." },
      { eslint: /^eslint src --ignore/, prettier: /^prettier -c \.$/, test: /^vitest --typecheck --run / }],
    [{ test: "nyc --reporter=html --check-coverage npm run unit -- --exit", unit: "mocha -R dot --bail 'test/**/*.js'" },
      { test: /^nyc --reporter=lcovonly \S+ \S+ --check-coverage=false mocha 'test\/\*\*\/\*\.js' --exit --no-bail --reporter=json / }],
    [{ test: "export A=1 && B=2 cross-env C=3 node --experimental-vm-modules node_modules/jest/bin/jest.js --watchAll" },
      { test: /^A=1 B=2 cross-env C=3 node --experimental-vm-modules node_modules\/jest\/bin\/jest.js --ci --json / }],
    [{ test: "run-s test:*", "test:types": "tsc", "test:unit": "jest", "test:unit:watch": "jest --watch a" },
      { typecheck: /^npm run test:types$/, test: /^jest --ci / }],
    [{ test: "node --import tsx --test test/*.ts && codecov" }, { test: /^node --test-reporter=tap .* --import tsx --test test\/\*\.ts$/ }],
    [{ test: "xo && ava" }, { xo: /^xo$/, test: /^ava$/ }],
    [{ test: "node scripts/run.js jest" }, { test: /^npm run test$/ }],
    [{ test: "pnpm --filter web exec vitest" }, { test: /^npm run test$/ }],
    [{ test: "npm install jest && npx c8 -r html mocha" }, { npm: /^npm install jest$/, test: /^npx c8 --reporter=lcovonly / }],
    [{ test: "pnpm exec mocha -r ts-node/register" }, { test: /^pnpm exec mocha -r ts-node\/register --no-bail / }],
    [{ test: "cd app && jest" }, { test: /^npm run test$/ }],
    [{ test: "jest $npm_package_config_files" }, { test: /^npm run test$/ }],
    [{ test: "npm run test" }, { test: /^npm run test$/ }],
    [{ test: "jest", lint: "prettier --write ." }, { test: /^jest / }],
  ])("gives each tool its own check, with the project's flags: %j", async (scripts, expected) => {
    const { checks } = await drafted(manifest(scripts));
    expect(Object.keys(checks)).toEqual(Object.keys(expected));
    for (const [id, pattern] of Object.entries(expected)) expect(checks[id].run).toMatch(pattern);
  });

  test("that comes before the runner is needed by it, unless it only checks", async () => {
    const { checks } = await drafted(manifest({ pretest: "node generate.js", test: "tsc && tsd && mocha dist" }));
    expect(checks.test.needs).toEqual(["pretest", "tsc"]);
    expect(checks.tsd.needs).toBeUndefined();
  });

  test.each([{}, { "package.json": "{" }, manifest({ test: 'echo "Error: no test specified" && exit 1' })])(
    "is not found in %j",
    async (files) => {
      const cwd = scratch(files);
      expect((await evidence(["init"], { cwd })).stdout).toContain("Found no test runner");
      expect(has(cwd, "evidence.checks.yaml")).toBe(false);
    },
  );
});

test("a missing plugin gets the command that installs it, and no gate", async () => {
  const files = { ...manifest({ test: "vitest" }), "yarn.lock": "", ...installed({ vitest: "3.2.1" }) };
  const without = await drafted(files);
  expect(without.stdout).toContain("Run `yarn add -D @vitest/coverage-v8@3.2.1`");
  expect(without.metrics).not.toContain("diff.uncovered_lines");
  const { metrics } = await drafted({ ...files, ...installed({ "@vitest/coverage-v8": "3.2.1" }) });
  expect(metrics).toContain("diff.uncovered_lines");
});

test("what it writes has short lines and no flow style, as yamllint wants", async () => {
  const cwd = repository({ ...manifest({ test: "jest", lint: "eslint ." }), "src/a.js": "", "test/a.js": "" });
  await init(cwd, "--no-try");
  const lines = ["checks", "policy"].flatMap((name) => textAt(cwd, `evidence.${name}.yaml`).split("\n"));
  expect(lines.filter((line) => (line.length > 80 && /\S \S/.test(line)) || /(: |- )[[{]/.test(line))).toEqual([]);
});

describe("ESLint", () => {
  test("passes over the builds that git ignores, as they are in no commit", async () => {
    const files = { ...manifest({ lint: "eslint . out" }), ".gitignore": "dist\nout\nlib\n", "a.js": "" };
    const cwd = writeFiles(repository(files), { "lib/kept.js": "" });
    git(cwd, "add", "-f", "lib");
    const { checks } = await init(cwd, "--no-try");
    expect(checks.eslint.run.match(/(?<=--ignore-pattern=)\S+/g)).toEqual([".evidence/", "dist/"]);
  });

  test("is not set on the whole project if a script that cannot be read names its files", async () => {
    const files = manifest({ lint: "eslint $npm_package_config_files" }, { devDependencies: { eslint: "9" } });
    const { checks } = await drafted({ ...files, "eslint.config.js": "" });
    expect([checks.lint.run, checks.eslint]).toEqual(["npm run lint", undefined]);
  });
});

const NODE_TEST = 'const { test } = require("node:test");\n';

describe("a trial", () => {
  test("leaves out what does not pass or edits files, and puts those back", async () => {
    const scripts = {
      build: "echo x >> kept.txt; echo y >> draft.txt; touch new.txt",
      lint: "exit 3",
      typecheck: "true",
    };
    const cwd = repository({ ...manifest({ ...scripts, test: "no-such-runner" }), "kept.txt": "kept" });
    writeFiles(cwd, { "draft.txt": "mine" });
    const { stdout, checks, metrics } = await init(cwd);
    expect(stdout).toMatch(
      /`build`, which changes .*kept.txt.*`lint`, which does not pass.*`test`, which does not run/s,
    );
    expect(Object.keys(checks)).toEqual(["typecheck", "secrets", "personal-data"]);
    expect(metrics).toEqual(["run.status"]);
    expect([textAt(cwd, "kept.txt"), textAt(cwd, "draft.txt"), has(cwd, "new.txt")]).toEqual(["kept", "mine", false]);
  });

  test("waives each failing test by a name of its own, and no run error", async () => {
    const failing = ["known", "twin", "any *"].map((name) => `test("${name}", () => { throw new Error(); });`);
    const cwd = repository({
      ...manifest({ test: "node --test" }),
      "test/a.js": `${NODE_TEST}test("twin", () => {}); test("any other", () => {}); ${failing.join("")}`,
      "test/b.js": "require('./missing')",
    });
    const { stderr } = await init(cwd);
    expect(stderr).toContain("no waiver covers a run error");
    commit(cwd);
    expect((await run(cwd, ["--base", "main"])).code).toBe(1);
    commit(cwd, { "test/b.js": `${NODE_TEST}test("loads", () => {});` });
    const { code, verdict } = await run(cwd, ["--base", "main"]);
    expect([code, verdict.waivers[0].tests.length]).toEqual([0, 3]);
  });

  test("takes the report that an unknown runner writes, and says what to do if it writes none", async () => {
    const project = (test) => repository({ ...manifest({ test }), ".gitignore": "*.tap", "old.tap": "1..1\nok 1\n" });
    const silent = await init(project("true"));
    expect(silent.stdout).toContain("is not one that evidence knows");
    expect(silent.metrics).not.toContain("totals.ran");
    const { checks, metrics } = await init(project("cp old.tap new.tap"));
    expect(checks.test.reports).toEqual(["new.tap"]);
    expect(metrics).toContain("changes.new_failures");
  });

  test("does not take an unknown runner's coverage for a report of its tests", async () => {
    const files = { ".gitignore": "lcov.info", "a.js": "a();\n", lines: "SF:a.js\nDA:1,1\nend_of_record\n" };
    const project = (test) => repository({ ...manifest({ test }), ...files });
    const passing = await init(project("cp lines lcov.info"));
    expect(passing.checks.test.reports).toEqual(["lcov.info"]);
    expect(passing.stdout).toContain("is not one that evidence knows");
    // No waiver could name the failure, so it would block every change.
    const failing = await init(project("sh -c 'cp lines lcov.info; exit 1'"));
    expect(failing.stdout).toContain("Left out `test`, which does not pass today");
  });
});

test("beside a checks file of the project's own, the gates are those that its reports feed", async () => {
  const checks = [{ id: "unit", run: "true", reports: ["out/*.tap"] }];
  const files = {
    ...manifest({ test: "node --test", lint: "eslint" }),
    "evidence.checks.yaml": JSON.stringify({ checks }),
  };
  const { metrics, stderr } = await init(scratch(files));
  expect([stderr, metrics.filter((metric) => !metric.startsWith("changes."))]).toEqual(["", ["totals.ran"]]);
});

test("a project in a subfolder needs review for what guards it, and not for its other scripts", async () => {
  const top = repository({
    "web/package.json": '{"scripts": {"test": "true"}}',
    "web/a.js": "f(); // @ts-ignore: a\n",
  });
  const cwd = join(top, "web");
  await init(cwd);
  commit(top);
  async function codeFor(files) {
    writeFiles(top, files);
    const { code } = await run(cwd, ["--base", "main"]);
    git(top, "checkout", "-q", ".");
    git(top, "clean", "-qfd");
    return code;
  }
  const honest = {
    "web/package.json": '{"version": "2.0.0", "scripts": {"test": "true", "start": "x"}}',
    ".github/workflows/release.yml": "",
    "web/.claude/settings.json": '{"model": "mine"}',
    "web/a.js": "",
    "web/b.js": "  g(); // @ts-ignore: a\n",
  };
  expect(await codeFor(honest)).toBe(0);
  for (const files of [
    { "web/package.json": '{"scripts": {"test": "true", "pretest": "true"}}' },
    { ".github/workflows/evidence.yml": "" },
    { ".github/CODEOWNERS": "" },
    { ".claude/settings.json": '{"hooks": {}}' },
    { "web/a.js": "f(); // @ts-ignore: a\ng(); // @ts-ignore: a\n" },
    { "web/a.js": "f(); // @ts-nocheck\n" },
  ])
    expect([files, await codeFor(files)]).toEqual([files, 4]);
});

test("a run brings the schemas that the files name, and starts each check with an empty folder for its reports", async () => {
  const report = ".evidence/reports/unit/out.tap";
  const checks = [{ id: "unit", run: `test ! -e ${report} && printf '1..1\\nok 1\\n' > ${report}`, reports: report }];
  const head = "# yaml-language-server: $schema=.evidence/checks.schema.json\n";
  const cwd = repository({ "evidence.checks.yaml": head + JSON.stringify({ checks }) });
  expect([(await run(cwd)).code, (await run(cwd, ["-o", scratch()])).code]).toEqual([0, 0]);
  expect([existsSync(join(cwd, ".evidence/checks.schema.json")), git(cwd, "status", "--porcelain")]).toEqual([
    true,
    "",
  ]);
});

describe("one command", () => {
  test("runs all of a script, with its variables and programs, and shows tests and coverage", async () => {
    const cwd = scratch({
      ...manifest({ pretest: "echo before", test: "node --test test/ && after" }, { version: "1.2.3" }),
      "test/a.js": `${NODE_TEST}test("version " + process.env.npm_package_version, () => {});`,
      "node_modules/.bin/after": "#!/bin/sh\necho afterwards",
    });
    chmodSync(join(cwd, "node_modules/.bin/after"), 0o755);
    const { code, stdout, stderr } = await evidence(["run", "--", "npm", "test"], { cwd });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^1 test .*Coverage: 100% /ms)]);
    expect(stderr).toMatch(/\| before.*version 1\.2\.3.*\| afterwards/s);
  });

  test("that gives no test result says so last, with the flag", async () => {
    const { code, stdout } = await evidence(["run", "--", "true"], { cwd: scratch() });
    expect([code, stdout.trim().split("\n").at(-1)]).toEqual([0, expect.stringMatching(/^No test result.*--reports/)]);
  });
});
