import { GateError } from "../base/gate-error";
import type { CatalogMetric, MetricType } from "../base/generated/catalog";
import type { Offender, Offenders } from "../base/generated/judgement";
import type { GateVerdict } from "../base/generated/verdict";
import type { Loaded } from "../base/pack";
import { shown } from "../base/shape";
import { quotedList } from "../base/suggest";
import type { CelScope, ContextInput } from "../cel/scopes";
import type { Examined } from "./selection";
import type { WaivedRun } from "./waived-run";

/** Which way a value missed its threshold. */
export type Miss = "high" | "low";

export interface Blamed extends Offenders {
  /** For tests that are more than are listed, so that an output can count the causes of them all. */
  allFailures?: () => Offender[];
}

export interface Reading extends Examined {
  value: number | string;
  trust: GateVerdict["trust"];
  /** @param limit the highest value that would have passed. */
  offenders?: (miss: Miss, limit?: number) => Blamed | undefined;
  /** For telling which of them got worse since the baseline. */
  parts?: () => Part[];
  note?: string;
}

/** One file, finding or test, with its own value. */
export interface Part {
  /** What the baseline knows it by; undefined if it is new. */
  key: unknown;
  value: number;
  describe(): Offender;
}

/** What linting needs to know of a metric. */
export interface MetricTraits extends Pick<CatalogMetric, "type" | "unit" | "description" | "range" | "values"> {
  /** What a gate's `where` sees; none if the metric takes no `where`. */
  where?: CelScope;
}

export interface Metric extends MetricTraits {
  /** The kind of report that it is read from, if that is not the tests'. */
  report?: "coverage" | "findings" | "mutants";
  /** What it takes from the context. */
  needs?(): ContextInput[];
  /** Throws a `GateError` if the value cannot be had. */
  read(run: WaivedRun, where: string | undefined, tools?: readonly string[]): Reading;
}

export type Metrics = Record<string, Metric>;

export function required<T>(loaded: Loaded<T>, what: string, hint: string): T {
  if (loaded.state === "read") return loaded.value;
  if (loaded.state === "absent")
    throw new GateError("verdict.metric_missing", `the run has no ${what}`, { hint, lacksReports: true });
  throw new GateError("verdict.metric_missing", `the ${what} cannot be used: ${loaded.reason}`, {
    hint: "Produce it again.",
  });
}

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
