import type { SourceCoverage } from "./coverage";
import { extensionOf } from "./in-file";

/** What gates on changed lines ask of a run's coverage. It is worked out once, as there may be a gate for each component. */
export interface Measured {
  byPath: ReadonlyMap<string, SourceCoverage>;
  /** Those whose path could be several files. */
  ties: readonly SourceCoverage[];
  extensions: ReadonlySet<string>;
}

export const measuredIn = (sources: readonly SourceCoverage[]): Measured => ({
  byPath: new Map(sources.map((source) => [source.path, source])),
  ties: sources.filter(({ candidates }) => candidates),
  extensions: new Set(sources.map(({ path }) => extensionOf(path)).filter(Boolean)),
});
