// `per: component` makes a gate for each component, which sees only that component's tests and files.

import type { Problem } from "../base/diagnostic";
import { attempt, GateError } from "../base/gate-error";
import type { Gate } from "../base/generated/policy";
import type { Policy } from "../base/policy";
import { componentsOf } from "../facts/components";
import { sourcesIn } from "../facts/coverage";
import { filesOf, testsOf } from "../metrics/components";
import { findMetric } from "../metrics/lookup";
import { NOTHING_EXAMINED } from "../metrics/selection";
import type { WaivedRun } from "../metrics/waived-run";
import type { GateEvaluator, KnownCatalog, Outcome } from "./kind";
import { evaluatorFor } from "./kinds";

const idFor = ({ id }: Gate, component: string) => `${id}.${component}`;

/** Those that a written gate has in a verdict. */
export const gateIdsOf = (gate: Gate, { components = {} }: Policy): string[] =>
  gate.per ? Object.keys(components).map((component) => idFor(gate, component)) : [gate.id];

function partOf(run: WaivedRun, component: string): WaivedRun {
  const baseline = run.baseline && { ...run.baseline, run: { ...run.baseline.run, component } };
  return { ...run, component, baseline };
}

/** The gates that a written one stands for. */
export function gatesFor(gate: Gate, run: WaivedRun): [Gate, GateEvaluator][] {
  if (!gate.per) return [[gate, evaluatorFor(gate, run)]];
  return (run.components?.names ?? []).map((component) => {
    const part = partOf(run, component);
    const own = evaluatorFor(gate, part);
    return [
      { ...gate, id: idFor(gate, component) },
      { ...own, evaluate: () => evaluate(gate, own, part) },
    ];
  });
}

function evaluate({ versus }: Gate, own: GateEvaluator, run: WaivedRun): Outcome {
  const outcome = attempt(own.evaluate);
  if (!(outcome instanceof GateError) && !(outcome.holds && outcome.whyEmpty)) return outcome;
  const unjudged = (more: Partial<Outcome>): Outcome => ({
    scope: NOTHING_EXAMINED,
    actual: null,
    trust: "recomputed",
    holds: true,
    ...more,
  });
  if (componentsOf(run.facts)?.gone?.includes(run.component ?? ""))
    return unjudged({ note: "The change deletes the component." });
  if (!(outcome instanceof GateError))
    return outcome.scope.kept === 0
      ? { ...outcome, whyEmpty: "the component has nothing that it could check" }
      : outcome;
  const before = versus && run.baseline?.run;
  if (before && isNew(run, before)) return unjudged({ note: "The component is new, so there is nothing to compare." });
  // Coverage that was there and has gone is never allowed to be empty.
  if (outcome.code === "verdict.empty_scope" && !hasCoverage(run) && !hasLostCoverage(run))
    return unjudged({ whyEmpty: "the component has no coverage" });
  throw outcome;
}

const hasCoverage = (run: WaivedRun) => filesOf(run, sourcesIn(run.facts)).length > 0;

const hasLostCoverage = (run: WaivedRun) =>
  run.baseline !== undefined && hasCoverage(run.baseline.run) && !hasCoverage(run);

/** Whether the baseline decides this gate for some component, though the gate does not ask for one. */
export const missesCoverage = ({ per, metric = "", expr = "" }: Gate, run: WaivedRun): boolean =>
  per !== undefined &&
  (metric + expr).includes("coverage.") &&
  (run.components?.names ?? []).some((component) => hasLostCoverage(partOf(run, component)));

const hasResults = (run: WaivedRun) => testsOf(run).length > 0 || hasCoverage(run);

/** A baseline that only lacks it would let anything pass, so the change must bring files of it. */
const isNew = (run: WaivedRun, before: WaivedRun) =>
  hasResults(run) &&
  !hasResults(before) &&
  filesOf(run, run.change?.recorded.files ?? []).some(({ status }) => status === "added" || status === "renamed");

export function perProblems({ per, metric: name }: Gate, hasComponents: boolean, catalog: KnownCatalog): Problem[] {
  const problem = (message: string, hint: string): Problem[] => [
    { code: "policy.schema", path: ["per"], message, hint },
  ];
  if (!per) return [];
  if (!hasComponents) return problem("the policy has no components", "Add `components`, or remove `per`.");
  const metric = findMetric(name ?? "", catalog ?? undefined);
  return metric && !metric.where ? problem(`\`${name}\` is of the whole run`, "Remove `per`.") : [];
}
