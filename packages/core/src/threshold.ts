import type { Gate } from "./generated/policy";
import type { Operator } from "./metrics/types";

type Value = number | string;

export interface Threshold {
  /** The key as it was written: `eq` is `equals`. */
  key: Operator | "eq";
  op: Operator;
  expected: Value | Value[];
  /** Inclusive; infinite for `equals` and `in`. */
  lowest: number;
  highest: number;
  /** The values of `equals` or `in`. */
  allowed?: Value[];
}

/** Every threshold that a gate has. A well-formed metric gate has one. */
export function thresholdsOf(gate: Gate): Threshold[] {
  const [lowest = -Infinity, highest = Infinity] = gate.range ?? [gate.min, gate.max];
  return (["equals", "eq", "min", "max", "range", "in"] as const).flatMap((key) => {
    const expected = gate[key];
    if (expected === undefined) return [];
    const op = key === "eq" ? "equals" : key;
    return [
      { key, op, expected, lowest, highest, allowed: op === "equals" || op === "in" ? [expected].flat() : undefined },
    ];
  });
}

export const meets = (value: Value, { allowed, lowest, highest }: Threshold): boolean =>
  allowed ? allowed.includes(value) : typeof value === "number" && value >= lowest && value <= highest;
