// One `testcase` of JUnit XML.
import { instant, secondsAsMs, wholeNumber } from "../syntax/quantities";
import type { XmlElement } from "../syntax/xml";
import {
  type Failure,
  type ReportedAttempt,
  type ReportedTest,
  statusNote,
  statusWords,
  wholeText,
} from "../tests/reported";

/** What a test takes from the suites around it. */
export interface SuiteContext {
  name: string | undefined;
  /** The names of them all. */
  path: string;
  file: string | undefined;
  start: number | undefined;
  tags: readonly string[];
}

const declaredStatus = statusWords({
  passed: "run passed pass success successful succeeded ok completed flaky 0",
  failed: "failed fail failure",
  skipped: "disabled notrun skipped skip xfail ignored pending untested suppressed todo",
});

export function testOf(testcase: XmlElement, suite: SuiteContext): ReportedTest {
  const { name, classname, file, line, time, timestamp, status, result } = testcase.attributes;
  const word = declaredWord(status, result);
  const declared = word ? declaredStatus(word.replace(/[ _-]/g, "")) : "passed";
  // Every key is there from the start: objects of one shape keep this, the hottest path, optimised.
  const test: ReportedTest = {
    suite: suiteName(classname, name, suite),
    name,
    status: declared,
    file: file ?? suite.file,
    line: wholeNumber(line),
    start: instant(timestamp) ?? suite.start,
    duration_ms: secondsAsMs(time),
    tags: suite.tags,
    failure: declared === "broken" ? { message: statusNote(word) } : undefined,
    attempts: undefined,
    skipReason: undefined,
    stdout: undefined,
    stderr: undefined,
  };
  if (testcase.children.length > 0) addDetails(test, testcase);
  return test;
}

/** The class, unless it is `node --test`'s constant, or only the test's title again as Jest and Mocha write it. */
function suiteName(classname: string | undefined, name = "", suite: SuiteContext): string | undefined {
  if (classname === "test") return suite.path;
  if (!classname || classname === suite.name) return suite.name;
  const isTitle = name.endsWith(classname) && (name === classname || name.endsWith(` ${classname}`));
  return isTitle ? suite.name : classname;
}

/** GoogleTest and Bazel give the status `run` to whatever they started, and say how it ended in `result`. */
const declaredWord = (status: string | undefined, result: string | undefined): string | undefined =>
  result &&
  /^(skipped|suppressed|interrupted|cancell?ed|timeout|error|fail(ed|ure)?)$/i.test(result) &&
  status !== "notrun"
    ? result
    : status;

function addDetails(test: ReportedTest, testcase: XmlElement): void {
  const faults: XmlElement[] = [];
  const retries: XmlElement[] = [];
  for (const child of testcase.children) {
    const { name, text } = child;
    if (name === "failure" || name === "error") faults.push(child);
    else if (name === "skipped") {
      test.status = test.status === "failed" ? "failed" : "skipped";
      test.skipReason = child.attributes.message || text;
    } else if (name === "system-out") test.stdout = (test.stdout ?? "") + text;
    else if (name === "system-err") test.stderr = (test.stderr ?? "") + text;
    else if (name === "properties") test.tags = [...(test.tags ?? []), ...tagsIn(testcase)];
    else if (/^(flaky|rerun)(Failure|Error)$/.test(name)) retries.push(child);
  }
  if (faults.length > 0) {
    test.status = testcase.child("failure") ? "failed" : "broken";
    test.failure = failureOf(faults);
    if (faults.length > 1) test.errors = faults.map((fault) => failureOf([fault]));
  }
  if (retries.length === 0) return;
  // Surefire describes the attempt that passed, or else the first.
  const [own, others] = [{ status: test.status, duration_ms: test.duration_ms }, retries.map(attemptOf)];
  test.attempts = faults.length > 0 ? [own, ...others] : [...others, own];
}

const attemptOf = (retry: XmlElement): ReportedAttempt => ({
  status: retry.name.endsWith("Failure") ? "failed" : "broken",
  duration_ms: secondsAsMs(retry.attributes.time),
  failure: { ...failureOf([retry]), stack: retry.child("stackTrace")?.text ?? retry.text },
  stdout: retry.child("system-out")?.text,
  stderr: retry.child("system-err")?.text,
});

export function failureOf(faults: readonly XmlElement[]): Failure {
  const first = faults.find(({ name }) => name === "failure") ?? faults[0];
  const texts = faults.map((fault) => {
    const stack = fault.text || fault.child("stackTrace")?.text;
    return fault === first ? (stack ?? "") : wholeText({ message: fault.attributes.message, stack });
  });
  return { message: first?.attributes.message, type: first?.attributes.type, stack: texts.join("\n\n") };
}

export const tagsIn = (owner: XmlElement): string[] =>
  (owner.child("properties")?.children ?? [])
    .filter(({ attributes }) => /^(tags?|(test)?categor(y|ies)|markers?)$/i.test(attributes.name ?? ""))
    .flatMap(({ attributes, text }) => (attributes.value ?? text).split(/,|\s(?=@)/));
