// A component's results: taking them from an earlier run, and joining them to a later one.
import type { CheckRecord } from "../base/generated/check-records";
import type { CarriedParts } from "../base/generated/components";
import type { FailureIndex, FailureRow } from "../base/generated/failure-index";
import type { Run } from "../base/generated/run";
import { type Loaded, mapLoaded, type TestFacts } from "../base/pack";
import { isFailing, STATUSES } from "../base/tests";
import { byCodeUnit, getOrAdd } from "../base/values";
import { checksOf } from "./checks";
import type { EvidenceKind, OfComponent } from "./kind";
import { EVIDENCE_KINDS, type EvidenceFacts } from "./kinds";

interface TestResults {
  run: Run | null;
  tests: readonly TestFacts[];
  failureIndex: Loaded<FailureIndex>;
}

type RunResults = TestResults & EvidenceFacts;

const isOf = (names: ReadonlySet<unknown>) => (entry: OfComponent) => names.has(entry.component);

const folderOf = ({ path }: EvidenceKind<unknown, unknown>) => path.slice(0, path.indexOf("/"));

function fileWith(kind: EvidenceKind<unknown, unknown>, all: readonly OfComponent[], names: ReadonlySet<string>) {
  const entries = all.filter(isOf(names));
  return kind.entries && entries.length > 0 ? { [kind.versionKey]: 1, [kind.entries.key]: entries } : undefined;
}

/** The kinds of report that each component has in a run. */
export function kindsReported(facts: RunResults): Map<string, Set<string>> {
  const kinds = new Map<string, Set<string>>();
  for (const { entries } of EVIDENCE_KINDS)
    for (const { component } of entries?.of(facts) ?? [])
      if (entries && typeof component === "string") getOrAdd(kinds, component, () => new Set()).add(entries.report);
  return kinds;
}

/**
 * @param namesFor the components to take a kind of report of.
 * @param origin the commit or the id of `earlier`. A test that was carried before keeps the run that it ran in.
 * @param changed files whose old lines say nothing of today's. Many tools list other components' files too.
 */
export function partsOf(
  earlier: RunResults,
  namesFor: (report: string) => ReadonlySet<string>,
  origin: string,
  changed: ReadonlySet<string>,
): CarriedParts {
  const tests = earlier.tests.filter(isOf(namesFor("tests")));
  const failing = new Set(tests.filter(isFailing).map(({ id }) => id));
  const rows = earlier.failureIndex.state === "read" ? earlier.failureIndex.value.failures : [];
  const current = {
    ...earlier,
    componentCoverage: earlier.componentCoverage?.filter(({ path }) => !changed.has(path)),
  };
  const files = EVIDENCE_KINDS.flatMap((kind) => {
    const file = kind.entries && fileWith(kind, kind.entries.of(current), namesFor(kind.entries.report));
    return file ? [[folderOf(kind), file]] : [];
  });
  return {
    tests: tests.map(({ id, ...result }) => ({ carried_from: origin, ...result })),
    failures: rows.filter(({ test }) => failing.has(test)),
    ...Object.fromEntries(files),
  };
}

/** The checks of `earlier` that speak only for what is carried, and the share that it has in others' failures. */
export function checksCarried(
  earlier: RunResults,
  ofTests: ReadonlySet<string>,
  ofFindings: ReadonlySet<string>,
): CheckRecord[] {
  const failing = earlier.tests.filter(isFailing).filter(isOf(ofTests));
  const tests = new Set(failing.map(({ id }) => id));
  const scans = new Set(earlier.scans?.reports.filter(isOf(ofFindings)).map(({ sha256 }) => sha256));
  return checksOf(earlier).flatMap((record): CheckRecord | [] => {
    const { explained_by: why } = record;
    const components = record.components?.filter((name) => (why?.scans ? ofFindings : ofTests).has(name)) ?? [];
    if (components.length === 0) return [];
    if (components.length === record.components?.length) return record;
    if (!why) return [];
    const own = why.scans
      ? { scans: why.scans.filter((sha256) => scans.has(sha256)) }
      : { tests: (why.tests ?? [...tests]).filter((id) => tests.has(id)) };
    return (own.scans ?? own.tests).length > 0 ? { ...record, components, explained_by: { ...why, ...own } } : [];
  });
}

/** The carried entries of one kind, as one more copy of its file. */
export function carriedCopy(kind: EvidenceKind<unknown, unknown>, parts: CarriedParts, names: ReadonlySet<string>) {
  return kind.entries && fileWith(kind, Object(parts)[folderOf(kind)]?.[kind.entries.key] ?? [], names);
}

/** With the totals and the failure index that the whole run would have. */
export function withCarriedTests<T extends TestResults>(own: T, parts: CarriedParts, names: ReadonlySet<string>): T {
  const taken = new Set(own.tests.map(({ id }) => id));
  const ids = new Map<string, string>();
  const carried = parts.tests.filter(isOf(names)).map((result): TestFacts => {
    let id = result.test;
    while (taken.has(id)) id += "-1";
    taken.add(id);
    if (isFailing(result)) ids.set(result.test, id);
    return { ...result, test: id, id };
  });
  const tests = [...own.tests, ...carried].sort((a, b) => byCodeUnit(a.id, b.id));
  const rows = parts.failures.flatMap((row): FailureRow | [] => {
    const test = ids.get(row.test);
    return test === undefined ? [] : { ...row, test };
  });

  const totals = own.run?.totals && { ...own.run.totals, tests: tests.length };
  if (totals) for (const status of STATUSES) totals[status] += carried.filter((test) => test.status === status).length;
  return {
    ...own,
    run: own.run && { ...own.run, totals },
    tests,
    failureIndex: mapLoaded(own.failureIndex, (index) => ({
      ...index,
      totals: { ...index.totals, failures: Number(index.totals?.failures) + rows.length },
      failures: [...index.failures, ...rows],
    })),
  };
}
