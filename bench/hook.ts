// A clone with an agent's work on a branch, which the stop hook has passed once.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { BIN, commit, git, write } from "./project";
import type { Contender } from "./race";

export function judgedWork(cwd: string, files: number): Contender {
  const edit = (from: number, to: number, value: number) => {
    for (let file = from; file < to; file++)
      write(cwd, `src/part${Math.floor(file / 20)}/file${file}.js`, `export const value${file} = ${value};\n`);
  };
  write(cwd, "evidence.checks.yaml", "checks: [{id: build, run: 'true'}]\n");
  edit(0, files, 1);
  // git reads a file again each time if it is as new as the index, which in a real clone none is.
  execFileSync("sleep", ["1"]);
  commit(cwd, ".");
  git(cwd, "update-ref", "refs/remotes/origin/main", "HEAD");
  git(cwd, "switch", "--quiet", "--create", "work");
  edit(0, 4, 2);
  commit(cwd, ".");
  edit(4, 8, 2);
  write(cwd, "src/new.js", "export {};\n");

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
