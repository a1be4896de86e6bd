// Real runners, with the flags that docs/reference/runners.md gives them.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evidence, ROOT, scratch, spawned } from "../../../test/support/cli";

const require = createRequire(import.meta.url);
const PAGE = readFileSync(join(ROOT, "docs/reference/runners.md"), "utf8");
const rowOf = (name) =>
  PAGE.slice(PAGE.indexOf("\n## Tests\n"))
    .split("\n")
    .find((line) => line.startsWith(`| ${name} |`));
const flagsOf = (name) => /`(.*?)`/.exec(rowOf(name).split(" | ")[1])[1];
const isInstalled = (program, ...args) => spawnSync(program, args).status === 0;

/** A file with a test that passes, and then a second file that goes wrong in one way. */
function javascript(head, afterAll) {
  const suite = (body) => ({
    "a.test.mjs": `${head}\nit("passes", () => {});`,
    "b.test.mjs": `${head}\ndescribe("suite", () => { it("first", () => {}); ${body} });`,
  });
  return {
    "a pass": suite(""),
    "a failure": suite('it("fails", () => { throw new Error("wrong"); });'),
    "a failed hook": suite(`${afterAll}(() => { throw new Error("hook"); });`),
    "a file that does not load": suite("not JavaScript"),
    "a killed worker": suite('it("dies", () => { process.kill(process.pid, "SIGKILL"); });'),
  };
}

function python() {
  const suite = (body) => ({
    "test_a.py": "def test_passes(): pass\n",
    "test_b.py": `import os, pytest\ndef test_first(): pass\n${body}\n`,
  });
  return {
    "a pass": suite(""),
    "a failure": suite("def test_fails(): assert False"),
    "a failed hook": suite("def teardown_module(): raise RuntimeError('hook')"),
    "a file that does not load": suite("not Python at all"),
    "a killed worker": suite("def test_dies(): os.kill(os.getpid(), 9)"),
  };
}

function go() {
  const suite = (body) => ({
    "go.mod": "module example\n\ngo 1.20\n",
    "b_test.go": `package example\nimport ("os"; "testing")\nvar _ = os.Exit\nfunc TestFirst(t *testing.T) {}\n${body}\n`,
  });
  return {
    "a pass": suite(""),
    "a failure": suite("func TestFails(t *testing.T) { t.Fail() }"),
    "a failed hook": suite("func TestMain(m *testing.M) { m.Run(); os.Exit(1) }"),
    "a file that does not load": suite("not Go"),
    "a killed worker": suite(
      "func TestDies(t *testing.T) { p, _ := os.FindProcess(os.Getpid()); p.Kill(); select {} }",
    ),
  };
}

const RUNNERS = [
  {
    name: "Vitest",
    command: `node "${join(ROOT, "node_modules/vitest/vitest.mjs")}" run --globals --maxWorkers=1`,
    cases: javascript("", "afterAll"),
    crashes: {
      "a killed worker": { "c.test.mjs": 'it("dies", () => { process.kill(process.pid, "SIGKILL"); });' },
      "an unhandled rejection": {
        "c.test.mjs":
          'it("leaks", async () => { Promise.reject(new Error("lost")); await new Promise((end) => setTimeout(end, 20)); });',
      },
    },
  },
  {
    name: "`node --test`",
    command: "node --test",
    cases: javascript('import { after, describe, it } from "node:test";', "after"),
  },
  {
    name: "Mocha",
    command: `node "${require.resolve("mocha/bin/mocha.js")}" '*.test.mjs'`,
    cases: javascript("", "after"),
    crashes: {
      "a throw after the report": {
        "c.test.mjs": 'it("leaks", () => { setTimeout(() => { throw new Error("late"); }, 200); });',
      },
    },
  },
  {
    name: "pytest",
    command: "pytest",
    cases: python(),
    crashes: {
      "an interruption": { "test_c.py": "def test_stops(): raise KeyboardInterrupt\n" },
      "an exit after the report": { "conftest.py": "import os\ndef pytest_unconfigure(): os._exit(2)\n" },
    },
    isMissing: !isInstalled("pytest", "--version"),
  },
  {
    name: "Go",
    command: "go test",
    cases: go(),
    crashes: {
      "a panic": { "c_test.go": 'package example\nimport "testing"\nfunc TestPanics(t *testing.T) { panic("no") }\n' },
      "an exit": {
        "c_test.go": 'package example\nimport ("os"; "testing")\nfunc TestExits(t *testing.T) { os.Exit(3) }\n',
      },
    },
    isMissing: !isInstalled("go", "version"),
  },
];

describe.each(RUNNERS)("$name", ({ name, command, cases, isMissing }) => {
  test.skipIf(isMissing).each(Object.keys(cases))(
    "after %s, the verdict passes only if the runner did",
    async (what) => {
      const cwd = scratch({ ...cases[what], "reports/": "" });
      await spawned("sh", ["-c", `code=0; ${command} ${flagsOf(name)} || code=$?; echo $code > reports/exit-code`], {
        cwd,
      });
      const runner = Number(readFileSync(join(cwd, "reports/exit-code"), "utf8"));
      const { code, stdout, stderr } = await evidence(["verdict", "reports/", "--json"], { cwd });
      expect({ runner: runner === 0, evidence: code === 0 }, stderr).toEqual({
        runner: what === "a pass",
        evidence: what === "a pass",
      });
      // The report was read, and not merely refused.
      if (what === "a failure") expect([runner, JSON.parse(stdout)[0].failed_gates]).toEqual([1, ["none-failed"]]);
    },
  );
});

// Every failure of a test is waived, so only what is known of the crash can stop the pass.
const WAIVING = {
  policy: "p",
  gates: ["failed", "broken"].map((status) => ({ id: status, metric: `totals.${status}`, max: 0 })),
  waivers: [{ where: "test.status != 'passed'", reason: "Known", until: "2099-01-01" }],
};

describe.each(RUNNERS.filter(({ crashes }) => crashes))("$name, under `evidence run`", (runner) => {
  const { name, command, cases, crashes, isMissing } = runner;
  const judged = async (files) => {
    const checks = [{ id: "unit", run: `${command} ${flagsOf(name)}`, reports: "reports/" }];
    const cwd = scratch({
      ...cases["a failure"],
      ...files,
      "reports/": "",
      "evidence.policy.yaml": JSON.stringify(WAIVING),
      "evidence.checks.yaml": JSON.stringify({ checks }),
    });
    const { stdout } = await evidence(["run", "--json"], { cwd });
    return JSON.parse(stdout)[0];
  };

  test.skipIf(isMissing)("a known failure passes", async () => {
    const { result, gates } = await judged({});
    expect([result, gates.at(-1).actual]).toEqual(["pass", "fail"]);
  });

  test.skipIf(isMissing).each(Object.keys(crashes))("with %s beside it, the check does not", async (what) => {
    const { failed_gates, errored_gates } = await judged(crashes[what]);
    expect([...failed_gates, ...errored_gates]).toContain("check.unit");
  });
});
