import { getOrAdd, groupedBy, wentWrong } from "@evidence/core/internal";
import type { Report } from "../report";
import { decimal, instant, wholeNumber } from "../syntax/quantities";
import type { XmlElement, XmlVisitor } from "../syntax/xml";
import { type ReportedTest, statusWords } from "../tests/reported";
import type { XmlFormat } from "./format";

export const testNg: XmlFormat = {
  id: "testng",
  name: "TestNG",
  docs: {
    read: "A method marked `retried` is an attempt. Groups are tags",
    runErrors: "A failed configuration method",
  },
  kind: "tests",
  syntax: "xml",
  matches: ({ name }) => name === "testng-results",
  visitor,
};

const statusOf = statusWords({ passed: "pass", failed: "fail success_percentage_failure", skipped: "skip" });

interface Invocation extends ReportedTest {
  wasRetried: boolean;
}

function visitor(report: Report): XmlVisitor {
  /** By `class.method`. */
  const groups = new Map<string, string[]>();
  const invocations: Invocation[] = [];

  return (element) => {
    const { name, parent, attributes } = element;
    if (name === "suite") report.span.include(instant(attributes["started-at"]), decimal(attributes["duration-ms"]));
    else if (name === "method" && parent?.name === "group") {
      const method = `${attributes.class}.${attributes.name}`;
      getOrAdd(groups, method, () => []).push(parent.attributes.name ?? "");
    } else if (name === "test-method") {
      const test = testOf(element);
      if (attributes["is-config"] !== "true")
        invocations.push({ ...test, tags: groups.get(`${test.suite}.${test.name}`) });
      else if (wentWrong(test.status)) report.testAsRunError(test);
    } else if (name === "class") {
      for (const ofMethod of groupedBy(invocations.splice(0), ({ name }) => name))
        for (const attempts of withRetries(ofMethod)) report.attempts(attempts);
    } else if (parent) return "keep";
    // The root's total counts ignored methods, which are not listed.
    else report.checkTotals(0, wholeNumber(attributes.failed));
  };
}

function testOf(method: XmlElement): Invocation {
  const { name, status, retried, "started-at": start, "duration-ms": duration } = method.attributes;
  const parameters = method.child("params")?.children.map((param) => param.child("value")?.text.trim());
  const wasRetried = retried === "true";
  return {
    suite: method.parent?.attributes.name,
    name,
    // One method runs for each row of its data provider, and under each `<test>` that names its class.
    variant: JSON.stringify([method.parent?.parent?.attributes.name, parameters]),
    status: wasRetried ? "failed" : statusOf(status),
    wasRetried,
    start: instant(start),
    duration_ms: decimal(duration),
    skipReason: method.child("exception", "message")?.text,
    failure: {
      type: method.child("exception")?.attributes.class,
      message: method.child("exception", "message")?.text,
      stack: (method.child("exception", "full-stacktrace") ?? method.child("exception", "short-stacktrace"))?.text,
    },
    stdout: method
      .child("reporter-output")
      ?.children.map(({ text }) => text.trim())
      .join("\n"),
  };
}

/** A retried invocation belongs to the next of its parameters or, as an object prints differently each time, to the next. */
function withRetries(invocations: Invocation[]): Invocation[][] {
  const byVariant = new Map<string | undefined, Invocation[]>();
  for (const one of invocations) if (one.wasRetried) getOrAdd(byVariant, one.variant, () => []).push(one);
  const finalVariants = new Set(invocations.filter(({ wasRetried }) => !wasRetried).map(({ variant }) => variant));
  const tests: Invocation[][] = [];
  const unmatched: Invocation[] = [];
  for (const invocation of invocations) {
    if (!invocation.wasRetried) {
      tests.push([...(byVariant.get(invocation.variant) ?? unmatched.splice(0)), invocation]);
      byVariant.delete(invocation.variant);
    } else if (!finalVariants.has(invocation.variant)) unmatched.push(invocation);
  }
  return unmatched.length > 0 ? [...tests, unmatched] : tests;
}
