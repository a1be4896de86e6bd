import {
  GATE_STATUSES,
  type GateExplanation,
  type GateVerdict,
  type Judgement,
  type VerdictError,
} from "@evidence/core/internal";
import { MAX_TERMINAL_OFFENDERS } from "../limits";
import { counted, decimal, quantity } from "./numbers";
import type { Offender } from "./offenders";
import { oneLine, present } from "./text";

/** A check is `tolerated` if it exited with an error, and passes because that was left to the policy's other gates. */
export type Standing = GateVerdict["status"] | "tolerated";

/** A gate's verdict with its explanation. */
export interface Gate extends GateVerdict, GateExplanation {
  standing: Standing;
  offenders: { total: number; listed: Offender[] };
}

export const isCheck = ({ metric }: GateVerdict): boolean => metric?.startsWith("check.") === true;

export const isTolerated = (gate: GateVerdict): boolean =>
  isCheck(gate) && gate.status === "pass" && gate.actual === "fail";

export const gatesOf = ({ verdict, gates }: Judgement): Gate[] =>
  verdict.gates.map((gate, index) => {
    const explanation = gates[index];
    if (!explanation) throw new Error(`the judgement does not explain the gate ${gate.id}`);
    const { total, listed } = explanation.offenders;
    const moved = listed.map((offender) => ({ ...offender, movement: movementOfOffender(offender, explanation) }));
    const standing = isTolerated(gate) ? "tolerated" : gate.status;
    return { ...explanation, ...gate, standing, offenders: { total, listed: moved } };
  });

const inOrder = <G extends Gate>(gates: readonly G[], standings: readonly Standing[]) =>
  standings.flatMap((standing) => gates.filter((gate) => gate.standing === standing));

/** The gates that do not hold, those that decide the result first. */
export const unmet = <G extends Gate>(gates: readonly G[]): G[] =>
  inOrder(
    gates,
    GATE_STATUSES.filter((status) => status !== "pass"),
  );

export const worstFirst = (gates: readonly Gate[]): Gate[] => [
  ...unmet(gates),
  ...inOrder(gates, ["tolerated", "pass"]),
];

/** The gates of which there is more to say than their values. */
export const noteworthy = (gates: readonly Gate[]): Gate[] =>
  worstFirst(gates).filter(({ standing, note }) => standing !== "pass" || note);

export const statusWordOf = ({ standing }: Gate): string => (standing === "errored" ? "error" : standing);

export const boundsOf = ({ expected }: Gate): number[] =>
  [expected].flat().filter((bound) => typeof bound === "number");

const isDifference = (gate: Gate) => gate.baseline !== undefined;

function shown(value: number | string | boolean, gate: Gate): string {
  if (typeof value !== "number") return oneLine(String(value));
  if (gate.op === "each") return counted(value, "exception");
  if (gate.op === "schema") return counted(value, "invalid file");
  return oneLine(quantity(value, gate, boundsOf(gate), isDifference(gate)));
}

/** What the gate reads, in the policy's own terms. */
export function subjectOf(gate: Gate): string {
  const { op, metric, expr, file, over, where } = gate;
  const parts = [
    op === "each" && "each",
    op === "schema" && "schema of",
    metric ?? expr ?? file ?? over,
    isDifference(gate) && "vs baseline",
    where && `where ${where}`,
  ];
  return oneLine(present(parts).join(" "));
}

export function expectedOf(gate: Gate): string {
  // Its `expected` is the schema's hash.
  if (gate.op === "schema") return shown(0, gate);
  const values = [gate.expected].flat().map((value) => shown(value, gate));
  if (gate.op === "min") return oneLine(`≥ ${values[0]}`);
  if (gate.op === "max") return oneLine(`≤ ${values[0]}`);
  return oneLine(values.join(gate.op === "range" ? " to " : " or "));
}

export const actualOf = (gate: Gate): string => (gate.actual === null ? "no value" : shown(gate.actual, gate));

function fromTo(before: number, after: number, measure: GateExplanation): string {
  const between = before === after ? [] : [(before + after) / 2];
  return oneLine(`${quantity(before, measure, between)} → ${quantity(after, measure, between)}`);
}

/** The two values behind a difference, as in `80% → 79.5%`. */
export function movementOf(gate: Gate): string | undefined {
  const { baseline, current } = gate;
  return typeof baseline === "number" && typeof current === "number" ? fromTo(baseline, current, gate) : undefined;
}

function movementOfOffender({ before, after }: Offender, measure: GateExplanation): string | undefined {
  if (before === undefined || after === undefined) return undefined;
  if (measure.type === "count") return fromTo(before ?? 0, after ?? 0, measure);
  if (before === null) return oneLine(`new → ${quantity(after ?? 0, measure, [])}`);
  return after === null ? oneLine(`${quantity(before, measure, [])} → gone`) : fromTo(before, after, measure);
}

/** `expected ≥ 80%, got 79.5%`, with what lies behind the value. */
export function comparisonOf(gate: Gate): string {
  const aside = gate.stored === null ? movementOf(gate) : `the pack stores ${oneLine(String(gate.stored))}`;

  return `expected ${expectedOf(gate)}, got ${actualOf(gate)}${aside ? ` (${aside})` : ""}`;
}

/** How much the gate judged, as in `12 of 340 tests`; nothing for a value of the whole run. */
export function scopeOf({ scope: { of, examined, kept } }: Gate): string | undefined {
  if (of === "run") return undefined;
  const all = counted(examined, of === "sources" ? "source file" : of.slice(0, -1));
  return kept === examined ? all : `${decimal(kept)} of ${all}`;
}

export const uncheckedOf = ({ scope }: Gate): string[] =>
  scope.unchecked.map(({ count, reason }) => `${decimal(count)} not checked: ${oneLine(reason)}`);

const MAX_ERROR_LENGTH = 1000;

export const errorLines = (error: VerdictError): string[] =>
  error
    ? present([
        `${oneLine(error.message, MAX_ERROR_LENGTH)} (${oneLine(error.code)})`,
        error.hint && `hint: ${oneLine(error.hint, MAX_ERROR_LENGTH)}`,
      ])
    : [];

/** What there is to say of a gate, apart from its values and offenders. */
export function notesOf(gate: Gate): string[] {
  const note = gate.note && oneLine(gate.note, MAX_ERROR_LENGTH);
  if (gate.standing === "pass") return present([note]);
  return present([
    gate.message && oneLine(gate.message, MAX_ERROR_LENGTH),
    note,
    ...errorLines(gate.error),
    // The totals already count the tests that went unchecked.
    ...(gate.scope.of === "files" ? uncheckedOf(gate).slice(0, MAX_TERMINAL_OFFENDERS) : []),
  ]);
}
