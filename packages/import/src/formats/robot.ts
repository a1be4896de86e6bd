import { clip } from "@evidence/core/internal";
import type { Report } from "../report";
import { instant, secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { joinSuites, type Outcome, type ReportedTest, statusWords } from "../tests/reported";
import type { XmlFormat } from "./format";

export const robot: XmlFormat = {
  id: "robot",
  name: "Robot Framework",
  docs: {
    read: "As in Robot's own statistics, a suite's failed set-up or teardown fails its tests. Reruns that `rebot --merge` joined are attempts. A logged error gets a warning",
    runErrors: "A suite's failed set-up or teardown",
  },
  kind: "tests",
  syntax: "xml",
  // Descriptions of real robots have this root too.
  matches: ({ name, attributes }, firstChild) =>
    name === "robot" && (firstChild === "suite" || /^R[oe]bot/.test(attributes.generator ?? "")),
  visitor,
};

const statusOf = statusWords({ passed: "pass", failed: "fail", skipped: "skip not_run" });

/** Only these are needed. Keywords and their messages are most of the file. */
const KEPT = new Set(["status", "tag", "tags", "statistics", "total", "stat", "errors"]);

function visitor(report: Report): XmlVisitor {
  // A suite's teardown comes after its tests, and can change their status.
  const tests: ReportedTest[] = [];
  const firstTest = new Map<XmlElement, number>();

  return (element) => {
    const { name, parent, attributes } = element;
    if (!parent) closeRun(element, tests, report);
    else if (name === "test") {
      for (const suite of suitesAround(element)) if (!firstTest.has(suite)) firstTest.set(suite, tests.length);
      tests.push(testOf(element));
    } else if (name === "kw" && parent.name === "suite") {
      checkFixture(element, report);
      if (attributes.type?.toUpperCase() === "TEARDOWN")
        applyTeardown(element, tests.slice(firstTest.get(parent) ?? tests.length));
    } else if (name === "suite") {
      const { start, duration_ms } = timesOf(element);
      report.span.include(start, duration_ms || 0);
    } else if (KEPT.has(name) || parent.name === "errors") return "keep";
  };
}

/** Outermost first. */
const suitesAround = ({ parent }: XmlElement): XmlElement[] =>
  parent?.name === "suite" ? [...suitesAround(parent), parent] : [];

/** Before version 7 a time was written `20260105 10:00:00.000`. */
const timeOf = (text: string | undefined) => instant(text?.replace(/^(\d{4})(\d\d)(\d\d) /, "$1-$2-$3T"));

function timesOf(owner: XmlElement) {
  const { start, starttime, endtime, elapsed } = owner.child("status")?.attributes ?? {};
  return {
    start: timeOf(start ?? starttime),
    duration_ms: secondsAsMs(elapsed) ?? Number(timeOf(endtime)) - Number(timeOf(starttime)),
  };
}

const suiteOf = (element: XmlElement): string =>
  joinSuites(suitesAround(element).map(({ attributes }) => attributes.name));

function testOf(test: XmlElement): ReportedTest {
  const { start, duration_ms } = timesOf(test);
  const message = test.child("status")?.text ?? "";
  const outcome: Outcome = {
    status: statusOf(test.child("status")?.attributes.status?.replace(" ", "_")),
    duration_ms,
  };
  // `rebot --merge` keeps the results before a rerun only in the message, latest first.
  const earlier = [...message.matchAll(/Old status:<\/span> <span class="\w+">(\w+)/g)].map(([, word]) => ({
    status: statusOf(word),
  }));
  return {
    ...outcome,
    suite: suiteOf(test),
    name: test.attributes.name,
    file: test.parent?.attributes.source,
    line: wholeNumber(test.attributes.line),
    start,
    tags: (test.child("tags") ?? test).children.filter(({ name }) => name === "tag").map(({ text }) => text),
    attempts: [...earlier.reverse(), outcome],
    failure: { stack: message },
    skipReason: message,
  };
}

/** A keyword directly in a suite is its set-up or its teardown. */
function checkFixture(keyword: XmlElement, report: Report): void {
  const status = keyword.child("status");
  if (status?.attributes.status !== "FAIL") return;
  const name = `The suite's ${keyword.attributes.type?.toLowerCase() ?? "keyword"} failed`;
  report.runError(suiteOf(keyword), name, { stack: status.text || name }, keyword.parent?.attributes.source);
}

/** A teardown that fails or skips does so for every test of its suite. Rebot has already applied that. */
function applyTeardown(teardown: XmlElement, tests: ReportedTest[]): void {
  const generator = suitesAround(teardown)[0]?.parent?.attributes.generator ?? "";
  const word = teardown.child("status")?.attributes.status;
  if (generator.startsWith("Rebot") || (word !== "FAIL" && word !== "SKIP")) return;
  const note = `The suite's teardown failed: ${teardown.child("status")?.text}`;
  for (const test of tests) {
    test.status = statusOf(word);
    test.failure = { stack: [test.failure?.stack, note].filter(Boolean).join("\n\n") };
  }
}

function closeRun(root: XmlElement, tests: ReportedTest[], report: Report): void {
  for (const test of tests) report.test(test);
  // Before version 4 the critical tests had a total of their own, which came first.
  const declared = wholeNumber(root.child("statistics", "total")?.children.at(-1)?.attributes.fail) ?? 0;
  report.checkTotals(0, declared + report.runErrors);
  // These do not fail a run: a library that was not found fails the tests that use it.
  const error = root.child("errors")?.children.find(({ attributes }) => attributes.level === "ERROR");
  if (error) report.warnings.add(`Robot Framework logged an error: ${clip(error.text.replace(/\s+/g, " "), 200)}`);
}
