// Binds CEL's variables to a run.
import { GateError } from "../base/gate-error";
import type { FailureRow } from "../base/generated/failure-index";
import { hasRun, isFailing, placeOf } from "../base/tests";
import { asksForField, type Expression } from "../cel/compile";
import { asCondition, celValue, compiled, evaluatorOf } from "../cel/evaluate";
import { TEST_SCOPE } from "../cel/scopes";
import type { Components } from "../facts/in-components";
import { ownersIn, testsOf } from "./components";
import { historyViewer } from "./history";
import { baselineOf, type Test, totalsOf, type WaivedRun } from "./waived-run";

const NONE: readonly never[] = [];

function defaultsFor(expression: Expression): View {
  // A default would make `has(test.name)` always true.
  const [name, suite, file] = ["name", "suite", "file"].map((field) => !asksForField(expression, "test", field));
  const texts = { ...(suite && { suite: "" }), ...(file && { file: "" }) };
  // In Node 20, an object that starts with a spread takes ten times as long to add keys to.
  return (test) => ({
    tags: NONE,
    requirements: NONE,
    flaky: false,
    ...texts,
    ...(name && { name: test.id }),
    ...test,
  });
}

export const readsField = ({ fields }: Expression, owner: string, name: string): boolean =>
  fields.some((field) => field.owner === owner && field.name === name);

type View = (test: Test) => Record<string, unknown>;

function placing(viewOf: View, components?: Components | false, ownersOf?: false | ((path: string) => string[])): View {
  if (!components && !ownersOf) return viewOf;
  return (test) => ({
    ...viewOf(test),
    ...(components && { component: components.ofTest(test) }),
    ...(ownersOf && { owners: ownersOf(placeOf(test).file ?? "") }),
  });
}

function testViewer(expression: Expression, run: WaivedRun): (test: Test) => unknown {
  // A producer's own key of the same name stays readable, as long as the context has nothing for it.
  const uses = (key: "baseline" | "history" | "owners") =>
    readsField(expression, "test", key) && (run[key] || !run.tests.some((test) => Object.hasOwn(test, key)));
  const withDefaults = placing(
    defaultsFor(expression),
    readsField(expression, "test", "component") && run.components,
    uses("owners") && ownersIn(run),
  );
  const before = uses("baseline") && baselineOf(run).tests.before;
  const historyOf = uses("history") && historyViewer(run, readsField(expression, "test.history", "duration_ms"));
  const viewOf = historyOf ? (test: Test) => ({ ...withDefaults(test), history: historyOf(test) }) : withDefaults;
  if (!before) return (test) => celValue(viewOf(test));
  return (test) => {
    const earlier = before.get(test.id);
    return celValue({ ...viewOf(test), baseline: earlier ? viewOf(earlier) : null });
  };
}

/** `file` is the test's `over` file; without one, it is the result. */
export type PerTest<T> = (test: Test, file?: unknown) => T;

export function testExpression(source: string, run: WaivedRun): PerTest<unknown> {
  const expression = compiled(source, TEST_SCOPE);
  const evaluate = evaluatorOf(expression, run.budget);
  const viewOf = testViewer(expression, run);
  const manifest = celValue(run.manifest);
  return (test, file) => {
    const view = viewOf(test);
    return evaluate({ test: view, file: file === undefined ? view : celValue(file), run: manifest }, test.id);
  };
}

export function testCondition(source: string | undefined, run: WaivedRun): PerTest<boolean> {
  if (source === undefined) return () => true;
  const evaluate = testExpression(source, run);
  return (test, file) => asCondition(evaluate(test, file), test.id);
}

export function withoutWaived(rows: readonly FailureRow[], run: WaivedRun): FailureRow[] {
  const statuses = new Map(testsOf(run).map(({ id, status }) => [id, status]));
  return rows.filter(
    ({ test }) => statuses.get(test) !== "waived" && (run.component === undefined || statuses.has(test)),
  );
}

function failureRows(run: WaivedRun): FailureRow[] {
  const index = run.facts.failureIndex;
  if (index.state === "read") return withoutWaived(index.value.failures, run);
  if (index.state === "absent" && !run.tests.some(isFailing)) return [];
  const why = index.state === "absent" ? "is absent, though a test failed or broke" : `is unreadable: ${index.reason}`;
  throw new GateError("verdict.metric_missing", `the failure index ${why}`, {
    hint: "`evidence finalize` writes failure.yaml.",
  });
}

function totalsView(expression: Expression, tests: readonly Test[]): Record<string, bigint> {
  const { waived, flaky, ...five } = totalsOf(tests);
  // The added totals appear only when named, so that `totals == run.totals` holds.
  const added = Object.entries({ waived, flaky, ran: tests.filter(hasRun).length }).filter(([total]) =>
    readsField(expression, "totals", total),
  );
  return Object.fromEntries([...Object.entries(five), ...added].map(([name, count]) => [name, BigInt(count)]));
}

/** Evaluates in the pack scope, with `tests` and `totals` made of the tests that it is given. */
export function packEvaluator(expression: Expression, run: WaivedRun): (tests: readonly Test[]) => unknown {
  const uses = (name: string) => expression.variables.has(name);
  const evaluate = evaluatorOf(expression, run.budget);
  const viewOf = testViewer(expression, run);
  const manifest = celValue(run.manifest);
  const failures = uses("failures") && celValue(failureRows(run));
  return (tests) =>
    evaluate({
      run: manifest,
      failures,
      tests: uses("tests") && tests.map(viewOf),
      totals: uses("totals") && totalsView(expression, tests),
    });
}

export const readsTests = ({ variables }: Expression): boolean => variables.has("tests") || variables.has("totals");
