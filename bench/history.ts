// A full history with known flaky tests. It gives two commands: one asks for all that it holds, one for none of it.

import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Verdict } from "@evidence/core";
import { sum } from "@evidence/core/internal";
import { folderStore, recordRun } from "@evidence/history";
import { importReports } from "@evidence/import";
import { BIN, commit } from "./project";
import type { Contender } from "./race";
import { casesOf, writeJunit } from "./workloads";

const TESTS = 10_000;
const COMMITS = 100;
const RUNS_PER_COMMIT = 2;

/** `megabytes` is the history's size on disk. */
export async function fullHistory(cwd: string): Promise<{ contenders: [Contender, Contender]; megabytes: number }> {
  writeJunit(casesOf(TESTS), join(cwd, "reports"));
  const facts = await (await importReports(["reports"], { cwd, env: {} })).facts();
  const passing = facts.tests.filter(({ status }) => status === "passed");
  const [folder, single] = [join(cwd, "history"), join(cwd, "single")];

  for (let number = 0; number < COMMITS; number++) {
    const place = { job: "bench", commit: commit(cwd) };
    for (let turn = 0; turn < RUNS_PER_COMMIT; turn++) {
      // Each commit lacks another test and has another flaky one, and no two runs take the same times.
      const tests = facts.tests
        .filter((test) => test !== passing[COMMITS + number])
        .map((test, index) => ({
          ...test,
          status: test === passing[number] && turn === 0 ? ("failed" as const) : test.status,
          duration_ms: (test.duration_ms ?? 0) + ((index * (number + 1) * (turn + 7)) % 97),
        }));
      // Recording reads the folder first, so the runs are recorded apart and copied together.
      await recordRun(folderStore(single), { ...facts, tests }, place);
      cpSync(single, folder, { recursive: true });
      rmSync(single, { recursive: true });
    }
  }
  commit(cwd);

  const verdictOn = (name: string, gates: object[], expected: number[], flags: string[]): Contender => {
    const withIds = gates.map((gate, index) => ({ id: `gate-${index}`, ...gate, max: 0 }));
    writeFileSync(join(cwd, `${name}.yaml`), JSON.stringify({ policy: name, gates: withIds }));
    return {
      args: [BIN, "verdict", "reports", "--exit-code", "1", "--policy", `${name}.yaml`, "--json", ...flags],
      check(output) {
        const [verdict]: Verdict[] = JSON.parse(output);
        assert.deepEqual(
          verdict?.gates.slice(0, gates.length).map(({ actual }) => actual),
          expected,
        );
      },
    };
  };
  const everyTest = (where: string) => ({ metric: "totals.passed", where });
  const gates = [{ metric: "history.flaky_tests" }, everyTest("test.history.runs < 200"), { metric: "changes.fixed" }];
  const flags = ["--history", "history", "--job", "bench", "--base", "HEAD~1"];
  return {
    contenders: [
      verdictOn("with", gates, [COMMITS, COMMITS, 0], flags),
      verdictOn("without", [everyTest("test.duration_ms > 0")], [passing.length], []),
    ],
    megabytes: sum(readdirSync(folder).map((name) => statSync(join(folder, name)).size)) / 1e6,
  };
}
