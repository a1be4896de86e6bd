// A component's results: taking them from an earlier run, and joining them to a later one.
import type { CheckRecord } from "../base/generated/check-records";
import type { CarriedParts } from "../base/generated/components";
import type { FailureIndex, FailureRow } from "../base/generated/failure-index";
import type { Run } from "../base/generated/run";
import { type Loaded, mapLoaded, type TestFacts } from "../base/pack";
import { isFailing, STATUSES } from "../base/tests";
import { byCodeUnit } from "../base/values";
import { checksOf } from "./checks";
import type { EvidenceKind, OfComponent } from "./kind";
import { EVIDENCE_KINDS, type EvidenceFacts } from "./kinds";

interface Results {
  run: Run | null;
  tests: readonly TestFacts[];
  failureIndex: Loaded<FailureIndex>;
}

type Source = Results & EvidenceFacts;

const isOf = (names: ReadonlySet<unknown>) => (entry: OfComponent) => names.has(entry.component);

const folderOf = ({ path }: EvidenceKind<unknown, unknown>) => path.slice(0, path.indexOf("/"));

function fileWith(kind: EvidenceKind<unknown, unknown>, all: readonly OfComponent[], names: ReadonlySet<string>) {
  const entries = all.filter(isOf(names));
  return kind.entries && entries.length > 0 ? { [kind.versionKey]: 1, [kind.entries.key]: entries } : undefined;
}

/** @param origin the commit or the id of `source`. A test that was carried before keeps the run that it ran in. */
export function partsOf(source: Source, names: ReadonlySet<string>, origin: string): CarriedParts {
  const tests = source.tests.filter(isOf(names));
  const failing = new Set(tests.filter(isFailing).map(({ id }) => id));
  const rows = source.failureIndex.state === "read" ? source.failureIndex.value.failures : [];
  return {
    tests: tests.map(({ id, ...result }) => ({ carried_from: origin, ...result })),
    failures: rows.filter(({ test }) => failing.has(test)),
    ...Object.fromEntries(
      EVIDENCE_KINDS.map((kind) => [folderOf(kind), fileWith(kind, kind.entries?.of(source) ?? [], names)]).filter(
        ([, file]) => file,
      ),
    ),
  };
}

/** The checks of `source` that speak for these components alone, and the share that they have in others' failures. */
export function checksCarried(source: Source, names: ReadonlySet<string>): CheckRecord[] {
  const tests = new Map(
    source.tests
      .filter(isFailing)
      .filter(isOf(names))
      .map((test) => [test.id, test]),
  );
  const scans = new Set(source.scans?.reports.filter(isOf(names)).map(({ sha256 }) => sha256));
  return checksOf(source).flatMap((record): CheckRecord | [] => {
    const components = record.components?.filter((name) => names.has(name)) ?? [];
    const { explained_by: why } = record;
    if (components.length === 0) return [];
    if (components.length === record.components?.length) return record;
    if (!why) return [];
    const own = why.scans
      ? { scans: why.scans.filter((sha256) => scans.has(sha256)) }
      : { tests: (why.tests ?? [...tests.keys()]).filter((id) => tests.has(id)) };
    return (own.scans ?? own.tests).length > 0 ? { ...record, components, explained_by: { ...why, ...own } } : [];
  });
}

/** The carried entries of one kind, as one more copy of its file. */
export function carriedCopy(kind: EvidenceKind<unknown, unknown>, parts: CarriedParts, names: ReadonlySet<string>) {
  return kind.entries && fileWith(kind, Object(parts)[folderOf(kind)]?.[kind.entries.key] ?? [], names);
}

/** With the totals and the failure index that the whole run would have. */
export function withCarriedTests<T extends Results>(own: T, parts: CarriedParts, names: ReadonlySet<string>): T {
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
