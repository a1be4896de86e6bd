// A failure in a copy says something of a mutant only if the same command passes there without one.
import { readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { resolve } from "node:path";
import { firstFew, getOrAdd, once, UsageError } from "@evidence/core/internal";
import type { Check } from "../check";
import { HANG_FACTOR, HANG_GRACE_MS, MAX_MUTANT_BYTES } from "../limits";
import type { TestCommand, TestCommands } from "./commands";
import type { Contents, TestedCopy, TestRun } from "./copy";

export class FailsUnmutated extends UsageError {
  constructor(
    readonly run: TestRun,
    { id }: Check,
    leftOut: readonly string[],
  ) {
    super(
      `\`${id}\` does not pass in a scratch copy with no mutant: ${run.reason}`,
      leftOut.length > 0
        ? `The copy lacks ${firstFew(leftOut)}. Have \`${id}\` need the check that builds that, or name it in \`link\`.`
        : "Its tests must pass wherever the project lies, and every time.",
    );
  }
}

/** A way to run the tests that has passed. */
export interface Way {
  run(wrong: Contents): Promise<TestRun["result"]>;
}

interface Setting {
  tests: Check;
  /** How long it took in the work tree. */
  usualMs: number;
  /** All that have mutants. */
  files: string[];
  jobs: number;
}

/** Each is proven when it is first asked for. Rejects with `FailsUnmutated`. */
export function waysIn(copy: TestedCopy, { builds, quick }: TestCommands, { tests, usualMs, files, jobs }: Setting) {
  const kilobytes = Math.round(Math.min(MAX_MUTANT_BYTES, totalmem() / 2 / jobs) / 1024);
  const bounded = (command: TestCommand) =>
    process.platform === "win32"
      ? command
      : { ...command, line: `ulimit -d ${kilobytes} 2>/dev/null || true\n${command.line}` };

  async function prove(command: TestCommand) {
    const run = await copy.run(command, new Map(), tests.timeout.ms);
    // A first run may compile all that the project depends on, and would let a mutant hang for as long.
    const isCold = run.result === "passed" && run.ms > HANG_FACTOR * usualMs + HANG_GRACE_MS;
    const touched = () =>
      new Map(
        files.map((path) => [path, Buffer.concat([readFileSync(resolve(copy.tree.cwd, path)), Buffer.from("\n")])]),
      );
    const { ms } = isCold ? await copy.run(command, touched(), tests.timeout.ms) : run;
    return { ...run, limitMs: Math.min(HANG_FACTOR * ms + HANG_GRACE_MS, tests.timeout.ms) };
  }
  const wayOf = (command: TestCommand, limitMs: number, rebuilds = false): Way => ({
    run: async (wrong) => (await copy.run(command, wrong, limitMs, rebuilds)).result,
  });

  const all = once(async () => {
    copy.requireBuilds();
    const command = bounded(quick());
    const first = await prove(command);
    if (first.result === "passed") return { command, limitMs: first.limitMs };
    // The tests may need what was taken out for speed, or more memory.
    const asWritten = { line: tests.command ?? "", env: copy.tree.env };
    const second = await prove(asWritten);
    if (second.result === "passed") return { command: asWritten, limitMs: second.limitMs };
    throw new FailsUnmutated(second, tests, copy.tree.leftOut);
  });
  const related = once(async () => {
    if (quick(files).line === quick().line) return undefined;
    const command = bounded(quick(files));
    // Most tests import the source, and a build can take longer than all the mutants.
    let proof = await prove(command);
    if (proof.result !== "passed" && builds.length > 0) {
      copy.requireBuilds();
      proof = await prove(command);
    }
    return proof.result === "passed" ? proof : undefined;
  });

  /** Every test, after the builds. */
  const thorough = once(async () => {
    const { command, limitMs } = await all();
    return wayOf(command, limitMs, builds.length > 0);
  });
  const byFile = new Map<string, Promise<Way>>();
  /** The related tests, with no build. */
  const fast = (path: string) =>
    getOrAdd(byFile, path, async () => {
      const proof = await related();
      if (proof) return wayOf(bounded(quick([path])), proof.limitMs);
      const { command, limitMs } = await all();
      return builds.length > 0 ? wayOf(command, limitMs) : thorough();
    });
  return { fast, thorough };
}

export type Ways = ReturnType<typeof waysIn>;
