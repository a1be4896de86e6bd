import { getOrAdd, groupedBy, tryJson, wentWrong } from "@evidence/core/internal";
import { KEPT_OUTPUT_CHARACTERS } from "../limits";
import type { Report } from "../report";
import { type JsonObject, numberOf, objectOf, textOf } from "../syntax/json";
import type { Line } from "../syntax/lines";
import { Malformed } from "../syntax/malformed";
import { instant } from "../syntax/quantities";
import { type ReportedTest, statusWords } from "../tests/reported";
import { type LineFormat, SAVED_OUTPUT } from "./format";

const EVENT =
  /^\{[^{]*"Action": ?"(start|run|output|pass|fail|skip|build-output|build-fail)"|^FAIL\s+\S+ \[(build|setup) failed\]/;

export const goTest: LineFormat = {
  id: "go-test",
  name: "go test -json",
  docs: {
    read: "Parents and subtests each count. Under `-count` a test fails if any of its runs did. Other lines are ignored",
    runErrors:
      "A package that did not build, did not finish, crashed, or failed with no failing test; the test that it died in",
  },
  kind: "tests",
  syntax: "lines",
  firstLine: EVENT,
  laterLines: [{ line: EVENT, fileName: SAVED_OUTPUT }],
  read,
};

const statusOf = statusWords({ passed: "pass bench", failed: "fail", skipped: "skip" });

/** One run of a test or of a package. */
interface Run {
  output: string;
  /** The action that ended it. */
  end?: string;
  start?: number;
  elapsed?: number;
  /** How many tests of this name were running when it started. A package and its `_test` package can each have one. */
  sameName?: number;
}

interface Package {
  /** More than one if several logs were joined. */
  runs: Run[];
  tests: Map<string, Run[]>;
  /** What did not compile: the package itself, or one that it imports. */
  failedBuild?: string;
  /** The runs of each test that have not ended, oldest first. */
  running: Map<string, Run[]>;
  /** Whether the test binary printed its closing `PASS` or `FAIL`, which one that dies does not. */
  hasConcluded: boolean;
  hasCrashed: boolean;
}

const BUILD_FAILED = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/;

function read(lines: Iterable<Line>, report: Report): void {
  const log = new Log();
  let last: Line = ["", 1];
  for (last of lines) {
    const [text] = last;
    const event = text.trimStart().startsWith("{") ? objectOf(tryJson(text)) : {};
    if (typeof event.Action !== "string") log.plainText(text);
    else if (event.Action.startsWith("build-")) log.buildEvent(event);
    else log.testEvent(event);
  }
  if (last[0].startsWith("{") && tryJson(last[0]) === undefined)
    throw new Malformed("it is cut in the middle of an event", last[1]);

  for (const [name, held] of log.packages) reportPackage(name, held, log, report);
  const blamed = new Set([...log.packages.values()].map(({ failedBuild }) => failedBuild));
  for (const [name, build] of log.builds)
    if (build.end && !blamed.has(name)) report.runError(name, "The package did not build", { stack: build.output });
}

/** A test binary is built as `name [name.test]`, `name_test [name.test]` or `name.test`. */
const packageOf = (importPath: unknown): string | undefined =>
  textOf(importPath)
    ?.replace(/^.* \[|\]$/g, "")
    .replace(/\.test$/, "");

function append(run: Run, text: string | undefined): void {
  if (text && run.output.length < KEPT_OUTPUT_CHARACTERS) run.output += text;
}

class Log {
  readonly packages = new Map<string, Package>();
  readonly builds = new Map<string, Run>();
  /** Before Go 1.24 the compiler's errors are plain text, under a `# package` heading. */
  private compiling?: Run;

  plainText(text: string): void {
    const [, failed] = BUILD_FAILED.exec(text) ?? [];
    if (failed) this.package(failed).failedBuild ??= failed;
    else if (text.startsWith("# ")) this.compiling = this.build(packageOf(text.slice(2)));
    else if (this.compiling) append(this.compiling, `${text}\n`);
  }

  buildEvent({ Action, ImportPath, Output }: JsonObject): void {
    const build = this.build(packageOf(ImportPath));
    if (Action === "build-fail") build.end = Action;
    append(build, textOf(Output)?.replace(/^# .*\n/, ""));
  }

  testEvent({ Action, Package: name, Test, Output, Time, Elapsed, FailedBuild }: JsonObject): void {
    const held = this.package(textOf(name) ?? "");
    const [test, output = ""] = [textOf(Test), textOf(Output)];
    const ends = Action === "pass" || Action === "fail" || Action === "skip" || Action === "bench";
    const begins = Action === "run" || Action === "start";
    const fresh: Run = { output: "", start: begins || ends ? instant(Time) : undefined };
    if (held.runs.length === 0 && (test || !begins)) held.runs.push({ output: "" });

    const run = test ? testRun(held, test, { begins, ends }, fresh) : packageRun(held, { begins, ends }, fresh);
    if (run && ends) Object.assign(run, { end: Action, elapsed: numberOf(Elapsed) });
    if (run) append(run, output);

    const isPanic = /^(panic|fatal error): /.test(output);
    if (isPanic) held.hasConcluded = false;
    else held.hasConcluded ||= test ? /^(PASS|FAIL)\r?\n$/.test(output) : /(PASS|FAIL)\r?\n$/.test(output.slice(-6));
    held.failedBuild ??= packageOf(FailedBuild) ?? (test ? undefined : BUILD_FAILED.exec(output)?.[1]);
    if (test) return;
    held.hasCrashed ||= isPanic || (output.startsWith("FAIL\t") && !held.hasConcluded);
  }

  private package(name: string): Package {
    return getOrAdd(this.packages, name, () => ({
      runs: [],
      tests: new Map(),
      running: new Map(),
      hasConcluded: false,
      hasCrashed: false,
    }));
  }

  private build(name = ""): Run {
    return getOrAdd(this.builds, name, () => ({ output: "" }));
  }
}

interface Boundary {
  begins: boolean;
  ends: boolean;
}

/** The run of the package that an event belongs to. */
function packageRun(held: Package, { begins, ends }: Boundary, fresh: Run): Run | undefined {
  if (begins || (ends && held.runs.at(-1)?.end)) held.runs.push(fresh);
  if (begins || ends) held.running.clear();
  if (begins) held.hasConcluded = false;
  return held.runs.at(-1);
}

/** The run of a test that an event belongs to. */
function testRun(held: Package, test: string, { begins, ends }: Boundary, fresh: Run): Run | undefined {
  const [runs, running] = [held.tests.get(test) ?? [], held.running.get(test) ?? []];
  // Under `-count` a benchmark starts again without having ended.
  if (begins && isBenchmark(test)) running.length = 0;
  if (begins || (ends && running.length === 0)) {
    fresh.sameName = running.length;
    runs.push(fresh);
    running.push(fresh);
    held.tests.set(test, runs);
    held.running.set(test, running);
  }
  return ends ? running.shift() : (running[0] ?? runs.at(-1));
}

const isBenchmark = (test: string): boolean => test.startsWith("Benchmark");

function reportTests(suite: string, { runs, tests, hasConcluded }: Package, report: Report): void {
  const hasFinished = hasConcluded || runs.every(({ end }) => end === "pass");
  for (const [name, testRuns] of tests) {
    // Go ends a benchmark only if it fails or logs.
    if (isBenchmark(name))
      for (const run of testRuns) if (hasFinished || run.output.includes(" ns/op")) run.end ??= "pass";
    for (const sameTest of groupedBy(testRuns, ({ sameName }) => sameName)) {
      const attempts = sameTest.map((run) => testOf(suite, name, run));
      const unfinished = attempts.find(({ status }) => status === "broken");
      if (unfinished && !hasFinished) report.testAsRunError({ ...unfinished, attempts });
      else if (report.reading.mergesRetries) for (const attempt of attempts) report.test(attempt);
      else {
        const worst =
          attempts.find(({ status }) => wentWrong(status)) ??
          attempts.find(({ status }) => status === "passed") ??
          attempts[0];
        if (worst) report.test({ ...worst, attempts });
      }
    }
  }
}

function reportPackage(suite: string, held: Package, log: Log, report: Report): void {
  const { runs, failedBuild, hasCrashed } = held;
  const { failures, runErrors } = report;
  reportTests(suite, held, report);
  const stack = runs.map(({ output }) => output).join("");
  if (failedBuild)
    report.runError(suite, "The package did not build", { stack: log.builds.get(failedBuild)?.output || stack });
  else if (runs.some(({ end }) => !end))
    report.runError(suite, "The package did not finish", {
      message: "The log ends before the package's result.",
      stack,
    });
  else if (runs.some(({ end }) => end === "fail") && report.failures === failures)
    report.runError(suite, "The package failed outside its tests", { stack });
  else if (runs.some(({ end }) => end === "fail") && hasCrashed && report.runErrors === runErrors)
    report.runError(suite, "The package crashed", {
      message: "The test binary died, so some tests may not have run.",
      stack,
    });
}

function testOf(suite: string, name: string, { end, start, elapsed, output, sameName }: Run): ReportedTest {
  const stack = output.replace(/^[ \t]*(=== [A-Z]+|--- [A-Z]+:) .*\n/gm, "");
  return {
    suite,
    name,
    variant: String(sameName),
    status: statusOf(end),
    start,
    duration_ms: elapsed === undefined ? undefined : elapsed * 1000,
    failure: { message: end ? undefined : "The test started and never ended.", stack },
    stdout: stack,
  };
}
