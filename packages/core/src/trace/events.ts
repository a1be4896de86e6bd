import type { TraceEvent } from "../base/generated/trace-event";
import type { GateVerdict, Verdict } from "../base/generated/verdict";
import { canonicalHash } from "../base/hash";
import type { Explanation, Traced } from "../base/traced";

type StepOf<Event> = Event extends TraceEvent ? Pick<Event, "component" | "event" | "outcome" | "data"> : never;
type Step = StepOf<TraceEvent>;

const ID_LENGTH = 32;

export const linkHash = (previous: string | null, line: object): string => canonicalHash([previous, line]);

/** The judgement as a chain of events. It decides nothing, so it cannot disagree with the verdict. */
export function traceOf(judgement: Traced): TraceEvent[] {
  const { evaluated_at, evaluator: _, ...question } = inputsOf(judgement.verdict);
  const ids = {
    trace_id: canonicalHash({ ...question, evaluated_at }).slice(0, ID_LENGTH),
    decision_id: canonicalHash(question).slice(0, ID_LENGTH),
    policy_id: question.policy.id,
  };
  let hash: string | null = null;
  return stepsOf(judgement).map((step, seq) => {
    const { data, ...kind } = step;
    const error = step.event === "decision" || step.event === "result" ? step.data.error : null;
    const line = { seq, ...ids, ...kind, error_code: error?.code ?? null, data };
    hash = linkHash(hash, line);
    return { ...line, hash } as TraceEvent;
  });
}

export const traceText = (events: readonly TraceEvent[]): string =>
  events.map((event) => `${JSON.stringify(event)}\n`).join("");

/** A trace has each only if its verdict does. */
const OPTIONAL_INPUTS = [
  "baseline",
  "unusable_base",
  "history",
  "change",
  "components",
  "owners",
  "rules",
  "approvals",
  "flaky",
  "masked",
] as const;

/** What was judged, against what, when and by which release. */
function inputsOf(verdict: Verdict) {
  const { evaluated_at, evaluator, pack, policy, catalog } = verdict;
  const optional: Pick<Verdict, (typeof OPTIONAL_INPUTS)[number]> = Object.fromEntries(
    OPTIONAL_INPUTS.filter((key) => verdict[key]).map((key) => [key, verdict[key]]),
  );
  return { evaluated_at, evaluator, pack, policy, catalog, ...optional };
}

function stepsOf({ verdict, gates }: Traced): Step[] {
  const { waivers = [], result, error, exit_code } = verdict;
  const inputs = { format: 1 as const, ...inputsOf(verdict) };
  return [
    { component: "policy", event: "inputs", outcome: "ok", data: inputs },
    ...waivers.map(({ state, ...data }): Step => ({ component: "waiver", event: "waiver", outcome: state, data })),
    ...verdict.gates.flatMap((gate, index) => gateSteps(gate, gates[index])),
    { component: "policy", event: "result", outcome: result, data: { error, exit_code } },
  ];
}

function gateSteps(verdict: GateVerdict, explanation: Explanation | undefined): Step[] {
  if (!explanation) throw new Error(`the judgement does not explain gate ${verdict.id}`);
  const { id: gate, op, expected, severity, status, message, error, ...measured } = verdict;
  const { scope } = explanation;
  // Outputs name flaky failures and owners even if the policy uses neither, and a replay would then not know them.
  const listed = explanation.offenders.listed.map(({ known_flaky, failing_since, owners, ...offender }) => offender);
  const offenders = { ...explanation.offenders, listed };
  const component = "gate";
  const offending: Step = { component, event: "offenders", outcome: "ok", data: { gate, offenders } };
  return [
    { component, event: "scope", outcome: "ok", data: { gate, scope } },
    ...(offenders.total > 0 ? [offending] : []),
    { component, event: "measurement", outcome: "ok", data: { gate, ...measured } },
    { component, event: "decision", outcome: status, data: { gate, op, expected, severity, message, error } },
  ];
}
