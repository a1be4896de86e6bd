// What a check's command becomes when it is to run only some tests.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PLAIN_ENV, scratch } from "../../../test/support/cli";
import { filterOf } from "../src/retries/filter";
import { scriptOf } from "../src/script/script";

const PROGRAMS = ["vitest", "jest", "mocha", "node", "playwright", "pytest", "go", "phpunit", "rspec"];
const ECHO = '#!/bin/sh\nprintf "%s\\0" "$(basename "$PWD")" "$@"\n';

function place(files = {}) {
  const cwd = scratch({ ...Object.fromEntries(PROGRAMS.map((name) => [`bin/${name}`, ECHO])), ...files });
  for (const name of PROGRAMS) chmodSync(join(cwd, "bin", name), 0o755);
  const context = { cwd, env: { ...PLAIN_ENV, PATH: `${cwd}/bin:/usr/bin:/bin` }, scratch: scratch() };
  const lineFor = async (line, test, inWholeFiles) =>
    (await filterOf(line, context)).lineFor([[{ id: "a", ...test }]], 2, inWholeFiles);
  return {
    cwd,
    lineFor,
    stops: async (line, output = "") => (await filterOf(line, context)).mayHaveStopped(output),
    /** The name of the folder that the runner is started in, and its arguments. */
    async started(line, test) {
      const filtered = await lineFor(line, test);
      if (filtered === undefined) return undefined;
      const { stdout } = spawnSync("/bin/sh", ["-c", (await scriptOf(filtered, context.scratch)).line], context);
      return String(stdout).split("\0").slice(0, -1);
    },
  };
}

describe("a test's name stays text", () => {
  const SIGNS = [..."\"'`\\[](){}<>|&;*+?.^$#%!=~-/:, \n\té😀ab", "$(touch x)", "`touch x`", "$HOME", "\\d", "--help"];
  const names = fc
    .array(fc.constantFrom(...SIGNS), { minLength: 1, maxLength: 8 })
    .map((signs) => signs.join("").trim())
    .filter(Boolean);
  const flagValue = (args, flag) => args.find((arg) => arg.startsWith(flag)).slice(flag.length);
  const forAll = (check) => fc.assert(fc.asyncProperty(names, check), { seed: 26, numRuns: 60 });

  test.each([
    ["vitest run", "--testNamePattern=", "s "],
    ["jest", "--testNamePattern=", "s "],
    ["mocha", "--grep=", "s "],
    ["node --test", "--test-name-pattern=", ""],
    ["playwright test", "--grep=", "chromium s "],
    ["phpunit", "--filter=", "Shop\\s::"],
  ])("in the pattern of %s", async (line, flag, start) => {
    const { cwd, started } = place();
    const { length } = await started(line, { suite: "s", name: "plain" });
    await forAll(async (name) => {
      const args = await started(line, { suite: "s", name });
      const pattern = new RegExp(flagValue(args, flag).replace(/^\/(.*)\/$/, "$1"));
      expect(args).toHaveLength(length);
      expect([name, `${name}z`, `z${name}`, "z"].map((one) => pattern.test(start + one))).toEqual([
        true,
        false,
        false,
        false,
      ]);
    });
    expect(readdirSync(cwd)).toEqual(["bin"]);
  });

  test("in Go's pattern, which is one for each level of subtests", async () => {
    const { started } = place();
    await forAll(async (name) => {
      const args = await started("go test ./...", { suite: "example.com/a", name: `TestA/${name}` });
      const levels = flagValue(args, "-run=").split("/");
      expect(args.slice(1)).toEqual(["test", "-count=1", expect.not.stringContaining("|"), "example.com/a"]);
      expect(["TestA", ...name.split("/")].map((part, at) => new RegExp(levels[at]).exec(part)?.[0])).toEqual([
        "TestA",
        ...name.split("/"),
      ]);
      expect(levels.some((level) => new RegExp(level).test("z"))).toBe(false);
    });
  });

  test("in pytest's id, or else the whole command runs", async () => {
    const { started } = place({ "tests/test_a.py": "" });
    await forAll(async (row) => {
      const args = await started("pytest tests", { suite: "tests.test_a.TestA", name: `test_it[${row}]` });
      expect(args?.slice(1)).toEqual(row.includes("\n") ? undefined : [`./tests/test_a.py::TestA::test_it[${row}]`]);
    });
  });

  test.each(["mvn test", "gradle test", "dotnet test", "cargo test", "cargo nextest run"])(
    "or is left out by %s",
    async (line) => {
      const { lineFor } = place();
      const plain = await lineFor(line, { suite: "shop.A", name: "ships" });
      expect(plain).not.toBe(line);
      for (const name of ["$(touch x)", "a'|\"b", "--dry-run"]) {
        expect((await lineFor(line, { suite: "shop.A", name })) ?? "").not.toContain(name);
        expect((await lineFor(line, { suite: name, name: "ships" })) ?? "").not.toContain(name);
      }
    },
  );
});

