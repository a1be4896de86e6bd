import { existsSync } from "node:fs";
import { resolve } from "node:path";
import {
  byCodeUnit,
  type Change,
  type CheckRecord,
  getOrAdd,
  type Mask,
  maskStrings,
  type PackFacts,
  type Policy,
  type Run,
  type StoredComponents,
  shown,
  UsageError,
} from "@evidence/core/internal";
import { fileIdentity } from "@evidence/core/node/internal";
import { parseGlob, SourcePaths } from "@evidence/host";
import { refuseOverwriting, writeSealed } from "@evidence/pack/internal";
import { uniteAttempts } from "./attempts";
import { distinctReports, withoutRepeats } from "./distinct-reports";
import { type ExitCode, parseExitCode } from "./inputs/exit-codes";
import { refuseOtherPacks } from "./inputs/other-packs";
import { fileOf, pathBelowInput } from "./inputs/search";
import type { ReadReport, ReportFile, ReportOwner } from "./read-file";
import { type PassedOver, readInputs } from "./read-inputs";
import { type RanCheck, recordChecks } from "./run/checks";
import { type Contents, entriesOf, factsOf } from "./run/contents";
import { additionsOf, contentsOf, type ManifestOptions } from "./run/manifest";
import { SourceFiles } from "./source-files";
import { type ImportSummary, summariseReport, warningsOf } from "./summary";
import { Room } from "./tests/room";

export interface ImportOptions extends ManifestOptions {
  cwd?: string;
  /** Hides secrets in all that the run keeps. */
  mask?: Mask;
  exclude?: readonly string[];
  /** A pattern such as `{os}/{shard}`, for the start of each test report's path below its input. */
  label?: string;
  /** The folder that source paths are given from. By default `cwd`. */
  root?: string;
  stripPrefix?: readonly string[];
  /** Of the runner that wrote every report. */
  exitCode?: number | string;
  /** False saves the memory of the tests' captured output, when no pack will be written. */
  keepOutput?: boolean;
  /** For a pack that will be judged with those of the other shards. */
  mayBeOneShard?: boolean;
  /** The component of the report at a path from `cwd`. `declared` is that of the check which wrote it. */
  ownerOf?(path: string, declared?: string): ReportOwner | undefined;
}

export interface ImportedRun {
  run: Run;
  summary: ImportSummary;
  /** The absolute paths of the reports and the exit codes. */
  inputFiles: string[];
  /** The kinds of report that each component has, and the records of the checks. */
  reported: { reports: ReadonlyMap<string, ReadonlySet<string>>; checks: readonly CheckRecord[] };
  /** The same run, with the change that it was made for, more checks, and what is carried. */
  with(added: { change?: Change; checks?: readonly CheckRecord[]; components?: StoredComponents }): ImportedRun;
  /** The policies say which data files to load. */
  facts(policies?: readonly Policy[]): Promise<PackFacts>;
  /** Creates or replaces a sealed pack, atomically. */
  writePack(path: string): Promise<void>;
}

/** Reads files, directories and globs as one run. With no inputs it is a run with no tests. Throws a `UsageError`. */
export async function importReports(inputs: readonly string[], options: ImportOptions = {}): Promise<ImportedRun> {
  const { cwd = process.cwd(), exclude, mayBeOneShard } = options;
  const exitCode = options.exitCode === undefined ? undefined : parseExitCode(String(options.exitCode), "--exit-code");
  return importRun([], options, (onReport) =>
    readInputs(
      inputs,
      { cwd, exclude, exitCode, mayBeOneShard, onReport, threads: threadsIn(options) },
      { ...readingOf(options), cwd },
    ),
  );
}

/** Reads the reports that a check has just written. Throws a `UsageError`. */
export type ReportReader = (
  input: string,
  check: { cwd: string; runnerFailed?: boolean; isLeftOver?(file: string): boolean },
) => Promise<{ files: ReportFile[]; warnings: string[] }>;

/** For one run of checks, whose reports share one limit on the text that is kept. */
export function reportReader(options: ImportOptions): ReportReader {
  const reading = readingOf(options);
  return async (input, { cwd, runnerFailed = false, isLeftOver }) => {
    const { files, passedOver } = await readInputs(
      [input],
      { cwd, exclude: options.exclude, isLeftOver, runnerFailed, mayBeOneShard: true, threads: threadsIn(options) },
      { ...reading, cwd },
    );
    // A test names the report that it was in, which must not depend on the pattern that found it.
    const asNamed = (file: ReportFile) => ({
      ...file,
      labelPath: pathBelowInput(file),
      glob: parseGlob(fileOf(file), cwd),
    });
    return { files: files.map(asNamed), warnings: warningsOf(passedOver) };
  };
}

