// A project under what `init --pull-request` writes, with a change and a recorded baseline: the gate, its tests
// alone, and the steps of the Action that are ours.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { BIN, commit, git, write } from "./project";
import type { Contender } from "./race";

const RECORDED_AND_PASSED = /Baseline: the run recorded for.*^PASS /ms;

/** Each module has a file of tests, which Node runs in a process of its own. No test loads the `otherFiles`. */
export function gatedProject(
  cwd: string,
  modules: number,
  testsEach: number,
  otherFiles: number,
): [gate: Contender, alone: Contender, action: Contender] {
  const env = { ...process.env, CI: undefined };
  const evidence = (...args: string[]) => execFileSync(process.execPath, [BIN, ...args], { cwd, env, stdio: "pipe" });
  const writeLines = (path: string, lines: string[]) => write(cwd, path, `${lines.join("\n")}\n`);
  const numbers = Array.from({ length: testsEach }, (_, number) => number);
  writeLines("package.json", [JSON.stringify({ type: "module", scripts: { test: "node --test" } })]);
  for (let module = 0; module < modules; module++) {
    writeLines(
      `src/part${module}.js`,
      numbers.map((n) => `export function add${n}(value) {\n  return value + ${n};\n}`),
    );
    writeLines(`test/part${module}.test.js`, [
      'import assert from "node:assert/strict";',
      'import { test } from "node:test";',
      `import * as part from "../src/part${module}.js";`,
      ...numbers.map((n) => `test("part ${module} adds ${n}", () => assert.equal(part.add${n}(1), ${n + 1}));`),
    ]);
  }
  for (let file = 0; file < otherFiles; file++)
    writeLines(`lib/part${Math.floor(file / 20)}/file${file}.js`, [`export const value = ${file};`]);
  commit(cwd, ".");
  evidence("init", "--pull-request");
  commit(cwd, ".");
  evidence("run", "--record");
  git(cwd, "switch", "--quiet", "--create", "change");
  for (let module = 0; module < Math.min(modules, 5); module++)
    appendFileSync(join(cwd, `src/part${module}.js`), `export const NAME = "part ${module}";\n`);
  commit(cwd, ".");

  const { checks }: { checks: { id: string; run: string }[] } = parse(
    readFileSync(join(cwd, "evidence.checks.yaml"), "utf8"),
  );
  const tests = modules * testsEach;
  return [
    {
      args: [BIN, "run", "--base", "main"],
      check: (output) => assert.match(output, RECORDED_AND_PASSED),
    },
    {
      program: "sh",
      args: ["-c", checks.find(({ id }) => id === "test")?.run ?? "false"],
      check: (output) => assert.match(output, new RegExp(`pass ${tests}$`, "m")),
    },
    actionOn(cwd),
  ];
}

/** As on a push to the branch, in a clone whose cache has the run of main. */
function actionOn(remote: string): Contender {
  const [clone, runner] = [`${remote}-clone`, `${remote}-runner`];
  git(remote, "clone", "--quiet", "--branch=main", remote, clone);
  mkdirSync(runner);
  writeFileSync(join(runner, "event.json"), JSON.stringify({ repository: { default_branch: "main" } }));
  const args = ["-c", 'cd "$1" && node "$0" ci prepare && node "$0" ci judge', BIN, clone];
  const env = {
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: "push",
    GITHUB_EVENT_PATH: join(runner, "event.json"),
    GITHUB_JOB: "gate",
    RUNNER_TEMP: runner,
    EVIDENCE_CHECKS: "evidence.checks.yaml",
  };
  execFileSync("sh", args, { env: { ...process.env, ...env, GITHUB_REF: "refs/heads/main" }, stdio: "pipe" });
  git(clone, "switch", "--quiet", "change");
  return {
    program: "sh",
    args,
    env: { ...env, GITHUB_REF: "refs/heads/change" },
    check: (output) => assert.match(output, RECORDED_AND_PASSED),
  };
}
