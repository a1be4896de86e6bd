import { type Analysis, isStoredFindings, type StoredFinding, type StoredFindings } from "../base/generated/findings";
import type { Loaded } from "../base/pack";
import { byCodeUnit, distinctBy, getOrAdd, groupedBy } from "../base/values";
import type { InFile } from "./in-file";
import type { EvidenceKind } from "./kind";

export interface Finding extends InFile {
  tool: string;
  rule: string;
  level: "error" | "warning" | "note" | "none";
  /** Empty when the finding has no place. */
  path: string;
  /** 0 when unknown. */
  line: number;
  /** The last line of its region, if that is a later one. */
  end_line?: number;
  column?: number;
  end_column?: number;
  message: string;
  /** 0 when the tool gives none. */
  security_severity: number;
  /** What the tool itself recognises it by. */
  fingerprint?: string;
}

export interface Scans {
  /** Each report once. Those in packs of 0.1.0 do not list their tools. */
  reports: readonly Analysis[];
  /** In order of place. */
  findings: readonly Finding[];
}

export interface FindingFacts {
  /** Unreadable too when a tool said that its run did not succeed. */
  findings: Loaded<readonly Finding[]>;
  /** The same, with the findings of the other tools when one did not succeed. */
  scans?: Scans;
}

const isSameTool = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Whether a gate's `tool` takes in this one. Without it, every tool counts. */
export const isAmong = (tool: string, tools: readonly string[] | undefined): boolean =>
  tools?.some((name) => isSameTool(name, tool)) ?? true;

export const toolsOf = ({ reports, findings }: Scans): string[] => [
  ...new Set([
    ...reports.flatMap(({ tools = [] }) => tools.map(({ name }) => name)),
    ...findings.map(({ tool }) => tool),
  ]),
];

export function whyIncomplete(reports: readonly Analysis[], wanted?: readonly string[]): string | undefined {
  const reasons = reports.flatMap(({ incomplete, tools = [] }) => {
    const failed = tools.filter((tool) => tool.incomplete);
    if (failed.length === 0) return incomplete ?? [];
    return failed.flatMap((tool) => (isAmong(tool.name, wanted) && tool.incomplete) || []);
  });
  return reasons.sort()[0];
}

const LEVELS = ["error", "warning", "note", "none"] as const;

export const bySeverity = (a: Finding, b: Finding): number => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);

/** The order in which they are shown. */
export const byUrgency = (a: Finding, b: Finding): number =>
  b.security_severity - a.security_severity || bySeverity(a, b);

/** As in `on line 4 column 7`, `lines 3-9`, `L12`, `a.py:3:5`, `A.cs(3,5)` and `at 3:5`. */
const POSITION =
  /(\b(?:lines?|ln|col|columns?|row)[ :#=(]{1,3}|\bL(?=\d)|\.[a-z]\w{0,9}(?:: ?|\(|:\[)|\bat \(?(?=\d+:\d))\d+(?:(?:[-–:,]L?|, | - | and | to )\d+)*\b/gi;

/** A finding's message, without the lines and columns that it names, which change when the code moves. */
export const messageWithoutLines = ({ message }: Pick<Finding, "message">): string => message.replace(POSITION, "$1");

/** Where a tool gives no column, its fingerprint is all that tells two findings on one line apart. */
function identityOf(finding: Finding): string {
  const { tool, rule, path, line, end_line, column, end_column, fingerprint } = finding;
  const region = [line, end_line, column ?? fingerprint, end_column];
  return [tool.toLowerCase(), rule, path, ...region, messageWithoutLines(finding)].join("\0");
}

/** Each finding of one report once, at its worst level. */
export const distinctFindings = <T extends Finding>(findings: readonly T[]): T[] =>
  [...groupedBy(findings, identityOf)].map((copies) => copies.sort(bySeverity)[0]);

/**
 * The reports, with one object for a finding that several hold. Packs of earlier releases have no columns, so what is
 * alike within one report stays apart.
 */
function sharingFindings(reports: Analysis[]): Analysis[] {
  if (reports.length < 2) return reports;
  const known = new Map<string, StoredFinding>();
  return reports.map((report) => {
    const counts = new Map<string, number>();
    const findings = report.findings.map((finding) => {
      const identity = identityOf(finding);
      counts.set(identity, (counts.get(identity) ?? 0) + 1);
      const shared = getOrAdd(known, `${counts.get(identity)} ${identity}`, () => ({ ...finding }));
      return bySeverity(finding, shared) < 0 ? Object.assign(shared, finding) : shared;
    });
    return { ...report, findings };
  });
}

const byPlace = (a: Finding, b: Finding): number =>
  byCodeUnit(a.path, b.path) || a.line - b.line || byCodeUnit(JSON.stringify(a), JSON.stringify(b));

const namingComponent = ({ component, ...report }: Analysis): Analysis =>
  component === undefined
    ? report
    : { ...report, component, findings: report.findings.map((finding) => ({ ...finding, component })) };

function unite(copies: readonly StoredFindings[]): FindingFacts {
  // The same bytes in two packages can be about different files.
  const keyOf = ({ sha256, findings, component }: Analysis) => `${sha256} ${component} ${findings[0]?.path}`;
  const all = copies.flatMap(({ reports }) => reports).map(namingComponent);
  const reports = sharingFindings(distinctBy(all, keyOf));
  const findings = [...new Set(reports.flatMap((report) => report.findings))].sort(byPlace);
  const reason = whyIncomplete(reports);
  return {
    findings: reason === undefined ? { state: "read", value: findings } : { state: "unreadable", reason },
    scans: { reports, findings },
  };
}

/** Even those of a scan that is incomplete. */
export const findingsIn = ({ findings, scans }: FindingFacts): readonly Finding[] =>
  scans?.findings ?? (findings.state === "read" ? findings.value : []);

export const FINDINGS: EvidenceKind<StoredFindings, FindingFacts> = {
  path: "findings/findings.json",
  versionKey: "evidence_findings",
  validator: () => isStoredFindings,
  entries: { report: "findings", key: "reports", of: ({ scans }) => scans?.reports ?? [] },
  unite: (copies) => (copies.state === "read" ? unite(copies.value) : { findings: copies }),
};
