import { attempt, GateError } from "../base/gate-error";
import type { Judgement } from "../base/generated/judgement";
import type { Verdict } from "../base/generated/verdict";
import { refuseUnknownOptions } from "../base/options";
import { CONTRACT } from "../base/pack";
import { packed } from "../base/packed";
import { hashOfPolicy, type Policy } from "../base/policy";
import { EVALUATOR } from "../base/version";
import { digestOfChange } from "../facts/change";
import { checksOf } from "../facts/checks";
import type { PackFacts } from "../facts/facts";
import { Components } from "../facts/in-components";
import { unconfirmedReports } from "../facts/reports";
import { durationOf } from "../facts/run-summary";
import { checkGates } from "../gates/check";
import type { JudgedGate } from "../gates/kind";
import { gatesFor, missesCoverage } from "../gates/per-component";
import { type Circumstances, judgeGate } from "../gates/status";
import { markStopped } from "../gates/stopped";
import { flakyAfterRetries } from "../metrics/flaky-tests";
import { flakyMarker } from "../metrics/history";
import { changesOf } from "../metrics/test-changes";
import { totalsOf, type WaivedRun } from "../metrics/waived-run";
import { type Catalogs, requireValidPolicy, utcTime, withCatalog } from "./arguments";
import { componentsRecord, missingComponents, summariesOf } from "./components";
import { type Context, changeFor, contextNeeds, inContext, requireFinalized, requireUsable } from "./context";
import { historyRecord } from "./kept-history";
import { knownIn } from "./known";
import { requiringExitCode } from "./missing-exit-code";
import { unmetRequirement } from "./requires";
import { withAddedChecks } from "./rules";
import { assembleVerdict, type VerdictHead } from "./verdict";
import { applyWaivers, type Waived, waiverVerdict } from "./waivers";

/** The verdict of `policy` on `facts`. Throws `PolicyUsageError` if the policy has a lint error. */
export const judge = (facts: PackFacts, policy: Policy, catalogs: Catalogs, context: Context): Verdict =>
  examine(withCatalog(facts, catalogs), policy, context).verdict;

/** The verdict, with what each gate examined and what offended. Pure: the same arguments give the same judgement. */
export function examine(facts: PackFacts, policy: Policy, context: Context): Judgement {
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
  const unjudged = (error: GateError): Judgement => ({
    verdict: assembleVerdict({ ...headOf(facts, policy, timed, unwaived), error: error.toVerdictError() }, []),
    run: null,
    gates: [],
    changes: null,
  });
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
  return {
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
}

type TimedContext = Context & { evaluatedAt: string };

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

function headOf(facts: PackFacts, policy: Policy, context: TimedContext, judged?: WaivedRun): VerdictHead {
  const { evaluatedAt, baselineRecord: record, baseline, rules, owners, approvals = [] } = context;
  const components = componentsRecord(facts, judged?.components);
  const change = changeFor(facts, context);
  const flaky = flakyAfterRetries(facts);
  const snapshot = facts.catalog;
  const needs = contextNeeds(policy, snapshot?.catalog);
  const history = needs.has("history") && historyRecord(context, judged);
  // Tests are followed through the files that a change moves.
  const followsMoves =
    (needs.has("baseline") || needs.has("history")) && change?.files.some(({ old_path }) => old_path);
  const usesBaseline = needs.has("baseline") || (judged && policy.gates.some((gate) => missesCoverage(gate, judged)));
  const showsWhatIsNew = policy.gates.some(({ per, versus }) => per && versus);
  return {
    evaluated_at: evaluatedAt,
    evaluator: EVALUATOR,
    pack: { run_id: facts.runId, sha256: facts.sha256, contract: CONTRACT },
    policy: { id: policy.policy, sha256: hashOfPolicy(policy) },
    catalog: snapshot && {
      id: snapshot.catalog.catalog,
      version: snapshot.catalog.version,
      sha256: snapshot.sha256,
      source: snapshot.source,
    },
    ...(usesBaseline &&
      baseline?.run && {
        baseline: { run_id: baseline.run.run_id, sha256: baseline.sha256, ...(record && { record }) },
      }),
    ...(needs.has("baseline") && !baseline && context.unusableBase && { unusable_base: context.unusableBase }),
    ...(history && { history }),
    ...((needs.has("change") || followsMoves || showsWhatIsNew) &&
      change && { change: { base: change.base, head: change.head, sha256: digestOfChange(change) } }),
    ...(components && { components }),
    ...(needs.has("owners") && owners && { owners: packed(owners) }),
    ...(rules && { rules }),
    ...(approvals.length > 0 && { approvals: [...approvals] }),
    ...(flaky.length > 0 && { flaky }),
    error: null,
    waivers: policy.waivers?.length ? policy.waivers.map((waiver) => waiverVerdict(waiver, evaluatedAt)) : undefined,
  };
}
