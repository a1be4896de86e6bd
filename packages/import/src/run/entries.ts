import { CATALOG_SNAPSHOT_PATH } from "@evidence/core/facts";
import { COVERAGE_PATH, storedCoverage } from "@evidence/core/measures/coverage";
import { FINDINGS_PATH, storedFindings } from "@evidence/core/measures/findings";
import type { Entry } from "@evidence/pack/entry";
import { testEntries, yamlEntry } from "@evidence/pack/record/files";
import type { Contents } from "./contents";
import { originalEntries } from "./originals";

const jsonEntry = (path: string, value: unknown): Entry => ({ path, content: `${JSON.stringify(value)}\n` });

/** The files of the pack, made one at a time. */
export function* entriesOf({
  run,
  tests,
  failureIndex,
  reports,
  sources,
  analyses,
  snapshot,
  extras,
}: Contents): Iterable<Entry> {
  yield yamlEntry("run.yaml", run);
  yield yamlEntry("failure.yaml", failureIndex);
  if (snapshot) yield { path: CATALOG_SNAPSHOT_PATH, content: snapshot.bytes };
  for (const test of tests) yield* testEntries(test);
  if (sources) yield jsonEntry(COVERAGE_PATH, storedCoverage(sources));
  if (analyses) yield jsonEntry(FINDINGS_PATH, storedFindings(analyses));
  yield* originalEntries(reports);
  yield* extras;
}
