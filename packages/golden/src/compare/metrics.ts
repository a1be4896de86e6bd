// Each metric as terms of a run. Whatever is asserted here must be true of every run.
import { findMetric } from "@evidence/core/internal";
import { labelOf, type RunView, type Selection, STATUSES, toolsOf, type WaiverKind } from "./run";
import { and, atMost, decimal, equal, implies, isPositive, isZero, not, plus, type Term, ZERO } from "./smt";
import { cannotFail } from "./where";

export interface MetricTerms {
  value: Term;
  /** It can be read without an error. */
  ok: Term;
  /** Nothing was checked. */
  empty: Term;
}

const LEVELS: Record<string, string> = { errors: "error", warnings: "warning", notes: "note" };

/** Metrics of tests that have nothing to check exactly when no test in their scope ran. */
const OF_TESTS_THAT_RAN = /^(totals\.flaky|steps\.(total|failed|skipped)|postconditions\.violated)$/;
const OF_CHANGED_TESTS = /^changes\.(new_failures|fixed|added)$/;

/** The first is never more than the second. */
const ORDERED: [string, string][] = [
  ["steps.failed", "steps.total"],
  ["steps.skipped", "steps.total"],
  ["tests.duration_ms.p50", "tests.duration_ms.p95"],
  ["tests.duration_ms.p95", "tests.duration_ms.max"],
  ["diff.uncovered_lines", "diff.coverable_lines"],
];

/** Counts that a `where` can only lower. */
const NARROWED = /^(totals|steps|postconditions|coverage|diff|history)\.|^changes\.(new_failures|fixed|added|removed)$/;

function waiversThatAffect(name: string): WaiverKind[] {
  if (/^(coverage|diff|mutants|reports|run)\./.test(name)) return [];
  if (name.startsWith("findings.")) return ["findings"];
  return /^changes\.(removed|lost|newly_skipped)$/.test(name) ? ["tests", "removed"] : ["tests"];
}

export function readMetric(run: RunView, name: string, source: Selection = {}): MetricTerms {
  if (source.versus) return versusBaseline(run, name, source);
  const [family, member = ""] = name.split(".");
  if (family === "findings" && member !== "fixed") return ofFindings(run, member, source);
  return ofTests(run, name, source.where) ?? ofCoverage(run, name, source) ?? ofAnyKind(run, name, source);
}

function ofTests(run: RunView, name: string, where: string | undefined): MetricTerms | undefined {
  const status = STATUSES.find((each) => name === `totals.${each}`);
  if (!status && !["totals.tests", "totals.ran", "pass_rate"].includes(name)) return undefined;
  const [ok, ran] = [run.whereWorks(where), run.ran(where)];
  if (name === "pass_rate") {
    const value = ratio(run, name, where, (view) => [view.tests("passed", where), view.ran(where)]);
    return { value, ok: and(ok, isPositive(ran)), empty: "false" };
  }
  if (name === "totals.ran") return { value: ran, ok, empty: isZero(ran) };
  const countsTheSelection = !status || status === "skipped" || status === "waived";
  const value = status ? run.tests(status, where) : run.total(where);
  return { value, ok, empty: isZero(countsTheSelection ? run.total() : ran) };
}

function ratio(run: RunView, name: string, where: string | undefined, counts: (view: RunView) => [Term, Term]): Term {
  return run.variable("Real", labelOf(name, { where }), waiversThatAffect(name), (value, view) => {
    const [part, whole] = counts(view);
    run.shared.numbers.addRatio(value, part, whole);
    return [atMost(ZERO, value), atMost(value, "1.0")];
  });
}

function ofCoverage(run: RunView, name: string, { where }: Selection): MetricTerms | undefined {
  const [, unit, count] = /^(coverage\.(?:lines|branches))(_covered|_total)?$/.exec(name) ?? [];
  if (!unit) return undefined;
  const [covered, total] = [number(run, `${unit}_covered`, { where }), number(run, `${unit}_total`, { where })];
  const works = run.usualFact(labelOf("no path is ambiguous in the coverage", { where }), []);
  const ok = and(run.evidence("the run has coverage"), works);
  const empty = not(run.evidence(labelOf("the coverage has files", { where })));
  run.shared.problem.assert(atMost(covered, total), implies(empty, isZero(total)));
  if (count) return { value: count === "_total" ? total : covered, ok, empty };
  return { value: ratio(run, name, where, () => [covered, total]), ok: and(ok, isPositive(total)), empty: "false" };
}

