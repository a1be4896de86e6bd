import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { percentile } from "@evidence/core/internal";

export interface Contender {
  /** By default, Node. */
  program?: string;
  args: string[];
  /** Its standard input. */
  input?: string;
  /** Runs before each round, untimed: for a command that uses up its input. */
  before?(): void;
  /** Throws unless the output has the right answer. */
  check(output: string): void;
}

export interface Figures {
  /** Of CPU time, on all threads. */
  seconds: number;
  /** Seconds by the clock, for work that starts other programs. */
  wall: number;
  megabytes: number;
}

function once(node: string, { program, args, input, before, check }: Contender, cwd: string): Figures {
  before?.();
  const preload = program ? [] : ["--require", join(import.meta.dirname, "usage.cjs")];
  const started = performance.now();
  const { output } = spawnSync(program ?? node, [...preload, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    input,
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe", "pipe"],
    // Loading extra certificates doubles the cost of an empty script, which would flatter us.
    env: { ...process.env, NO_COLOR: "1", NODE_OPTIONS: "", NODE_EXTRA_CA_CERTS: undefined },
  });
  const wall = (performance.now() - started) / 1000;
  check(`${output[1]}${output[2]}`);
  const [seconds = Number.NaN, kibibytes = Number.NaN] = String(output[3]).split(" ").map(Number);
  return { seconds, wall, megabytes: kibibytes / 1024 };
}

/** Runs the contenders in turn, round after round, so that a busy moment hurts them alike. Gives the medians. */
export function race<const All extends readonly Contender[]>(
  node: string,
  contenders: All,
  rounds: number,
  cwd: string,
) {
  const laps = Array.from({ length: rounds }, () => contenders.map((contender) => once(node, contender, cwd)));
  const median = (index: number, key: keyof Figures) =>
    percentile(
      laps.map((lap) => lap[index]?.[key] ?? Number.NaN),
      50,
    ) ?? Number.NaN;
  const medians = contenders.map((_, index) => ({
    seconds: median(index, "seconds"),
    wall: median(index, "wall"),
    megabytes: median(index, "megabytes"),
  }));
  return medians as { [Index in keyof All]: Figures };
}
