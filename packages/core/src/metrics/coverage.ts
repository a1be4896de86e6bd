import { GateError } from "../base/gate-error";
import type { Offender } from "../base/generated/judgement";
import { plural } from "../base/text";
import { whereScope } from "../cel/scopes";
import type { SourceCoverage } from "../facts/coverage";
import { sumOfTallies, type Tally } from "../facts/hits";
import type { InFile } from "../facts/in-file";
import { changeOf } from "./change";
import { type Metric, type Metrics, type MetricTraits, type Part, required } from "./metric";
import { offendersOf, placeOfLines } from "./offenders";
import { ambiguousPath, keptBy, type Viewer } from "./source-files";
import type { WaivedRun } from "./waived-run";

export const requireCoverage = ({ facts }: WaivedRun): readonly SourceCoverage[] =>
  required(facts.coverage, "coverage report", "Pass a coverage report, such as LCOV or Cobertura, with the others.");

export const SOURCE_SCOPE = whereScope("source", ["path", "status", "measured"], { "source.status": ["change"] });

/** The files, measured or not, that a `where` keeps. */
export function keptSources<T extends InFile>(
  where: string | undefined,
  files: readonly T[],
  run: WaivedRun,
): readonly T[] {
  const viewer: Viewer<T & Partial<SourceCoverage>> = (reads) => {
    const change = reads("status") && changeOf(run);
    const measured = reads("measured") && requireCoverage(run) && run.measured().byPath;
    return ({ path, lines, branches }) => ({
      ...(lines && { lines, branches }),
      ...(change && { status: change.fileAt(path)?.status ?? "unchanged" }),
      ...(measured && { measured: measured.has(path) }),
    });
  };
  return keptBy(where, SOURCE_SCOPE, viewer, files, run);
}

export const fileOffender = (path: string, message: string): Offender => ({
  kind: "file",
  id: path,
  name: path,
  file: path,
  message,
});

type Unit = "lines" | "branches";

const missedIn = (source: SourceCoverage, unit: Unit) => source[unit].total - source[unit].covered;

const describe = (source: SourceCoverage, unit: Unit): Offender => ({
  ...fileOffender(source.path, `${missedIn(source, unit)} of ${source[unit].total} ${unit} not covered`),
  ...placeOfLines((unit === "lines" ? source.missed_lines : source.missed_branches?.map(({ line }) => line)) ?? []),
});

function coverage(unit: Unit, traits: MetricTraits, measure: (tally: Tally) => number): Metric {
  return {
    ...traits,
    where: SOURCE_SCOPE,
    report: "coverage",
    read(run, where) {
      const sources = requireCoverage(run);
      const kept = keptSources(where, sources, run);
      const ambiguous = kept.find(({ candidates }) => candidates);
      if (ambiguous) throw ambiguousPath(ambiguous);

      const none =
        where === undefined
          ? "the coverage report has no files"
          : `\`where\` kept none of ${plural(sources.length, "source file")}`;
      const whyEmpty = kept.length === 0 ? none : undefined;
      const value = measure(sumOfTallies(kept.map((source) => source[unit])));
      if (Number.isNaN(value)) throw noShare(unit, whyEmpty);

      const worstFirst = () =>
        kept.filter((source) => missedIn(source, unit) > 0).sort((a, b) => missedIn(b, unit) - missedIn(a, unit));
      const partOf = (source: SourceCoverage): Part => ({
        key: run.isBaseline ? source.path : (run.change?.pathBefore(source.path) ?? source.path),
        value: measure(source[unit]),
        describe: () => describe(source, unit),
      });
      return {
        value,
        trust: "recomputed",
        scope: { of: "sources", examined: sources.length, kept: kept.length, unchecked: [] },
        whyEmpty,
        offenders: (miss) =>
          miss === "low" ? offendersOf(worstFirst(), (source) => describe(source, unit)) : undefined,
        parts: () => kept.filter((source) => source[unit].total > 0).map(partOf),
      };
    },
  };
}

function noShare(unit: Unit, whyEmpty: string | undefined): GateError {
  if (whyEmpty)
    return new GateError("verdict.empty_scope", whyEmpty, {
      hint: "Check the gate's `where` against the paths in the report.",
    });
  return new GateError("verdict.metric_missing", `the coverage report counts no ${unit}`, {
    hint: `Have the coverage tool measure ${unit}.`,
  });
}

const metricsOf = (unit: Unit): Metrics => ({
  [`coverage.${unit}`]: coverage(
    unit,
    { type: "ratio", range: [0, 1], description: `Share of ${unit} that were covered` },
    ({ covered, total }) => covered / total,
  ),
  [`coverage.${unit}_covered`]: coverage(
    unit,
    { type: "count", description: `How many ${unit} were covered` },
    ({ covered }) => covered,
  ),
  [`coverage.${unit}_total`]: coverage(
    unit,
    { type: "count", description: `How many ${unit} could be covered` },
    ({ total }) => total,
  ),
});

export const COVERAGE_METRICS: Metrics = { ...metricsOf("lines"), ...metricsOf("branches") };
