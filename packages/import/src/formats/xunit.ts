import { posix } from "node:path";
import { slashed } from "@evidence/host";
import type { Report } from "../report";
import { instant, secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { type Failure, frameworkIn, type ReportedTest, statusWords, traitTag, withoutClass } from "../tests/reported";
import type { XmlFormat } from "./format";

export const xunit: XmlFormat = {
  id: "xunit",
  name: "xUnit.net",
  docs: { read: "Versions 2 and 3. Every assembly is read", runErrors: "Each `errors/error`" },
  kind: "tests",
  syntax: "xml",
  matches: ({ name, attributes }, firstChild) =>
    name === "assemblies" ||
    (name === "assembly" && ("total" in attributes || ["collection", "errors"].includes(firstChild))),
  visitor,
};

const statusOf = statusWords({ passed: "pass", failed: "fail", skipped: "skip notrun" });

function visitor(report: Report): XmlVisitor {
  const declared = { tests: 0, failures: 0 };
  return (element) => {
    const { name, parent, attributes } = element;
    if (name === "test") report.test(testOf(element));
    else if (name === "error" && parent?.name === "errors") {
      const assembly = posix.basename(slashed(parent.parent?.attributes.name ?? ""));
      report.runError(
        assembly,
        [attributes.type, attributes.name].filter(Boolean).join(" ") || "error",
        failureOf(element),
      );
    } else if (name === "assembly") {
      report.span.include(startOf(element), secondsAsMs(attributes.time));
      report.span.include(instant(attributes["finish-rtf"]));
      declared.tests += wholeNumber(attributes.total) ?? 0;
      declared.failures += (wholeNumber(attributes.failed) ?? 0) + (wholeNumber(attributes.errors) ?? 0);
    } else if (parent) return "keep";
    if (!parent) report.checkTotals(declared.tests, declared.failures);
  };
}

const startOf = (assembly: XmlElement | undefined): number | undefined => {
  const { "start-rtf": exact, "run-date": date, "run-time": time } = assembly?.attributes ?? {};
  return instant(exact ?? `${date}T${time}`);
};

function testOf(test: XmlElement): ReportedTest {
  const { name, type, result, time } = test.attributes;
  const assembly = test.parent?.parent;
  const detail = (key: string) => test.attributes[key] ?? test.child(key)?.text;
  return {
    suite: type,
    name: withoutClass(name, type),
    status: statusOf(result),
    file: detail("source-file"),
    line: wholeNumber(detail("source-line")),
    framework: frameworkIn(assembly?.attributes.name) ?? assembly?.attributes["target-framework"],
    start: startOf(assembly),
    duration_ms: secondsAsMs(time),
    tags: test.child("traits")?.children.map(({ attributes }) => traitTag(attributes.name, attributes.value)),
    failure: failureOf(test),
    skipReason: test.child("reason")?.text,
    stdout: test.child("output")?.text,
  };
}

function failureOf(owner: XmlElement): Failure {
  const failure = owner.child("failure");
  return {
    message: failure?.child("message")?.text,
    type: failure?.attributes["exception-type"],
    stack: failure?.child("stack-trace")?.text,
  };
}
