import { GateError } from "../base/gate-error";
import type { Analysis } from "../base/generated/findings";
import type { Offender } from "../base/generated/judgement";
import { quotedList } from "../base/suggest";
import { type ContextInput, whereScope } from "../cel/scopes";
import { byUrgency, type Finding, findingsIn, isAmong, toolsOf } from "../facts/findings";
import { changeIfAny, changeOf } from "./change";
import type { Metric, Metrics, Part, Reading } from "./metric";
import { offendersOf } from "./offenders";
import { requireScans, requireToolsRan } from "./scans";
import { unchecked } from "./selection";
import { isOnChangedLine, keptBy, type Viewer } from "./source-files";
import { baselineOf, inBaseline, type WaivedRun } from "./waived-run";

export const FINDING_SCOPE = whereScope(
  "finding",
  ["tool", "rule", "level", "path", "line", "message", "security_severity", "is_new", "on_changed_line"],
  { "finding.is_new": ["baseline", "change"], "finding.on_changed_line": ["change"] },
);

export const findingViewer =
  (run: WaivedRun): Viewer<Finding> =>
  (reads) => {
    const pairs = reads("is_new") && !run.isBaseline && pairsOf(run);
    const change = reads("on_changed_line") && changeOf(run);
    return (finding) => ({
      ...finding,
      ...(reads("is_new") && { is_new: pairs && !pairs.has(finding) }),
      ...(change && { on_changed_line: isOnChangedLine(finding, change) }),
    });
  };

function pairsOf(run: WaivedRun): ReadonlyMap<Finding, Finding> {
  const baseline = baselineOf(run);
  changeIfAny(run);
  // A baseline with no scan at all may have lost it, and would make every finding new.
  inBaseline(() => requireScans(baseline.run.facts, []));
  return baseline.findings();
}

/** Those of `findings` that a gate's `tool` and `where` keep, waived or not. */
export function keptFindings(run: WaivedRun, findings: readonly Finding[], where?: string, tools?: readonly string[]) {
  const ofTools = tools ? findings.filter(({ tool }) => isAmong(tool, tools)) : findings;
  return keptBy(where, FINDING_SCOPE, findingViewer(run), ofTools, run);
}

export const describeFinding = ({ tool, rule, message, path, line, level }: Finding): Offender => ({
  kind: "finding",
  id: rule,
  name: `${tool} ${rule}`.trim(),
  message,
  file: path || undefined,
  line: line || undefined,
  level,
});

/** One that no component claims is of the whole project. */
const isOf = (name: string | undefined, { component = name, tools: ran }: Analysis, tools?: readonly string[]) =>
  component === name && (!tools || !ran || ran.some((tool) => isAmong(tool.name, tools)));

function count(
  run: WaivedRun,
  counts: (finding: Finding) => boolean,
  where?: string,
  tools?: readonly string[],
): Reading {
  const { findings: all, reports } = requireScans(run.facts, tools);
  const kept = keptFindings(run, all, where, tools);
  const open = kept.filter((finding) => !run.accepted.has(finding));
  const counted = open.filter(counts);
  const partOf = (finding: Finding): Part => ({
    key: run.isBaseline ? finding : run.baseline?.findings().get(finding),
    value: 1,
    describe: () => describeFinding(finding),
  });
  return {
    value: counted.length,
    trust: "recomputed",
    scope: {
      of: "findings",
      examined: all.length,
      kept: kept.length,
      unchecked: unchecked(kept.length - open.length, "waived"),
    },
    whyEmpty:
      run.component === undefined || reports.some((scan) => isOf(run.component, scan, tools))
        ? undefined
        : "no scan is of this component",
    offenders: (miss) => (miss === "high" ? offendersOf(counted.toSorted(byUrgency), describeFinding) : undefined),
    parts: () => counted.toSorted(byUrgency).map(partOf),
  };
}

const findings = (description: string, read: Metric["read"], needs: ContextInput[] = []): Metric => ({
  type: "count",
  description,
  where: FINDING_SCOPE,
  report: "findings",
  needs: () => needs,
  read(run, where, tools) {
    // A tool that is new has simply found nothing in the baseline.
    if (!run.isBaseline) requireToolsRan(requireScans(run.facts, tools), tools ?? [], where, FINDING_SCOPE);
    return read(run, where, tools);
  },
});

const ofLevel = (description: string, level?: Finding["level"]) =>
  findings(description, (run, where, tools) =>
    count(run, (finding) => !level || finding.level === level, where, tools),
  );

/** The tools that are new. Throws a `GateError` if one of the baseline's has gone, as its findings would look fixed. */
function compareTools(run: WaivedRun, tools: readonly string[] | undefined): string[] {
  const now = toolsOf(requireScans(run.facts, tools)).filter((tool) => isAmong(tool, tools));
  const earlier = toolsOf(inBaseline(() => requireScans(baselineOf(run).run.facts, tools)));
  const gone = earlier.find((tool) => isAmong(tool, tools) && !isAmong(tool, now));
  if (gone === undefined) return now.filter((tool) => !isAmong(tool, earlier));
  throw new GateError("verdict.metric_missing", `the tool \`${gone}\` ran in the baseline, and has no run now`, {
    hint: "Pass its report with the others. If it was dropped, name the tools that remain with `tool:`.",
    lacksReports: true,
  });
}

function newFindings(run: WaivedRun, where: string | undefined, tools?: readonly string[]): Reading {
  if (run.unusableBase) {
    const all = count(run, () => true, where, tools);
    if (all.value === 0) return all;
  }
  const pairs = pairsOf(run);
  const newTools = compareTools(run, tools).filter((name) => findingsIn(run.facts).some(({ tool }) => tool === name));
  const note =
    newTools.length > 0
      ? `The baseline has no run of ${quotedList(newTools)}, so all its findings are new.`
      : undefined;
  return { ...count(run, (finding) => !pairs.has(finding), where, tools), note };
}

function fixedFindings(run: WaivedRun, where: string | undefined, tools?: readonly string[]): Reading {
  const remaining = new Set(pairsOf(run).values());
  compareTools(run, tools);
  return count(baselineOf(run).run, (finding) => !remaining.has(finding), where, tools);
}

export const FINDING_METRICS: Metrics = {
  "findings.count": ofLevel("Findings, whatever their level"),
  "findings.errors": ofLevel("Findings of level error", "error"),
  "findings.warnings": ofLevel("Findings of level warning", "warning"),
  "findings.notes": ofLevel("Findings of level note", "note"),
  "findings.new": findings("Findings that are not in the baseline", newFindings, ["baseline", "change"]),
  "findings.fixed": findings("Findings that are only in the baseline", fixedFindings, ["baseline", "change"]),
};
