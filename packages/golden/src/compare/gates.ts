import { canonicalJson, findMetric, type Gate, mustHold, type Policy, thresholdsOf } from "@evidence/core/internal";
import { type ExprModel, isNumeric, modelExpr } from "./expr";
import { readMetric } from "./metrics";
import { ANY_WAIVER, labelOf, type RunView, type Selection } from "./run";
import { and, atMost, equal, implies, isPositive, isZero, not, or, type Term } from "./smt";

export interface GateModel extends Pick<ExprModel, "ok" | "empty" | "opaque"> {
  gate: Gate;
  /** True of a review gate too, which blocks until it is approved. */
  isBlocking: boolean;
  /** All that decides whether it holds, and whether an approval accepts it. */
  text: string;
  /** It does not stop the verdict from passing. A warning gate, or an approved one, stops it only by erroring. */
  passes: Term;
  /** What it reads, to show in a counterexample. */
  reads: { metric: string; source: Selection }[];
  /** The kinds of evidence that it is about. */
  subjects: string[];
}

type Parts = Pick<GateModel, "ok" | "empty" | "reads" | "opaque"> & { holds: Term };

export const modelGates = (policy: Policy, run: RunView): GateModel[] =>
  policy.gates.map((gate) => {
    const { id, severity, message, allow_empty: allowsEmpty = policy.allow_empty ?? false, ...rest } = gate;
    const text = canonicalJson(rest);
    const { holds, ...parts } = gate.per
      ? forEachComponent(gate, text, run)
      : withException(partsOf(gate, text, run), gate, run);
    const isBlocking = mustHold(gate);
    const checksEnough = allowsEmpty ? "true" : not(parts.empty);
    const isReview = severity === "review";
    const needsToHold = isReview ? or(holds, run.shared.isApproved()) : holds;
    const term = and(parts.ok, isBlocking ? needsToHold : "true", implies(holds, checksEnough));
    const passes = run.shared.problem.define(`gate ${id} passes`, term);
    const subjects = parts.reads.length > 0 ? parts.reads.map(({ metric }) => subjectOf(metric)) : ["files"];
    return { ...parts, gate, isBlocking, text: isReview ? `review ${text}` : text, passes, subjects };
  });

function subjectOf(metric: string): string {
  const [family = ""] = metric.split(".");
  if (family === "diff") return "coverage";
  return ["coverage", "findings", "mutants", "reports", "run", "metrics"].includes(family) ? family : "tests";
}

/** The solver knows nothing of components, so such a gate equals only itself. */
function forEachComponent({ metric }: Gate, text: string, run: RunView): Parts {
  const fact = (what: string) => run.usualFact(`${what} ${text}`, ANY_WAIVER);
  return {
    holds: run.fact(text, ANY_WAIVER),
    ok: fact("no error in"),
    empty: not(fact("something is checked by")),
    reads: [{ metric: metric ?? "totals.tests", source: {} }],
    opaque: [text],
  };
}

function withException(own: Parts, { id, unless }: Gate, run: RunView): Parts {
  if (!unless) return own;
  const { holds, ok, empty, reads } = metricParts(unless.metric, { id, ...unless }, run);
  const holdsItself = and(own.ok, own.holds, not(own.empty));
  return {
    holds: or(holds, own.holds),
    ok: and(ok, or(holds, own.ok)),
    empty: or(and(holds, empty, not(holdsItself)), and(not(holds), own.empty)),
    reads: [...own.reads, ...reads],
    opaque: own.opaque,
  };
}

function partsOf(gate: Gate, text: string, run: RunView): Parts {
  const { metric, expr, each, matrix, over, where } = gate;
  if (expr !== undefined) {
    const { metrics, ...parts } = modelExpr(expr, run);
    return { ...parts, reads: metrics.map((name) => ({ metric: name, source: {} })) };
  }
  if (metric !== undefined) return metricParts(metric, gate, run);

  const holds = run.fact(text, ["tests"]);
  const ok = run.usualFact(`no error in ${text}`, ["tests"]);
  const reads = (each ?? matrix ?? over) ? [{ metric: "totals.tests", source: {} }] : [];
  const parts = { holds, ok, reads, opaque: [text] };
  if (each !== undefined) return { ...parts, empty: isZero(run.ran(where)) };
  if (!matrix) return { ...parts, empty: not(run.usualFact(`something is checked by ${text}`, ["tests"])) };
  run.shared.problem.assert(implies(holds, isPositive(`(- ${run.total()} ${run.tests("skipped")})`)));
  return { ...parts, empty: "false" };
}

function metricParts(metric: string, gate: Gate, run: RunView): Parts {
  const [threshold] = thresholdsOf(gate);
  if (!threshold) throw new Error(`gate ${gate.id} was compared without being linted`);
  const { allowed, lowest, highest } = threshold;
  const { where, tool, versus } = gate;
  const source = { where, tool, versus };
  // Only a finalized run is judged.
  if (metric === "run.status")
    return { holds: String(allowed?.includes("finalized")), ok: "true", empty: "false", reads: [], opaque: [] };

  const { value, ok, empty } = readMetric(run, metric, source);
  const constant = (number: number) => run.shared.numbers.constant(number);
  const isAllowed = (one: number | string) =>
    typeof one === "number" ? equal(value, constant(one)) : run.isText(labelOf(metric, source), one);
  const holds = allowed
    ? or(...allowed.map(isAllowed))
    : and(
        Number.isFinite(lowest) ? atMost(constant(lowest), value) : "true",
        Number.isFinite(highest) ? atMost(value, constant(highest)) : "true",
      );
  const isText = allowed?.some((one) => typeof one === "string");
  const fitsItsType = isText || findMetric(metric, undefined) ? "true" : isNumeric(metric, run);
  return { holds, ok: and(ok, fitsItsType), empty, reads: isText ? [] : [{ metric, source }], opaque: [] };
}
