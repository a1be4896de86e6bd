import type { Gate } from "../base/generated/policy";
import { literalText } from "../cel/ast";
import { fieldsReadBy } from "../cel/compile";
import { SOURCE_SCOPE } from "../metrics/coverage";
import { findMetric } from "../metrics/lookup";
import { metricsIn } from "./expr";

/** The kinds of report whose loss could change a gate's outcome, besides the tests'. */
export function reportsReadBy({ metric, expr, where, unless }: Gate): string[] {
  const names = [metric, unless?.metric, ...metricsIn(expr).map(literalText)];
  const fields = [where, unless?.where].flatMap((condition) => fieldsReadBy(condition, SOURCE_SCOPE));
  return [
    ...names.flatMap((name = "") => findMetric(name, undefined)?.report ?? []),
    ...(fields.includes("source.measured") ? ["coverage"] : []),
  ];
}
