import { posix } from "node:path";
import { plural, type Status, sum, wentWrong } from "@evidence/core/internal";
import { fromFolder, isAbsolute } from "@evidence/host";
import type { Report } from "../report";
import {
  has,
  type JsonObject,
  listOf,
  numberOf,
  objectOf,
  objectsOf,
  recordsAt,
  textOf,
  textsOf,
} from "../syntax/json";
import { instant } from "../syntax/quantities";
import {
  type Failure,
  joinSuites,
  type ReportedAttempt,
  type ReportedStep,
  type ReportedTest,
  statusWords,
  withoutColor,
} from "../tests/reported";
import type { JsonFormat } from "./format";

export const playwright: JsonFormat = {
  id: "playwright",
  name: "Playwright JSON",
  docs: {
    read: "One test for each spec and project. An expected failure passes and an unexpected pass fails. Under `failOnFlakyTests` a flaky test fails",
    runErrors: "Each of `errors`; an interrupted test; tests that did not run because something else failed",
  },
  kind: "tests",
  syntax: "json",
  matches: (document) => has(document, "suites") && has(document, "config", "errors"),
  read,
};

const statusOf = statusWords({ passed: "expected flaky", failed: "unexpected", skipped: "skipped" });

const FLAKY_FAILS = "The test passed only on a retry, and Playwright is set to fail on flaky tests.";

function read(document: JsonObject, report: Report, path: string): void {
  // Files are given from the tests' folder, which means something only if it is in this checkout.
  const root = fromFolder(report.reading.cwd, `${textOf(objectOf(document.config).rootDir) ?? "."}/`);
  const fileOf = ({ file }: JsonObject) => textOf(file) && posix.join(isAbsolute(root) ? "" : root, `${file}`);

  const { failOnFlakyTests, argv } = objectOf(document.config);
  const failsFlaky = failOnFlakyTests === true || listOf(argv).includes("--fail-on-flaky-tests");
  let notStarted = 0;

  const addTest = (test: JsonObject, spec: JsonObject, titles: (string | undefined)[]) => {
    const found = { ...testOf(test, spec, titles, path), file: fileOf(spec) };
    const wasInterrupted =
      found.status !== "failed" && recordsAt(test, "results").some(({ status }) => status === "interrupted");
    if (wasInterrupted) report.testAsRunError(found);
    else if (found.flaky && failsFlaky) report.test({ ...found, status: "failed", failure: { message: FLAKY_FAILS } });
    else report.test(found);
    // A test that is skipped on purpose is expected to be.
    if (found.status === "skipped" && !wasInterrupted && test.expectedStatus === "passed") notStarted++;
  };
  const visit = (parent: JsonObject, titles: (string | undefined)[]) => {
    for (const spec of recordsAt(parent, "specs"))
      for (const test of recordsAt(spec, "tests")) addTest(test, spec, titles);
    for (const suite of recordsAt(parent, "suites", titles.length)) visit(suite, [...titles, textOf(suite.title)]);
  };
  visit(document, []);

  for (const error of recordsAt(document, "errors"))
    report.runFailed(failureOf(error), textOf(objectOf(error.location).file));
  if (notStarted > 0 && report.failures > 0 && report.runErrors === 0)
    report.runError(undefined, "Some tests did not run", {
      message: `${plural(notStarted, "test")} could not be started, because a hook, an earlier test or a project that they need failed.`,
    });
  const { startTime, duration, expected, unexpected, flaky, skipped } = objectOf(document.stats);
  report.span.include(instant(startTime), numberOf(duration));
  const declared = sum([expected, unexpected, flaky, skipped].map((count) => numberOf(count) ?? 0));
  report.checkTotals(declared, numberOf(unexpected));
}

