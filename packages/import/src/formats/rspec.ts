import type { Report } from "../report";
import { has, type JsonObject, numberOf, objectOf, recordsAt, textOf, textsOf } from "../syntax/json";
import { type ReportedTest, statusNote, statusWords, suiteBefore } from "../tests/reported";
import type { JsonFormat } from "./format";

export const rspec: JsonFormat = {
  id: "rspec",
  name: "RSpec JSON",
  docs: { read: "pending is skipped", runErrors: "Each error outside the examples; an example that calls `exit`" },
  kind: "tests",
  syntax: "json",
  matches: (document) =>
    has(document, "examples") && (has(document, "summary_line") || has(document.summary, "example_count")),
  read,
};

const statusOf = statusWords({ passed: "passed", failed: "failed", skipped: "pending" });

const ERROR_MESSAGE = /^\s*(An error occurred|While loading)/;

function read(document: JsonObject, report: Report): void {
  for (const example of recordsAt(document, "examples")) {
    // An example that calls `exit` is left with no status, and those after it are left out.
    if (example.status === "") report.testAsRunError(testOf(example));
    else report.test(testOf(example));
  }

  const summary = objectOf(document.summary);
  const errors = textsOf(document.messages).filter((message) => ERROR_MESSAGE.test(message));
  const line = textOf(document.summary_line) ?? "";
  const countsErrors =
    Number(numberOf(summary.errors_outside_of_examples_count)) > 0 || line.includes("occurred outside of examples");
  if (countsErrors && errors.length === 0) errors.push(textsOf([line, ...textsOf(document.messages)]).join("\n"));
  for (const stack of errors) report.runFailed({ stack });
  report.checkTotals(numberOf(summary.example_count), numberOf(summary.failure_count));
}

function testOf(example: JsonObject): ReportedTest {
  const exception = objectOf(example.exception);
  const name = textOf(example.description);
  return {
    suite: suiteBefore(name, textOf(example.full_description)),
    name,
    // Examples that are made in a loop, or described by their matcher, share a name.
    variant: textOf(example.id),
    status: statusOf(example.status),
    file: textOf(example.file_path),
    line: numberOf(example.line_number),
    duration_ms: Number(numberOf(example.run_time)) * 1000,
    skipReason: textOf(example.pending_message),
    failure: {
      type: textOf(exception.class),
      message: textOf(exception.message) ?? statusNote(example.status),
      stack: textsOf(exception.backtrace).join("\n"),
    },
  };
}
