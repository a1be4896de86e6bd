import type { Report } from "../report";
import { type JsonObject, listOf, numberOf, objectOf, objectsOf, recordsAt, textOf, textsOf } from "../syntax/json";
import { Malformed } from "../syntax/malformed";
import { instant } from "../syntax/quantities";
import { joinSuites, type Outcome, type ReportedTest, statusNote, statusWords } from "../tests/reported";
import type { JsonFormat } from "./format";

export const ctrf: JsonFormat = {
  id: "ctrf",
  name: "CTRF",
  docs: {
    read: "`pending` is skipped and `other` broken. `flaky` and `retryAttempts` are kept",
    runErrors: "xUnit.net's failed fixtures",
  },
  kind: "tests",
  syntax: "json",
  matches: ({ reportFormat, results }) => reportFormat === "CTRF" || Array.isArray(objectOf(results).tests),
  read,
};

const statusOf = statusWords({ passed: "passed", failed: "failed", skipped: "skipped pending" });

function read(document: JsonObject, report: Report): void {
  const results = objectOf(document.results);
  if (!Array.isArray(results.tests)) throw new Malformed("it has no list at `results.tests`");
  for (const test of recordsAt(results, "tests")) report.test(testOf(test));
  // xUnit.net keeps the failures of its fixtures here.
  for (const suite of listOf(objectOf(results.extra).suites))
    for (const { name, type, message, trace } of objectsOf(objectOf(suite).errors))
      report.runError(textOf(name), textOf(type) ?? "error", { message: textOf(message), stack: textOf(trace) });

  const { start, stop, tests, failed, other } = objectOf(results.summary);
  for (const time of [start, stop]) report.span.include(instant(time));
  report.checkTotals(numberOf(tests), numberOf(failed), numberOf(other));
}

const outcomeOf = ({ status, duration }: JsonObject): Outcome => ({
  status: statusOf(status),
  duration_ms: numberOf(duration),
});

function testOf(test: JsonObject): ReportedTest {
  const outcome = outcomeOf(test);
  const retries = numberOf(test.retries);
  const listed = recordsAt(test, "retryAttempts").map((attempt) => ({
    ...outcomeOf(attempt),
    failure: { message: textOf(attempt.message), stack: textOf(attempt.trace) },
  }));
  const listsTheLast = listed.at(-1)?.status === outcome.status && listed.length !== retries;
  return {
    ...outcome,
    suite: joinSuites(textsOf(test.suite)),
    name: textOf(test.name),
    file: textOf(test.filePath),
    line: numberOf(test.line),
    start: instant(test.start),
    tags: textsOf(test.tags),
    attempts: listsTheLast ? listed : [...listed, outcome],
    flaky:
      typeof test.flaky === "boolean"
        ? test.flaky
        : outcome.status === "passed" && listed.length === 0 && Number(retries) > 0,
    failure: {
      message: textOf(test.message),
      stack: textOf(test.trace) ?? (textOf(test.message) ? undefined : statusNote(test.status)),
    },
    skipReason: textOf(test.message),
    stdout: textsOf(test.stdout).join("\n"),
    stderr: textsOf(test.stderr).join("\n"),
  };
}
