import type { Status } from "@evidence/core/internal";
import type { Report } from "../report";
import { has, type JsonObject, numberOf, objectOf, recordsAt, textOf, textsOf } from "../syntax/json";
import { instant } from "../syntax/quantities";
import { joinSuites, type ReportedTest, statusWords } from "../tests/reported";
import type { JsonFormat } from "./format";
import { reportMochaTest } from "./mocha";

export const mochawesome: JsonFormat = {
  id: "mochawesome",
  name: "Mochawesome",
  docs: {
    read: "Pending tests, and those that a hook stopped, are skipped",
    runErrors: "A failed hook; an error outside any test",
  },
  kind: "tests",
  syntax: "json",
  matches: (document) =>
    has(document.stats, "testsRegistered", "passPercent", "passes") && has(document, "results", "suites"),
  read,
};

const stateOf = statusWords({ passed: "passed", failed: "failed", skipped: "pending skipped" });

function read(document: JsonObject, report: Report): void {
  // Before version 4 there was one root, under `suites`. A root with no tests is written as `false`.
  const roots = [document.results ?? document.suites].flat().filter((root) => root !== false);
  for (const root of recordsAt({ results: roots }, "results")) readSuite(root, [], undefined, report);

  const { start, end, testsRegistered, failures, other } = objectOf(document.stats);
  for (const time of [start, end]) report.span.include(instant(time));
  report.checkTotals(numberOf(testsRegistered), numberOf(failures), numberOf(other));
}

function readSuite(
  suite: JsonObject,
  outer: (string | undefined)[],
  outerFile: string | undefined,
  report: Report,
): void {
  const titles = [...outer, textOf(suite.title)];
  // Cypress names the file only on the root.
  const file = textOf(suite.fullFile) ?? textOf(suite.file) ?? outerFile;
  const found = (entry: JsonObject) => ({ ...testOf(entry), suite: joinSuites(titles), file });
  for (const test of recordsAt(suite, "tests").map(found)) reportMochaTest(test, report);
  for (const hook of [...recordsAt(suite, "beforeHooks"), ...recordsAt(suite, "afterHooks")].map(found))
    if (hook.status === "failed") report.testAsRunError(hook);
  for (const inner of recordsAt(suite, "suites", titles.length)) readSuite(inner, titles, file, report);
}

function statusOf({ state, fail, pass, pending, skipped }: JsonObject): Status {
  if (fail === true) return "failed";
  if (state !== undefined && state !== null) return stateOf(state);
  if (pending === true || skipped === true) return "skipped";
  return pass === true ? "passed" : "broken";
}

function testOf(test: JsonObject): ReportedTest {
  const { message, estack, stack, diff } = objectOf(test.err);
  return {
    name: textOf(test.title),
    status: statusOf(test),
    duration_ms: numberOf(test.duration),
    failure: { message: textOf(message), stack: textsOf([estack ?? stack, diff]).join("\n\n") },
  };
}
