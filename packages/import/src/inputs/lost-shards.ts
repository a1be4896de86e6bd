// A shard that died leaves an error page, an empty report or an empty folder, named like the shards that did not.
// Or it leaves nothing, and a gap in their numbers.
import { basename, dirname, join, posix, resolve } from "node:path";
import { getOrAdd, groupedBy, once, UsageError, withoutDigits } from "@evidence/core/internal";
import { type Glob, isInside, missingShard, pathFrom } from "@evidence/host";
import type { ReportFile } from "../read-file";
import type { Files } from "./archives";
import type { ExitCodes } from "./exit-codes";
import { A_PACK, ATTACHMENT, OUR_OUTPUT } from "./ours";
import { excluding } from "./refusals";
import { type Candidate, exclusionOf, inputFolderOf, type SearchOptions } from "./search";
import { EXCLUDED, EXIT_CODE, isExitCodeFile, shownPath } from "./walk";

/** Surefire writes one for a class whose tests are all in nested classes. */
const isSurefireClass = ({ absolute }: ReportFile) => /^TEST-.*\.xml$/.test(basename(absolute));

/** Each path, and every folder above it. */
function withFoldersAbove(paths: readonly string[]): Set<string> {
  const all = new Set<string>();
  for (let path of paths) for (; !all.has(path); path = dirname(path)) all.add(path);
  return all;
}

/** Of the files that are `alike`, only the first in each folder. */
const firstOfEach = (files: readonly ReportFile[], alike: (file: ReportFile) => unknown): ReportFile[] =>
  [...groupedBy(files, (file) => (alike(file) ? dirname(file.absolute) : file))].map(([first]) => first);

/** Throws for a file or folder that gives no tests, if its name differs only in digits from one that does. */
export function refuseLostShards(
  everyFile: readonly ReportFile[],
  others: readonly (Candidate & { reason: string })[],
  exitCodes: ExitCodes | undefined,
  all: Files,
  options: SearchOptions,
): void {
  // Allure has a file for each test. Where a folder holds no stray file, the first stands for them all.
  const withStrays = new Set(
    others.flatMap(({ absolute, reason }) => (reason === ATTACHMENT ? [] : dirname(absolute))),
  );
  const standsForFolder = ({ allure, absolute }: ReportFile) => allure && !withStrays.has(dirname(absolute));
  const files = firstOfEach(everyFile, standsForFolder);
  const holding = (candidates: readonly Candidate[]) => {
    const paths = once(() => withFoldersAbove(candidates.map(({ absolute }) => absolute)));
    return (path: string) => paths().has(path);
  };
  const ofTests = files.filter(({ format }) => format.kind === "tests");
  const givingTests = ofTests.filter(({ report, allure }) => allure ?? report.tests.length > 0);
  const isSearched = holding([...files, ...others]);
  const hasTests = holding(givingTests);
  const hasTestReports = holding(ofTests.filter((file) => !isSurefireClass(file)));
  const hasOtherUse = holding([
    ...files,
    ...others.filter(({ reason }) => [EXCLUDED, OUR_OUTPUT, A_PACK, ATTACHMENT].includes(reason)),
  ]);
  const isEmpty = (path: string) => !hasTests(path) && (hasTestReports(path) || !hasOtherUse(path));

  const emptyByFolder = new Map<string, Map<string, string[]>>();
  /** The paths in a folder that give no tests, by their spelling without digits. */
  const emptyIn = (folder: string) =>
    getOrAdd(emptyByFolder, folder, () => {
      const { files, folders } = all.list(folder);
      const empty = [...files, ...folders].map((name) => join(folder, name)).filter(isEmpty);
      return new Map([...groupedBy(empty.sort(), withoutDigits)].map((paths) => [withoutDigits(paths[0]), paths]));
    });

  const isExcluded = exclusionOf(options);
  const seen = new Set<string>();
  for (const file of firstOfEach(givingTests, ({ allure }) => allure)) {
    const input = inputFolderOf(file);
    const start = standsForFolder(file) ? dirname(file.absolute) : file.absolute;
    for (let path = start; !seen.has(path) && path !== dirname(input); path = dirname(path)) {
      seen.add(path);
      // What holds for the twins of one shard holds for those of the next.
      const series = [dirname(path), withoutDigits(file.absolute), file.glob.root, file.glob.rest].join("\0");
      if (seen.has(series)) continue;
      seen.add(series);
      for (const twin of emptyIn(dirname(path)).get(withoutDigits(path)) ?? []) {
        const isWanted = isSearched(twin) || leadsTo(file.glob, twin + file.absolute.slice(path.length));
        if (!isWanted || isExcluded(twin, input) || isExitCodeFile(twin)) continue;
        const codes = exitCodes?.over(twin, input, path !== file.absolute) ?? [];
        // The exit code of the whole run speaks for a report of no tests, but not for a report that is not there.
        const isSpokenFor = codes.some(({ file }) => hasTestReports(twin) || (file && isOwnExitCode(file, twin)));
        if (!isSpokenFor || codes.some(({ code }) => code !== 0)) throw lostShard(twin, path, options.cwd);
      }
    }
  }
}

const isOwnExitCode = (file: string, path: string): boolean =>
  isInside(file, path) || (basename(file) !== EXIT_CODE && dirname(file) === dirname(path));

/** Throws for a gap in the numbers of the reports' names. One that is on disk or excluded was left out on purpose. */
export function refuseMissingShards(
  files: readonly ReportFile[],
  all: Files,
  options: SearchOptions,
  mayBeOneShard = false,
): void {
  const isExcluded = exclusionOf(options);
  const names = new Map<string, Set<string>>();
  const namesIn = (folder: string) => getOrAdd(names, folder, () => new Set(Object.values(all.list(folder)).flat()));
  const isThere = (shown: string) => {
    const path = resolve(options.cwd, shown);
    return namesIn(dirname(path)).has(basename(path)) || isExcluded(path, options.cwd);
  };
  // Their own names are those of a class, or random.
  const paths = files.map((file) => (file.allure || isSurefireClass(file) ? posix.dirname(file.path) : file.path));
  const gap = missingShard(paths, isThere, mayBeOneShard);
  if (gap)
    throw new UsageError(
      `${gap.missing} is missing beside ${gap.beside}: it looks like a shard that was lost`,
      `Run that shard again. If there is no such shard, add ${excluding(gap.missing)}.`,
    );
}

/** Whether the input would have led to this path, had it been there. */
function leadsTo(glob: Glob, path: string): boolean {
  if (!isInside(path, glob.root)) return false;
  return (
    glob.depth === 0 ||
    [...withFoldersAbove([path])].some(
      (above) => isInside(above, glob.root) && glob.matches(pathFrom(glob.root, above)),
    )
  );
}

function lostShard(lost: string, twin: string, cwd: string): UsageError {
  const path = shownPath(lost, cwd);
  return new UsageError(
    `${path} gives no tests, and ${shownPath(twin, cwd)} does: it looks like a shard that was lost`,
    `Run that shard again. If it has no tests, have it write an empty report and exit with 0, or add ${excluding(path)}.`,
  );
}
