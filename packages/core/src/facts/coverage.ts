import { isStoredCoverage, type StoredCoverage, type StoredSource } from "../base/generated/coverage";
import { type Loaded, mapLoaded } from "../base/pack";
import { byCodeUnit, groupedBy } from "../base/values";
import { Hits, sumOfTallies, type Tally } from "./hits";
import type { InFile } from "./in-file";
import type { EvidenceKind } from "./kind";

export interface SourceCoverage extends InFile {
  lines: Tally;
  branches: Tally;
  /** In order. Both are empty if the reports give only a summary of the file. */
  covered_lines?: number[];
  missed_lines?: number[];
  /** In order, the lines with a branch that was not taken. Absent if there are none. */
  missed_branches?: (Tally & { line: number })[];
  /** There was no such file under the root. */
  not_found?: boolean;
}

export interface CoverageFacts {
  /** United over every report, and ordered by path. */
  coverage: Loaded<readonly SourceCoverage[]>;
  /** What each component's reports gave. One component's tests may run another's code, so carrying takes these. */
  componentCoverage?: readonly StoredSource[];
}

const NO_SOURCES: readonly SourceCoverage[] = [];

/** None if the coverage is absent or unreadable. */
export const sourcesIn = ({ coverage }: CoverageFacts): readonly SourceCoverage[] =>
  coverage.state === "read" ? coverage.value : NO_SOURCES;

/** Of some files, measured or changed. */
export const linesOfAll = (files: readonly { lines: Tally }[]): Tally => sumOfTallies(files.map(({ lines }) => lines));

type FoundFile = InFile & { not_found?: boolean };

const keyOf = ({ path, component }: InFile) => (component === undefined ? path : `${path}\0${component}`);

/** Takes in each report as it is read, so that memory follows the size of the code and not the number of shards. */
export class UnitedCoverage {
  readonly #files = new Map<string, { place: FoundFile; hits: Hits }>();

  /** It takes `hits` over. */
  add(place: FoundFile, hits: Hits): void {
    const known = this.#files.get(keyOf(place));
    known?.hits.merge(hits);
    this.#files.set(keyOf(place), { place: joinPlaces(place, known?.place ?? place), hits: known?.hits ?? hits });
  }

  /** Adds what `other` has, but for the files that it only repeats. Gives the path of one of those, if it repeats all. */
  addUnlessRepeated(other: UnitedCoverage): string | undefined {
    const added = [...other.#files.values()].filter(
      ({ place, hits }) => !this.#files.get(keyOf(place))?.hits.standsFor(hits),
    );
    for (const { place, hits } of added) this.add(place, hits);
    return added.length === 0 ? other.#files.values().next().value?.place.path : undefined;
  }

  /** Ordered by path. It lets go of each file as it is written out, so it can be called once. */
  take(): StoredCoverage {
    const sources: StoredSource[] = [];
    for (const [key, { place, hits }] of this.#files) {
      sources.push({ ...hits.stored(place.path), ...place });
      this.#files.delete(key);
    }
    return { evidence_coverage: 1, sources: sources.sort((a, b) => byCodeUnit(a.path, b.path)) };
  }
}

function joinPlaces(a: FoundFile, b: FoundFile): FoundFile {
  const all = (key: "written_paths" | "candidates") => {
    const [ours = [], theirs = ours] = [a[key], b[key]];
    // Thousands of reports may share one long list of candidates.
    const paths = ours === theirs ? ours : [...new Set([...ours, ...theirs])].sort();
    return paths.length > 0 && { [key]: paths };
  };
  return {
    path: a.path,
    ...all("written_paths"),
    ...all("candidates"),
    ...(a.component !== undefined && a.component === b.component && { component: a.component }),
    ...(a.not_found && b.not_found && { not_found: true }),
  };
}

/** One file at a time, in order of path. */
function mapFiles<T>(
  copies: readonly StoredCoverage[],
  keyOfFile: (source: InFile) => string,
  resultOf: (place: FoundFile, hits: Hits) => T,
): T[] {
  const files = [
    ...groupedBy(
      copies.flatMap(({ sources }) => sources),
      keyOfFile,
    ),
  ];
  return files
    .sort(([a], [b]) => byCodeUnit(a.path, b.path))
    .map((sources) => {
      const hits = new Hits();
      for (const source of sources) hits.add(source);
      return resultOf(sources.reduce<FoundFile>(joinPlaces, sources[0]), hits);
    });
}

function ofComponents(copies: Loaded<StoredCoverage[]>): Pick<CoverageFacts, "componentCoverage"> {
  const all = copies.state === "read" ? copies.value.flatMap(({ sources }) => sources) : [];
  const componentCoverage = all.filter(({ component }) => component !== undefined);
  return componentCoverage.length > 0 ? { componentCoverage } : {};
}

export const COVERAGE: EvidenceKind<StoredCoverage, CoverageFacts> = {
  path: "coverage/coverage.json",
  versionKey: "evidence_coverage",
  validator: () => isStoredCoverage,
  entries: { report: "coverage", key: "sources", of: ({ componentCoverage = [] }) => componentCoverage },
  fold: (...copies) => ({
    evidence_coverage: 1,
    sources: mapFiles(copies, keyOf, (place, hits) => ({ ...hits.stored(place.path), ...place })),
  }),
  unite: (copies) => ({
    ...ofComponents(copies),
    coverage: mapLoaded(copies, (stored) =>
      mapFiles(
        stored,
        ({ path }) => path,
        (place, hits) => {
          const missed_branches = hits.missedBranches();
          return {
            ...place,
            ...hits.tallies(),
            ...hits.lineNumbers(),
            ...(missed_branches.length > 0 && { missed_branches }),
          };
        },
      ),
    ),
  }),
};
