import { type Status, wentWrong } from "@evidence/core/internal";
import type { Report } from "../report";
import {
  has,
  isEmptyList,
  type JsonObject,
  listOf,
  numberOf,
  objectOf,
  recordsAt,
  textOf,
  textsOf,
} from "../syntax/json";
import { instant } from "../syntax/quantities";
import { type ReportedStep, type ReportedTest, statusWords } from "../tests/reported";
import type { JsonFormat } from "./format";

export const cucumber: JsonFormat = {
  id: "cucumber",
  name: "Cucumber JSON",
  docs: {
    read: "Steps, backgrounds and hooks become steps. undefined, ambiguous and pending are broken. A failed scenario that is repeated at once is retried; an outline's rows never are. `[]` is a run of no tests if its path has `cucumber` or `behave` in it",
    runErrors: "A failed background with no scenario after it",
  },
  kind: "tests",
  syntax: "json",
  matches: (document, path) =>
    isEmptyList(document) ? /cucumber|behave/i.test(path) : listOf(document.list).some(isFeature),
  read,
};

const isFeature = (item: unknown) => ["keyword", "elements", "uri"].filter((key) => has(item, key)).length >= 2;

const statusOf = statusWords({ passed: "passed", failed: "failed", skipped: "skipped untested" });
const WORST_FIRST: Status[] = ["failed", "broken", "skipped"];

export const worstOf = (statuses: Status[]): Status =>
  WORST_FIRST.find((status) => statuses.includes(status)) ?? "passed";

export const featurePath = (uri: unknown) => textOf(uri)?.replace(/^(classpath|file):(?!\/)/, "");

function read(document: JsonObject, report: Report): void {
  for (const feature of recordsAt(document, "list")) readFeature(feature, report);
}

function readFeature(feature: JsonObject, report: Report): void {
  const suite = textOf(feature.name);
  const file = featurePath(feature.uri) ?? textOf(feature.location)?.replace(/:\d+$/, "");
  // behave, which alone writes `location`, counts in seconds where the others count in nanoseconds.
  const msPerUnit = feature.location ? 1000 : 1e-6;
  let background: ReportedStep[] = [];
  const scenarios: ReportedTest[][] = [];
  let previous: JsonObject = {};

  for (const element of recordsAt(feature, "elements")) {
    const steps = stepsOf(element, msPerUnit);
    const isTemplate = !recordsAt(element, "steps").some(({ result }) => result);
    if (element.type === "background" || element.keyword === "Background") {
      if (!isTemplate || steps.some(({ status }) => status === "failed")) background = [...background, ...steps];
    } else if (element.type !== "scenario_outline" || !isTemplate) {
      const all = [...background, ...steps];
      const timed = all.map(({ duration_ms }) => duration_ms).filter((ms) => ms !== undefined);
      const statuses = [...all.map(({ status }) => status), element.status ? statusOf(element.status) : "passed"];
      const scenario: ReportedTest = {
        suite,
        name: textOf(element.name),
        variant: report.reading.mergesRetries ? variantOf(element) : undefined,
        status: worstOf(statuses),
        file,
        line: numberOf(element.line),
        start: instant(element.start_timestamp),
        duration_ms: timed.length > 0 ? timed.reduce((sum, ms) => sum + ms) : undefined,
        tags: [...listOf(feature.tags), ...listOf(element.tags)].flatMap((tag) => textsOf(objectOf(tag).name ?? tag)),
        steps: all,
      };
      // With `--retry`, Cucumber for Ruby repeats a failed scenario at once, under the same id and line.
      const attempts = scenarios.at(-1) ?? [];
      const last = attempts.at(-1);
      const isRetry =
        element.id && element.line && last?.status === "failed" && variantOf(previous) === variantOf(element);
      if (isRetry) attempts.push(scenario);
      else scenarios.push([scenario]);
      background = [];
      previous = element;
    }
  }
  for (const attempts of scenarios) report.attempts(attempts);
  const stray = background.find(({ status }) => wentWrong(status));
  if (stray) report.runError(suite, "A background failed, and no scenario follows it", stray.failure ?? {}, file);
}

/** The rows of an outline share a name. Most runners give each its own line, and the others its own steps. */
function variantOf(scenario: JsonObject): string {
  const steps = recordsAt(scenario, "steps").map((step) => [step.name, step.rows, step.doc_string, step.arguments]);
  return JSON.stringify([scenario.id, scenario.line, steps]);
}

function stepsOf(element: JsonObject, msPerUnit: number): ReportedStep[] {
  const hooks = (owner: JsonObject, when: string): JsonObject[] =>
    recordsAt(owner, when).map((hook) => ({ ...hook, name: `${when} hook` }));
  const withHooks = (owner: JsonObject, inner: JsonObject[]) =>
    owner.before || owner.after ? [...hooks(owner, "before"), ...inner, ...hooks(owner, "after")] : inner;
  let hasStopped = statusOf(element.status) === "skipped";

  return withHooks(
    element,
    recordsAt(element, "steps").flatMap((step) => withHooks(step, [step])),
  ).map((step) => {
    const { status: word, duration, error_message } = objectOf(step.result);
    // Some runners give no result to the steps that they never reached.
    const status = word === undefined && hasStopped ? "skipped" : statusOf(word);
    hasStopped ||= status !== "passed";
    const name = textsOf([step.keyword, step.name])
      .map((part) => part.trim())
      .join(" ");
    const units = numberOf(duration);
    return {
      name,
      status,
      duration_ms: units === undefined ? undefined : units * msPerUnit,
      failure: wentWrong(status)
        ? {
            stack: textsOf(error_message).join("\n") || `The step "${name}" is ${textOf(word) ?? "without a result"}.`,
          }
        : undefined,
    };
  });
}
