import { attempt, GateError } from "../base/gate-error";
import type { Judgement } from "../base/generated/judgement";
import type { Verdict } from "../base/generated/verdict";
import { refuseUnknownOptions } from "../base/options";
import type { Policy } from "../base/policy";
import { checksOf } from "../facts/checks";
import type { PackFacts } from "../facts/facts";
import { Components } from "../facts/in-components";
import { unconfirmedReports } from "../facts/reports";
import { durationOf } from "../facts/run-summary";
import { checkGates } from "../gates/check";
import type { JudgedGate } from "../gates/kind";
import { gatesFor } from "../gates/per-component";
import { type Circumstances, judgeGate } from "../gates/status";
import { markStopped } from "../gates/stopped";
import { flakyMarker } from "../metrics/history";
import { changesOf } from "../metrics/test-changes";
import { totalsOf, type WaivedRun } from "../metrics/waived-run";
import { type Catalogs, requireValidPolicy, utcTime, withCatalog } from "./arguments";
import { missingComponents, summariesOf } from "./components";
import { type Context, inContext } from "./context";
import { headOf, type TimedContext } from "./head";
import { knownIn } from "./known";
import { requiringExitCode } from "./missing-exit-code";
import { unmetRequirement } from "./requires";
import { withAddedChecks } from "./rules";
import { requireFinalized, requireUsable } from "./usable";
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

export function examineFully(
  facts: PackFacts,
  policy: Policy,
  context: Context,
): { judgement: Judgement; allFailures: AllFailures } {
  requireValidPolicy(policy, facts);
  refuseUnknownOptions(context, [
    "evaluatedAt",
    "baseline",
    "baselineRecord",
    "unusableBase",
    "history",
    "keptHistory",
    "change",
    "owners",
    "rules",
    "approvals",
  ]);
  const evaluatedAt = utcTime(context?.evaluatedAt);
  if (context.baseline) requireUsable(context.baseline, "the baseline");
  const timed = { ...context, evaluatedAt };
  const components = policy.components && new Components(policy.components);
  let unwaived: WaivedRun | undefined;
  const prepared = attempt(() => {
    unwaived = inContext(requireFinalized(facts), timed, components);
    return prepare(unwaived, policy, timed);
  });
  const unjudged = (error: GateError) => {
    const verdict = assembleVerdict({ ...headOf(facts, policy, timed, unwaived), error: error.toVerdictError() }, []);
    return { judgement: { verdict, run: null, gates: [], changes: null }, allFailures: [] };
  };
  if (prepared instanceof GateError) return unjudged(prepared);
  const { run, verdicts, covered } = prepared;
  const ofChecks = checkGates(
    { ...run, facts: withAddedChecks(facts, policy, context.rules) },
    policy,
    context.approvals,
  );
  const reportsMissingAfterFailure =
    checksOf(facts).some(({ starved }) => starved) && ofChecks.some(({ verdict }) => verdict.status === "fail");
  // Gates on a part of the project would be wrong both ways. A failed build is the cause, and fails the verdict.
  const missing = !reportsMissingAfterFailure && missingComponents(run);
  if (missing) return unjudged(missing);
  const ofPolicy = judgeGates(run, policy, { approvals: context.approvals, reportsMissingAfterFailure });
  const gates = markStopped([...ofPolicy, ...ofChecks], run);
  const head = headOf(facts, policy, timed, run);
  const unconfirmed = unconfirmedReports(facts);
  const marked = flakyMarker(run);
  const changes = run.baseline && changesOf(run);
  const ofGates = assembleVerdict(
    { ...head, waivers: head.waivers && verdicts },
    gates.map(({ verdict }) => verdict),
  );
  const judgement: Judgement = {
    verdict: requiringExitCode(ofGates, facts, policy),
    run: {
      title: run.manifest.title,
      duration_ms: durationOf(run.manifest),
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
  return { judgement, allFailures: gates.map(({ allFailures }) => allFailures) };
}

function prepare(run: WaivedRun, { requires, gates, waivers = [] }: Policy, context: TimedContext): Waived {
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
