// Writing, merging and sealing packs, each against judging the same tests without that work.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Verdict } from "@evidence/core";
import { unzipSync } from "fflate";
import { BIN, write } from "./project";
import type { Contender } from "./race";
import { type Case, casesOf, totalsOf, writeJunit, writePack } from "./workloads";

const MANY_TESTS = 100_000;
const PACKS = 200;
const TESTS_PER_PACK = 50;

interface Row {
  work: string;
  against: string;
  target: number;
  contenders: [Contender, Contender];
  rounds?: number;
}

function verdictOn(cases: readonly Case[], inputs: string[]): Contender {
  const { tests, skipped, failed, broken } = totalsOf(cases);
  return {
    args: [BIN, "verdict", ...inputs, "--json"],
    check(output) {
      const [verdict]: Verdict[] = JSON.parse(output);
      assert.deepEqual(
        verdict?.gates.slice(0, 4).map(({ actual }) => actual),
        [tests - skipped, failed, broken, 0],
      );
    },
  };
}

function keeping(cwd: string): Row["contenders"] {
  const cases = casesOf(MANY_TESTS);
  writeJunit(cases, join(cwd, "reports"));
  const judging = verdictOn(cases, ["reports", "--exit-code", "1", "--pack", "kept.evidence"]);
  function check(output: string): void {
    judging.check(output);
    let results = 0;
    unzipSync(readFileSync(join(cwd, "kept.evidence")), {
      filter({ name }) {
        if (name.endsWith("/result.yaml")) results++;
        return false;
      },
    });
    assert.equal(results, cases.length);
  }
  return [{ ...judging, check }, verdictOn(cases, ["reports", "--exit-code", "1"])];
}

async function merging(cwd: string): Promise<Row["contenders"]> {
  const cases = casesOf(PACKS * TESTS_PER_PACK);
  const shards = Array.from({ length: PACKS }, (_, index) => `shards/${index}.evidence`);
  for (const [index, shard] of shards.entries()) {
    await writePack(cases.slice(index * TESTS_PER_PACK, (index + 1) * TESTS_PER_PACK), join(cwd, shard));
  }
  await writePack(cases, join(cwd, "whole.evidence"));
  return [verdictOn(cases, shards), verdictOn(cases, ["whole.evidence"])];
}

async function sealing(cwd: string, tests: number): Promise<Row["contenders"]> {
  const cases = casesOf(tests);
  const [sealed, live] = [join(cwd, `sealed-${tests}.evidence`), join(cwd, `live-${tests}.evidence`)];
  await writePack(cases, sealed);
  const finalize: Contender = {
    args: [BIN, "finalize", live, "--json"],
    before() {
      rmSync(live, { recursive: true, force: true });
      for (const [path, bytes] of Object.entries(unzipSync(readFileSync(sealed)))) write(live, path, bytes);
      const run = join(live, "run.yaml");
      writeFileSync(run, readFileSync(run, "utf8").replace("status: finalized", "status: running"));
    },
    check: (output) => assert.deepEqual(JSON.parse(output).totals, totalsOf(cases)),
  };
  return [finalize, verdictOn(cases, [sealed])];
}

/** Writes the inputs into `cwd`, where the contenders must run. */
export async function packRows(cwd: string): Promise<Row[]> {
  return [
    { work: "100,000 JUnit tests with `--pack`", against: "without", target: 2.5, contenders: keeping(cwd) },
    { work: "200 packs of 50 tests", against: "the same tests in one", target: 2, contenders: await merging(cwd) },
    {
      work: "`finalize` of 10,000 tests",
      against: "judging that pack",
      target: 3,
      contenders: await sealing(cwd, 10_000),
    },
    {
      work: "`finalize` of 100,000 tests",
      against: "judging that pack",
      target: 3,
      contenders: await sealing(cwd, MANY_TESTS),
      rounds: 1,
    },
  ];
}
