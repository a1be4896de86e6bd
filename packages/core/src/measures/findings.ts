import type { Finding, Loaded } from "../facts";
import type { Analysis, StoredFindings } from "../generated/findings";
import { byCodeUnit } from "../values";

export const FINDINGS_PATH = "findings/findings.json";

export const storedFindings = (reports: Analysis[]): StoredFindings => ({ evidence_findings: 1, reports });

const byPlace = (a: Finding, b: Finding): number =>
  byCodeUnit(a.path, b.path) || a.line - b.line || byCodeUnit(JSON.stringify(a), JSON.stringify(b));

export function findingsOf(analyses: readonly Analysis[]): Loaded<Finding[]> {
  const [reason] = analyses.flatMap(({ incomplete }) => incomplete ?? []).sort();
  if (reason !== undefined) return { state: "unreadable", reason };
  const distinct = new Map(analyses.map(({ sha256, findings }) => [sha256, findings]));
  return { state: "read", value: [...distinct.values()].flat().sort(byPlace) };
}
