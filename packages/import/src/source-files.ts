import { hash } from "node:crypto";
import { join } from "node:path";
import { getOrAdd, Hits, type StoredCoverage, UnitedCoverage } from "@evidence/core/internal";
import type { SourcePaths } from "@evidence/host";
import type { ReportFile } from "./read-file";
import { isFirstChoice, rankOf } from "./same-run";

/** Gives the source paths in each report their one form, and unites its coverage with that of the others. */
export class SourceFiles {
  private readonly coverage = new UnitedCoverage();
  /** By format. These may repeat a run that `coverage` has, and number its branches in another way. */
  private readonly secondChoices = new Map<string, UnitedCoverage>();
  /** For each source file, the reports that cover it, one of each format. */
  private readonly coveredBy = new Map<string, Map<string, string>>();
  private readonly digests = new Map<string, string>();

  constructor(private readonly paths: SourcePaths) {}

  /** As soon as a report has been read, so that its coverage need not be held. */
  placeCoverageAndFindings(file: ReportFile): void {
    const { report, format, absolute } = file;
    if (format.kind === "tests") return;
    const inFiles = [...report.findings, ...report.mutants];
    const placeOf = resolverFor(
      inFiles.map(({ path }) => path),
      file,
      this.paths,
    );
    for (const item of inFiles) {
      const { path, written, candidates } = placeOf(item.path);
      Object.assign(item, { path }, written && { written_paths: [written] }, candidates && { candidates });
    }

    const sources = report.sources.splice(0);
    const resolved = this.paths.resolve(sources, placeOfReport(file), file.owner?.folder);
    const coverage = isFirstChoice(format.id)
      ? this.coverage
      : getOrAdd(this.secondChoices, format.id, () => new UnitedCoverage());
    resolved.forEach(({ path, written, found, candidates }, index) => {
      const written_paths = found === "by its ending" ? [written] : undefined;
      if (!this.coveredBy.get(path)?.has(format.id))
        this.coveredBy.set(path, (this.coveredBy.get(path) ?? new Map()).set(format.id, file.path));
      const { hits = new Hits(), hasLinesToLeaveOut } = sources[index] ?? {};
      if (found && hasLinesToLeaveOut) hits.leaveOut(format.linesLeftOut?.(this.paths.textOf(path)) ?? []);
      // V8 tells of other branches when less code runs, and those would count as missed.
      if (file.attempt?.only) hits.forgetMisses();
      // Which of several empty files it is, such as `__init__.py`, changes nothing.
      const isTie = candidates && hits.tallies().lines.total > 0;
      coverage.add(
        {
          path,
          written_paths,
          candidates: isTie ? candidates : undefined,
          not_found: !found,
          component: file.owner?.name,
        },
        hits,
      );
    });
    const paths = [...resolved, ...inFiles.slice(0, 1)].map(({ path }) => path);
    if (paths.length > 0) this.digests.set(absolute, hash("sha256", paths.join("\n")));
  }

  /** Once every report has been read. `repeated` has the formats that added nothing, each with a file that stands for it. */
  takeCoverage(): { coverage: StoredCoverage; repeated: Map<string, string> } {
    const repeated = new Map<string, string>();
    for (const [format, coverage] of [...this.secondChoices].sort(([a], [b]) => rankOf(a) - rankOf(b))) {
      const source = this.coverage.addUnlessRepeated(coverage);
      const [best] = [...(this.coveredBy.get(source ?? "") ?? [])].sort(([a], [b]) => rankOf(a) - rankOf(b));
      if (best) repeated.set(format, best[1]);
    }
    return { coverage: this.coverage.take(), repeated };
  }

  /** A digest of the files that a report's coverage or findings are about. */
  pathsIn({ absolute }: ReportFile): string | undefined {
    return this.digests.get(absolute);
  }

  placeTests(file: ReportFile): void {
    const { tests } = file.report;
    const placeOf = resolverFor(
      tests.map(({ file }) => file),
      file,
      this.paths,
    );
    for (const test of tests) {
      if (test.file === undefined) continue;
      const { path, written } = placeOf(test.file);
      test.file = path;
      if (written) test.written_file = written;
    }
  }
}

/** A zip of artifacts is laid out as the project is. */
const placeOfReport = ({ absolute, writtenAt = absolute, inZip, report }: ReportFile): string =>
  inZip ? join(report.reading.cwd, inZip.entry) : writtenAt;

/** Resolves each path once. `written` is given only if a `where` that was made for it could miss the one found. */
function resolverFor(given: readonly (string | undefined)[], file: ReportFile, paths: SourcePaths) {
  const distinct = [...new Set(given)].filter((path) => path !== undefined);
  const resolved = paths.resolve(
    distinct.map((path) => ({ path })),
    placeOfReport(file),
    file.owner?.folder,
  );
  const places = new Map(
    resolved.map(({ path, written, found, candidates }, index) => [
      distinct[index],
      { path, candidates, written: found && found !== "as written" ? written : undefined },
    ]),
  );
  return (path: string) => places.get(path) ?? { path, candidates: undefined, written: undefined };
}
