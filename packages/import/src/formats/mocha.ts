import type { Status } from "@evidence/core/internal";
import type { Report } from "../report";
import { has, type JsonObject, numberOf, objectOf, objectsOf, recordsAt, textOf, textsOf } from "../syntax/json";
import { instant } from "../syntax/quantities";
import {
  failedAttempts,
  MOCHA_RUN_ERROR,
  type ReportedTest,
  shownValue,
  suiteBefore,
  wholeText,
} from "../tests/reported";
import type { JsonFormat } from "./format";

export const mocha: JsonFormat = {
  id: "mocha",
  name: "Mocha JSON",
  docs: {
    read: "Pending tests, and those that a hook stopped, are skipped. `currentRetry` gives attempts",
    runErrors: "A failed hook; an error outside any test",
  },
  kind: "tests",
  syntax: "json",
  matches: (document) =>
    has(document.stats, "passes", "failures") && has(document, "tests") && has(document, "failures", "passes"),
  read,
};

/** A test has no status or id. It is listed again, the same, under its outcome. */
const keyOf = ({ fullTitle, title, file, duration, currentRetry, err }: JsonObject): string =>
  JSON.stringify([fullTitle, title, file, duration, currentRetry, objectOf(err).message]);

const LISTS = [
  ["failures", "failed"],
  ["pending", "skipped"],
  ["passes", "passed"],
] as const;

function read(document: JsonObject, report: Report): void {
  const outcomes = new Map<string, Status[]>();
  for (const [list, status] of LISTS)
    for (const key of recordsAt(document, list).map(keyOf)) outcomes.set(key, [...(outcomes.get(key) ?? []), status]);

  const tests = recordsAt(document, "tests");
  for (const entry of tests) reportMochaTest(testOf(entry, outcomes.get(keyOf(entry))?.shift() ?? "broken"), report);
  // What failed and is not a test is a hook, or an error outside any test.
  const keys = new Set(tests.map(keyOf));
  for (const entry of recordsAt(document, "failures"))
    if (!keys.has(keyOf(entry))) report.testAsRunError(testOf(entry, "broken"));

  const { start, end, tests: declared } = objectOf(document.stats);
  for (const time of [start, end]) report.span.include(instant(time));
  // A test that fails twice is listed twice, and counted so.
  const repeats = [...outcomes]
    .filter(([key]) => keys.has(key))
    .flatMap(([, left]) => left.filter((status) => status === "failed"));
  report.checkTotals(numberOf(declared), (numberOf(objectOf(document.stats).failures) ?? 0) - repeats.length);
}

export function reportMochaTest(test: ReportedTest, report: Report): void {
  if (test.status === "failed" && MOCHA_RUN_ERROR.test(test.name ?? "")) report.testAsRunError(test);
  else report.test(test);
}

function testOf({ title, fullTitle, file, duration, currentRetry, err }: JsonObject, status: Status): ReportedTest {
  const { message, name, stack, expected, actual, multiple } = objectOf(err);
  const further = objectsOf(multiple).map((error) =>
    wholeText({ message: textOf(error.message), stack: textOf(error.stack) }),
  );
  const outcome = { status, duration_ms: numberOf(duration) };
  return {
    ...outcome,
    suite: suiteBefore(textOf(title), textOf(fullTitle)),
    name: textOf(title),
    file: textOf(file),
    attempts: [...failedAttempts(numberOf(currentRetry)), outcome],
    failure: {
      message: textOf(message),
      type: textOf(name),
      stack: textsOf([stack, ...further]).join("\n\n"),
      expected: shownValue(expected),
      actual: shownValue(actual),
    },
  };
}
