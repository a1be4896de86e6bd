import { reportsReadBy } from "@evidence/core/internal";
import { expect, test } from "vitest";

test.each([
  [{ metric: "totals.failed" }, []],
  [{ metric: "metrics.recovery_ms" }, []],
  [{ metric: "coverage.branches" }, ["coverage"]],
  [{ metric: "diff.no_longer_covered" }, ["coverage"]],
  [{ metric: "diff.files", where: "!source.measured" }, ["coverage"]],
  [{ metric: "findings.new", unless: { metric: "diff.coverage" } }, ["findings", "coverage"]],
  [{ expr: "metric('mutants.score') > 0.5" }, ["mutants"]],
])("the gate %j reads the reports %j", (gate, kinds) => {
  expect(reportsReadBy({ id: "g", ...gate })).toEqual(kinds);
});
