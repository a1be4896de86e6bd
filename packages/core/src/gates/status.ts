import { attempt, GateError } from "../base/gate-error";
import type { GateExplanation } from "../base/generated/judgement";
import type { Gate } from "../base/generated/policy";
import type { Approval, GateVerdict } from "../base/generated/verdict";
import { type GateStatus, mustHold, severityOf, statusIfUnmet } from "../base/statuses";
import { listedOf } from "../metrics/offenders";
import { NOTHING_EXAMINED } from "../metrics/selection";
import type { GateEvaluator, JudgedGate, Outcome } from "./kind";

export interface Circumstances {
  approvals?: readonly Approval[];
  /** A failed check kept reports from being written. */
  reportsMissingAfterFailure?: boolean;
}

export function judgeGate(gate: Gate, evaluator: GateEvaluator, circumstances: Circumstances): JudgedGate {
  const { id } = gate;
  const result = attempt(evaluator.evaluate);
  const outcome = result instanceof GateError ? undefined : result;
  const error = result instanceof GateError ? result : errorOf(result, gate);
  const status = statusOf(gate, outcome, error, circumstances);
  const verdict: GateVerdict = {
    id,
    ...evaluator.about,
    where: gate.where ?? null,
    op: evaluator.op,
    expected: evaluator.expected,
    actual: outcome?.actual ?? error?.details.actual ?? null,
    severity: severityOf(gate),
    status,
    trust: outcome?.trust ?? error?.details.trust ?? null,
    message: gate.message ?? null,
    error: error?.toVerdictError() ?? null,
    stored: error?.details.stored ?? null,
    ...(gate.versus && { current: outcome?.current ?? null, baseline: outcome?.baseline ?? null }),
  };
  const blamed = outcome?.holds ? undefined : outcome?.offenders?.();
  const explanation: GateExplanation = {
    id,
    type: evaluator.type,
    unit: evaluator.unit ?? null,
    remedy: remedyOf(verdict),
    scope: outcome?.scope ?? NOTHING_EXAMINED,
    offenders: listedOf(blamed),
    ...(outcome?.note && { note: outcome.note }),
  };
  return { verdict, explanation, allFailures: blamed?.allFailures };
}

/** Only a gate that was checked can need review or be approved: nobody can accept what nobody has seen. */
function statusOf(
  gate: Gate,
  outcome: Outcome | undefined,
  error: GateError | undefined,
  { approvals = [], reportsMissingAfterFailure }: Circumstances,
): GateStatus {
  const unmet = statusIfUnmet(gate);
  if (!error && !outcome?.wasNotRun) {
    if (outcome?.holds) return "pass";
    return approvals.some((approval) => accepts(approval, gate)) ? "approved" : unmet;
  }
  // The failure is the cause, so a plain build error exits 1.
  const followsFailure = reportsMissingAfterFailure || outcome?.followsFailure;
  if (!error || (followsFailure && error.details.lacksReports)) return mustHold(gate) ? "fail" : unmet;
  // A check that is not required only warns, whatever became of it.
  return error.code === "verdict.inconclusive" && !mustHold(gate) ? unmet : "errored";
}

const accepts = ({ overrides }: Approval, gate: Gate): boolean =>
  severityOf(gate) === "review" || (mustHold(gate) && overrides.includes(gate.id));

function errorOf({ holds, whyEmpty, error }: Outcome, { allow_empty }: Gate): GateError | undefined {
  if (!holds || !whyEmpty || allow_empty) return error;
  return new GateError("verdict.empty_scope", `nothing was checked: ${whyEmpty}`, { lacksReports: true });
}

function remedyOf({ status, error, op, metric }: GateVerdict): GateExplanation["remedy"] {
  if (status === "pass") return null;
  if (error || op === "matrix" || metric?.startsWith("reports.")) return "evidence";
  return op === "schema" || metric === "postconditions.violated" ? "output" : "code";
}
