import { attempt, GateError } from "../base/gate-error";
import type { Catalog } from "../base/generated/catalog";
import type { VerdictError } from "../base/generated/verdict";
import type { PackFacts } from "../facts/facts";
import { findMetric, metricNames } from "../metrics/lookup";
import type { MetricTraits } from "../metrics/metric";
import type { WaivedRun } from "../metrics/waived-run";
import { type Context, inContext } from "./context";
import { requireUsable } from "./usable";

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

/** Every metric that a policy can use, with no values. */
export const listMetrics = (catalog?: Catalog): MetricRow[] => rowsOf(catalog);

/** Every metric with its value. @param name is what an error calls the run. */
export function measureMetrics(facts: PackFacts, context: Context, name: string): MetricRow[] {
  const run = inContext(requireUsable(facts, name), context);
  return rowsOf(run.catalog, run);
}

function rowsOf(catalog: Catalog | undefined, run?: WaivedRun): MetricRow[] {
  return metricNames(catalog).flatMap((name) => {
    const metric = findMetric(name, catalog);
    if (!metric) return [];
    const { type, unit = null, where, description = "" } = metric;
    const reading = run && attempt(() => metric.read(run, undefined));
    const outcome =
      reading instanceof GateError
        ? { value: null, error: reading.toVerdictError() }
        : { value: reading?.value ?? null, error: null };
    return [{ name, type, unit, where: where?.name ?? null, description, ...outcome }];
  });
}
