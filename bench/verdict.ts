// Judges generated runs beside the peers, checks every answer, and prints ratios of best times against their targets.
// Words on the command line choose groups of rows, as in `tsx bench/verdict.ts formats packs`.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { besideDiffCover, changedLines, coverageShards, newFindings } from "./change";
import { monorepo } from "./components";
import {
  allureOn,
  emptyScript,
  junitparserOn,
  libraryOn,
  oursOn,
  oursWith,
  plainReaderOn,
  verifying,
  withWaivers,
} from "./contenders";
import { writeAllure, writeCucumber, writeJest, writeSurefire, writeTrx } from "./format-workloads";
import { gatedProject } from "./gate";
import { fullHistory } from "./history";
import { judgedWork } from "./hook";
import { mutatedProject } from "./mutants";
import { packRows } from "./packs";
import { bothNodes, installAllure, installDiffCover, installJunitparser } from "./peer";
import { scannedLines } from "./scan";
import { Table } from "./table";
import { type Case, casesOf, totalsOf, writeJunit, writePack } from "./workloads";

const [oldest, recent] = bothNodes();
const allure = installAllure(recent);
const junitparser = installJunitparser();
console.log(`Allure ${allure.version}, junitparser ${junitparser.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
const table = new Table([oldest, recent]);

const counted = (number: number) => number.toLocaleString("en");
const folderIn = (cwd: string) => mkdtempSync(join(cwd, "folder-"));

/** Writes a run, and gives its path and its totals. */
async function written(cwd: string, name: string, count: number, write: (cases: Case[], path: string) => unknown) {
  const cases = casesOf(count);
  await write(cases, join(cwd, name));
  return { input: join(cwd, name), ...totalsOf(cases) };
}

const GROUPS: Record<string, (cwd: string) => unknown> = {
  async start(cwd) {
    const run = await written(cwd, "ten", 10, writeJunit);
    const work = "10 JUnit tests";
    table.race([oursOn(run), allureOn(run, allure), emptyScript(cwd), libraryOn(run)], 11, cwd, [
      { work, against: "Allure", target: 0.33, figures: ([us, them]) => [us.seconds, them.seconds] },
      { work, against: "an empty Node script", target: 1.5, figures: ([us, , none]) => [us.seconds, none.seconds] },
      {
        work: `${work}, through the library`,
        against: "the command",
        target: 1.5,
        figures: ([us, , , library]) => [library.seconds, us.seconds],
      },
    ]);
  },

  async junit(cwd) {
    const run = await written(cwd, "large", 100_000, writeJunit);
    const work = "100,000 JUnit tests";
    table.race([oursOn(run), allureOn(run, allure), junitparserOn(run, junitparser), libraryOn(run)], 7, cwd, [
      {
        work,
        against: "junitparser, only counting",
        target: 1.5,
        figures: ([us, , them]) => [us.seconds, them.seconds],
      },
      { work, against: "Allure", target: 0.14, figures: ([us, them]) => [us.seconds, them.seconds] },
      {
        work: `${work}, peak memory`,
        against: "Allure",
        target: 0.33,
        unit: "MB",
        figures: ([us, them]) => [us.megabytes, them.megabytes],
      },
      {
        work: `${work}, through the library`,
        against: "the command",
        target: 1.2,
        figures: ([us, , , library]) => [library.seconds, us.seconds],
      },
    ]);
    table.pair(`${work}, with the page`, "without", 4, [oursWith(run, "--report", "html=page.html"), oursOn(run)], cwd);
    const huge = await written(cwd, "huge", 1_000_000, writeJunit);
    table.race([oursOn(huge), oursOn(run), { ...oursOn(huge), env: { EVIDENCE_THREADS: "1" } }], 2, cwd, [
      {
        work: "1,000,000 JUnit tests",
        against: "our 100,000",
        target: 12,
        figures: ([us, small]) => [us.seconds, small.seconds],
      },
      {
        work: "1,000,000 JUnit tests",
        against: "one thread",
        target: 0.9,
        figures: ([us, , one]) => [us.seconds, one.seconds],
      },
    ]);
  },

  async formats(cwd) {
    const junit = oursOn(await written(cwd, "junit", 100_000, writeJunit));
    const formats = [
      ["TRX", writeTrx, 1.75],
      ["Jest JSON", writeJest, 2],
      ["Cucumber JSON", writeCucumber, 3],
      ["one Surefire file a class", writeSurefire, 2.5],
      ["Allure results", writeAllure, 4],
    ] as const;
    for (const [name, write, target] of formats) {
      const run = await written(cwd, name, 100_000, write);
      table.pair(`100,000 tests in ${name}`, "JUnit", target, [oursOn(run), junit], folderIn(cwd));
      rmSync(run.input, { recursive: true });
    }
  },

  shards: (cwd) => table.pair("4,000,000 lines of coverage in 16 shards", "one thread", 0.75, coverageShards(cwd), cwd),
  waivers: (cwd) => table.pair("10,000 failures with 300 glob waivers", "no waivers", 2, withWaivers(cwd), cwd),

  async pack(cwd) {
    const run = await written(cwd, "small.evidence", 10_000, writePack);
    table.race([oursOn(run), plainReaderOn(run), verifying(run, cwd)], 3, cwd, [
      {
        work: "Sealed pack of 10,000 tests",
        against: "fflate and `yaml` alone",
        target: 0.3,
        figures: ([us, them]) => [us.seconds, them.seconds],
      },
      {
        work: "`verify` of a receipt and that pack",
        against: "judging it",
        target: 1.5,
        figures: ([us, , verify]) => [verify.seconds, us.seconds],
      },
    ]);
    const large = await written(cwd, "large.evidence", 100_000, writePack);
    const work = "Sealed pack of 100,000 tests";
    table.race([oursOn(large), oursOn(run)], 1, cwd, [
      { work, against: "our 10,000", target: 12, figures: ([us, small]) => [us.seconds, small.seconds] },
      { work: `${work}, peak memory`, against: "1 GB", target: 1, unit: "MB", figures: ([us]) => [us.megabytes, 1000] },
    ]);
  },

  async packs(cwd) {
    for (const { work, against, target, contenders, rounds } of await packRows(cwd))
      table.pair(work, against, target, contenders, cwd, rounds);
  },

  lines: (cwd) =>
    table.pair("2,000 changed files, 1,000,000 lines of coverage", "reading the reports", 2, changedLines(cwd), cwd),
  "diff-cover"(cwd) {
    const diffCover = installDiffCover();
    for (const [files, target, rounds] of [
      [3, 1, 11],
      [2000, 0.5, 3],
    ] as const) {
      const folder = folderIn(cwd);
      const work = `Coverage of ${counted(files)} changed files`;
      table.pair(work, "diff-cover", target, besideDiffCover(folder, files, diffCover), folder, rounds);
    }
  },
  findings: (cwd) => table.pair("50,000 findings against a baseline", "reading the reports", 2, newFindings(cwd), cwd),
  scan: (cwd) => table.pair("100,000 added lines scanned for secrets", "an `absent` check", 5, scannedLines(cwd), cwd),

  gate(cwd) {
    for (const [modules, testsEach, files, rounds] of [
      [2, 5, 0, 5],
      [2, 5, 20_000, 5],
      [100, 100, 0, 3],
    ] as const) {
      const folder = folderIn(cwd);
      const tests = `${counted(modules * testsEach)} tests${files > 0 ? ` among ${counted(files)} files` : ""}`;
      table.race(gatedProject(folder, modules, testsEach, files), rounds, folder, [
        {
          work: `\`run\` of ${tests} under \`init\`'s policy`,
          against: "1.15 times the tests alone, and a second",
          target: 1,
          figures: ([gate, alone]) => [gate.seconds, 1.15 * alone.seconds + 1],
        },
        {
          work: `The Action's steps on ${tests}`,
          against: "that `run`, and a second",
          target: 1,
          figures: ([gate, , action]) => [action.seconds, gate.seconds + 1],
        },
      ]);
    }
  },

  hook(cwd) {
    for (const files of [10, 20_000]) {
      const folder = folderIn(cwd);
      const nothing = emptyScript(folder);
      const work = `An agent's hook on a tree that it has judged, ${counted(files)} files`;
      table.pair(work, "an empty Node script", 5, [judgedWork(folder, files), nothing], folder, 15);
    }
  },

  mutants(cwd) {
    for (const runner of ["vitest", "jest"] as const) {
      const folder = folderIn(cwd);
      table.race(mutatedProject(folder, recent, runner), 1, folder, [
        {
          work: `Mutants of three new functions under ${runner}`,
          against: "Stryker on the same lines",
          target: 0.5,
          figures: ([ours, reused, stryker]) => [ours.seconds - reused.seconds, stryker.seconds],
        },
      ]);
    }
  },

  components(cwd) {
    const against = "no components";
    table.race(monorepo(cwd, recent), 3, cwd, [
      {
        work: "100,000 tests in 500 components, with five gates for each",
        against,
        target: 1.5,
        figures: ([whole, , none]) => [whole.seconds, none.seconds],
      },
      {
        work: "The same, with 499 components carried",
        against,
        target: 1.5,
        figures: ([, partial, none]) => [partial.seconds, none.seconds],
      },
    ]);
  },

  async history(cwd) {
    const { contenders, megabytes } = await fullHistory(cwd);
    table.pair(`10,000 tests with 200 runs of history (${megabytes.toFixed(0)} MB)`, "no history", 4, contenders, cwd);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS)) {
  const group = GROUPS[name];
  assert(group, `The groups are ${Object.keys(GROUPS).join(", ")}.`);
  const cwd = mkdtempSync(join(tmpdir(), "evidence-bench-"));
  try {
    await group(cwd);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
