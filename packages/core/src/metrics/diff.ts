// The `diff.*` metrics: the size of the change, and the coverage of the lines that it adds.
import { sum } from "../base/folds";
import type { ChangedFile } from "../base/generated/change";
import type { Offender, Offenders } from "../base/generated/judgement";
import { plural } from "../base/text";
import { coveredShare, type Tally } from "../facts/hits";
import { changeOf, whyChangeEmpty } from "./change";
import { type ChangedLines, changedLines, tallyOfChanged } from "./changed-lines";
import { fileOffender, keptSources, SOURCE_SCOPE } from "./coverage";
import type { Metric, Metrics, MetricTraits, Miss } from "./metric";
import { offendersOf, placeOfLines } from "./offenders";

function size(
  description: string,
  weigh: (file: ChangedFile) => number,
  describe: (file: ChangedFile) => string,
): Metric {
  return {
    where: SOURCE_SCOPE,
    needs: () => ["change"],
    type: "count",
    description,
    read(run, where) {
      const change = changeOf(run);
      const { files } = change.recorded;
      const kept = keptSources(where, files, run);
      const largestFirst = () => kept.filter((file) => weigh(file) > 0).sort((a, b) => weigh(b) - weigh(a));
      return {
        value: sum(kept.map(weigh)),
        trust: "recomputed",
        scope: { of: "files", examined: files.length, kept: kept.length, unchecked: [] },
        whyEmpty: whyChangeEmpty(change),
        offenders: (miss) =>
          miss === "high" ? offendersOf(largestFirst(), (file) => fileOffender(file.path, describe(file))) : undefined,
      };
    },
  };
}

function linesThatWere(key: "added" | "removed"): Metric {
  const count = ({ edits }: ChangedFile) => sum(edits.map((edit) => edit[key]));
  return size(
    `Lines that the change ${key}; an edited line counts`,
    count,
    (file) => `${plural(count(file), "line")} ${key}`,
  );
}

function describe({ path, coverable, uncovered, isMeasured }: ChangedLines): Offender {
  const message = isMeasured
    ? `${uncovered.length} of ${plural(coverable, "changed line")} not covered`
    : `${plural(coverable, "changed line")} not covered: no report measures the file, so no test loaded it`;
  return { ...fileOffender(path, message), ...placeOfLines(uncovered) };
}

/** The files with changed lines that were not covered, the one with the most first. */
export const uncoveredIn = (files: readonly ChangedLines[]): Offenders =>
  offendersOf(
    files.filter(({ uncovered }) => uncovered.length > 0).sort((a, b) => b.uncovered.length - a.uncovered.length),
    describe,
  );

function changedCoverage(traits: MetricTraits, measure: (lines: Tally) => number, blames?: Miss): Metric {
  return {
    where: SOURCE_SCOPE,
    report: "coverage",
    needs: () => ["change", "lines"],
    ...traits,
    read(run, where) {
      const { files, ...examined } = changedLines(run, where);
      return {
        ...examined,
        value: measure(tallyOfChanged(files)),
        trust: "recomputed",
        offenders: (miss) => (miss === blames ? uncoveredIn(files) : undefined),
      };
    },
  };
}

export const DIFF_METRICS: Metrics = {
  "diff.files": size(
    "Files that the change touches",
    () => 1,
    ({ status }) => status,
  ),
  "diff.lines_added": linesThatWere("added"),
  "diff.lines_removed": linesThatWere("removed"),
  "diff.coverable_lines": changedCoverage(
    { type: "count", description: "Added or edited lines that can be covered" },
    ({ total }) => total,
  ),
  "diff.uncovered_lines": changedCoverage(
    { type: "count", description: "Those of them that were not covered" },
    ({ covered, total }) => total - covered,
    "high",
  ),
  "diff.coverage": changedCoverage(
    { type: "ratio", range: [0, 1], description: "Share of them that were covered; 1 if there are none" },
    (lines) => coveredShare(lines) ?? 1,
    "low",
  ),
};
