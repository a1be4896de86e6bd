// A clone with an agent's work on a branch, which the stop hook has passed once.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Contender } from "./race";

const BIN = join(import.meta.dirname, "../packages/cli/dist/bin.cjs");

export function judgedWork(cwd: string, files: number): Contender {
  const git = (...args: string[]) => execFileSync("git", args, { cwd, stdio: "pipe" });
  const commit = () => {
    git("add", "--all");
    git("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "work");
  };
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  const edit = (from: number, to: number, value: number) => {
    for (let file = from; file < to; file++)
      write(`src/part${Math.floor(file / 20)}/file${file}.js`, `export const value${file} = ${value};\n`);
  };
  git("init", "--quiet", "--initial-branch=main");
  write("evidence.checks.yaml", "checks: [{id: build, run: 'true'}]\n");
  edit(0, files, 1);
  // git reads a file again each time if it is as new as the index, which in a real clone none is.
  execFileSync("sleep", ["1"]);
  commit();
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  git("switch", "--quiet", "--create", "work");
  edit(0, 4, 2);
  commit();
  edit(4, 8, 2);
  write("src/new.js", "export {};\n");

  const [args, input] = [[BIN, "hook", "claude"], '{"session_id": "bench"}'];
  const check = (output: string) => assert.equal(output, "{}\n");
  check(execFileSync(process.execPath, args, { cwd, input, encoding: "utf8" }));
  const judgedAt = () => statSync(join(cwd, ".evidence/run.evidence")).mtimeMs;
  const first = judgedAt();
  return {
    args,
    input,
    check(output) {
      check(output);
      assert.equal(judgedAt(), first, "the checks were run again");
    },
  };
}
