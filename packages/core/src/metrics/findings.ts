import type { Finding } from "../facts";
import type { Offender } from "../generated/judgement";
import { keptBy } from "../judge/expressions";
import { offendersOf } from "../judge/offenders";
import { type Metric, type Metrics, present } from "./metric";

const describe = ({ tool, rule, message, path, line }: Finding): Offender => ({
  kind: "finding",
  id: rule,
  name: `${tool} ${rule}`.trim(),
  message,
  file: path || undefined,
  line: line || undefined,
});

function findings(description: string, level?: Finding["level"]): Metric {
  return {
    type: "count",
    description,
    where: "finding",
    read(subject, where) {
      const all = present(subject.facts.findings, "findings report", "Pass a SARIF report with the others.");
      const kept = keptBy(where, "finding", all, subject);
      const counted = kept.filter((finding) => level === undefined || finding.level === level);
      return {
        value: counted.length,
        trust: "recomputed",
        scope: { of: "findings", examined: all.length, kept: kept.length, unchecked: [] },
        offenders: (miss) => (miss === "high" ? offendersOf(counted, describe) : undefined),
      };
    },
  };
}

export const FINDING_METRICS: Metrics = {
  "findings.count": findings("SARIF findings, whatever their level"),
  "findings.errors": findings("Findings of level error", "error"),
  "findings.warnings": findings("Findings of level warning", "warning"),
  "findings.notes": findings("Findings of level note", "note"),
};
