import { escapeMarkup, indented } from "./text";

export interface JunitCase {
  name: string;
  /** The element inside it. A case with none has passed. */
  outcome?: "system-out" | "skipped" | "failure" | "error";
  type?: string;
  message: string;
  lines?: string[];
}

export interface JunitSuite {
  name: string;
  cases: JunitCase[];
  timestamp?: string;
  properties?: Record<string, string>;
  output?: string[];
}

export function junitText(name: string, suites: readonly JunitSuite[]): string {
  const totals = countsOf(suites.flatMap(({ cases }) => cases));
  const lines = element("testsuites", { name, ...totals }, suites.flatMap(testsuite));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${lines.join("\n")}\n`;
}

const count = (cases: JunitCase[], wanted: string) => cases.filter(({ outcome }) => outcome === wanted).length;

const countsOf = (cases: JunitCase[]) => ({
  tests: cases.length,
  failures: count(cases, "failure"),
  errors: count(cases, "error"),
});

function testsuite({ name, cases, timestamp, properties = {}, output = [] }: JunitSuite): string[] {
  const listed = Object.entries(properties).flatMap(([name, value]) => element("property", { name, value }, []));
  return element("testsuite", { name, ...countsOf(cases), skipped: count(cases, "skipped"), time: 0, timestamp }, [
    ...(listed.length > 0 ? element("properties", {}, listed) : []),
    ...cases.flatMap((one) => element("testcase", { name: one.name, classname: name, time: 0 }, outcomeOf(one))),
    ...(output.length > 0 ? [textElement("system-out", {}, output)] : []),
  ]);
}

function outcomeOf({ outcome, type, message, lines }: JunitCase): string[] {
  if (!outcome) return [];
  const attributes = { "system-out": {}, skipped: { message }, failure: { type, message }, error: { type, message } }[
    outcome
  ];
  return lines ? [textElement(outcome, attributes, lines)] : element(outcome, attributes, []);
}

type Attributes = Record<string, string | number | undefined>;

// Jenkins and GitLab attach the file that `[[ATTACHMENT|path]]` names.
const escaped = (text: string) => escapeMarkup(text).replaceAll("[[ATTACHMENT|", "[[ATTACHMENT\\u007c");

function opening(tag: string, attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return [`<${tag}`, ...given.map(([name, value]) => `${name}="${escaped(`${value}`)}"`)].join(" ");
}

const element = (tag: string, attributes: Attributes, children: readonly string[]): string[] =>
  children.length === 0
    ? [`${opening(tag, attributes)}/>`]
    : [`${opening(tag, attributes)}>`, ...indented(children), `</${tag}>`];

const textElement = (tag: string, attributes: Attributes, lines: readonly string[]) =>
  `${opening(tag, attributes)}>${escaped(lines.join("\n"))}</${tag}>`;
