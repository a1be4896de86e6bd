import type { Catalog } from "../generated/catalog";
import type { VerdictError } from "../generated/verdict";
import { attempt, GateError } from "../judge/gate-error";
import type { Subject } from "../judge/subject";
import type { MetricTraits } from "./metric";
import { findMetric, metricNames } from "./registry";

export interface MetricRow {
  name: string;
  type: MetricTraits["type"];
  unit: string | null;
  /** The variable that a gate's `where` sees; null if the metric takes no `where`. */
  where: string | null;
  description: string;
  value: number | string | null;
  /** Why there is no value. */
  error: VerdictError;
}

/** Every metric that a policy can use, with its value if there is a run to read it from. */
export function surveyMetrics(catalog: Catalog | undefined, subject?: Subject): MetricRow[] {
  return metricNames(catalog).flatMap((name) => {
    const metric = findMetric(name, catalog);
    if (!metric) return [];
    const { type, unit = null, where = null, description = "" } = metric;
    const reading = subject && attempt(() => metric.read(subject, undefined));
    const outcome =
      reading instanceof GateError
        ? { value: null, error: reading.toVerdictError() }
        : { value: reading?.value ?? null, error: null };
    return [{ name, type, unit, where, description, ...outcome }];
  });
}