function ofFindings(run: RunView, member: string, source: Selection): MetricTerms {
  const { where, tool } = source;
  const all = plus(...["error", "warning", "note", "none"].map((level) => run.findings(level, source)));
  const scans = tool === undefined ? [undefined] : toolsOf(source);
  const scanned = and(...scans.map((one) => run.evidence(labelOf("the run has a complete scan", { tool: one }))));
  const isSafe = where === undefined || cannotFail(where, "finding");
  const ok = and(scanned, isSafe ? "true" : run.usualFact(labelOf("findings can be selected", source), []));
  const level = LEVELS[member];
  if (level) return { value: run.findings(level, source), ok, empty: "false" };
  if (member === "count") return { value: all, ok, empty: "false" };
  const name = `findings.${member}`;
  if (member !== "new") return ofAnyKind(run, name, source);
  const value = number(run, name, source);
  run.shared.problem.assert(atMost(value, all));
  const canCompare = run.evidence(labelOf("the baseline has a scan to compare with", { tool }));
  return { value, ok: and(ok, canCompare), empty: "false" };
}

function number(run: RunView, name: string, source: Selection): Term {
  const { type, range } = findMetric(name, undefined) ?? {};
  const bounds = (term: Term, view: RunView) => {
    if (type === "ms") run.shared.ordinary.add(atMost(ZERO, term));
    const isNarrowed = type === "count" && source.where !== undefined && NARROWED.test(name);
    return [
      ...(type === "count" ? [atMost(ZERO, term)] : []),
      ...(range ? [atMost(decimal(range[0] ?? 0), term), atMost(term, decimal(range[1] ?? 0))] : []),
      ...(isNarrowed ? [atMost(term, number(view, name, {}))] : []),
      ...ORDERED.filter(([less]) => less === name).map(([, more]) => atMost(term, number(view, more, source))),
      ...ORDERED.filter(([, more]) => more === name).map(([less]) => atMost(number(view, less, source), term)),
    ];
  };
  const canOnlyFall = /^(findings\.new|changes\.new_failures)$/.test(name);
  const sort = type === "count" ? "Int" : "Real";
  return run.variable(sort, labelOf(name, source), waiversThatAffect(name), bounds, canOnlyFall ? atMost : undefined);
}

function ofAnyKind(run: RunView, name: string, source: Selection): MetricTerms {
  const { where } = source;
  const value = number(run, name, source);
  const ofThoseRun = () => ({ value, ok: run.whereWorks(where), empty: isZero(run.ran(where)) });
  if (name === "totals.flaky") run.shared.problem.assert(atMost(value, run.total(where)));
  if (name === "changes.new_failures")
    run.shared.problem.assert(atMost(value, plus(run.tests("failed", where), run.tests("broken", where))));
  if (OF_TESTS_THAT_RAN.test(name)) return ofThoseRun();
  if (OF_CHANGED_TESTS.test(name)) return { ...ofThoseRun(), ok: and(ofThoseRun().ok, hasBaseline(run)) };

  if (name === "history.flaky_tests") {
    run.shared.problem.assert(atMost(value, run.total(where)));
    const ok = and(run.whereWorks(where), run.evidence("there is a history"));
    return { value, ok, empty: isZero(run.total(where)) };
  }

  const dependsOn = waiversThatAffect(name);
  if (/^tests\.duration_ms\./.test(name)) {
    const { ok, empty } = ofThoseRun();
    const areTimed = run.usualFact(labelOf("every test has a duration", { where }), dependsOn);
    return { value, ok: and(ok, areTimed, name.endsWith(".sum") ? "true" : not(empty)), empty };
  }
  const label = labelOf(name, source);
  const empty = not(run.usualFact(`something is checked by ${label}`, dependsOn));
  return { value, ok: run.usualFact(`there is a value of ${label}`, dependsOn), empty };
}

const hasBaseline = (run: RunView) => run.evidence("there is a baseline");

function versusBaseline(run: RunView, name: string, source: Selection): MetricTerms {
  const now = readMetric(run, name, { ...source, versus: undefined });
  // Waivers apply to the baseline too, where they may cover what they do not cover now.
  const differs = waiversThatAffect(name).some((kind) => run.base?.lacks.includes(kind));
  const label = `${differs ? "with the old waivers: " : ""}${labelOf(name, source)}`;
  const { type } = findMetric(name, undefined) ?? {};
  const value = run.shared.problem.variable(type === "count" ? "Int" : "Real", label, (difference) => {
    if (differs && run.base)
      run.shared.ordinary.add(equal(difference, versusBaseline(run.base.view, name, source).value));
    if (type === "ratio") return [atMost(decimal(-1), difference), atMost(difference, "1.0")];
    return type === "count" ? [atMost(difference, now.value)] : [];
  });
  const ok = and(now.ok, hasBaseline(run), run.usualFact(`the baseline has a value for ${label}`, []));
  const empty = not(and(not(now.empty), run.usualFact(`the baseline is not empty for ${label}`, [])));
  return { value, ok, empty };
}
