import { type Status, wentWrong } from "@evidence/core/internal";
import type { Report } from "../report";
import { instant, secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { type ReportedTest, statusWords } from "../tests/reported";
import type { XmlFormat } from "./format";
import { failureOf, frameworkOf } from "./nunit";

export const nunit2: XmlFormat = {
  id: "nunit2",
  name: "NUnit 2",
  docs: {
    read: "Pester writes it too. Error, NotRunnable and Cancelled are broken. Ignored and Inconclusive are skipped. A nameless case that Pester's filter left out is no test",
    runErrors: "A suite's own failure",
  },
  kind: "tests",
  syntax: "xml",
  matches: ({ name }) => name === "test-results",
  visitor,
};

const resultOf = statusWords({
  passed: "success passed",
  failed: "failure failed",
  skipped: "ignored skipped inconclusive",
});

/** What a suite says when the failure is a test's under it, or a suite's above it. */
const NOT_ITS_OWN =
  /^(One or more child tests had errors|Child test failed)\.?\s*$|^(OneTimeSetUp:|TestFixtureSetUp failed in)/;

function visitor(report: Report): XmlVisitor {
  /** The suites and lists of results with a failure somewhere under them. */
  const explained = new Set<XmlElement>();

  return (element) => {
    const { name, parent, attributes } = element;
    const before = report.failures;
    if (name === "test-case") {
      if (!isFilteredOut(element)) report.test(testOf(element));
    } else if (name === "test-suite") closeSuite(element, explained.has(element), report);
    else if (!parent) {
      report.checkTotals(
        wholeNumber(attributes.total),
        wholeNumber(attributes.failures),
        wholeNumber(attributes.errors),
      );
    } else if (name !== "results") return "keep";
    if (parent && (report.failures > before || explained.has(element))) explained.add(parent);
  };
}

/** Early versions of Pester 5 write this for each test that a filter left out. */
const isFilteredOut = ({ attributes: { name, result, executed } }: XmlElement): boolean =>
  name === "" && result === undefined && executed === undefined;

/** Before NUnit 2.5 there was no `result`. */
function statusOf({ attributes: { result, executed, success } }: XmlElement): Status {
  if (result !== undefined) return resultOf(result);
  if (executed?.toLowerCase() === "false") return "skipped";
  if (success === undefined) return "broken";
  return success.toLowerCase() === "true" ? "passed" : "failed";
}

function testOf(element: XmlElement): ReportedTest {
  const { name = "", time } = element.attributes;
  // Pester's names are prose, which may hold dots, and it gives the suite's whole name.
  const written = element.parent?.parent?.attributes.name;
  const isPester = written !== undefined && name === `${written}.${element.attributes.description}`;
  const dot = isPester ? written.length : lastDotOutsideBrackets(name);
  return {
    suite: dot < 0 ? written : name.slice(0, dot),
    name: name.slice(dot + 1),
    status: statusOf(element),
    framework: frameworkOf(element),
    duration_ms: secondsAsMs(time),
    tags: categoriesOf(element),
    failure: failureOf(element),
    skipReason: element.child("reason", "message")?.text,
  };
}

function categoriesOf(element: XmlElement | undefined): string[] {
  if (!element) return [];
  const own = element.child("categories")?.children.map(({ attributes }) => attributes.name ?? "") ?? [];
  return [...categoriesOf(element.parent), ...own];
}

function closeSuite(suite: XmlElement, isExplained: boolean, report: Report): void {
  const { name = "", result, success, time } = suite.attributes;
  const run = suite.parent?.attributes;
  if (run?.date) report.span.include(instant(`${run.date}T${run.time}`), secondsAsMs(time));
  if ((result ?? success) === undefined || !wentWrong(statusOf(suite))) return;
  const message = suite.child("failure", "message")?.text.trim();
  if (isExplained && (!message || NOT_ITS_OWN.test(message))) return;
  // An assembly's name is its path, which differs between machines.
  report.suiteFailed(name.replace(/^.*[\\/]/, ""), failureOf(suite));
}

function lastDotOutsideBrackets(name: string): number {
  let [depth, dot] = [0, -1];
  for (let at = 0; at < name.length; at++) {
    if (name[at] === "(" || name[at] === "<") depth++;
    else if (name[at] === ")" || name[at] === ">") depth--;
    else if (name[at] === "." && depth === 0) dot = at;
  }
  return dot;
}
