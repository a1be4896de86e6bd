// Judges generated runs beside the peers, checks every answer, and prints ratios of medians against their targets.
// Words on the command line choose groups of rows, as in `tsx bench/verdict.ts formats packs`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { besideDiffCover, changedLines, newFindings } from "./change";
import { monorepo } from "./components";
import { allureOn, emptyScript, junitparserOn, oursOn, plainReaderOn, withWaivers } from "./contenders";
import { writeAllure, writeCucumber, writeJest, writeSurefire, writeTrx } from "./format-workloads";
import { gatedProject } from "./gate";
import { fullHistory } from "./history";
import { judgedWork } from "./hook";
import { mutatedProject } from "./mutants";
import { packRows } from "./packs";
import { installAllure, installDiffCover, installJunitparser, nodeForBothSides } from "./peer";
import { type Contender, type Figures, race } from "./race";
import { scannedLines } from "./scan";
import { type Case, casesOf, totalsOf, writeJunit, writePack } from "./workloads";

const node = nodeForBothSides();
const allure = installAllure(node);
const junitparser = installJunitparser();

function row(
  work: string,
  us: Figures,
  against: string,
  them: Figures,
  target: number,
  key: keyof Figures = "seconds",
) {
  const shown = (figures: Figures) =>
    key === "megabytes" ? `${figures[key].toFixed(0)} MB` : `${figures[key].toFixed(2)} s`;
  const ratio = us[key] / them[key];
  if (!(ratio <= target)) process.exitCode = 1;
  console.log(
    `| ${work} | ${shown(us)} | ${against} | ${shown(them)} | ${ratio.toFixed(2)} | ${target}${ratio <= target ? "" : " (missed)"} |`,
  );
}

function pairRow(
  work: string,
  against: string,
  target: number,
  pair: [Contender, Contender],
  cwd: string,
  rounds = 3,
): void {
  const [us, them] = race(node, pair, rounds, cwd);
  row(work, us, against, them, target);
}

/** Writes a run, and gives its path and its totals. */
async function written(cwd: string, name: string, count: number, write: (cases: Case[], path: string) => unknown) {
  const cases = casesOf(count);
  await write(cases, join(cwd, name));
  return { input: join(cwd, name), ...totalsOf(cases) };
}

