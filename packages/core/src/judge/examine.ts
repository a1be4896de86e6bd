import { attempt, GateError } from "../base/gate-error";
import type { Judgement } from "../base/generated/judgement";
import type { Verdict } from "../base/generated/verdict";
import type { Policy } from "../base/policy";
import { checksOf } from "../facts/checks";
import type { PackFacts } from "../facts/facts";
import { Components } from "../facts/in-components";
import { unconfirmedReports } from "../facts/reports";
import { durationOf, timeOfTests } from "../facts/run-summary";
import { checkGates } from "../gates/check";
import type { JudgedGate } from "../gates/kind";
import { gatesFor } from "../gates/per-component";
import { type Circumstances, judgeGate } from "../gates/status";
import { markStopped } from "../gates/stopped";
import { flakyMarker } from "../metrics/history";
import { changesOf } from "../metrics/test-changes";
import { totalsOf, type WaivedRun } from "../metrics/waived-run";
import { type Catalogs, checkedContext, requireValidPolicy, withCatalog } from "./arguments";
import { missingComponents, summariesOf } from "./components";
import { type Context, inContext, type TimedContext } from "./context";
import { headOf } from "./head";
import { knownIn } from "./known";
import { requiringExitCode } from "./missing-exit-code";
import { unmetRequirement } from "./requires";
import { withAddedChecks } from "./rules";
import { requireFinalized } from "./usable";
import { assembleVerdict } from "./verdict";
import { applyWaivers, type Waived } from "./waivers";

/** The verdict of `policy` on `facts`. Throws `PolicyUsageError` if the policy has a lint error. */
export const judge = (facts: PackFacts, policy: Policy, catalogs: Catalogs, context: Context): Verdict =>
  examine(withCatalog(facts, catalogs), policy, context).verdict;

/** The verdict, with what each gate examined and what offended. Pure: the same arguments give the same judgement. */
export const examine = (facts: PackFacts, policy: Policy, context: Context): Judgement =>
  examineFully(facts, policy, context).judgement;

/** For each gate, its failing tests if they are more than the judgement lists. */
export type AllFailures = JudgedGate["allFailures"][];

interface Examination {
  judgement: Judgement;
  allFailures: AllFailures;
}

export function examineFully(facts: PackFacts, policy: Policy, given: Context): Examination {
  requireValidPolicy(policy, facts);
  const context = checkedContext(given);
  const components = policy.components && new Components(policy.components);
  let unwaived: WaivedRun | undefined;
  const waived = attempt(() => {
    unwaived = inContext(requireFinalized(facts), context, components);
    return withWaivers(unwaived, policy, context);
  });
  const unjudged = (error: GateError): Examination => {
    const verdict = assembleVerdict({ ...headOf(facts, policy, context, unwaived), error: error.toVerdictError() }, []);
    return { judgement: { verdict, run: null, gates: [], changes: null }, allFailures: [] };
  };
  if (waived instanceof GateError) return unjudged(waived);
  const { run } = waived;
  const { approvals, rules } = context;
  const ofChecks = checkGates({ ...run, facts: withAddedChecks(facts, policy, rules) }, policy, approvals);
  const reportsMissingAfterFailure =
    checksOf(facts).some(({ starved }) => starved) && ofChecks.some(({ verdict }) => verdict.status === "fail");
  // Gates on a part of the project would be wrong both ways. A failed build is the cause, and fails the verdict.
  const missing = !reportsMissingAfterFailure && missingComponents(run);
  if (missing) return unjudged(missing);
  const ofPolicy = judgeGates(run, policy, { approvals, reportsMissingAfterFailure });
  const gates = markStopped([...ofPolicy, ...ofChecks], run);
  return {
    judgement: judgementOf(gates, waived, policy, context),
    allFailures: gates.map(({ allFailures }) => allFailures),
  };
}

function judgementOf(
  gates: JudgedGate[],
  { run, verdicts, covered }: Waived,
  policy: Policy,
  context: TimedContext,
): Judgement {
  const { facts, components } = run;
  const head = headOf(facts, policy, context, run);
  const unconfirmed = unconfirmedReports(facts);
  const tests_ms = timeOfTests(facts);
  const marked = flakyMarker(run);
  const changes = run.baseline && changesOf(run);
  const ofGates = assembleVerdict(
    { ...head, waivers: head.waivers && verdicts },
    gates.map(({ verdict }) => verdict),
  );
  return {
    verdict: requiringExitCode(ofGates, facts, policy),
    run: {
      title: run.manifest.title,
      duration_ms: durationOf(run.manifest),
      ...(tests_ms > 0 && { tests_ms }),
      totals: totalsOf(run.tests),
      ...(unconfirmed > 0 && { unconfirmed_reports: unconfirmed }),
    },
    gates: gates.map(({ explanation }) => ({ ...explanation, offenders: marked(explanation.offenders) })),
    changes: changes ? { ...changes, new_failures: marked(changes.new_failures) } : null,
    ...(components && { components: summariesOf(run, components) }),
    ...(changes && { known: knownIn(run) }),
    ...(changes && context.baselineRecord && { baseline_commit: context.baselineRecord.commit }),
    ...(head.waivers && { waived: covered.map(marked) }),
  };
}

function withWaivers(run: WaivedRun, { requires, gates, waivers = [] }: Policy, context: TimedContext): Waived {
  const unmet = unmetRequirement(requires, run.catalog);
  if (unmet) throw new GateError("policy.catalog_required", unmet);
  if (!run.baseline) return applyWaivers(run, waivers, context.evaluatedAt);

  // Waived on both sides, or a waived old failure would hide a new one in `versus: baseline`.
  const ofBaseline = gates.some(({ versus }) => versus) ? waivers : waivers.filter(({ findings }) => findings);
  const baseline = { ...run.baseline, run: applyWaivers(run.baseline.run, ofBaseline, context.evaluatedAt).run };
  return applyWaivers({ ...run, baseline }, waivers, context.evaluatedAt);
}

const judgeGates = (run: WaivedRun, { gates, allow_empty }: Policy, circumstances: Circumstances): JudgedGate[] =>
  gates
    .flatMap((gate) => gatesFor({ ...gate, allow_empty: gate.allow_empty ?? allow_empty }, run))
    .map(([gate, evaluator]) => judgeGate(gate, evaluator, circumstances));
