import type { Report } from "../report";
import { instant, secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { type Failure, frameworkIn, type ReportedTest, statusWords } from "../tests/reported";
import type { XmlFormat } from "./format";

export const nunit3: XmlFormat = {
  id: "nunit3",
  name: "NUnit 3",
  docs: {
    read: "Failed with the label Error, Invalid or Cancelled is broken. Inconclusive is skipped",
    runErrors: "A suite's failed set-up or tear-down; a cancelled run; a failed suite with no failure under it",
  },
  kind: "tests",
  syntax: "xml",
  matches: ({ name }) => name === "test-run" || name === "test-suite",
  visitor,
};

const statusOf = statusWords({ passed: "passed warning", failed: "failed", skipped: "skipped inconclusive" });

function visitor(report: Report): XmlVisitor {
  /** The suites with a failure somewhere under them. */
  const explained = new Set<XmlElement>();

  return (element) => {
    const before = report.failures;
    if (element.name === "test-case") report.test(testOf(element));
    else if (element.name === "test-suite" || element.name === "test-run")
      closeSuite(element, explained.has(element), report);
    else return "keep";
    if (element.parent && (report.failures > before || explained.has(element))) explained.add(element.parent);
    if (!element.parent)
      report.checkTotals(wholeNumber(element.attributes.total), wholeNumber(element.attributes.failed));
  };
}

function testOf(element: XmlElement): ReportedTest {
  const { name, fullname, classname, result, label = "", duration, "start-time": start } = element.attributes;
  const status = statusOf(result);
  // The full name has the fixture's arguments, which the class name lacks.
  const fixture = fullname?.endsWith(`.${name}`) ? fullname.slice(0, -`.${name}`.length) : undefined;
  return {
    suite: fixture ?? classname ?? element.parent?.attributes.fullname,
    name: name ?? fullname,
    status: status === "failed" && /^(Error|Invalid|Cancelled)$/i.test(label) ? "broken" : status,
    framework: frameworkOf(element),
    start: instant(start),
    duration_ms: secondsAsMs(duration),
    tags: categoriesOf(element),
    failure: failureOf(element),
    skipReason: element.child("reason", "message")?.text,
    stdout: element.child("output")?.text,
  };
}

/** An assembly's suite is named by its path. */
export function frameworkOf(element: XmlElement | undefined): string | undefined {
  if (!element) return undefined;
  const { type, fullname, name } = element.attributes;
  return type === "Assembly" ? frameworkIn(fullname ?? name) : frameworkOf(element.parent);
}

function categoriesOf(element: XmlElement | undefined): string[] {
  if (!element) return [];
  const categories = element.child("properties")?.children.filter(({ attributes }) => attributes.name === "Category");
  return [...categoriesOf(element.parent), ...(categories ?? []).map(({ attributes }) => attributes.value ?? "")];
}

export function failureOf(element: XmlElement): Failure {
  const detail = element.child("failure") ?? element.child("reason");
  return { message: detail?.child("message")?.text, stack: detail?.child("stack-trace")?.text };
}

function closeSuite(suite: XmlElement, isExplained: boolean, report: Report): void {
  const { name, fullname, type, result = "", site, label, duration, "start-time": start } = suite.attributes;
  report.span.include(instant(start), secondsAsMs(duration));
  // A failure that came from the parent is reported there.
  if (!/^Failed/i.test(result) || (site === "Parent" && suite.parent)) return;
  const isOwnFailure = site === "SetUp" || site === "TearDown" || (label === "Cancelled" && !suite.parent);
  if (isExplained && !isOwnFailure) return;
  // An assembly's full name is its path, which differs between machines.
  report.suiteFailed(type === "Assembly" ? name : (fullname ?? name), failureOf(suite));
}
