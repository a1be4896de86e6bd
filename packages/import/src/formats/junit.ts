import type { Status } from "@evidence/core/generated/result";
import { plural } from "@evidence/core/text";
import type { Report } from "../report";
import { instant, secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { type Failure, joinSuites, type Outcome, type ReportedTest, statusWords } from "../tests/reported";

/** What a `testsuite` or `testsuites` passes down to its tests, and learns from them. */
interface Suite {
  parent: Suite | undefined;
  name: string | undefined;
  path: string;
  file: string | undefined;
  start: number | undefined;
  tags: readonly string[];
  results: number;
  failures: number;
  duration: number;
}

const declaredStatus = statusWords({
  passed: "run passed pass success successful succeeded ok completed flaky 0",
  failed: "failed fail failure",
  skipped: "disabled notrun not_run skipped skip ignored pending untested suppressed todo",
});

const SOURCE_FILE = /\.(test|spec|cy)\.[cm]?[jt]sx?$|\/.*\.[cm]?[jt]sx?$/;

export function visitor(report: Report): XmlVisitor {
  const suites = new Map<XmlElement, Suite>();
  const suiteAt = (element: XmlElement): Suite => {
    const known = suites.get(element);
    if (known) return known;
    const suite = openSuite(element, element.parent && suiteAt(element.parent));
    suites.set(element, suite);
    return suite;
  };

  return (element) => {
    const { name, parent } = element;
    if (name === "testcase" && parent) addTest(element, suiteAt(parent), report);
    else if (name === "testsuite" || name === "testsuites") {
      closeSuite(element, suiteAt(element), report);
      suites.delete(element);
    } else return "keep";
  };
}

function openSuite(element: XmlElement, parent: Suite | undefined): Suite {
  const { name: given, file, filepath, timestamp } = element.attributes;
  // jest-junit writes "undefined" for the tests outside any `describe`.
  const name = element.name === "testsuite" && given !== "undefined" ? given : undefined;
  return {
    parent,
    name: name ?? parent?.name,
    path: joinSuites([parent?.path, name]),
    file: file ?? filepath ?? parent?.file,
    start: instant(timestamp) ?? parent?.start,
    tags: [...(parent?.tags ?? []), ...tagsIn(element)],
    results: 0,
    failures: 0,
    duration: 0,
  };
}

function addTest(testcase: XmlElement, suite: Suite, report: Report): void {
  const { name, classname, file, line, time, timestamp, status, result } = testcase.attributes;
  const test: ReportedTest = {
    suite: suiteName(classname, name, suite),
    name,
    status: declaredOutcome(status, result),
    file:
      file ??
      suite.file ??
      (classname === suite.name && classname && SOURCE_FILE.test(classname) ? classname : undefined),
    line: wholeNumber(line),
    start: instant(timestamp) ?? suite.start,
    duration_ms: secondsAsMs(time),
    tags: suite.tags,
  };
  if (test.status === "broken") test.failure = { message: `The report gives the status "${status}".` };
  const detailed = testcase.children.length > 0 ? withDetails(test, testcase) : test;
  const before = report.failures;
  report.test(detailed);
  suite.results += detailed.attempts?.length ?? 1;
  suite.failures += report.failures - before + (detailed.attempts?.length ?? 1) - 1;
  suite.duration += test.duration_ms ?? 0;
}

/** The class, unless it is `node --test`'s constant, or only the test's title again as Jest and Mocha write it. */
function suiteName(classname: string | undefined, name = "", suite: Suite): string | undefined {
  if (classname === "test") return suite.path;
  const isTitle = classname && name.endsWith(classname) && (name === classname || name.endsWith(` ${classname}`));
  return classname && !isTitle ? classname : suite.name;
}

/** GoogleTest marks a skipped test as run, with the `result` skipped. */
const declaredOutcome = (status: string | undefined, result: string | undefined): Status =>
  result === "skipped" || result === "suppressed" ? "skipped" : status ? declaredStatus(status) : "passed";

function withDetails(test: ReportedTest, testcase: XmlElement): ReportedTest {
  const named = (...names: string[]) => testcase.children.filter(({ name }) => names.includes(name));
  const [failures, errors] = [named("failure"), named("error")];
  const unlessFailing = test.status === "failed" || !testcase.child("skipped") ? test.status : "skipped";
  const status = failures.length > 0 ? "failed" : errors.length > 0 ? "broken" : unlessFailing;
  const own: Outcome = { status, duration_ms: test.duration_ms };
  const [earlier, reruns] = [
    named("flakyFailure", "flakyError").map(attemptOf),
    named("rerunFailure", "rerunError").map(attemptOf),
  ];
  const textIn = (name: string) =>
    named(name)
      .map(({ text }) => text)
      .join("\n");
  return {
    ...test,
    status,
    failure: failureOf([...failures, ...errors]) ?? test.failure,
    attempts: status === "passed" ? [...earlier, ...reruns, own] : [...earlier, own, ...reruns],
    tags: [...(test.tags ?? []), ...tagsIn(testcase)],
    stdout: textIn("system-out"),
    stderr: textIn("system-err"),
  };
}

const attemptOf = ({ name, attributes }: XmlElement): Outcome => ({
  status: name.endsWith("Failure") ? "failed" : "broken",
  duration_ms: secondsAsMs(attributes.time),
});

function failureOf(faults: readonly XmlElement[]): Failure | undefined {
  const [first] = faults;
  if (!first) return undefined;
  const texts = faults.map(
    (fault) => fault.text || fault.child("stackTrace")?.text || (fault !== first && fault.attributes.message) || "",
  );
  return { message: first.attributes.message, type: first.attributes.type, stack: texts.join("\n\n") };
}

const tagsIn = (owner: XmlElement): string[] =>
  (owner.child("properties")?.children ?? [])
    .filter(({ attributes }) => /^(tags?|(test)?categor(y|ies)|markers?)$/i.test(attributes.name ?? ""))
    .flatMap(({ attributes, text }) => (attributes.value ?? text).split(/,|\s(?=@)/));

function closeSuite(element: XmlElement, suite: Suite, report: Report): void {
  for (const fault of element.children.filter(({ name }) => name === "error" || name === "failure")) {
    report.runError(suite.name, "The suite failed outside its tests", failureOf([fault]) ?? {}, suite.file);
    suite.results++;
    suite.failures++;
  }
  // `node --test` writes a test that has subtests as a suite, and its own failure only in the closing comments.
  const tally = element.children.find(
    ({ name, text }) => name === "#comment" && /^ (fail|cancelled) [1-9]\d* $/.test(text),
  );
  if (tally && report.failures === 0)
    report.runError(undefined, "The run failed outside its tests", {
      message: `The runner counted "${tally.text.trim()}", and no test case failed.`,
    });

  warnOfTotals(element, suite, report);
  report.span.include(suite.start, secondsAsMs(element.attributes.time) ?? suite.duration);
  if (!suite.parent) return;
  suite.parent.results += suite.results;
  suite.parent.failures += suite.failures;
}

/** Runners count in too many ways for these totals to be more than a warning. */
function warnOfTotals({ attributes, line }: XmlElement, suite: Suite, report: Report): void {
  if (report.warnings.size > 0) return;
  const [tests = 0, failures = 0, errors = 0] = [attributes.tests, attributes.failures, attributes.errors].map(
    wholeNumber,
  );
  if (failures + errors > 0 && suite.failures === 0)
    report.warnings.add(`the suite on line ${line} declares ${plural(failures + errors, "failure")}, and holds none`);
  else if (tests > suite.results)
    report.warnings.add(`the suite on line ${line} declares ${plural(tests, "test")}, and holds ${suite.results}`);
}
