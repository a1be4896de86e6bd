// A report that went into two packs counts once, as it does when two files have its bytes.
import { posix } from "node:path";
import {
  canonicalJson,
  fieldsOf,
  getOrAdd,
  groupedBy,
  keyOfReport,
  REPORTS,
  readCopies,
  sum,
} from "@evidence/core/internal";
import type { SourcePack } from "./sources";
import { readResult, type SourceWithResults } from "./tests";

/** Without the tests that an earlier pack has from the same report. A test is left out only for its like. */
export async function withoutRepeatedReports(
  sources: readonly SourceWithResults[],
  onWarning: (text: string) => void,
): Promise<SourceWithResults[]> {
  const firstHolders = new Map<string, SourcePack>();
  const outcomes = new Map<SourcePack, Promise<Map<string, number>>>();
  const kept: SourceWithResults[] = [];

  for (const source of sources) {
    const results = new Map(source.results);
    const reports = (await testReportsOf(source)).map((report) => ({
      ...report,
      holder: getOrAdd(firstHolders, keyOfReport({ component: source.component, ...report }), () => source),
    }));
    for (const shared of groupedBy(reports, ({ holder }) => holder)) {
      const [{ holder }] = shared;
      if (holder === source) continue;
      const theirs = await getOrAdd(outcomes, holder, () => countOutcomes(holder));
      const names = new Set(shared.flatMap(({ files }) => files.map((file) => posix.basename(file))));
      const most = sum(shared.map(({ tests = results.size }) => tests));
      for (const id of repeatsAmong(await testsOf(source, results.keys()), theirs, names).slice(0, most))
        results.delete(id);
      onWarning(`${source.path} and ${holder.path} both hold ${shared[0].files[0]}, which counts once`);
    }
    kept.push({ ...source, results });
  }
  return kept;
}

async function testReportsOf({ container }: SourcePack) {
  const indexes = await readCopies(REPORTS, container);
  const reports = indexes.state === "read" ? indexes.value.flatMap(({ reports }) => reports) : [];
  return reports.filter(({ kind }) => kind === "tests");
}

interface ImportedTest {
  id: string;
  report: string;
  /** All that the report said of it, but for what depends on where it was imported. */
  outcome: string;
}

async function testsOf(source: SourcePack, ids: Iterable<string>): Promise<ImportedTest[]> {
  const tests: ImportedTest[] = [];
  for (const id of ids) {
    const result = await readResult(source, `tests/${id}/result.yaml`);
    const { suite, name, status, duration_ms, labels, attempts, flaky, report = "" } = fieldsOf(result?.value);
    const outcome = canonicalJson({ suite, name, status, duration_ms, labels, attempts, flaky });
    tests.push({ id, report: posix.basename(String(report), ".gz"), outcome });
  }
  return tests;
}

async function countOutcomes(source: SourcePack): Promise<Map<string, number>> {
  const tests = await testsOf(source, source.container.index.foldersIn("tests"));
  return new Map([...groupedBy(tests, ({ outcome }) => outcome)].map((same) => [same[0].outcome, same.length]));
}

/** A test names its report only by a path, so those whose path fits come first. */
function repeatsAmong(
  tests: ImportedTest[],
  theirs: ReadonlyMap<string, number>,
  names: ReadonlySet<string>,
): string[] {
  const fitsFirst = (a: ImportedTest, b: ImportedTest) => Number(names.has(b.report)) - Number(names.has(a.report));
  return [...groupedBy(tests.sort(fitsFirst), ({ outcome }) => outcome)]
    .flatMap((same) => same.slice(0, theirs.get(same[0].outcome) ?? 0))
    .sort(fitsFirst)
    .map(({ id }) => id);
}