const GROUPS: Record<string, (cwd: string) => unknown> = {
  async junit(cwd) {
    const ten = await written(cwd, "ten", 10, writeJunit);
    const [tiny, tinyAllure, empty] = race(node, [oursOn(ten), allureOn(ten, allure), emptyScript(cwd)], 11, cwd);
    row("10 JUnit tests", tiny, "Allure", tinyAllure, 0.33);
    row("10 JUnit tests", tiny, "an empty Node script", empty, 1.5);

    const run = await written(cwd, "large", 100_000, writeJunit);
    const [large, ofAllure, counting] = race(
      node,
      [oursOn(run), allureOn(run, allure), junitparserOn(run, junitparser)],
      3,
      cwd,
    );
    row("100,000 JUnit tests", large, "Allure", ofAllure, 0.25);
    row("100,000 JUnit tests", large, "junitparser counting them", counting, 1);
    row("100,000 JUnit tests, peak memory", large, "Allure", ofAllure, 0.2, "megabytes");

    const [huge] = race(node, [oursOn(await written(cwd, "huge", 1_000_000, writeJunit))], 1, cwd);
    row(`1,000,000 JUnit tests (${huge.megabytes.toFixed(0)} MB)`, huge, "our 100,000", large, 12);
  },

  async formats(cwd) {
    const junit = oursOn(await written(cwd, "junit", 100_000, writeJunit));
    const formats = [
      ["TRX", writeTrx, 1.75],
      ["Jest JSON", writeJest, 2],
      ["Cucumber JSON", writeCucumber, 3],
      ["one Surefire file a class", writeSurefire, 2.5],
      ["Allure results", writeAllure, 7],
    ] as const;
    for (const [name, write, target] of formats) {
      const folder = mkdtempSync(join(cwd, "empty-"));
      const run = await written(cwd, name, 100_000, write);
      pairRow(`100,000 tests in ${name}`, "JUnit", target, [oursOn(run), junit], folder);
      rmSync(run.input, { recursive: true });
    }
  },

  waivers: (cwd) => pairRow("10,000 failures with 300 glob waivers", "no waivers", 2, withWaivers(cwd), cwd),

  async pack(cwd) {
    const run = await written(cwd, "small.evidence", 10_000, writePack);
    const [pack, plain] = race(node, [oursOn(run), plainReaderOn(run)], 3, cwd);
    row("Sealed pack of 10,000 tests", pack, "fflate and `yaml` alone", plain, 0.3);
    const [large] = race(node, [oursOn(await written(cwd, "large.evidence", 100_000, writePack))], 1, cwd);
    row("Sealed pack of 100,000 tests", large, "our 10,000", pack, 12);
    row("Sealed pack of 100,000 tests, peak memory", large, "1 GB", { ...large, megabytes: 1000 }, 1, "megabytes");
  },

  async packs(cwd) {
    for (const { work, against, target, contenders } of await packRows(cwd))
      pairRow(work, against, target, contenders, cwd, 1);
  },

  lines: (cwd) =>
    pairRow("2,000 changed files, 1,000,000 lines of coverage", "reading the reports", 2, changedLines(cwd), cwd),
  "diff-cover"(cwd) {
    const diffCover = installDiffCover();
    for (const [files, target, rounds] of [
      [3, 1, 11],
      [2000, 0.5, 3],
    ] as const) {
      const folder = mkdtempSync(join(cwd, "change-"));
      const [us, them] = race(node, besideDiffCover(folder, files, diffCover), rounds, folder);
      row(`Coverage of ${files.toLocaleString("en")} changed files, wall time`, us, "diff-cover", them, target, "wall");
    }
  },
  findings: (cwd) => pairRow("50,000 findings against a baseline", "reading the reports", 2, newFindings(cwd), cwd),
  scan: (cwd) => pairRow("100,000 added lines scanned for secrets", "an `absent` check", 5, scannedLines(cwd), cwd),

  gate(cwd) {
    for (const [modules, testsEach] of [
      [2, 5],
      [100, 100],
    ] as const) {
      const folder = mkdtempSync(join(cwd, "project-"));
      const [gate, alone] = race(node, gatedProject(folder, modules, testsEach), 3, folder);
      const work = `\`run\` of ${(modules * testsEach).toLocaleString("en")} tests under \`init\`'s policy, wall time`;
      const allowed = `1.15 times the tests' own ${alone.wall.toFixed(2)} s, and a second`;
      row(work, gate, allowed, { ...alone, wall: 1.15 * alone.wall + 1 }, 1, "wall");
    }
  },

  hook(cwd) {
    for (const files of [10, 20_000]) {
      const folder = mkdtempSync(join(cwd, "project-"));
      const nothing = emptyScript(folder);
      const [hook, empty] = race(node, [judgedWork(folder, files), nothing], 15, folder);
      const work = `An agent's hook on a tree that it has judged, ${files.toLocaleString("en")} files, wall time`;
      row(work, hook, "an empty Node script", empty, 5, "wall");
    }
  },

  mutants(cwd) {
    for (const runner of ["vitest", "jest"] as const) {
      const folder = mkdtempSync(join(cwd, "project-"));
      const [ours, reused, stryker] = race(node, mutatedProject(folder, node, runner), 3, folder);
      const alone = { ...ours, wall: ours.wall - reused.wall };
      row(
        `Mutants of three new functions under ${runner}, wall time`,
        alone,
        "Stryker on the same lines",
        stryker,
        0.5,
        "wall",
      );
    }
  },

  components(cwd) {
    const [whole, partial, none] = race(node, monorepo(cwd, node), 3, cwd);
    row("100,000 tests in 500 components, with five gates for each", whole, "no components", none, 1.5);
    row("The same, with 499 components carried", partial, "no components", none, 1.5);
  },

  async history(cwd) {
    const { contenders, megabytes } = await fullHistory(cwd);
    pairRow(`10,000 tests with 200 runs of history (${megabytes.toFixed(0)} MB)`, "no history", 4, contenders, cwd);
  },
};

const nodeVersion = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
console.log(
  `Node ${nodeVersion}, Allure ${allure.version}, junitparser ${junitparser.version}, ${cpus().length} × ${cpus()[0]?.model}\n`,
);
console.log("| Work | evidence | Against | Its figure | Ratio | At most |\n| --- | --- | --- | --- | --- | --- |");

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