/** The run of these checks. Their reports are changed by it, and serve no second import. */
export function importChecks(checks: readonly RanCheck[], options: ImportOptions): Promise<ImportedRun> {
  return importRun(checks, options, async (onReport) => {
    for (const { reports } of checks) uniteAttempts(reports);
    const files = checks.flatMap(({ reports }) => reports).sort((a, b) => byCodeUnit(a.path, b.path));
    files.forEach(onReport);
    return { files, exitCodes: [], passedOver: [] };
  });
}

const readingOf = ({ keepOutput = true, retries, mask }: ImportOptions) => ({
  mask,
  keepsOutput: keepOutput,
  mergesRetries: retries === "merge",
  room: new Room(),
});

function threadsIn({ env = process.env }: ImportOptions): number | undefined {
  const given = env.EVIDENCE_THREADS?.trim();
  if (!given) return undefined;
  if (/^[1-9]\d?$/.test(given)) return Number(given) - 1;
  throw new UsageError(`EVIDENCE_THREADS must be from 1 to 99, and is ${shown(given)}`, "Correct it, or unset it.");
}

type Read = (
  onReport: (file: ReportFile) => void,
) => Promise<{ files: ReportFile[]; exitCodes: ExitCode[]; passedOver: PassedOver[] }>;

async function importRun(checks: readonly RanCheck[], options: ImportOptions, read: Read): Promise<ImportedRun> {
  const { cwd = process.cwd(), label, attach = [], ownerOf, mask = (text) => text } = options;
  const warnings: string[] = [];
  const warn = (text: string) => void warnings.push(text);
  const sources = new SourceFiles(new SourcePaths({ ...options, cwd, onWarning: warn }));
  const additions = await additionsOf(options, cwd);
  const declared = new Map(
    checks.flatMap(({ record, reports }) => reports.map((file) => [file, record.components?.[0]])),
  );

  const { files, exitCodes, passedOver } = await read((file) => {
    // An archive of artifacts is laid out as the project is.
    file.owner = ownerOf?.(file.path, declared.get(file)) ?? (file.inZip && ownerOf?.(file.inZip.entry));
    sources.placeCoverageAndFindings(file);
  });
  warningsOf(passedOver).forEach(warn);
  const { coverage, repeated } = sources.takeCoverage();
  const { reports, passedOver: repeats } = withoutRepeats(
    await distinctReports(files, { sources, label, warn, mask }),
    repeated,
  );
  const runAndTests = contentsOf(reports, additions, options);
  await refuseOtherPacks(passedOver, runAndTests.tests, cwd);
  // After the tests have their ids, which the records name.
  const { records, confirmed } = recordChecks(checks, exitCodes, reports, cwd, mask, ownerOf);
  const summary = {
    read: reports.map(summariseReport),
    passedOver: [...repeats, ...passedOver],
    warnings: warnings.map(mask),
  };
  const inputFiles = [...new Set(files.map(fileOf)), ...exitCodes.flatMap(({ file }) => file ?? [])];
  const inUse = [...inputFiles, ...attach.map((file) => resolve(cwd, file))];
  const runOf = (contents: Contents): ImportedRun => ({
    run: contents.run,
    summary,
    inputFiles,
    reported: { reports: kindsByComponent(reports), checks: contents.checks },
    with: ({ change, checks = [], components }) =>
      runOf({ ...contents, change, components, checks: [...contents.checks, ...checks] }),
    facts: (policies = []) => factsOf(contents, policies),
    async writePack(path) {
      const target = resolve(cwd, path);
      if (existsSync(target) && inUse.map(fileIdentity).includes(fileIdentity(target)))
        throw new UsageError(
          `the pack would replace ${path}, which is one of its inputs`,
          "Give the pack a name of its own, such as run.evidence.",
        );
      await refuseOverwriting(target, path);
      await writeSealed(target, entriesOf(contents), { time: contents.run.started });
    },
  });
  const run = maskStrings(runAndTests.run, mask, /^(run_id|started|ended)$/);
  const mutation = checks.flatMap((check) => check.mutation ?? []);
  return runOf({ ...runAndTests, run, checks: records, confirmed, mutation, change: undefined, coverage, mask });
}

function kindsByComponent(reports: readonly ReadReport[]): Map<string, Set<string>> {
  const kinds = new Map<string, Set<string>>();
  for (const { component, format } of reports)
    if (component) getOrAdd(kinds, component, () => new Set()).add(format.kind);
  return kinds;
}