describe("the runner is found", () => {
  const WORKSPACE = {
    "package.json": JSON.stringify({
      scripts: { test: "eslint . && npm run unit", unit: "jest --ci", all: "turbo test" },
    }),
    "packages/cart/package.json": JSON.stringify({ name: "@shop/cart", scripts: { test: "jest --ci" } }),
  };
  const A = { name: "a" };

  test.each([
    "cd packages/cart && npm test -- --json",
    "mkdir -p r\ncd packages\n(cd cart; A=1 jest --ci --json) | cat",
    "pnpm --filter @shop/cart test --json",
    "pnpm --filter=cart run test --json",
    "pnpm -C packages/cart test --json",
    "npm test -w packages/cart -- --json",
    "npm --workspace=@shop/cart test -- --json",
    "yarn workspace @shop/cart test --json",
  ])("in %j", async (line) => {
    const args = await place(WORKSPACE).started(line, A);
    expect(args.slice(0, 4)).toEqual(["cart", "--ci", "--json", "--testNamePattern=^\\s*(?:a)\\s*$"]);
  });

  test("through scripts, without their linters, and with the rest of the line as it was", async () => {
    const line = await place(WORKSPACE).lineFor("./serve & npm test > out.txt 2>&1 # all", A);
    expect(line).toMatch(/^\.\/serve & jest --ci '--testNamePattern=.*' > out\.txt 2>&1 # all$/);
  });

  test.each([
    "npm run all",
    "pnpm -r test",
    "pnpm --filter './packages/*' test",
    "cd $PACKAGE && jest",
    "for a in b c; do jest; done",
    "jest && pytest",
    "jest && cd packages/cart && jest",
  ])("nowhere in %j", async (line) => {
    expect(await place(WORKSPACE).lineFor(line, A)).toBeUndefined();
  });

  test("and not given a name that was masked", async () => {
    expect(await place().lineFor("jest", { name: "***", identity: "0123456789ab" })).toBeUndefined();
  });
});

test.each([
  [
    "vitest run --coverage.thresholds.lines 90 --coverage.thresholds.100",
    /^vitest run \S+ --passWithNoTests --coverage.thresholds=0$/,
  ],
  [`jest "--coverageThreshold={}"`, /^jest \S+ --passWithNoTests '--coverageThreshold={}'$/],
  ["nyc --check-coverage mocha", /^nyc --check-coverage=false mocha/],
  ["node --test --test-coverage-lines=90", /^node \S+ --test$/],
  ["pytest --cov src -c pytest.ini src", /^pytest \S+ --cov src -c pytest.ini --cov-fail-under=0$/],
  ["cargo llvm-cov test --fail-under-lines 90", /^cargo llvm-cov test -- --exact a$/],
])("%s is held to no threshold", async (line, expected) => {
  expect(await place({ "src/a.py": "", "pytest.ini": "" }).lineFor(line, { suite: "src.a", name: "a" })).toMatch(
    expected,
  );
});

test.each([
  ["node --test", "a.js", "node --test"],
  ["node --test test/ 'src/**/*.test.js'", "a.js", "node --test"],
  ["node --import tsx --test --test-shard=1/2 --test-only *.ts", "a.js", "node --import tsx --test --test-only"],
  ["node --test --test-name-pattern fast test", "a.js", "node --test --test-name-pattern fast"],
  ["node --test", "helper.js", undefined],
  ["node --test", undefined, undefined],
])("%s runs the whole file of a test that failed in %s", async (line, file, start) => {
  const { cwd, lineFor } = place({ "a.js": "test('a');", "helper.js": "export const check = () => test('a');" });
  expect(await lineFor(line, { name: "a", file }, true)).toBe(start && `${start} ${join(cwd, file)}`);
});

test.each([
  ["vitest run --bail 1", "vitest run --bail=0"],
  ["mocha -b", "mocha"],
  ["go test -failfast ./...", "go test ./..."],
  ["cargo test", "cargo test --no-fail-fast"],
  ["gradle test", "gradle test --continue"],
  ["rspec --fail-fast", "rspec"],
  ["phpunit --stop-on-failure", "phpunit"],
  ["npm run both", "npm run unit"],
])("%s may stop at a failure, and %s does not", async (stopping, whole) => {
  const { stops } = place({ "package.json": JSON.stringify({ scripts: { unit: "jest", both: "jest && tsc" } }) });
  expect([await stops(stopping), await stops(whole)]).toEqual([true, false]);
});
