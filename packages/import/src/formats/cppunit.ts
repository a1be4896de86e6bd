import type { Report } from "../report";
import { secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import type { ReportedTest } from "../tests/reported";
import type { XmlFormat } from "./format";

export const cppUnit: XmlFormat = {
  id: "cppunit",
  name: "CppUnit",
  docs: { read: "An assertion is failed, and any other failure broken" },
  kind: "tests",
  syntax: "xml",
  matches: ({ name }, firstChild) =>
    name === "TestRun" && ["FailedTests", "SuccessfulTests", "Statistics", "TimedTestTree"].includes(firstChild),
  visitor,
};

function visitor(report: Report): XmlVisitor {
  return (element) => {
    const { name, parent } = element;
    if (name === "Test" && parent?.name === "SuccessfulTests")
      report.test({ ...namesOf(element), status: "passed", duration_ms: secondsAsMs(element.child("Time")?.text) });
    else if (name === "FailedTest") report.test(failedTestOf(element));
    else if (parent) return "keep";
    else {
      const count = (key: string) => wholeNumber(element.child("Statistics", key)?.text);
      report.checkTotals(count("Tests"), count("FailuresTotal"));
    }
  };
}

/** `Fixture::test` */
function namesOf(test: XmlElement): Pick<ReportedTest, "suite" | "name"> {
  const written = test.child("Name")?.text.trim() ?? "";
  const at = written.lastIndexOf("::");
  return at < 0 ? { name: written } : { suite: written.slice(0, at), name: written.slice(at + 2) };
}

const failedTestOf = (test: XmlElement): ReportedTest => ({
  ...namesOf(test),
  status: test.child("FailureType")?.text.trim() === "Assertion" ? "failed" : "broken",
  file: test.child("Location", "File")?.text.trim(),
  line: wholeNumber(test.child("Location", "Line")?.text),
  failure: { message: test.child("Message")?.text },
});
