import { sum, wentWrong } from "@evidence/core/internal";
import type { Report } from "../report";
import { decimal, instant, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { frameworkIn, type ReportedTest, statusNote, statusWords, traitTag, withoutClass } from "../tests/reported";
import { cppUnit } from "./cppunit";
import type { XmlFormat } from "./format";

export const trx: XmlFormat = {
  id: "trx",
  name: "TRX",
  docs: {
    read: "NotExecuted and Inconclusive are skipped, as is xUnit.net's explicit test. Timeout, Error, Aborted and NotRunnable are broken. Inner results replace their parent",
    runErrors:
      "An aborted run; an error in `RunInfos` that does not just repeat a test's failure; a failed NUnit fixture; an error that only the counters show; a failed summary or parent with no failure under it",
  },
  kind: "tests",
  syntax: "xml",
  // CppUnit has the same root.
  matches: (root, firstChild) => root.name === "TestRun" && !cppUnit.matches(root, firstChild),
  visitor,
};

const statusOf = statusWords({ passed: "passed", failed: "failed", skipped: "notexecuted inconclusive" });

interface Result {
  testId: string | undefined;
  test: ReportedTest;
  /** A data-driven test that failed, though none of its rows did. */
  isRunError: boolean;
  /** NotRunnable with no error, which is how xUnit.net writes an explicit test that was not asked for. */
  mayBeExplicit: boolean;
}

interface Definition extends Pick<ReportedTest, "suite" | "tags" | "framework"> {
  isXunit?: boolean;
}

function visitor(report: Report): XmlVisitor {
  // A test's class and categories come after its result.
  const results: Result[] = [];
  const definitions = new Map<string | undefined, Definition>();
  /** For each result that has inner ones, whether any of them went wrong. */
  const parents = new Map<XmlElement | undefined, boolean>();
  const held = { results: 0, failures: 0 };

  return (element) => {
    const { parent } = element;
    if (parent?.name === "Results" || parent?.name === "InnerResults") {
      const test = testOf(element);
      held.results++;
      const mayBeExplicit = element.attributes.outcome === "NotRunnable" && !element.child("Output", "ErrorInfo");
      held.failures += Number(wentWrong(test.status) && !mayBeExplicit);
      const innerWentWrong = parents.get(element);
      const isRunError = innerWentWrong === false && wentWrong(test.status);
      if (innerWentWrong === undefined || isRunError)
        results.push({ testId: element.attributes.testId, test, isRunError, mayBeExplicit });
      parents.set(parent.parent, parents.get(parent.parent) || innerWentWrong || wentWrong(test.status));
    } else if (parent?.name === "TestDefinitions") definitions.set(element.attributes.id, definitionOf(element));
    else if (parent) return parent.name === "TestEntries" ? undefined : "keep";
    else {
      for (const { testId, test, isRunError, mayBeExplicit } of results) {
        const { suite, tags, framework, isXunit } = definitions.get(testId) ?? {};
        test.name = withoutClass(test.name, suite);
        test.suite = suite;
        test.tags = tags;
        test.framework = framework;
        if (mayBeExplicit && (isXunit || !hasFailed(element))) test.status = "skipped";
        if (isRunError) report.runError(suite, test.name ?? "", test.failure ?? {});
        else report.test(test);
      }
      checkSummary(element, held, report);
    }
  };
}

function testOf(result: XmlElement): ReportedTest {
  const { testName, outcome, duration, startTime } = result.attributes;
  const output = (...path: string[]) => result.child("Output", ...path)?.text;
  const [message, stack] = [output("ErrorInfo", "Message"), output("ErrorInfo", "StackTrace")];
  const status = statusOf(outcome);
  return {
    suite: undefined,
    tags: undefined,
    framework: undefined,
    name: testName ?? result.child("TestName")?.text,
    status,
    start: instant(startTime),
    duration_ms: timeSpanMs(duration),
    failure: status === "passed" ? undefined : { message: message || (stack ? undefined : statusNote(outcome)), stack },
    skipReason: message,
    stdout: output("StdOut"),
    stderr: output("StdErr"),
  };
}

/** .NET's `[days.]hours:minutes:seconds`. */
function timeSpanMs(text = ""): number | undefined {
  const [, days = 0, hours, minutes, seconds] = /^(?:(\d+)\.)?(\d+):(\d+):([\d.,]+)$/.exec(text) ?? [];
  if (!seconds) return undefined;
  return (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + (decimal(seconds) ?? 0)) * 1000;
}

function definitionOf(definition: XmlElement): Definition {
  const categories = definition.child("TestCategory")?.children ?? [];
  const traits = definition.child("Properties")?.children ?? [];
  return {
    isXunit: /xunit/i.test(definition.child("TestMethod")?.attributes.adapterTypeName ?? ""),
    framework: frameworkIn(definition.child("TestMethod")?.attributes.codeBase ?? definition.attributes.storage),
    // Older runners follow the class with its assembly and version.
    suite: definition.child("TestMethod")?.attributes.className?.replace(/, [^,]+, Version=.*/, ""),
    tags: [
      ...categories.map(({ attributes }) => attributes.TestCategory ?? ""),
      ...traits.map((trait) => traitTag(trait.child("Key")?.text, trait.child("Value")?.text)),
    ],
  };
}

const outcomeOf = (run: XmlElement): string => run.child("ResultSummary")?.attributes.outcome ?? "Completed";

const hasFailed = (run: XmlElement): boolean =>
  !/^(Completed|Passed|Warning|Inconclusive|NotExecuted)$/i.test(outcomeOf(run));

/** Errors that only repeat that a test failed: xUnit.net's line for each, and Microsoft.Testing.Platform's exit code 2. */
const REPEATS_A_FAILURE = /^\[xUnit\.net [^\]]*\] .* \[FAIL\]$|^Exit code indicates failure: '2'/s;
/** Some versions of NUnit's adapter give this as a warning. */
const FAILED_FIXTURE = /^(SetUp|TearDown) failed for test fixture/i;

function checkSummary(run: XmlElement, held: { results: number; failures: number }, report: Report): void {
  const times = run.child("Times")?.attributes;
  for (const time of [times?.start, times?.finish]) report.span.include(instant(time));

  const counter = (name: string) => wholeNumber(run.child("ResultSummary", "Counters")?.attributes[name]) ?? 0;
  const notes = (run.child("ResultSummary", "RunInfos")?.children ?? []).map((info) => ({
    isError: /^(Error|Failed|Aborted|Duration)$/i.test(info.attributes.outcome ?? ""),
    text: info.child("Text")?.text.trim() ?? "",
  }));
  const ownNotes = notes.filter(({ text }) => !REPEATS_A_FAILURE.test(text));
  const stack = ownNotes.map(({ text }) => text).join("\n");
  const failedOutside =
    ownNotes.some(({ isError, text }) => FAILED_FIXTURE.test(text) || (isError && hasFailed(run))) ||
    /^(Aborted|Disconnected|PassedButRunAborted|InProgress)$/i.test(outcomeOf(run)) ||
    sum(["failed", "error", "timeout", "aborted"].map(counter)) > held.failures ||
    (hasFailed(run) && report.failures === 0);

  if (counter("total") > held.results)
    report.runError(undefined, "Results are missing", {
      message: `The run counted ${counter("total")} tests, and the report holds ${held.results}.`,
      stack,
    });
  else if (failedOutside)
    report.runFailed({ stack: stack || `The run's outcome is ${outcomeOf(run)}, which its tests do not explain.` });
}
