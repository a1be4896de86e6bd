import type { MetricType } from "../generated/catalog";
import { shown } from "../shape";
import { quotedList } from "../suggest";
import type { MetricTraits } from "./metric";

export type Operator = "equals" | "min" | "max" | "range" | "in";

interface TypeRule {
  noun: string;
  accepts(value: unknown): boolean;
  operators: readonly Operator[];
}

const ALL: Operator[] = ["equals", "min", "max", "range", "in"];
const WHOLE: TypeRule = { noun: "an integer", accepts: Number.isInteger, operators: ALL };
const AMOUNT: TypeRule = { noun: "a number", accepts: Number.isFinite, operators: ALL };
const FRACTION: TypeRule = { ...AMOUNT, operators: ["min", "max", "range"] };
const WORD: TypeRule = { noun: "a string", accepts: (value) => typeof value === "string", operators: ["equals", "in"] };

export const TYPE_RULES: Record<MetricType, TypeRule> = {
  count: WHOLE,
  integer: WHOLE,
  bytes: WHOLE,
  ms: AMOUNT,
  currency: AMOUNT,
  ratio: FRACTION,
  percentage: FRACTION,
  decimal: FRACTION,
  string: WORD,
  enum: WORD,
};

export const isNumeric = (type: MetricType): boolean => TYPE_RULES[type] !== WORD;

/** Why `value` is not of the metric's type, if it is not. */
export function typeFault(value: unknown, { type }: MetricTraits): string | undefined {
  const { accepts, noun } = TYPE_RULES[type];
  return accepts(value) ? undefined : `${shown(value)} is not ${noun}`;
}

/** Why `value` is not among those that the metric can have, if it is not. */
export function rangeFault(value: number | string, { range, values }: MetricTraits): string | undefined {
  if (typeof value === "string")
    return values?.includes(value) === false ? `${shown(value)} is not one of ${quotedList(values)}` : undefined;
  const [lowest = value, highest = value] = range ?? [];
  return value < lowest || value > highest ? `${value} is outside the range ${lowest} to ${highest}` : undefined;
}
