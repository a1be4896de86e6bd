import { getOrAdd, sum, wentWrong } from "@evidence/core/internal";
import type { Report } from "../report";
import { type JsonObject, jsonLines, listOf, numberOf, objectOf, recordsAt, textOf, textsOf } from "../syntax/json";
import type { Line } from "../syntax/lines";
import { type Failure, type ReportedStep, type ReportedTest, statusWords } from "../tests/reported";
import { featurePath, worstOf } from "./cucumber";
import { type LineFormat, SAVED_OUTPUT } from "./format";

const ENVELOPE =
  /^\{\s*"(gherkinDocument|pickle|testRunStarted)":\s*\{|^\{\s*"meta":\s*\{.{0,2000}"protocolVersion"|^\{\s*"source":\s*\{.*"text\/x\.cucumber\.gherkin/;

export const cucumberMessages: LineFormat = {
  id: "cucumber-messages",
  name: "Cucumber messages",
  docs: {
    read: "Statuses are as in Cucumber JSON. Retries are attempts",
    runErrors: "A failed hook of the run; a feature that was not parsed; a scenario or run that did not finish",
  },
  kind: "tests",
  syntax: "lines",
  firstLine: ENVELOPE,
  laterLines: [{ line: ENVELOPE, fileName: SAVED_OUTPUT }],
  read,
};

const statusOf = statusWords({ passed: "passed", failed: "failed", skipped: "skipped" });

interface Attempt {
  start: number | undefined;
  /** By the id of the test step. */
  results: Map<unknown, JsonObject>;
  finished?: JsonObject;
}

/** The messages of one run, which refer to each other by id. */
class Run {
  readonly featureNames = new Map<unknown, string | undefined>();
  /** The scenarios, steps and rows of the features. */
  readonly nodes = new Map<unknown, JsonObject>();
  readonly pickles = new Map<unknown, JsonObject>();
  readonly cases = new Map<unknown, { testCase: JsonObject; attempts: Attempt[] }>();
  readonly errors: [name: string, failure: Failure, file?: string][] = [];
  finished?: JsonObject;
  private readonly attempts = new Map<unknown, Attempt>();

  add(type: string, message: JsonObject): void {
    const attempt = this.attempts.get(message.testCaseStartedId);
    if (type === "gherkinDocument") {
      this.featureNames.set(message.uri, textOf(objectOf(message.feature).name));
      this.addNodes(objectOf(message.feature), 0);
    } else if (type === "pickle") this.pickles.set(message.id, message);
    else if (type === "testCase") this.cases.set(message.id, { testCase: message, attempts: [] });
    else if (type === "testCaseStarted") this.start(message);
    else if (type === "testStepFinished") attempt?.results.set(message.testStepId, objectOf(message.testStepResult));
    else if (type === "testCaseFinished" && attempt) attempt.finished = message;
    else if (type === "testRunFinished") this.finished = message;
    else if (type === "parseError")
      this.errors.push(["A feature could not be parsed", failureOf(message), textOf(objectOf(message.source).uri)]);
    else if (type === "testRunHookFinished" && wentWrong(statusOf(objectOf(message.result).status)))
      this.errors.push(["A hook of the run failed", failureOf(objectOf(message.result))]);
  }

  private start({ id, testCaseId, timestamp }: JsonObject): void {
    const attempt: Attempt = { start: milliseconds(timestamp), results: new Map() };
    this.attempts.set(id, attempt);
    getOrAdd(this.cases, testCaseId, () => ({ testCase: {}, attempts: [] })).attempts.push(attempt);
  }

  private addNodes(node: JsonObject, depth: number): void {
    this.nodes.set(node.id, node);
    const children = recordsAt(node, "children", depth).map((child) =>
      objectOf(child.scenario ?? child.background ?? child.rule),
    );
    for (const inner of [
      ...children,
      ...["steps", "examples", "tableBody"].flatMap((key) => recordsAt(node, key, depth)),
    ])
      this.addNodes(inner, depth + 1);
  }
}

function read(lines: Iterable<Line>, report: Report): void {
  const runs: Run[] = [];
  for (const envelope of jsonLines(lines)) {
    // Where the files of several runs were joined, each has its own ids.
    const starts = envelope.source || envelope.gherkinDocument || envelope.testRunStarted;
    if (runs.length === 0 || envelope.meta || (starts && runs.at(-1)?.finished)) runs.push(new Run());
    for (const [type, message] of Object.entries(envelope)) runs.at(-1)?.add(type, objectOf(message));
  }
  for (const run of runs) reportRun(run, report);
}

function reportRun(run: Run, report: Report): void {
  const { failures, runErrors } = report;
  let unfinished = 0;
  for (const { testCase, attempts } of run.cases.values()) {
    const finished = attempts.filter((attempt) => attempt.finished);
    report.attempts(finished.map((attempt) => testOf(testCase, attempt, run)));
    if (attempts.length === 0 || finished.length < attempts.length) unfinished++;
  }
  for (const [name, failure, file] of run.errors) report.runError(undefined, name, failure, file);
  if (report.runErrors > runErrors) return;

  const { finished } = run;
  if (finished?.exception) report.runFailed(failureOf(finished));
  else if (!finished || unfinished > 0)
    report.runError(undefined, "The run did not finish", {
      message: "The messages end before every scenario and the run have a result.",
    });
  else if (finished.success === false && report.failures === failures)
    report.runFailed({
      message: textOf(finished.message) ?? "The report says `success: false`, and no scenario failed.",
    });
}

function testOf(testCase: JsonObject, { start, results }: Attempt, run: Run): ReportedTest {
  const pickle = run.pickles.get(testCase.pickleId) ?? {};
  // The last node is the row, for a scenario of an outline.
  const line = numberOf(objectOf(pickle.location ?? run.nodes.get(listOf(pickle.astNodeIds).at(-1))?.location).line);
  const pickleSteps = new Map(recordsAt(pickle, "steps").map((step) => [step.id, step]));
  const planned = new Map(
    recordsAt(testCase, "testSteps").map((step) => [step.id, pickleSteps.get(step.pickleStepId)]),
  );
  const steps = [...new Set([...planned.keys(), ...results.keys()])].map((id) =>
    stepOf(planned.get(id), results.get(id) ?? {}, run),
  );
  return {
    suite: run.featureNames.get(pickle.uri),
    name: textOf(pickle.name),
    variant: String(line),
    status: worstOf(steps.map(({ status }) => status)),
    file: featurePath(pickle.uri),
    line,
    start,
    duration_ms: sum(steps.map(({ duration_ms = 0 }) => duration_ms)),
    tags: recordsAt(pickle, "tags").flatMap(({ name }) => textsOf(name)),
    steps,
  };
}

function stepOf(step: JsonObject | undefined, result: JsonObject, { nodes }: Run): ReportedStep {
  const keyword = textOf(nodes.get(listOf(step?.astNodeIds)[0])?.keyword) ?? "";
  const name = step ? keyword + (textOf(step.text) ?? "") : "hook";
  const failure = failureOf(result);
  failure.stack ??= `The step "${name}" is ${textOf(result.status)?.replace(/^[A-Z]+$/, (word) => word.toLowerCase()) ?? "without a result"}.`;
  return { name, status: statusOf(result.status), duration_ms: milliseconds(result.duration), failure };
}

function failureOf({ message, exception }: JsonObject): Failure {
  const thrown = objectOf(exception);
  return {
    type: textOf(thrown.type),
    message: textOf(thrown.message),
    stack: textOf(thrown.stackTrace) ?? textOf(message),
  };
}

function milliseconds(time: unknown): number | undefined {
  const { seconds, nanos } = objectOf(time);
  return time === undefined ? undefined : (numberOf(seconds) ?? 0) * 1000 + (numberOf(nanos) ?? 0) / 1e6;
}
