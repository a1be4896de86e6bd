// What `cargo test` prints, with its standard error. Stable Rust has no other report.
import { getOrAdd, groupedBy, sum } from "@evidence/core/internal";
import { KEPT_OUTPUT_CHARACTERS } from "../limits";
import type { Report } from "../report";
import type { Line } from "../syntax/lines";
import { Malformed } from "../syntax/malformed";
import { type Failure, type ReportedTest, withoutColor } from "../tests/reported";
import { type LineFormat, SAVED_OUTPUT } from "./format";

export const RUN_STARTS = /^running (\d+) tests?\s*$/;
const TESTING = /^running \d+ tests?\s*$|^ {5}Running .*-[\da-f]{16}(\.\w+)?\)/;
/** The build may print pages before the first test, or fail. */
const BUILDING = / (Compiling|Downloaded)\S* \S+ v\d| Finished\S* .{1,99} target\(s\) in |\.rs:\d+:\d+$/;

export const cargoTest: LineFormat = {
  id: "cargo-test",
  name: "cargo test",
  docs: {
    read: "Its output, with standard error and without `-q`. Each test binary is a suite, as are a crate's doc tests, which are numbered within their item. A binary with `harness = false` is one test if it fails, and otherwise none",
    runErrors: "A build that failed; a binary that died, or left before its summary",
  },
  kind: "tests",
  syntax: "lines",
  firstLine: TESTING,
  laterLines: [
    { line: TESTING, fileName: SAVED_OUTPUT },
    { line: BUILDING, fileName: /cargo-test[^\\/]*$/ },
  ],
  read,
};

