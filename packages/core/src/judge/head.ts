import { CONTRACT } from "../base/pack";
import { packed } from "../base/packed";
import { hashOfPolicy, type Policy } from "../base/policy";
import { EVALUATOR } from "../base/version";
import { digestOfChange } from "../facts/change";
import type { PackFacts } from "../facts/facts";
import { missesCoverage } from "../gates/per-component";
import { flakyAfterRetries } from "../metrics/flaky-tests";
import type { WaivedRun } from "../metrics/waived-run";
import { componentsRecord } from "./components";
import { changeFor, contextNeeds, type TimedContext } from "./context";
import { historyRecord } from "./kept-history";
import type { VerdictHead } from "./verdict";
import { waiverVerdict } from "./waivers";

/** @param judged undefined if the run could not be judged at all. */
export function headOf(facts: PackFacts, policy: Policy, context: TimedContext, judged?: WaivedRun): VerdictHead {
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
  const mayFindNewComponents = policy.gates.some(({ per, versus }) => per && versus);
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
    ...((needs.has("change") || followsMoves || mayFindNewComponents) &&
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
