import { posix } from "node:path";
import { type Status, wentWrong } from "@evidence/core/internal";
import { slashed } from "@evidence/host";
import { KEPT_OUTPUT_CHARACTERS } from "../limits";
import type { Report } from "../report";
import { type JsonObject, jsonLines, listOf, numberOf, objectOf, textOf, textsOf } from "../syntax/json";
import type { Line } from "../syntax/lines";
import { failedAttempts, joinSuites, type ReportedTest, statusWords } from "../tests/reported";
import { type LineFormat, SAVED_OUTPUT } from "./format";

const START = /^\{(?=[^{]*"protocolVersion")[^{]*"type": ?"start"/;

export const dart: LineFormat = {
  id: "dart",
  name: "Dart or Flutter events",
  docs: {
    read: "`failure` is failed and `error` broken, even after the test has ended. Retries are attempts",
    runErrors: "A file that did not load; a failed `setUpAll` or `tearDownAll`; a test or run that did not finish",
  },
  kind: "tests",
  syntax: "lines",
  firstLine: START,
  laterLines: [{ line: START, fileName: SAVED_OUTPUT }],
  read,
};

const resultOf = statusWords({ passed: "success", failed: "failure" });

/** The runner reports these as tests of its own. */
const NOT_A_TEST = /\((setUpAll|tearDownAll)\)$/;

interface Test {
  described: JsonObject;
  started: number | undefined;
  done?: JsonObject;
  /** Those of the latest attempt. They can still come after `done`. */
  errors: JsonObject[];
  retries: number;
  output: string;
}

/** From a `start` event to its `done`. Tools for monorepos join several in one file. */
class Run {
  readonly tests = new Map<unknown, Test>();
  /** Suites and groups, which share one series of ids. */
  readonly parents = new Map<unknown, JsonObject>();
  done?: JsonObject;

  add(event: JsonObject): void {
    const { type } = event;
    const test = this.tests.get(event.testID);
    if (type === "suite" || type === "group") this.parents.set(objectOf(event[type]).id, objectOf(event[type]));
    else if (type === "done") this.done = event;
    else if (type === "testStart") {
      const described = objectOf(event.test);
      this.tests.set(described.id, { described, started: numberOf(event.time), errors: [], retries: 0, output: "" });
    } else if (test && type === "testDone") test.done = event;
    else if (test && type === "error") test.errors.push(event);
    else if (test && type === "print") print(test, textOf(event.message) ?? "");
  }
}

function print(test: Test, message: string): void {
  if (!test.done && message === `Retry: ${textOf(test.described.name)}`) {
    test.retries++;
    test.errors = [];
  } else if (test.output.length < KEPT_OUTPUT_CHARACTERS) test.output += `${message}\n`;
}

function read(lines: Iterable<Line>, report: Report): void {
  const runs: Run[] = [];
  for (const event of jsonLines(lines)) {
    if (event.type === "start") runs.push(new Run());
    else runs.at(-1)?.add(event);
  }
  for (const run of runs) reportRun(run, report);
}

function reportRun(run: Run, report: Report): void {
  const { failures, runErrors } = report;
  for (const test of run.tests.values()) {
    const found = testOf(test, run);
    const name = textOf(test.described.name) ?? "";
    const isLoading = name.startsWith("loading ") && listOf(test.described.groupIDs).length === 0;
    const isHidden = test.done?.hidden === true || isLoading || NOT_A_TEST.test(name);
    if (!test.done || (isHidden && wentWrong(found.status)))
      report.testAsRunError(isLoading ? { ...found, name: "loading" } : found);
    else if (!isHidden) report.test(found);
  }
  // A run that was stopped has `success: null`.
  if (typeof run.done?.success !== "boolean" && report.runErrors === runErrors)
    report.runError(undefined, "The run did not finish", { message: "The events end before the run's result." });
  else if (run.done?.success === false && report.failures === failures)
    report.runFailed({ message: "The report says `success: false`, and no test failed." });
}

function statusOf({ done, errors }: Test): Status {
  const status = resultOf(done?.result);
  if (status !== "passed") return status;
  if (errors.length > 0) return errors.every(({ isFailure }) => isFailure === true) ? "failed" : "broken";
  return done?.skipped === true ? "skipped" : "passed";
}

function testOf(test: Test, { parents }: Run): ReportedTest {
  const { described, started, done, errors, retries, output } = test;
  const file = textOf(parents.get(described.suiteID)?.path);
  const group = textOf(parents.get(listOf(described.groupIDs).at(-1))?.name);
  const name = textOf(described.name);
  const outcome = { status: statusOf(test), duration_ms: Number(numberOf(done?.time)) - Number(started) };
  return {
    ...outcome,
    // Flutter gives the file's whole path, which differs between machines.
    suite: joinSuites([file && posix.basename(slashed(file)), group]),
    name: group && name?.startsWith(`${group} `) ? name.slice(group.length + 1) : name,
    file,
    // A widget test is declared inside Flutter, and called from the file.
    line: numberOf(described.root_line ?? described.line),
    attempts: [...failedAttempts(retries), outcome],
    skipReason: textOf(objectOf(described.metadata).skipReason),
    failure: {
      message: done ? textOf(errors[0]?.error) : "The test started and never ended.",
      stack: errors.flatMap(({ error, stackTrace }) => textsOf([error, stackTrace])).join("\n"),
    },
    stdout: output,
  };
}