const BINARY = /^ {5}Running (unittests )?(.+) \(.*[\\/]([\w-]+)-[\da-f]{16}(?:\.\w+)?\)$/;
const DOC_TESTS = /^ {3}Doc-tests (\S+)$/;
/** What a test or its child prints can land on either side of the name. */
const TEST = /test (\S.{0,999}?)(?: - (?:should panic|compile fail|compile))? +\.\.\. ?(.*)/;
const RESULT = /^(ok|FAILED|ignored|bench:)/;
const RUST_NAME = /^[\p{L}\d_:#]+$|\(line \d+\)$/u;
const DOC_TEST_NAME = /^(.+?) - (.*?) ?\(line (\d+)\)$/;
const SUMMARY =
  /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured; .* finished in [\d.]+s$/;
const CARGO_SAYS_FAILED = /^error: (doc)?test failed, to rerun pass /;
/** A signal, or any code but those of failed tests. Cargo does not mention 101. */
const CARGO_SAYS_DIED = /^ {2}(could not execute process|process didn't exit successfully: (?!.*\(exit \w+: 1\)$))/;

function read(lines: Iterable<Line>, report: Report): void {
  const targets: Target[] = [];
  const build = new Output();
  for (const [colored] of lines) {
    const text = withoutColor(colored).trimEnd();
    const [last, starts] = [targets.at(-1), RUN_STARTS.test(text)];
    const suite = last?.details ? undefined : suiteOf(text);
    // Cargo's headings are missing from its standard output alone.
    if (suite || (starts && !last?.suite && !last?.details)) targets.push(new Target(suite));
    if (suite) continue;
    // A test may run `cargo test` itself.
    const outer = starts ? undefined : targets.findLast(({ isRunning, hasFailed }) => isRunning && !hasFailed);
    const target = outer ?? targets.at(-1);
    if (target) target.add(text);
    else if (build.text || /^error(\[\w+\])?: /.test(text)) build.add(text);
  }
  if (targets.length === 0 && build.text) report.runError(undefined, "The tests did not build", { stack: build.text });
  else if (!targets.some(({ sizes, hasFailed }) => sizes.size > 0 || hasFailed))
    throw new Malformed("it is cargo's output, with no run of tests", undefined, "Save all that `cargo test` prints.");
  for (const target of targets) reportTarget(target, report);
  report.checkTotals(sum(targets.map(({ tests }) => tests)), ...targets.map(({ failures }) => failures));
}

function suiteOf(heading: string): string | undefined {
  const [, crate] = DOC_TESTS.exec(heading) ?? [];
  if (crate) return `${crate} (doc)`;
  const [, isUnit, path, binary] = BINARY.exec(heading) ?? [];
  return (isUnit ? `${binary} (${path})` : path)?.replaceAll("\\", "/");
}

class Output {
  text = "";

  add(line: string): void {
    if (this.text.length < KEPT_OUTPUT_CHARACTERS) this.text += `${line}\n`;
  }
}

/** After its last test a run prints what each failed test captured, which may look like anything, and then their names. */
interface Details {
  /** Undefined for the same of the tests that passed. */
  failed?: string[];
  captured?: Output;
}

/** A test binary, or a crate's doc tests. */
class Target {
  /** By a test's name, what was printed after it. */
  readonly results = new Map<string, string>();
  readonly captured = new Map<string, Output>();
  readonly output = new Output();
  /** How many tests each run began with. Doc tests take two runs, and a binary with a harness of its own has none. */
  readonly sizes = new Set<number>();
  details?: Details;
  /** What the summaries declare. */
  tests = 0;
  failures = 0;
  isRunning = false;
  hasFailed = false;
  hasDied = false;

  constructor(readonly suite?: string) {}

  add(text: string): void {
    const counts = SUMMARY.exec(text)?.slice(1).map(Number);
    if (counts && this.sizes.has(sum(counts))) this.endRun(counts);
    else if (text === "failures:" && this.isRunning) this.details = { failed: [] };
    else if (text === "successes:" && this.isRunning) this.details = {};
    else if (this.details) this.addDetail(text, this.details);
    else this.addProgress(text);
  }

  private endRun(counts: number[]): void {
    for (const name of this.details?.failed ?? []) this.results.set(name, "FAILED");
    this.tests += sum(counts);
    this.failures += counts[1] ?? 0;
    this.isRunning = false;
    this.details = undefined;
  }

  private addDetail(text: string, details: Details): void {
    const [, name] = /^---- (.+?)(?: stdout)? ----$/.exec(text) ?? [];
    if (name) details.captured = getOrAdd(this.captured, name, () => new Output());
    else if (details.captured) details.captured.add(text);
    else if (text.startsWith("    ")) details.failed?.push(text.trim());
  }

  private addProgress(text: string): void {
    const [, size] = RUN_STARTS.exec(text) ?? [];
    const [, name, result = ""] = (this.sizes.size > 0 && TEST.exec(text)) || [];
    if (size) {
      this.sizes.add(Number(size));
      this.isRunning = true;
    } else if (name && (RESULT.test(result) || RUST_NAME.test(name))) this.results.set(name, result);
    else this.output.add(text);
    this.hasFailed ||= CARGO_SAYS_FAILED.test(text);
    this.hasDied ||= this.hasFailed && CARGO_SAYS_DIED.test(text);
  }
}

function reportTarget(target: Target, report: Report): void {
  const { suite, sizes, isRunning, hasFailed, hasDied, output } = target;
  const failure = { stack: output.text.trim() };
  const tests = testsOf(target);
  for (const test of tests) report.test(test);
  if (isRunning || hasDied)
    report.runError(suite, "The test binary did not finish", {
      message: "It died or its output was cut, so some tests may not have run.",
      ...failure,
    });
  // A harness of its own names no tests.
  else if (hasFailed && sizes.size === 0 && !suite?.endsWith(" (doc)"))
    report.test({ suite, name: "main", status: "failed", failure });
  else if (hasFailed && !tests.some(({ status }) => status === "failed")) report.suiteFailed(suite, failure);
}

function testsOf({ suite, results, captured, isRunning }: Target): ReportedTest[] {
  // Where other output took the place of a result, only the end of the run says that the test passed.
  const ended = [...results].filter(([, result]) => !isRunning || RESULT.test(result));
  const tests = ended.map(([printed, result]): ReportedTest => {
    const [, file, item, line] = DOC_TEST_NAME.exec(printed) ?? [];
    return {
      suite,
      ...(file ? { name: item || file, file: file.replaceAll("\\", "/"), line: Number(line) } : { name: printed }),
      status: result.startsWith("FAILED") ? "failed" : result.startsWith("ignored") ? "skipped" : "passed",
      skipReason: /^ignored, (.+)/.exec(result)?.[1],
      ...failureIn(captured.get(printed)?.text.trim()),
    };
  });
  // A doc test is printed with its line, which any edit above it changes. Its place among its item's tests is steadier.
  return [...groupedBy(tests, ({ name }) => name)].flatMap((sameName) =>
    sameName
      .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))
      .map((test, index) => (index === 0 ? test : { ...test, name: `${test.name} (${index + 1})` })),
  );
}

/** A panic's place is on one line, and its message on those that follow. */
function failureIn(output = ""): { failure: Failure; stdout?: string } {
  const at = Math.max(output.search(/^thread '.*' .*panicked at /m), 0);
  const stack = output.slice(at);
  const [, message] = /^thread .*:\n([\s\S]*?)(?:\nstack backtrace:|\nnote: run with |\n\n|$)/.exec(stack) ?? [];
  return { failure: { message, stack }, stdout: output.slice(0, at) };
}