function testOf(test: JsonObject, spec: JsonObject, titles: (string | undefined)[], report: string): ReportedTest {
  const results = recordsAt(test, "results");
  const last = results.at(-1) ?? {};
  const attempts = results.map((result) => attemptOf(result, test, report));
  const status = statusOf(test.status);
  const skip = [...objectsOf(last.annotations), ...objectsOf(test.annotations)].find(
    ({ type, description }) => (type === "skip" || type === "fixme") && description,
  );
  const steps = stepsOf(last, (error) => wentWrong(status) && isFaultOf(last, error), 0);
  return {
    ...(attempts.at(-1) ?? attemptOf({}, test, report)),
    suite: joinSuites([textOf(test.projectName), ...titles]),
    name: textOf(spec.title),
    status,
    line: numberOf(spec.line),
    start: instant(last.startTime),
    tags: textsOf(spec.tags),
    attempts,
    flaky: test.status === "flaky",
    steps: steps.length > 0 ? steps : undefined,
    skipReason: textOf(skip?.description),
  };
}

function attemptOf(result: JsonObject, test: JsonObject, report: string): ReportedAttempt {
  const output = (stream: string) =>
    objectsOf(result[stream])
      .map(({ text, buffer }) => textOf(text) ?? Buffer.from(textOf(buffer) ?? "", "base64").toString())
      .join("");
  // Each of these has its stack, its lines of source and its causes in its message.
  const errors = objectsOf(result.errors);
  const error = result.error ??
    errors[0] ?? {
      message: `The result is ${textOf(result.status) ?? "missing"}, and ${textOf(test.expectedStatus) ?? "passed"} was expected.`,
    };
  return {
    status: attemptStatus(result, test),
    duration_ms: numberOf(result.duration),
    failure: failureOf(objectOf(error)),
    errors: errors.length > 0 ? errors.map(failureOf) : undefined,
    attachments: objectsOf(result.attachments).map(({ name, contentType, body, path }) => ({
      name: textOf(name),
      type: textOf(contentType),
      base64: textOf(body),
      file: textOf(path),
      report,
    })),
    stdout: output("stdout"),
    stderr: output("stderr"),
  };
}

/** A step keeps an error that the test went on to catch. A timeout is worded otherwise in the step that it stopped. */
function isFaultOf({ status, error, errors }: JsonObject, { message, value }: JsonObject): boolean {
  if (status === "timedOut" || status === "interrupted") return true;
  const text = withoutColor(textOf(message ?? value) ?? "");
  return [error, ...listOf(errors)].some((own) => withoutColor(failureOf(objectOf(own)).message ?? "").includes(text));
}

const stepsOf = (owner: JsonObject, isFault: (error: JsonObject) => boolean, depth: number): ReportedStep[] =>
  recordsAt(owner, "steps", depth).map((step) => {
    const hasFailed = Boolean(step.error) && isFault(objectOf(step.error));
    return {
      name: textOf(step.title) ?? "",
      status: hasFailed ? "failed" : "passed",
      duration_ms: numberOf(step.duration),
      failure: hasFailed ? failureOf(objectOf(step.error)) : undefined,
      steps: stepsOf(step, isFault, depth + 1),
    };
  });

function attemptStatus({ status }: JsonObject, { expectedStatus = "passed" }: JsonObject): Status {
  if (status === "skipped") return "skipped";
  if (status === expectedStatus) return "passed";
  return status === "interrupted" ? "broken" : "failed";
}

const MOST_CAUSES = 10;

function failureOf(error: JsonObject): Failure {
  const message = textOf(error.message ?? error.value);
  const causes: string[] = [];
  for (let { cause } = error; cause && causes.length < MOST_CAUSES; cause = objectOf(cause).cause) {
    const { stack, message, value } = objectOf(cause);
    causes.push(`[cause]: ${textOf(stack ?? message ?? value) ?? ""}`);
  }
  const stack = textOf(error.stack);
  return { message, stack: causes.length > 0 ? [stack ?? message, ...causes].join("\n") : stack };
}
