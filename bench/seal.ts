// Seals and merges with the built CLI: a 3 GiB video must take little memory, and many tests linear time.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { yamlText } from "@evidence/pack/internal";
import { BIN } from "./project";
import { race, type Figures as WallFigures } from "./race";

type Figures = WallFigures & { cpuSeconds: number };

const VIDEO_MIB = 3 * 1024;
const MOST_MEGABYTES = 300;
const [FEW, MANY] = [10_000, 100_000];
/** Quadratic work would make a test ten times as dear in the larger run. */
const MOST_GROWTH = 2;
/** Growth is judged by processor time: waiting for the disk to delete files varies too much. */
const CPU_PROBE =
  'data:text/javascript,process.on("exit", () => console.error("cpu", JSON.stringify(process.cpuUsage())))';

/** Each result needs a hash spliced in to be sealed, and an environment to be merged. */
function writeLivePack(path: string, runId: string, tests: number): void {
  for (let number = 0; number < tests; number++) {
    const test = `${runId}-${number}`;
    const folder = join(path, "tests", test);
    const steps = [{ id: "check", ordinal: 1, status: "passed" }];
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "test.md"), `# Test ${number}\n`);
    const result = { evidence: "0.1", test, status: "passed", definition: { path: "test.md" }, steps };
    writeFileSync(join(folder, "result.yaml"), yamlText(result));
  }
  const run = { run_id: runId, title: "Bench", status: "running", started: "2020-01-01T00:00:00Z" };
  writeFileSync(join(path, "run.yaml"), yamlText({ evidence: "0.1", ...run, environment: { shard: runId } }));
}

function measure(tests: number, videoMib: number): Record<string, Figures> {
  const cwd = mkdtempSync(join(tmpdir(), "evidence-bench-"));
  function timed(command: string, says: string): Figures {
    let cpuSeconds = Number.NaN;
    function check(output: string): void {
      assert(output.includes(says), output);
      const { user, system }: NodeJS.CpuUsage = JSON.parse(output.slice(output.lastIndexOf("cpu ") + 4));
      cpuSeconds = (user + system) / 1e6;
    }
    const [figures] = race(
      process.execPath,
      [{ args: ["--import", CPU_PROBE, BIN, ...command.split(" ")], check }],
      1,
      cwd,
    );
    assert(figures);
    return { ...figures, cpuSeconds };
  }
  try {
    writeLivePack(join(cwd, "a"), "a", tests);
    writeLivePack(join(cwd, "b"), "b", 1);
    const noise = randomBytes(2 ** 20);
    for (let mib = 0; mib < videoMib; mib++) appendFileSync(join(cwd, "a/tests/a-0/video.mp4"), noise);
    timed("finalize b", "1 passed");
    const merged = `Merged ${tests + 1} tests`;
    const figures = {
      finalize: timed("finalize a", `${tests} passed`),
      merge: timed("merge a b --run-id m -o live", merged),
      "merge --finalize": timed("merge a b --run-id m -o sealed --finalize", merged),
    };
    timed("validate sealed --json", '"valid": true');
    return figures;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function report(what: string, { seconds, cpuSeconds, megabytes }: Figures, target: string, isMet: boolean): void {
  console.log(
    `${what}: ${seconds.toFixed(1)} s (CPU ${cpuSeconds.toFixed(1)} s), ${megabytes.toFixed(0)} MB; ${target}: ${isMet ? "met" : "MISSED"}`,
  );
  if (!isMet) process.exitCode = 1;
}

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`);
for (const [command, figures] of Object.entries(measure(1, VIDEO_MIB))) {
  report(`${command}, 3 GiB video`, figures, `under ${MOST_MEGABYTES} MB`, figures.megabytes < MOST_MEGABYTES);
}
const few = measure(FEW, 0);
for (const [command, figures] of Object.entries(measure(MANY, 0))) {
  const growth = figures.cpuSeconds / MANY / ((few[command]?.cpuSeconds ?? Number.NaN) / FEW);
  const target = `a test costs ${growth.toFixed(2)} times what it does among ${FEW}, at most ${MOST_GROWTH}`;
  report(`${command}, ${MANY} tests`, figures, target, growth <= MOST_GROWTH);
}
