import { CONTRACT, type FailureNote, type PackFacts, type TestFacts } from "@evidence/core/facts";
import { coverageOf } from "@evidence/core/measures/coverage";
import { findingsOf } from "@evidence/core/measures/findings";
import { reportCountOf } from "@evidence/core/measures/reports";
import type { Policy } from "@evidence/core/policy";
import { failureRecordOf, resultOf } from "@evidence/pack/record/result";
import type { ImportedTest } from "../tests/describe";
import type { Contents } from "./contents";

const ABSENT = { state: "absent" } as const;

/** What reading the written pack would give, without writing it. */
export async function factsOf(contents: Contents, _policies: readonly Policy[]): Promise<PackFacts> {
  const { run, tests, failureIndex, reports, sources, analyses, snapshot } = contents;
  return {
    sha256: null,
    validation: { valid: true, profile: "L0", version: CONTRACT, status: run.status, diagnostics: [] },
    runId: run.run_id,
    run,
    tests: tests.map((test): TestFacts => Object.assign(resultOf(test), { id: test.id })),
    failureIndex: { state: "read", value: failureIndex },
    failureNotes: failureNotesOf(tests),
    screenshots: new Map(),
    catalog: snapshot ? { catalog: snapshot.catalog, sha256: snapshot.sha256, source: snapshot.source } : null,
    files: new Map(),
    coverage: sources ? coverageOf(sources) : ABSENT,
    findings: analyses ? findingsOf(analyses) : ABSENT,
    reportCount: reportCountOf(reports.map(({ format, sha256 }) => ({ kind: format.kind, sha256 }))),
    checks: ABSENT,
  };
}

function failureNotesOf(tests: readonly ImportedTest[]): Map<string, FailureNote[]> {
  const notes = new Map<string, FailureNote[]>();
  for (const { id, steps } of tests) {
    const own = steps?.flatMap((step, index) => {
      const record = failureRecordOf(step);
      return record
        ? { step: step.id, ordinal: index + 1, ...record.error, expected: record.expected, actual: record.actual }
        : [];
    });
    if (own?.length) notes.set(id, own);
  }
  return notes;
}
