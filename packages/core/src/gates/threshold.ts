import type { Problem } from "../base/diagnostic";
import type { Gate } from "../base/generated/policy";
import { mustHold } from "../base/statuses";
import { didYouMean, quotedList } from "../base/suggest";
import { isNumeric, type MetricTraits, type Operator, rangeFault, TYPE_RULES, typeFault } from "../metrics/metric";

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

export function orderProblems({ op, lowest, highest }: Threshold): Problem[] {
  if (op !== "range" || lowest <= highest) return [];
  return [
    {
      code: "policy.value_type",
      path: [op],
      message: `the range runs from ${lowest} down to ${highest}`,
      hint: "Put the lower bound first.",
    },
  ];
}

export function thresholdProblems(threshold: Threshold, gate: Gate, metric: MetricTraits): Problem[] {
  const { key, op, expected } = threshold;
  const { operators } = TYPE_RULES[metric.type];
  const refuse = (word: string, hint: string): Problem[] => [
    {
      code: "policy.op_not_allowed",
      path: [word],
      onKey: true,
      message: `\`${gate.metric}\` is of type ${metric.type}, which does not take \`${word}\``,
      hint,
    },
  ];
  if (!operators.includes(op)) return refuse(key, `Use ${quotedList(operators, " or ")}.`);
  if (gate.versus && !isNumeric(metric.type))
    return refuse("versus", "Only a number can be compared with the baseline's.");

  const problems = [expected].flat().flatMap((value, index): Problem[] => {
    const message = typeFault(value, metric) ?? (gate.versus ? undefined : rangeFault(value, metric));
    const path = Array.isArray(expected) ? [key, index] : [key];
    return message
      ? [
          {
            code: "policy.value_type",
            path,
            message: `${message}, for \`${gate.metric}\``,
            hint: valueHint(value, metric),
          },
        ]
      : [];
  });
  if (problems.length > 0 || !alwaysHolds(threshold, gate, metric)) return problems;
  return [
    { code: "policy.always_passes", path: [key], message: `every value of \`${gate.metric}\` meets this threshold` },
  ];
}

function valueHint(value: number | string, { type, values }: MetricTraits): string | undefined {
  if (typeof value === "string") return values && didYouMean(value, values);
  const isPercent = type === "ratio" && value > 1 && value <= 100;
  return isPercent
    ? `A ratio runs from 0 to 1: write ${Number((value / 100).toPrecision(12))} for ${value}%.`
    : undefined;
}

function alwaysHolds(threshold: Threshold, { versus }: Gate, { type, range, values }: MetricTraits): boolean {
  if (threshold.allowed) return values?.every((value) => meets(value, threshold)) ?? false;
  const [lowest = -Infinity, highest = Infinity] = range ?? (type === "count" ? [0] : []);
  const extremes = versus ? [lowest - highest, highest - lowest] : [lowest, highest];
  return extremes.every((value) => meets(value, threshold));
}

/** Blocking gates on one metric and `where` that no value satisfies. The warning is on the gate that closes the gap. */
export function contradictions(gates: readonly (readonly [number, Gate, Threshold])[]): Problem[] {
  const groups = new Map<string, { ids: string[]; lowest: number; highest: number; allowed?: (number | string)[] }>();
  return gates.flatMap(([index, { id, metric, where, versus, per, severity }, threshold]): Problem[] => {
    if (!mustHold({ severity }) || threshold.lowest > threshold.highest) return [];
    const key = JSON.stringify([metric, where?.trim(), versus, per]);
    const group = groups.get(key) ?? { ids: [], lowest: -Infinity, highest: Infinity };
    const bounds = {
      ...threshold,
      allowed: undefined,
      lowest: Math.max(group.lowest, threshold.lowest),
      highest: Math.min(group.highest, threshold.highest),
    };
    const allowed = (group.allowed ?? threshold.allowed)?.filter(
      (value) => meets(value, threshold) && (typeof value === "string" || meets(value, bounds)),
    );
    if (bounds.lowest > bounds.highest || allowed?.length === 0) {
      const message = `no value of \`${metric}\` satisfies both this gate and ${quotedList(group.ids.slice(-5))}`;
      return [{ code: "policy.contradiction", path: ["gates", index, threshold.key], message }];
    }
    group.ids.push(id);
    groups.set(key, { ...bounds, ids: group.ids, allowed });
    return [];
  });
}
