import { posix } from "node:path";
import { byCodeUnit, sum, wentWrong } from "@evidence/core/internal";
import { slashed } from "@evidence/host";
import { MAX_NESTING } from "../limits";
import type { Report } from "../report";
import { has, type JsonObject, listOf, numberOf, objectOf, recordsAt, textOf, textsOf } from "../syntax/json";
import { instant } from "../syntax/quantities";
import {
  failedAttempts,
  joinSuites,
  type ReportedTest,
  statusNote,
  statusWords,
  withoutColor,
} from "../tests/reported";
import type { JsonFormat } from "./format";

export const jest: JsonFormat = {
  id: "jest",
  name: "Jest or Vitest JSON",
  docs: {
    read: "todo and skipped are skipped, as is Jest's pending",
    runErrors:
      "A file that did not load; a failed `afterAll`; a run that was interrupted or bailed; Vitest's pending test, which never finished; an unexplained `success: false`",
  },
  kind: "tests",
  syntax: "json",
  matches: (document) =>
    has(document, "testResults") &&
    (has(document, "numTotalTests", "success") || has(listOf(document.testResults)[0], "assertionResults")),
  read,
};

const statusOf = statusWords({ passed: "passed", failed: "failed", skipped: "pending todo skipped disabled" });

const pathOf = ({ name, testFilePath }: JsonObject): string => slashed(textOf(name ?? testFilePath) ?? "");

function read(document: JsonObject, report: Report): void {
  // Files are listed as they finish, which would number tests of one name differently in each run.
  const files = recordsAt(document, "testResults").sort((a, b) => byCodeUnit(pathOf(a), pathOf(b)));
  // Vitest writes Jest's format but for a few keys, and means other things by `pending` and by a file's `message`.
  const isVitest =
    has(document, "numPendingTestSuites") && !has(document, "numRuntimeErrorTestSuites", "wasInterrupted");
  for (const file of files) readFile(file, isVitest, report);
  report.span.include(instant(document.startTime));

  const count = (key: string) => numberOf(document[key]) ?? 0;
  const hasBailed = has(document, "numRuntimeErrorTestSuites") && count("numTotalTestSuites") > files.length;
  if (document.wasInterrupted === true || hasBailed)
    report.runError(undefined, "The run was interrupted", {
      message: "The runner stopped before all the tests had run.",
    });
  const failOutside = (message: string) => report.runFailed({ message });
  if (document.runExecError)
    failOutside(textOf(objectOf(document.runExecError).message) ?? "The runner reports an error.");
  else if (count("numRuntimeErrorTestSuites") > report.runErrors)
    failOutside("The report counts a file that failed to run.");
  else if (isVitest && report.runErrors === 0 && count("numFailedTestSuites") > sum(files.map(suitesWithFailures)))
    failOutside("The report counts a failed suite in which no test failed, as when a hook throws.");
  else if (document.success === false && report.failures === 0)
    failOutside("The report says `success: false`, and no test failed.");
  report.checkTotals(count("numTotalTests"), count("numFailedTests"));
}

/** A results processor is handed other names than `--json` writes. */
const assertionsOf = (file: JsonObject) => recordsAt(file, file.assertionResults ? "assertionResults" : "testResults");

/** The file and each `describe` in it that holds a failed test. */
function suitesWithFailures(file: JsonObject): number {
  const failed = assertionsOf(file).filter(({ status }) => status === "failed");
  const paths = failed.map(({ ancestorTitles }) => ["", ...listOf(ancestorTitles).slice(0, MAX_NESTING)]);
  return new Set(paths.flatMap((path) => path.map((_, depth) => JSON.stringify(path.slice(0, depth + 1))))).size;
}

function readFile(file: JsonObject, isVitest: boolean, report: Report): void {
  const path = pathOf(file);
  // The rest of the path differs between machines.
  const scope = posix.basename(path);
  const before = report.failures;
  const start = instant(file.startTime);
  for (const assertion of assertionsOf(file)) {
    const test = testOf(assertion, path, scope, start);
    if (isVitest && assertion.status === "pending")
      report.testAsRunError({ ...test, failure: { message: "The test never finished, as when its worker dies." } });
    else report.test(test);
  }
  report.span.include(instant(file.endTime));

  // Jest's message repeats the failed tests, and then gives the file's own error under a heading. Vitest's is only that.
  const message = withoutColor(textOf(file.message ?? file.failureMessage) ?? "");
  const [, underHeading] = message.split(/^ {0,2}● Test suite failed to run$/m);
  const hasOwnError = file.testExecError || (isVitest ? message !== "" : underHeading !== undefined);
  if (hasOwnError || (file.status === "failed" && report.failures === before))
    report.runError(scope, "The file failed outside its tests", { stack: underHeading ?? message }, path);
}

function testOf(assertion: JsonObject, file: string, scope: string, start: number | undefined): ReportedTest {
  const status = statusOf(assertion.status);
  const messages = textsOf(assertion.failureMessages);
  const duration_ms = numberOf(assertion.duration);
  const reasons = textsOf(assertion.retryReasons);
  const earlier = failedAttempts((numberOf(assertion.invocations) ?? 1) - 1).map((attempt, index, { length }) =>
    reasons.length === length ? { ...attempt, failure: { stack: reasons[index] } } : attempt,
  );
  return {
    suite: joinSuites(textsOf(assertion.ancestorTitles)),
    name: textOf(assertion.title ?? assertion.fullName),
    status,
    file,
    scope,
    start,
    line: numberOf(objectOf(assertion.location).line),
    duration_ms,
    tags: textsOf(assertion.tags),
    attempts: [...earlier, { status, duration_ms }],
    // Vitest counts no attempts, but keeps the errors of those that failed.
    flaky: status === "passed" && messages.length + reasons.length > 0,
    failure:
      messages.length > 0 || wentWrong(status)
        ? { stack: messages.join("\n\n") || statusNote(assertion.status) }
        : undefined,
    errors: messages.length > 1 ? messages.map((stack) => ({ stack })) : undefined,
  };
}
