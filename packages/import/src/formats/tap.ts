import { parseYaml, plural, sum, wentWrong, YamlError } from "@evidence/core/internal";
import type { Report } from "../report";
import { type JsonObject, numberOf, objectOf, textOf } from "../syntax/json";
import type { Line } from "../syntax/lines";
import { decimal } from "../syntax/quantities";
import { joinSuites, MOCHA_RUN_ERROR, type ReportedTest, shownValue, withoutColor } from "../tests/reported";
import { type LineFormat, SAVED_OUTPUT } from "./format";
import { type Level, type Point, Stream } from "./tap-stream";

export const tap: LineFormat = {
  id: "tap",
  name: "TAP",
  docs: {
    read: "SKIP and `not ok # TODO` are skipped. `Array#skip` is no directive, nor in TAP 14 is a second `#`. Subtests replace their parent, which counts only if it failed and none of them did",
    runErrors: "A plan that is missing or not met; `Bail out!`; a failed hook or file of `node --test`, Mocha or Bats",
  },
  kind: "tests",
  syntax: "lines",
  firstLine: /^\s*(TAP version \d+|1\.\.\d+\s*(#|$)|(not )?ok (\d+\b|- )|Bail out!)/,
  laterLines: [
    { line: /^(TAP version \d+|1\.\.\d+\s*(#|$)|(not )?ok \d+\b|Bail out!)/, fileName: /\.tap$/i },
    { line: /^TAP version \d+\s*$/, fileName: SAVED_OUTPUT },
  ],
  read,
};

function read(lines: Iterable<Line>, report: Report): void {
  const stream = new Stream();
  for (const [colored, number] of lines) {
    const line = withoutColor(colored);
    const text = line.trim();
    if (!stream.takesAsYaml(line, text)) stream.line(text, line.search(/\S/), number);
  }
  const top = stream.end();
  reportLevel(top, [], false, report);
  if (stream.bailOut) report.runError(undefined, "The run bailed out", { message: stream.bailOut });
  else if (top.plans.length === 0 || stream.lacksPlan)
    report.runError(undefined, "The plan is missing", {
      message: "There is no `1..N` line, so the run may not have finished.",
    });
  else checkPlan(top, [], report);
}

/** A point that closes a subtest is its suite, and a test only if it failed where none under it did. */
function reportLevel({ points }: Level, titles: string[], isInSkipped: boolean, report: Report): void {
  for (const point of points) {
    const test = testOf(point, isInSkipped);
    const before = report.failures;
    if (point.subtest) {
      const path = [...titles, test.name ?? ""];
      const isSkipped = isInSkipped || (!point.isOk && test.status === "skipped");
      reportLevel(point.subtest, path, isSkipped, report);
      if (!isSkipped && !point.isOrphan) checkPlan(point.subtest, path, report);
    }
    const isSuite = point.isOrphan || Boolean(point.subtest?.points.length) || test.isSuite;
    if (test.status === "failed" && isRunError(point, test))
      report.testAsRunError({ ...test, suite: joinSuites(titles) });
    else if (!isSuite || (wentWrong(test.status) && report.failures === before))
      report.test({ ...test, suite: joinSuites(titles) });
  }
}

/** Runners write a failed hook, or a file that did not load, as a point like any other. */
const isRunError = ({ yaml, subtest }: Point, { name = "" }: ReportedTest): boolean =>
  MOCHA_RUN_ERROR.test(name) ||
  /^((setup|teardown)_(file|suite)( failed)?|bats-gather-tests)$/.test(name) ||
  // `node --test` and node-tap say how a file's process ended, and the first also why a suite failed.
  /^ *signal: '?SIG/m.test(yaml) ||
  (!subtest && /^ *exitCode: /m.test(yaml) && /^ *failureType: /m.test(yaml)) ||
  (subtest !== undefined && /^ *failureType: 'hookFailed'/m.test(yaml));

function checkPlan({ plans, points }: Level, titles: string[], report: Report): void {
  const planned = sum(plans);
  const ran = points.filter(({ isOrphan }) => !isOrphan);
  // Under one plan, a number that comes twice cannot make up for one that never came.
  const mayRepeat = plans.length > 1 || ran.length > planned;
  const held = mayRepeat ? ran.length : new Set(ran.map((point) => point.number ?? point)).size;
  const stray = plans.length === 1 && ran.find(({ number = 1 }) => Number(number) < 1 || Number(number) > planned);
  if (plans.length === 0 || (planned === held && !stray)) return;
  const found = planned === held && stray ? `one has the number ${stray.number}` : `${held} ran`;
  const message = `The plan is for ${plural(planned, "test")}, and ${found}.`;
  report.runError(joinSuites(titles), "The plan was not met", { message });
}

const TIME = /(?<!\\)(?:\\\\)?#\s*time=([\d.,]+)(m?s)/i;
/** Not a method or a link in the description, as in `Array#skip`, `#skipWhile()` or `/app#todo`. */
const DIRECTIVE = /(?:(?<!\S)#\s*|(?<!\\)(?:\\\\)?#\s+)(skip(?:s|ped|ping)?|todo)(?![a-z(])/i;

/** Since TAP 14 only the first `#` that is not escaped can start one. Older producers do not escape those of a name. */
function directiveIn(text: string, version: number): RegExpExecArray | null {
  const directive = DIRECTIVE.exec(text);
  const hasEarlierHash = directive && /(^|\s)(\\\\)*#(?!\s*time=)/.test(text.slice(0, directive.index));
  return version >= 14 && hasEarlierHash ? null : directive;
}

/** @param isInSkipped under a point that is itself skipped or to do. */
function testOf(
  { isOk, number, text, yaml, comments, version = 12 }: Point,
  isInSkipped: boolean,
): ReportedTest & { isSuite: boolean } {
  const [timing, directive] = [TIME.exec(text), directiveIn(text, version)];
  const [, time, unit] = timing ?? [];
  const [, word = ""] = directive ?? [];
  const isSkipped = /^skip/i.test(word) || (!isOk && (isInSkipped || /^todo/i.test(word)));
  const outcome = isOk ? "passed" : "failed";
  const name = text
    .slice(0, Math.min(timing?.index ?? text.length, directive?.index ?? text.length))
    .replace(/\\([\\#])/g, "$1")
    .trim();
  // Blocks of passing tests are many, and all that is wanted of them is on one line.
  const [, ms] = /^ *duration_ms: (\S+)$/m.exec(yaml) ?? [];
  return {
    ...(!isOk && detailsOf(yaml, comments)),
    name: name || (number && `test ${number}`),
    status: isSkipped ? "skipped" : outcome,
    skipReason: directive
      ? text
          .slice(directive.index + directive[0].length)
          .replace(TIME, "")
          .replace(/^:/, "")
      : undefined,
    duration_ms: time ? (decimal(time) ?? 0) * (unit === "s" ? 1000 : 1) : decimal(ms),
    isSuite: /^ *type: '?suite'?$/m.test(yaml),
  };
}

function detailsOf(yaml: string, comments: string): Pick<ReportedTest, "failure" | "file" | "line"> {
  const { message, error, name, stack, location, at, ...rest } = fieldsOf(yaml);
  // `file:line:column`, which some put in brackets after a function's name.
  const place = textOf(location ?? at)?.replace(/^[^(]* \((.*)\)$/, "$1");
  const [, file, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(place ?? "") ?? [];
  return {
    failure: {
      message: textOf(message ?? objectOf(error).message ?? error),
      type: textOf(name ?? objectOf(error).name),
      stack: textOf(stack) ?? (comments || yaml),
      expected: shownValue(rest.expected ?? rest.wanted),
      actual: shownValue(rest.actual ?? rest.found ?? rest.got),
    },
    file: file ?? textOf(objectOf(at).file ?? objectOf(at).fileName),
    line: line ? Number(line) : numberOf(objectOf(at).line ?? objectOf(at).lineNumber),
  };
}

/** Many producers write blocks that only look like YAML. Those are kept as text. */
function fieldsOf(yaml: string): JsonObject {
  try {
    return objectOf(parseYaml(yaml));
  } catch (error) {
    if (error instanceof YamlError) return {};
    throw error;
  }
}
