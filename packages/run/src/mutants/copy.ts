// A scratch copy in which tests run while some files are wrong.
import { mkdirSync, readFileSync, realpathSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isFailing, isRunError, UsageError, unpaired } from "@evidence/core/internal";
import { type Copy, isInside } from "@evidence/host";
import { missesThreshold, reportReader } from "@evidence/import";
import { type Check, type CheckContext, failedBuild, type Outcome, reportsOf, testsIn, type Written } from "../check";
import { runCommand } from "../run-command";
import type { TestCommand } from "./commands";

/** By path from the working directory. */
export type Contents = ReadonlyMap<string, Buffer>;

export interface TestRun extends Pick<Outcome, "reason" | "output" | "output_tail"> {
  result: "passed" | "failed" | "did not compile";
  ms: number;
}

/** Of TypeScript, C#, Go, Rust, Maven, Gradle, javac and the C compilers, in the output or in a run error. */
const COMPILE_ERROR =
  /\berror (TS|CS)\d+|\bTS\d{4,5}: |\[build failed\]|could not compile|did not build|COMPILATION ERROR|Compilation failed|\.\w+:\d+(:\d+)?: error: /;

/** The tests that failed, by names that are the same in any copy. */
export function failuresIn(written: Written | undefined, cwd: string): string[] {
  const tests = written?.reports.flatMap(({ report, allure }) => [
    ...report.tests,
    ...(allure?.test ? [allure.test] : []),
  ]);
  const names =
    tests?.filter(isFailing).map(({ suite, name = "" }) => (suite ? `${suite} > ${name}` : name).replaceAll(cwd, "")) ??
    [];
  return [...names, ...(written?.failuresInPacks ?? [])];
}

/** What a copy adds to the environment, so that no cache outside it holds a mutant or hides one. */
export function ownCaches({ cwd }: Copy, scratch: string) {
  const temporary = join(scratch, "tmp");
  mkdirSync(temporary);
  return {
    TMPDIR: temporary,
    CARGO_TARGET_DIR: join(cwd, "target"),
    NODE_COMPILE_CACHE: join(temporary, "node"),
    PYTHONDONTWRITEBYTECODE: "1",
  };
}

export class TestedCopy {
  /** The builds must be made, from the right files, before the next run. */
  private mustBuild = false;
  private hasBuilds = false;

  /** @param known the tests that fail with no mutant. */
  constructor(
    readonly tree: Copy,
    private readonly setting: { tests: Check; builds: Check[]; known: string[]; scratch: string },
    private readonly context: CheckContext,
  ) {}

  /** Until this is called, the copy has none. */
  requireBuilds(): void {
    this.mustBuild ||= !this.hasBuilds;
    this.hasBuilds = true;
  }

  /** With `rebuilds`, the builds see the wrong files too. */
  async run(command: TestCommand, wrong: Contents, limitMs: number, rebuilds = false): Promise<TestRun> {
    if (this.mustBuild && !rebuilds) {
      const failure = await this.build();
      if (failure) return failure;
      this.mustBuild = false;
    }
    const right = new Map([...wrong.keys()].map((path) => [path, readFileSync(this.placeOf(path))]));
    this.write(wrong);
    try {
      this.mustBuild ||= rebuilds;
      return (rebuilds && (await this.build())) || (await this.test(command, limitMs));
    } finally {
      this.write(right);
    }
  }

  private placeOf(path: string): string {
    const place = realpathSync(resolve(this.tree.cwd, path));
    if (isInside(place, realpathSync(this.setting.scratch))) return place;
    throw new UsageError(`${path} leads out of the repository, so it cannot be mutated in a copy`);
  }

  /** Caches go by a file's size and its time, some in whole seconds, and a mutant may keep the size. */
  private write(contents: Contents): void {
    for (const [path, bytes] of contents) {
      const place = this.placeOf(path);
      const time = Math.max(Date.now() / 1000, Math.floor(statSync(place).mtimeMs / 1000) + 1);
      writeFileSync(place, bytes);
      utimesSync(place, time, time);
    }
  }

  /** Its reports are no part of the run, and its output would be taken for the change's. */
  private quietly(env = this.tree.env) {
    const readReports = reportReader({ mask: this.context.mask });
    return { ...this.context, ...this.tree, env, scratch: this.setting.scratch, readReports, say() {} };
  }

  private async build(): Promise<TestRun | undefined> {
    const failed = await failedBuild(this.setting.builds, this.quietly());
    return failed && { ...failed, result: "did not compile", ms: 0 };
  }

  private async test({ line, env }: TestCommand, limitMs: number): Promise<TestRun> {
    const { tests, known } = this.setting;
    const clock = performance.now();
    const timeout = { ms: limitMs, text: `${Math.round(limitMs / 1000)}s` };
    const command = { line, reports: [], ifWritten: reportsOf(tests) };
    const { exit_code, written, reason, output, output_tail } = await runCommand(
      command,
      { ...tests, timeout },
      this.quietly(env),
    );
    const ran = { reason, output, output_tail, ms: performance.now() - clock };

    // Maven and Gradle are told to exit with 0 whatever fails, so the reports are always asked.
    const failures = failuresIn(written, this.tree.cwd);
    const [first] = unpaired(failures, known);
    const all = testsIn(written?.reports);
    const isExplained =
      exit_code !== undefined && (failures.length > 0 || (all.length > 0 && missesThreshold(String(output))));
    if (first === undefined && (exit_code === 0 || isExplained)) return { ...ran, result: "passed" };
    const said = `${output}${JSON.stringify(all.filter(isRunError))}`;
    return {
      ...ran,
      ...(first !== undefined && { reason: `\`${first}\` fails` }),
      result: COMPILE_ERROR.test(said) ? "did not compile" : "failed",
    };
  }
}
