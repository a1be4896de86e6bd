import { quotedList } from "@evidence/core/internal";
import type { Difference } from "../generated/comparison";
import type { Demand, Model } from "./demands";
import { readMetric } from "./metrics";
import { labelOf, STATUSES } from "./run";
import { and, isZero, not, numberIn, or, type Term } from "./smt";
import { ask, type Question, type Solver } from "./z3";

const NOT_ORDINARY = "the answer depends on rounding, on what a waiver covers, or on an error in a condition";

/** For a demand that is not proven: an ordinary run that misses it, or why none can be trusted. */
export async function counterexample(model: Model, demand: Demand, solver: Solver): Promise<Difference> {
  const { kind, old_gate, new_gates, title } = demand;
  const about = { kind, old_gate, new_gates };
  const unknown = (why: string): Difference => ({
    status: "unknown",
    ...about,
    message: `${title}: ${why}`,
    values: [],
  });
  if (demand.doubt) return unknown(demand.doubt);

  const shown = readingsOf(model, demand);
  const kinds = kindsOfRun(model, demand);
  const answers = await ask(model, kinds, solver);
  const found = kinds[answers.indexOf("sat")];
  if (!found) return unknown(answers.includes("unknown") ? "z3 could not decide" : NOT_ORDINARY);

  const terms = shown.flatMap(({ value, ok }) => [model.run.shared.numbers.shown(value), ok]);
  const [, ...replies] = await ask(model, [{ ...found, terms }], solver);
  const values = shown.flatMap(({ metric, isNamed }, index) => {
    const value = replies[index * 2 + 1] === "true" ? numberIn(replies[index * 2] ?? "") : null;
    return isNamed || value !== 0 ? [{ metric, value }] : [];
  });
  return { status: "looser", ...about, message: messageOf(demand, found), values };
}

/** What the gates read, then the totals behind any that is about tests. */
function readingsOf({ run, reads }: Model, { kind, model }: Demand) {
  if (kind !== "gate" && kind !== "exit_code") return [];
  const named = [...(model?.reads ?? []), ...reads];
  const isOfTests = named.some(({ metric }) => /^(totals\.|pass_rate|changes\.)/.test(metric));
  const totals = isOfTests ? STATUSES.map((status) => ({ metric: `totals.${status}`, source: {} })) : [];
  const labels = named.map(({ metric, source }) => labelOf(metric, source));
  const readings = [...named, ...totals].map(({ metric, source }) => {
    const label = labelOf(metric, source);
    return [label, { ...readMetric(run, metric, source), metric: label, isNamed: labels.includes(label) }] as const;
  });
  return [...new Map(readings).values()];
}

type Kind = Question & { isApproved?: boolean };

/** The easiest to understand comes first. Each title says what the old gate does with such a run. */
function kindsOfRun({ run }: Model, { missed, model: gate }: Demand): Kind[] {
  const { ordinary, complete, numbers, approval } = run.shared;
  // A gate may excuse an exit code for failed tests, and not for broken ones.
  const failsInOneWay = or(isZero(run.tests("failed")), isZero(run.tests("broken")));
  const kinds: [string, Term][] = gate
    ? [
        [gate.gate.severity === "review" ? "asks for review of" : "fails", and(gate.ok, not(gate.empty))],
        ["has nothing to check in", gate.ok],
        ["cannot be judged on", "true"],
      ]
    : [
        ["fails", failsInOneWay],
        ["fails", "true"],
      ];
  const questions = kinds.flatMap(([title, how]) => {
    const condition = and(missed, how, ...ordinary, numbers.areExact());
    const wishes = [
      ...[10, 1000].map((largest) => and(numbers.areTidy(largest), ...complete)),
      numbers.areTidy(),
      "true",
    ];
    return wishes.map((wish) => ({ title, condition: and(condition, wish) }));
  });
  if (!approval) return questions;
  return [false, true].flatMap((isApproved) =>
    questions.map(({ title, condition }) => ({
      title,
      isApproved,
      condition: and(condition, isApproved ? approval : not(approval)),
    })),
  );
}

function messageOf({ kind, title, new_gates }: Demand, { title: outcome, isApproved }: Kind): string {
  const once = isApproved ? ", once it is approved" : "";
  if (kind === "gate") return `${title} ${outcome} a run that passes the new policy${once}`;
  if (kind !== "exit_code") return `${title} is gone`;
  return `the new gate ${quotedList(new_gates)} excuses a tool's exit code, or the lack of one, that stops the old policy${once}`;
}
