import { getOrAdd, groupedBy, plural, sum, wentWrong } from "@evidence/core/internal";
import type { Report } from "../report";
import { instant, secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { joinSuites, type Outcome, type ReportedTest, wholeText } from "../tests/reported";
import type { XmlFormat } from "./format";
import { failureOf, type SuiteContext, tagsIn, testOf } from "./junit-case";
import {
  declaresTwice,
  isPytest,
  NODE_FAILURE_COUNT,
  PYTEST_TEARDOWN,
  type Rule,
  ruleFor,
  runnerOf,
  SOURCE_FILE,
} from "./junit-runners";

export const junit: XmlFormat = {
  id: "junit",
  name: "JUnit XML",
  docs: {
    read: "`failure` is failed and beats `error`, which is broken and beats `skipped`. Surefire's `flaky*` and `rerun*` elements and pytest's reruns are attempts. nextest's `flaky failure` is failed and flaky. A failing todo test of `node --test`, or `[!mayfail]` test of Catch2, is skipped. A pytest fixture's error is its test's, and a failure with an error in its teardown is one failed test",
    runErrors:
      "`error` or `failure` directly under a suite. Also the test that a runner makes up for a failed build, load, hook or fixture, a crash or an interrupt: for Ant, Bazel, CTest, Cypress, Ginkgo, go-junit-report, GoogleTest, gotestsum, Gradle, jest-junit, Mocha, nextest, `node --test`, pytest, Surefire, unittest and Vitest",
  },
  kind: "tests",
  syntax: "xml",
  matches: ({ name }) => name === "testsuites" || name === "testsuite",
  visitor,
};

/** A `testsuite` or `testsuites`, and what it has held so far. */
interface Suite extends SuiteContext {
  element: XmlElement;
  parent: Suite | undefined;
  /** The position of its first test in the report. */
  first: number;
  shown: Counts;
  duration: number;
  /** For a source file's suite, the `describe` blocks in its tests' names, and the last test's as written. */
  groups: Set<string>;
  lastGroups: string | undefined;
  /** pytest's cases wait for the end of the suite, whose size says whether some are attempts. */
  waiting: ReportedTest[] | undefined;
}

/** What a suite shows, to hold against what it declares. Surefire's totals count every attempt, so these do too. */
interface Counts {
  results: number;
  failed: number;
  /** Some runners declare each failed assertion, and write an element for each. */
  failureElements: number;
  errorElements: number;
  /** Suites inside it that hold a failure. */
  failedSuites: number;
}

function visitor(report: Report): XmlVisitor {
  const suites = new Map<XmlElement, Suite>();
  const suiteAt = (element: XmlElement): Suite =>
    getOrAdd(suites, element, () => openSuite(element, element.parent && suiteAt(element.parent), report.tests.length));

  return (element) => {
    const { name, parent } = element;
    if (name === "testcase" && parent) addTest(element, suiteAt(parent), report);
    else if (name === "testsuite" || name === "testsuites") {
      closeSuite(suiteAt(element), report);
      suites.delete(element);
    } else return "keep";
  };
}

function openSuite(element: XmlElement, parent: Suite | undefined, first: number): Suite {
  const { name: given, file, filepath, timestamp } = element.attributes;
  // jest-junit writes "undefined" for the tests outside any `describe`.
  const name = element.name === "testsuite" && given !== "undefined" ? given : undefined;
  const isSourceFile = name !== undefined && SOURCE_FILE.test(name);
  return {
    element,
    parent,
    first,
    name: name ?? parent?.name,
    path: joinSuites([parent?.path, name]),
    file: file ?? filepath ?? (isSourceFile ? name : parent?.file),
    start: instant(timestamp) ?? parent?.start,
    tags: [...(parent?.tags ?? []), ...tagsIn(element)],
    shown: { results: 0, failed: 0, failureElements: 0, errorElements: 0, failedSuites: 0 },
    duration: 0,
    groups: new Set(),
    lastGroups: isSourceFile ? "" : undefined,
    waiting: isPytest(element) ? [] : undefined,
  };
}

function addTest(testcase: XmlElement, suite: Suite, report: Report): void {
  const test = testOf(testcase, suite);
  const isPlainPass = test.status === "passed" && test.name !== undefined;
  const rule = isPlainPass ? undefined : applyRule(test, testcase, suite);
  if (rule?.means === "run error") report.testAsRunError(test);
  else if (suite.waiting) suite.waiting.push(test);
  else report.test(test);

  const retries = (test.attempts?.length ?? 1) - 1;
  suite.shown.results += 1 + retries;
  suite.shown.failed += Number(wentWrong(test.status) || rule?.isDeclared === true) + retries;
  if (wentWrong(test.status)) {
    countElements(testcase, suite.shown);
    report.runner ??= runnerOf(testcase, suite.element);
  }
  suite.duration += test.duration_ms ?? 0;
  if (suite.lastGroups !== undefined) noteGroups(test.name ?? "", suite);
}

/** Changes the test to what its runner means by it. */
function applyRule(test: ReportedTest, testcase: XmlElement, { element, groups }: Suite): Rule | undefined {
  const fault = testcase.children.find(isFault);
  const skip = testcase.child("skipped")?.attributes;
  const rule = ruleFor({
    attributes: testcase.attributes,
    name: test.name ?? "",
    suite: element,
    fault: fault && { ...fault.attributes, text: fault.text },
    skip,
    groups,
  });
  if (rule?.means === "run error") test.failure ??= { message: rule.message ?? skip?.message, stack: test.stdout };
  else if (rule?.means === "skipped") test.status = "skipped";
  else if (rule?.means === "flaky") {
    test.flaky = true;
    test.attempts = [...(test.attempts?.slice(1) ?? []), { status: test.status, duration_ms: test.duration_ms }];
  }
  return rule;
}

const isFault = ({ name }: XmlElement): boolean => name === "failure" || name === "error";

function countElements({ children }: XmlElement, shown: Counts): void {
  for (const { name } of children) {
    if (name === "failure") shown.failureElements++;
    if (name === "error") shown.errorElements++;
  }
}

function noteGroups(name: string, suite: Suite): void {
  const written = name.slice(0, Math.max(name.lastIndexOf(" > "), 0));
  if (written === "" || written === suite.lastGroups) return;
  suite.lastGroups = written;
  for (const group of written.split(" > ")) suite.groups.add(group);
}

function closeSuite(suite: Suite, report: Report): void {
  const { element, parent, shown } = suite;
  if (suite.waiting) addPytestCases(withTeardownsJoined(suite.waiting), wholeNumber(element.attributes.tests), report);
  for (const fault of element.children.filter(isFault)) {
    report.suiteFailed(suite.name, failureOf([fault]), suite.file);
    shown.results++;
    shown.failed++;
  }
  checkTotals(suite, report);
  checkNodeCounts(suite, report);
  const [stdout, stderr] = ["system-out", "system-err"].map((name) => element.child(name)?.text);
  report.suiteOutput(suite.first, { stdout, stderr });
  report.span.include(suite.start, secondsAsMs(element.attributes.time) ?? suite.duration);
  if (!parent) return;
  if (shown.failed > 0) shown.failedSuites++;
  for (const key of Object.keys(shown) as (keyof Counts)[]) parent.shown[key] += shown[key];
}

const nameOf = ({ suite, name }: ReportedTest): string => `${suite}\n${name}`;

/** pytest writes a second case for a test that failed, if its teardown then fails too. */
function withTeardownsJoined(cases: ReportedTest[]): ReportedTest[] {
  const failed = new Map<string, ReportedTest>();
  return cases.filter((test) => {
    if (test.status === "failed") failed.set(nameOf(test), test);
    const { failure } = test;
    const first = failure && PYTEST_TEARDOWN.test(failure.message ?? "") && failed.get(nameOf(test));
    if (!first || first === test) return true;
    first.errors = [...(first.errors ?? [first.failure ?? {}]), failure];
    first.failure = { ...first.failure, stack: `${first.failure?.stack ?? ""}\n\n${wholeText(failure)}` };
    first.duration_ms = (first.duration_ms ?? 0) + (test.duration_ms ?? 0);
    // Its output has the first case's too.
    first.stdout = test.stdout ?? first.stdout;
    first.stderr = test.stderr ?? first.stderr;
    failed.delete(nameOf(test));
    return false;
  });
}

/** pytest-rerunfailures writes each failed attempt as an empty case, and leaves those out of the total. */
function addPytestCases(cases: ReportedTest[], declared: number | undefined, report: Report): void {
  const hasReruns = declared !== undefined && cases.length > declared;
  if (!hasReruns) {
    for (const test of cases) report.test(test);
    return;
  }
  for (const sameName of groupedBy(cases, nameOf)) {
    let attempts: Outcome[] = [];
    for (const test of sameName) {
      if (test.status === "passed" && test !== sameName.at(-1)) attempts.push({ ...test, status: "failed" });
      else {
        report.test({ ...test, attempts: [...attempts, test] });
        attempts = [];
      }
    }
  }
}

function checkTotals({ element, name, file, shown }: Suite, report: Report): void {
  const { attributes, line } = element;
  const [tests = 0, failures = 0, errors = 0] = [attributes.tests, attributes.failures, attributes.errors].map(
    wholeNumber,
  );
  const declared = declaresTwice(element) ? failures : failures + errors;
  const held = Math.max(
    shown.failed,
    Math.min(shown.failureElements, failures) + Math.min(shown.errorElements, errors),
  );
  if (declared > held) {
    const message = `The suite declares ${plural(declared, "failure")}, and shows ${held}.`;
    report.suiteFailed(name, { message, stack: element.child("system-err")?.text }, file);
    // The suites around it declare the same failures.
    shown.failed = declared;
  }
  // Runners count tests in too many ways for this to be more than a warning.
  if (tests > shown.results && report.warnings.size === 0)
    report.warnings.add(`the suite on line ${line} declares ${plural(tests, "test")}, and holds ${shown.results}`);
}

/** A test that has subtests is written as a suite, and its own failure is only counted. It also fails if they do. */
function checkNodeCounts({ element, shown }: Suite, report: Report): void {
  const comments = element.children.filter(({ name }) => name === "#comment");
  const counted = sum(comments.map(({ text }) => Number(NODE_FAILURE_COUNT.exec(text)?.[1] ?? 0)));
  if (counted > shown.failed + shown.failedSuites)
    report.runFailed({
      message: `The runner counted ${plural(counted, "failure")}, and the report shows ${shown.failed}.`,
    });
}
