// The part of a recorded run that lets it serve as a baseline. It is unpacked only for the run that does.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import {
  type CatalogSnapshot,
  type CheckRecord,
  checksOf,
  type FailureIndex,
  FINDINGS,
  type IndexedReport,
  type Loaded,
  MUTANTS,
  mapLoaded,
  type PackFacts,
  type Parsed,
  type Result,
  type Run,
  reportOf,
  type SourceCoverage,
  type StoredFindings,
  type StoredMutants,
} from "@evidence/core/internal";
import { isRecordedFacts } from "./generated/recorded-facts";

/** The default, 11, takes a hundred times as long. */
const BROTLI_QUALITY = 5;

/** Only what a baseline is asked for: captured output may hold secrets. A change here is a change of the format. */
interface RecordedFacts {
  sha256: string | null;
  run: Run;
  tests: Result[];
  failureIndex: Loaded<FailureIndex>;
  catalog: CatalogSnapshot | null;
  files: [name: string, [path: string, Parsed<unknown>][]][];
  coverage: Loaded<readonly SourceCoverage[]>;
  findings: Loaded<StoredFindings[]>;
  mutants?: Loaded<StoredMutants[]>;
  reportCount: Loaded<number>;
  testReports?: readonly IndexedReport[];
  components?: PackFacts["components"];
  componentCoverage?: PackFacts["componentCoverage"];
  componentChecks?: CheckRecord[];
}

/** Enough to carry a component's check. */
function outcomeOf(record: CheckRecord): CheckRecord | [] {
  const { id, required, severity, outcome, command, exit_code, reports, supplied, explained_by, components } = record;
  return components
    ? { id, required, severity, outcome, command, exit_code, reports, supplied, explained_by, components }
    : [];
}

export function packFacts(facts: PackFacts, run: Run): string {
  const { scans, mutation, components } = facts;
  const stored: RecordedFacts = {
    sha256: facts.sha256,
    run,
    // In a valid run, it only repeats `test`.
    tests: facts.tests.map(({ id, ...result }) => result),
    failureIndex: facts.failureIndex,
    catalog: facts.catalog,
    files: [...facts.files].map(([name, files]) => [name, [...files]]),
    coverage: facts.coverage,
    findings: scans
      ? { state: "read", value: [{ evidence_findings: 1, reports: [...scans.reports] }] }
      : mapLoaded(facts.findings, () => []),
    mutants: mutation && mapLoaded(mutation, ({ runs }) => [{ evidence_mutants: 1, runs: [...runs] }]),
    reportCount: facts.reportCount,
    testReports: facts.testReports,
    components,
    componentCoverage: facts.componentCoverage,
    componentChecks: components && checksOf(facts).flatMap(outcomeOf),
  };
  const params = { [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY };
  return brotliCompressSync(JSON.stringify(stored), { params }).toString("base64");
}

/** Throws if `packed` is not what `packFacts` gives. */
export function unpackFacts(packed: string): PackFacts {
  const value: unknown = JSON.parse(brotliDecompressSync(Buffer.from(packed, "base64")).toString());
  if (!isRecordedFacts(value)) throw new Error("its facts are of no known form");
  const { tests, files, findings, mutants, componentChecks, ...kept } = value as unknown as RecordedFacts;
  return {
    ...kept,
    tests: tests.map((result) => Object.assign(result, { id: result.test })),
    ...FINDINGS.unite(findings),
    ...MUTANTS.unite(mutants ?? { state: "absent" }),
    files: new Map(files.map(([name, pairs]) => [name, new Map(pairs)])),
    validation: reportOf("L0", kept.run.status, []),
    runId: kept.run.run_id,
    failureNotes: new Map(),
    screenshots: new Map(),
    checks: componentChecks ? { state: "read", value: componentChecks } : { state: "absent" },
  };
}
