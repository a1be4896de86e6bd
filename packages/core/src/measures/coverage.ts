import type { Loaded, SourceCoverage } from "../facts";
import type { StoredCoverage, StoredSource } from "../generated/coverage";
import { byCodeUnit } from "../values";
import { Hits } from "./hits";

export const COVERAGE_PATH = "coverage/coverage.json";

function unite(sources: readonly StoredSource[]): [path: string, hits: Hits][] {
  const byPath = new Map<string, Hits>();
  for (const source of sources) {
    const hits = byPath.get(source.path) ?? new Hits();
    hits.add(source);
    byPath.set(source.path, hits);
  }
  return [...byPath].sort(([a], [b]) => byCodeUnit(a, b));
}

export const storedCoverage = (sources: readonly StoredSource[]): StoredCoverage => ({
  evidence_coverage: 1,
  sources: unite(sources).map(([path, hits]) => hits.stored(path)),
});

export const coverageOf = (sources: readonly StoredSource[]): Loaded<SourceCoverage[]> => ({
  state: "read",
  value: unite(sources).map(([path, hits]) => ({ path, ...hits.tallies() })),
});
