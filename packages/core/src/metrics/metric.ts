import type { ScopeName } from "../cel/environment";
import type { Loaded } from "../facts";
import type { CatalogMetric } from "../generated/catalog";
import type { Offenders } from "../generated/judgement";
import type { GateVerdict } from "../generated/verdict";
import { GateError } from "../judge/gate-error";
import type { Reach } from "../judge/selection";
import type { Subject } from "../judge/subject";

/** Which way a value missed its threshold. */
export type Miss = "high" | "low";

export interface Reading extends Reach {
  value: number | string;
  trust: GateVerdict["trust"];
  /** @param limit the highest value that would have passed. */
  offenders?: (miss: Miss, limit?: number) => Offenders | undefined;
}

/** What linting needs to know of a metric. */
export interface MetricTraits extends Pick<CatalogMetric, "type" | "unit" | "description" | "range" | "values"> {
  /** What a gate's `where` sees; none if the metric takes no `where`. */
  where?: ScopeName;
}

export interface Metric extends MetricTraits {
  /** Throws a `GateError` if the value cannot be had. */
  read(subject: Subject, where: string | undefined): Reading;
}

export type Metrics = Record<string, Metric>;

export function present<T>(loaded: Loaded<T>, what: string, hint: string): T {
  if (loaded.state === "read") return loaded.value;
  if (loaded.state === "absent")
    throw new GateError("verdict.metric_missing", `the run has no ${what}`, { hint, lacksReports: true });
  throw new GateError("verdict.metric_missing", `the ${what} cannot be used: ${loaded.reason}`, {
    hint: "Produce it again.",
  });
}
