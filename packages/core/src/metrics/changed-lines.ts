// Which of the lines that a change adds can be covered, and which of those were not.
import { GateError } from "../base/gate-error";
import type { ChangedFile, ChangeSyntax, FileLines } from "../base/generated/change";
import { LineSet } from "../base/line-set";
import { isNearMeasured } from "../earlier-releases/change";
import { addedLines } from "../facts/change";
import type { SourceCoverage } from "../facts/coverage";
import { sumOfTallies, type Tally } from "../facts/hits";
import { extensionOf, isFromRoot } from "../facts/in-file";
import { changeOf, whyChangeEmpty } from "./change";
import { filesOf } from "./components";
import { keptSources, requireCoverage } from "./coverage";
import type { Examined } from "./selection";
import { ambiguousPath } from "./source-files";
import type { WaivedRun } from "./waived-run";

/** The changed lines of one file that can be covered. */
export interface ChangedLines {
  path: string;
  coverable: number;
  uncovered: number[];
  isMeasured: boolean;
}

export const tallyOfChanged = (files: readonly ChangedLines[]): Tally =>
  sumOfTallies(files.map(({ coverable, uncovered }) => ({ covered: coverable - uncovered.length, total: coverable })));

export function changedLines(run: WaivedRun, where: string | undefined): Examined & { files: ChangedLines[] } {
  const change = changeOf(run);
  const { syntax } = change.recorded;
  const sources = requireCoverage(run);
  const { byPath: measured, extensions } = run.measured();
  const changed = filesOf(run, change.recorded.files).map((file) => ({
    ...measured.get(file.path),
    path: file.path,
    file,
  }));
  const kept = keptSources(where, changed, run).map(({ file }) => file);
  const tests = new Set(syntax?.tests);
  const code = kept.filter(({ path, edits }) => edits.length > 0 && !tests.has(path));
  requirePlaced(run, code);

  const isMeasurable = syntax ? isOfMeasuredLanguage(extensions, syntax) : isNearMeasured(sources);
  const parsed = new Map(syntax?.lines?.map((lines) => [lines.path, lines]));
  const files = code.flatMap((file) => {
    const [source, lines] = [measured.get(file.path), parsed.get(file.path)];
    if (source) return measuredLines(file, source, lines);
    return isMeasurable(file.path) ? unmeasuredLines(file, lines) : [];
  });
  const keepsNothing = kept.length === 0 && keptSources(where, sources, run).length === 0;
  return {
    files,
    scope: { of: "sources", examined: changed.length, kept: kept.length, unchecked: [] },
    whyEmpty:
      whyChangeEmpty(change) ?? (keepsNothing ? "`where` kept no file of the change or of the coverage" : undefined),
  };
}

/** Throws a `GateError` if the coverage cannot be tied to these files. */
export function requirePlaced(run: WaivedRun, files: readonly { path: string }[]): void {
  const [sources, change] = [requireCoverage(run), changeOf(run)];
  const paths = new Set(files.map(({ path }) => path));
  const tie = run.measured().ties.find(({ candidates }) => candidates?.some((path) => paths.has(path)));
  if (tie) throw ambiguousPath(tie);
  const isPlaced = ({ path, not_found, candidates }: SourceCoverage) =>
    isFromRoot(path) && (!not_found || candidates || change.fileAt(path));
  if (sources.some(isPlaced)) return;
  const example = sources[0] ? `, such as \`${sources[0].path}\`` : "";
  const message = `the coverage report measures no file under the root, only others${example}`;
  const hint = "Run in the project's folder, or pass `--root <dir>` or `--strip-prefix <text>`.";
  throw new GateError("verdict.metric_missing", message, { hint });
}

/** Throws a `GateError` if the report has no more than totals. */
export function hitsOf({ path, lines, covered_lines = [], missed_lines = [] }: SourceCoverage) {
  if (lines.total === 0 || covered_lines.length + missed_lines.length > 0)
    return { covered: new LineSet(covered_lines), missed: new LineSet(missed_lines) };
  const hint = "Pass a report that gives each line, such as LCOV or Cobertura.";
  throw new GateError("verdict.metric_missing", `the coverage report gives only totals for \`${path}\``, { hint });
}

/** Most coverage tools leave out a file that no test loaded. This tells one that they would have measured. */
function isOfMeasuredLanguage(measured: ReadonlySet<string>, { families, tooling }: ChangeSyntax) {
  const extensions = new Set([
    ...measured,
    ...families.filter((family) => family.some((it) => measured.has(it))).flat(),
  ]);
  const leftOut = new Set(tooling);
  return (path: string) => extensions.has(extensionOf(path)) && !leftOut.has(path);
}

function measuredLines(file: ChangedFile, source: SourceCoverage, lines: FileLines | undefined): ChangedLines {
  const { path } = file;
  const inert = new Set(lines && [...lines.inert, ...file.blank_lines]);
  const added = addedLines(file).filter((line) => !inert.has(line));
  if (added.length === 0) return { path, coverable: 0, uncovered: [], isMeasured: true };

  const { covered, missed } = hitsOf(source);
  const isListed = (line: number) => covered.hasAny(line) || missed.hasAny(line);
  // Many tools list a statement under one line. The others go by the listed one before them, or else the first.
  const standIns = new Map<number, number | undefined>();
  for (const statement of lines?.statements ?? []) {
    let listed = statement.find(isListed);
    for (const line of statement)
      if (isListed(line)) listed = line;
      else standIns.set(line, standIns.get(line) ?? listed);
  }
  const coverable = added.filter((line) => isListed(standIns.get(line) ?? line));
  const uncovered = coverable.filter((line) => missed.hasAny(standIns.get(line) ?? line));
  return { path, coverable: coverable.length, uncovered, isMeasured: true };
}

function unmeasuredLines(file: ChangedFile, lines: FileLines | undefined): ChangedLines {
  const [blank, code] = [new Set(file.blank_lines), lines && new Set(lines.statements.flat())];
  const uncovered = addedLines(file).filter((line) => !blank.has(line) && (code?.has(line) ?? true));
  return { path: file.path, coverable: uncovered.length, uncovered, isMeasured: false };
}
