import type { Problem } from "../base/diagnostic";
import { GateError } from "../base/gate-error";
import type { Gate } from "../base/generated/policy";
import { type Path, shown } from "../base/shape";
import { isRunError, labelsOf, labelsText } from "../base/tests";
import { own } from "../base/values";
import { testsOf } from "../metrics/components";
import { offendersOf } from "../metrics/offenders";
import type { WaivedRun } from "../metrics/waived-run";
import type { GateKind, Outcome } from "./kind";

const MOST_LEGS = 10_000;

/** A value for each of the matrix's labels, in their order. */
type Leg = [name: string, value: string][];

export const MATRIX_GATE: GateKind = {
  key: "matrix",
  lint,
  needs: () => [],
  evaluator: (gate, run) => ({
    about: {},
    op: "matrix",
    expected: 0,
    type: "count",
    evaluate: () => evaluate(gate, run),
  }),
};

function legsOf({ matrix = {}, except = [] }: Gate): Leg[] {
  let legs: Leg[] = [[]];
  for (const [name, values = []] of Object.entries(matrix)) {
    legs = legs.flatMap((leg) => [...new Set(values.map(String))].map((value): Leg => [...leg, [name, value]]));
  }
  const isLeftOut = (leg: Leg) =>
    except.some((labels) =>
      leg.every(([name, value]) => !Object.hasOwn(labels, name) || String(labels[name]) === value),
    );
  return legs.filter((leg) => !isLeftOut(leg));
}

function evaluate(gate: Gate, run: WaivedRun): Outcome {
  const tests = testsOf(run);
  const names = Object.keys(gate.matrix ?? {});
  const labelled = tests.map((test) => ({ test, labels: new Map(labelsOf(test)) }));
  const unknown = names.find((name) => !labelled.some(({ labels }) => labels.has(name)));
  if (unknown !== undefined) {
    throw new GateError("verdict.metric_missing", `no test has the label \`${unknown}\``, {
      hint: `Read labels from the reports' paths, as in --label '${names.map((name) => `{${name}}`).join("/")}'.`,
      lacksReports: tests.length === 0,
    });
  }
  // A waived test ran. A run error only says that something did not.
  const ran = labelled.filter(({ test }) => test.status !== "skipped" && !isRunError(test));
  const present = new Set(ran.map(({ labels }) => JSON.stringify(names.map((name) => [name, labels.get(name)]))));
  const missing = legsOf(gate).filter((leg) => !present.has(JSON.stringify(leg)));
  return {
    actual: missing.length,
    holds: missing.length === 0,
    trust: "recomputed",
    scope: { of: "tests", examined: tests.length, kept: ran.length, unchecked: [] },
    offenders: () =>
      offendersOf(missing.map(labelsText), (name) => ({ kind: "leg", id: name, name, message: "no test ran" })),
  };
}

function lint(gate: Gate): Problem[] {
  const { matrix = {}, except = [] } = gate;
  const problem = (path: Path, message: string, hint: string): Problem[] => [
    { code: "policy.schema", path, message, hint },
  ];
  const size = Object.values(matrix).reduce((product, values = []) => product * values.length, 1);
  if (size > MOST_LEGS)
    return problem(["matrix"], `the matrix has more than ${MOST_LEGS} combinations`, "Split it into several gates.");

  const strays = except.flatMap((labels, index) =>
    Object.entries(labels).flatMap(([name, value]) => {
      if (own(matrix, name)?.map(String).includes(String(value))) return [];
      return problem(
        ["except", index, name],
        `the matrix has no \`${name}\` of ${shown(value)}`,
        "Use a label and a value of `matrix`.",
      );
    }),
  );
  if (strays.length > 0 || legsOf(gate).length > 0) return strays;
  return problem(["except"], "`except` leaves out every combination", "Leave some in, or remove the gate.");
}
