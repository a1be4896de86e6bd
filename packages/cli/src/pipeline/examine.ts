// Step 6. The run, judged by each policy.
import {
  type AllFailures,
  type Context,
  examineFully,
  type Judgement,
  type Mask,
  type Policy,
  withOwners,
} from "@evidence/core/internal";
import { pullRequestHead } from "@evidence/host";
import type { Part } from "./baseline/baseline";
import { requireFinished } from "./inputs/read-run";
import type { PageSource } from "./outputs/page-source";
import { maskJudgement } from "./outputs/secrets";
import { type Surroundings, surroundingsOf } from "./outputs/surroundings";
import type { Plan } from "./plan";
import type { Resolved } from "./resolve";
import { refuseUnknownOverrides } from "./rules/overrides";
import { needsOf } from "./rules/policies";
import type { Run } from "./seal";

export interface Judged extends Run {
  context: Context;
  judgements: Judgement[];
  /** For what is shown of it. */
  mask: Mask;
  pullRequestHead?: string;
  /** Those of the first policy that has any. */
  components?: Policy["components"];
  /** The changed source, which only the page asks for. */
  source(): Promise<PageSource | undefined>;
  surroundings: Surroundings;
}

export const verdictsOf = ({ judgements }: Pick<Judged, "judgements">) => judgements.map(({ verdict }) => verdict);

export async function examine(plan: Plan, resolved: Resolved, run: Run): Promise<Judged> {
  const { context, lines, baselineLine, warning } = await contextFor(plan, resolved, run);
  if (warning) plan.warn(warning);
  const { policies, warnings } = plan.policies.forRun(run.facts);
  for (const problems of warnings) plan.options.onPolicyWarning?.(problems);
  const allFailures = new Map<Judgement, AllFailures>();
  const judge = () =>
    policies.map((policy) => {
      const examined = examineFully(run.facts, policy, context);
      const judgement = maskJudgement(owned(examined.judgement, resolved), plan.mask);
      allFailures.set(judgement, examined.allFailures);
      return judgement;
    });
  let judgements = judge();
  const has = (wanted: string) =>
    judgements.some(({ verdict }) => verdict.gates.some(({ status }) => status === wanted));
  const approvals = has("review") || has("fail") ? await plan.approvers.ask() : [];
  if (approvals.length > (context.approvals?.length ?? 0)) {
    context.approvals = approvals;
    judgements = judge();
  }
  if (has("review")) plan.approvers.explainSilence();
  const verdicts = verdictsOf({ judgements });
  // A verdict that could not be reached has no gates.
  if (verdicts.every(({ gates }) => gates.length > 0))
    refuseUnknownOverrides(
      plan.options.override ?? [],
      verdicts.flatMap(({ gates }) => gates.map(({ id }) => id)),
    );
  // A fail stands whatever the baseline lacks.
  if (verdicts.some(({ baseline, result }) => baseline && (result === "pass" || result === "review")))
    requireFinished(resolved.baseline);
  return {
    ...run,
    context,
    judgements,
    mask: plan.mask,
    pullRequestHead: pullRequestHead(plan.env),
    components: policies.find(({ components }) => components)?.components,
    source: async () => (await import("./outputs/page-source")).sourceOf(plan, resolved, run),
    preamble: [...run.preamble, ...lines],
    surroundings: surroundingsOf(plan, resolved, { facts: run.facts, context, allFailures }, baselineLine),
  };
}

function owned(judgement: Judgement, { owners }: Resolved): Judgement {
  const rules = judgement.gates.some(({ offenders }) => offenders.total > 0) && owners();
  return rules ? withOwners(judgement, rules) : judgement;
}

/** All that judging knows besides the run and the policy. `lines` say what came from the history. */
export async function contextFor(
  { rules, approvers, now, policies }: Plan,
  resolved: Resolved,
  run: Run,
  part: Part = "run",
) {
  const earlier = resolved.history?.before(run.facts, resolved.baselines.isAskedFor);
  const { context: ofBaseline, line, warning } = await resolved.baselines.of(run, earlier, part);
  const context: Context = {
    ...ofBaseline,
    history: earlier?.history,
    change: run.change,
    owners: needsOf(policies).has("owners") ? resolved.owners() : undefined,
    evaluatedAt: now(),
    rules: rules.compared?.summary(),
    approvals: approvers.known(),
  };
  return { context, lines: earlier ? [earlier.line] : [], baselineLine: line, warning };
}
