import { spawnSync } from "node:child_process";
import { basename, delimiter, dirname, join } from "node:path";

export interface Contender {
  /** By default, Node. */
  program?: string;
  args: string[];
  env?: Record<string, string>;
  /** Its standard input. */
  input?: string;
  /** Runs before each round, untimed: for a command that uses up its input. */
  before?(): void;
  /** Throws unless the output has the right answer. */
  check(output: string): void;
}

export interface Figures {
  /** By the clock. */
  seconds: number;
  /** At its peak. Known only of Node. */
  megabytes: number;
}

function once(node: string, { program, args, env, input, before, check }: Contender, cwd: string): Figures {
  before?.();
  const preload = program && basename(program) !== "node" ? [] : ["--require", join(import.meta.dirname, "usage.cjs")];
  // What it starts gets the same Node.
  const PATH = dirname(node) + delimiter + process.env.PATH;
  const started = performance.now();
  const { output } = spawnSync(program ?? node, [...preload, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    input,
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe", "pipe"],
    // Loading extra certificates doubles the cost of an empty script, which would flatter us.
    env: { ...process.env, PATH, NO_COLOR: "1", NODE_OPTIONS: "", NODE_EXTRA_CA_CERTS: undefined, ...env },
  });
  const seconds = (performance.now() - started) / 1000;
  check(`${output[1]}${output[2]}`);
  return { seconds, megabytes: Number(output[3]) / 1024 };
}

/**
 * Runs the contenders in turn, round after round, and gives each one's least figures. On a shared machine a neighbour
 * can triple a time for seconds on end, and never shortens one.
 */
export function race<const All extends readonly Contender[]>(
  node: string,
  contenders: All,
  rounds: number,
  cwd: string,
) {
  const laps = Array.from({ length: rounds }, () => contenders.map((contender) => once(node, contender, cwd)));
  const least = (index: number, key: keyof Figures) => Math.min(...laps.map((lap) => lap[index]?.[key] ?? Number.NaN));
  const best = contenders.map((_, index) => ({
    seconds: least(index, "seconds"),
    megabytes: least(index, "megabytes"),
  }));
  return best as { [Index in keyof All]: Figures };
}
