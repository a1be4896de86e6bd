import { groupedBy, wentWrong } from "@evidence/core/internal";
import type { Report } from "../report";
import { has, type JsonObject, numberOf, objectOf, objectsOf, recordsAt, textOf, textsOf } from "../syntax/json";
import {
  type AllureFile,
  type Failure,
  joinSuites,
  type Outcome,
  type ReportedAttachment,
  type ReportedStep,
  type ReportedTest,
  type RunFailure,
  statusNote,
  statusWords,
} from "../tests/reported";
import type { JsonFormat } from "./format";

export const allure: JsonFormat = {
  id: "allure",
  name: "Allure results",
  docs: {
    read: "A folder is one report. In it, results with the same `historyId` and parameters are attempts, and the latest that ran is final",
    runErrors:
      "Global errors; a failed fixture, unless it is one failed test's own or served only attempts that were retried",
  },
  kind: "tests",
  syntax: "json",
  matches,
  read,
};

const statusOf = statusWords({ passed: "passed", failed: "failed", skipped: "skipped" });

const isGlobals = (path: string): boolean => /-globals\.json$/i.test(path);
const isContainer = (path: string): boolean => /-container\.json$/i.test(path);

function matches(document: JsonObject, path: string): boolean {
  if (isGlobals(path)) return has(document, "errors", "attachments");
  if (isContainer(path)) return has(document, "uuid", "children", "befores", "afters");
  if (!/-result\.json$/i.test(path)) return has(document, "uuid") && has(document, "historyId", "stage");
  return (
    has(document, "uuid", "historyId", "fullName", "stage", "statusDetails") ||
    (has(document, "name") && has(document, "start", "labels", "steps"))
  );
}

function read(document: JsonObject, report: Report, path: string): void {
  const attached = attachmentsIn(document, path, 0, { seen: 0 });
  const file: AllureFile = {
    errors: [],
    children: textsOf(document.children),
    attachments: attached.flatMap(({ file }) => file ?? []),
    times: [...recordsAt(document, "befores"), ...recordsAt(document, "afters")].flatMap(({ start, stop }) =>
      [start, stop].map(numberOf),
    ),
    ofFixtures: isContainer(path) ? attached : [],
  };
  if (isContainer(path)) file.errors = failedFixturesOf(document);
  else if (isGlobals(path))
    file.errors = recordsAt(document, "errors").map((statusDetails) => ({
      name: "The run failed outside its tests",
      failure: failureOf({ statusDetails }),
    }));
  else
    Object.assign(file, {
      uuid: textOf(document.uuid),
      historyId: textOf(document.historyId),
      test: testOf(document, attached),
    });
  report.allure = file;
}

const failedFixturesOf = (container: JsonObject): RunFailure[] =>
  ["befores", "afters"].flatMap((key) =>
    recordsAt(container, key)
      .filter(({ status }) => status === "failed" || status === "broken")
      .map((fixture) => ({
        suite: textOf(container.name),
        name: `The fixture ${textOf(fixture.name) ?? "with no name"} failed`,
        failure: failureOf(fixture),
        isSetUp: key === "befores",
      })),
  );

export function readFolder(files: readonly AllureFile[], report: Report): void {
  const byUuid = new Map(files.map(({ uuid, test }) => [uuid, test]));
  for (const time of files.flatMap(({ times }) => times)) report.span.include(time);
  // A screenshot of a failure is usually taken by a fixture that serves that test alone.
  for (const { children, ofFixtures } of files) {
    const test = children.length === 1 && byUuid.get(children[0]);
    if (test) test.attachments = [...(test.attachments ?? []), ...ofFixtures];
  }

  const finals = new Set<ReportedTest | undefined>();
  for (const group of groupedBy(files, (file) =>
    file.historyId ? `${file.historyId}\n${file.test?.variant}` : file,
  )) {
    // Of two that start together the failure is taken for the later, so that a tie hides none.
    const attempts = group
      .flatMap(({ test }) => test ?? [])
      .sort((a, b) => (a.start ?? 0) - (b.start ?? 0) || Number(wentWrong(a.status)) - Number(wentWrong(b.status)));
    finals.add(report.attempts(attempts));
  }

  for (const { errors, children } of files) {
    const served = children.flatMap((uuid) => byUuid.get(uuid) ?? []);
    const final = served.filter((test) => finals.has(test));
    // A fixture that failed only for attempts that were retried has been made good.
    if (served.length > 0 && final.length === 0) continue;
    const failed = final.filter(({ status }) => wentWrong(status));
    for (const { suite, name, failure, isSetUp } of errors) {
      const isOneTestsOwn =
        served.length === 1 && failed.some((test) => isSetUp || test.failure?.message === failure.message);
      if (!isOneTestsOwn) report.runError(suite, name, failure);
    }
  }
}

