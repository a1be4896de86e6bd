// The commands that are raced on a generated run, each with a check of its answer.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Verdict } from "@evidence/core";
import { BIN } from "./project";
import type { Contender } from "./race";
import { casesOf, type Totals, writeJunit } from "./workloads";

type Run = Totals & { input: string };

function actualsIn(output: string) {
  const [verdict]: Verdict[] = JSON.parse(output);
  return verdict?.gates.map(({ actual }) => actual) ?? [];
}

export const oursOn = ({ input, tests, skipped, failed, broken }: Run): Contender => ({
  args: [BIN, "verdict", input, ...(input.endsWith(".evidence") ? [] : ["--exit-code", "1"]), "--json"],
  check(output) {
    // Some formats do not tell a broken test from a failed one.
    const [ran, ofFailed, ofBroken] = actualsIn(output).map(Number);
    assert.deepEqual([ran, (ofFailed ?? 0) + (ofBroken ?? 0)], [tests - skipped, failed + broken]);
  },
});

export const libraryOn = (run: Run): Contender => ({
  ...oursOn(run),
  args: [join(import.meta.dirname, "library.js"), join(BIN, "../index.js"), run.input],
});

export const oursWith = (run: Run, ...flags: string[]): Contender => ({
  ...oursOn(run),
  args: [...oursOn(run).args, ...flags],
});

/** Signs a verdict on the pack, and gives the command that verifies it. */
export function verifying({ input }: Run, cwd: string): Contender {
  spawnSync(process.execPath, [BIN, "keygen", "-o", "ci"], { cwd });
  writeFileSync(join(cwd, "ran.yaml"), "{policy: ran, gates: [{id: ran, metric: totals.tests, min: 1}]}");
  spawnSync(process.execPath, [BIN, "verdict", input, "-p", "ran.yaml", "--sign", "ci.key"], { cwd });
  return {
    args: [BIN, "verify", "ran.receipt.json", "--key", "ci.pub", "--pack", input, "-p", "ran.yaml"],
    check: (output) => assert.match(output, /^ok +replay .*^AUTHENTIC/ms),
  };
}

// It prints a count only for a rule that fails, so one rule is set just out of reach.
export const allureOn = (
  { input, tests, failed, broken }: Run,
  { node, script }: { node: string; script: string },
): Contender => ({
  program: node,
  args: [script, "quality-gate", input, "--max-failures", "0", "--min-tests-count", String(tests + 1)],
  check(output) {
    const text = stripVTControlCharacters(output);
    assert.match(text, new RegExp(`total number of tests ${tests} `));
    assert.equal(Number(/number of failed tests (\d+)/.exec(text)?.[1] ?? 0), failed + broken);
  },
});

export const junitparserOn = ({ input, tests, passed }: Run, { python }: { python: string }): Contender => ({
  program: python,
  args: [join(import.meta.dirname, "count.py"), input],
  check: (output) => assert.equal(output, `${tests} ${passed}\n`),
});

export const plainReaderOn = ({ input, failed }: Run): Contender => ({
  args: [join(import.meta.dirname, "plain-reader.js"), input],
  check: (output) => assert.equal(output, `${failed} failed\n`),
});

export function emptyScript(cwd: string): Contender {
  writeFileSync(join(cwd, "empty.cjs"), "");
  return { args: ["empty.cjs"], check: (output) => assert.equal(output, "") };
}

/** Each waiver covers one test. */
export function withWaivers(cwd: string): [Contender, Contender] {
  const failures = 10_000;
  writeJunit(
    casesOf(failures).map((one) => ({ ...one, status: "failed" })),
    join(cwd, "reports"),
  );
  const judging = (count: number): Contender => {
    const waivers = Array.from({ length: count }, (_, index) => ({
      tests: `*Suite* > ships parcel ${index} *`,
      reason: "known",
      until: "2999-01-01",
    }));
    const gates = [{ id: "failed", metric: "totals.failed", max: 0 }];
    writeFileSync(join(cwd, `${count}.yaml`), JSON.stringify({ policy: "p", gates, ...(count > 0 && { waivers }) }));
    return {
      args: [BIN, "verdict", "reports", "--exit-code", "1", "--policy", `${count}.yaml`, "--json"],
      check: (output) => assert.equal(actualsIn(output)[0], failures - count),
    };
  };
  return [judging(300), judging(0)];
}
