import { listMetrics } from "@evidence/core/internal";
import { code, table } from "./markdown";

export const metricParts = (): Record<string, string> => ({
  metrics: table(
    ["Metric", "Type", "`where` sees", "Meaning"],
    listMetrics().map(({ name, type, where, description }) => [
      code(name),
      type,
      where ? code(where) : "",
      description,
    ]),
  ),
});