/** @param steps counts a test's steps, each before those inside it. A fixture's are not counted. */
function attachmentsIn(
  owner: JsonObject,
  report: string,
  depth: number,
  steps?: { seen: number },
): ReportedAttachment[] {
  const step = steps && depth > 0 ? ++steps.seen : undefined;
  return [
    ...["befores", "steps", "afters"].flatMap((key) =>
      recordsAt(owner, key, depth).flatMap((part) =>
        attachmentsIn(part, report, depth + 1, key === "steps" ? steps : undefined),
      ),
    ),
    ...objectsOf(owner.attachments).map(({ name, type, source }) => ({
      name: textOf(name),
      type: textOf(type),
      file: textOf(source),
      report,
      step,
    })),
  ];
}

function testOf(result: JsonObject, attachments: ReportedAttachment[]): ReportedTest {
  const [failure, steps] = [failureOf(result), stepsOf(result, 0)];
  const labels = objectsOf(result.labels);
  const labelled = (wanted: string) =>
    labels.filter(({ name }) => name === wanted).flatMap(({ value }) => textsOf(value));
  const suites = ["parentSuite", "suite", "subSuite"].map((name) => labelled(name)[0]);
  const { status, duration_ms } = outcomeOf(result);
  return {
    status,
    duration_ms,
    suite: joinSuites(suites) || ["testClass", "class", "feature", "package"].flatMap(labelled)[0],
    name: textOf(result.name) ?? textOf(result.fullName),
    variant: parametersOf(result),
    start: numberOf(result.start),
    tags: labelled("tag"),
    failure,
    errors: errorsOf(failure, steps),
    steps,
    attachments,
    skipReason: failure.message,
  };
}

const stepsOf = (owner: JsonObject, depth: number): ReportedStep[] =>
  recordsAt(owner, "steps", depth).map((step) => ({
    // A step with no status is a log line.
    ...outcomeOf({ ...step, status: step.status ?? "passed" }),
    name: textOf(step.name) ?? "",
    failure: step.statusDetails ? failureOf(step) : undefined,
    steps: stepsOf(step, depth + 1),
  }));

const failuresIn = (steps: readonly ReportedStep[]): Failure[] =>
  steps.flatMap(({ status, failure, steps = [] }) => [
    ...failuresIn(steps),
    ...(wentWrong(status) && failure?.message ? [failure] : []),
  ]);

/** The test's error and those of its steps, each once: the steps around one that failed repeat its error. */
function errorsOf(ofTest: Failure, steps: readonly ReportedStep[]): Failure[] | undefined {
  const ofSteps = failuresIn(steps);
  if (ofSteps.length === 0) return undefined;
  const all = [...(ofTest.message ? [ofTest] : []), ...ofSteps];
  const fullest = (a: Failure, b: Failure) => ((b.stack?.length ?? 0) > (a.stack?.length ?? 0) ? b : a);
  return [...groupedBy(all, ({ message }) => message?.trim())].map((same) => same.reduce(fullest));
}

/** Some adapters give one `historyId` to every row of a test. Allure itself tells them apart by these. */
const parametersOf = (result: JsonObject): string =>
  objectsOf(result.parameters)
    .filter(({ excluded }) => excluded !== true)
    .map(({ name, value }) => JSON.stringify([name, value]))
    .sort()
    .join();

const outcomeOf = ({ status, start, stop }: JsonObject): Outcome => ({
  status: statusOf(status),
  duration_ms: Number(numberOf(stop)) - Number(numberOf(start)),
});

function failureOf({ statusDetails, status }: JsonObject): Failure {
  const { message, trace, expected, actual } = objectOf(statusDetails);
  return {
    message: textOf(message),
    stack: textOf(trace) ?? (textOf(message) ? undefined : statusNote(status)),
    expected: textOf(expected),
    actual: textOf(actual),
  };
}
