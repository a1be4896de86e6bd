// The reports and packs that a command writes.
import { constants, copyFileSync, cpSync, mkdirSync, mkdtempSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  groupedBy,
  isFailing,
  isRunError,
  isUserFixable,
  plural,
  readPack,
  requireUsable,
  UsageError,
} from "@evidence/core/internal";
import { withPack } from "@evidence/core/node/internal";
import {
  hasPackName,
  isOutputFolder,
  isPackFolder,
  matcher,
  parseGlob,
  pathFrom,
  type Tree,
  walk,
} from "@evidence/host";
import { fileOf, type ReportFile, search } from "@evidence/import";
import { finalize } from "@evidence/pack/internal";
import type { CommandContext, Written } from "./check";

export interface Collected {
  written: Written;
  /** Why a declared report is not among them, as in "did not write junit.xml". */
  faults: string[];
  /** One of the faults is a report that is there, and cannot be read. */
  isUnreadable?: boolean;
  warnings: string[];
}

/** Whether a pattern of one list is, matches or holds a pattern of the other. */
export function overlap(ours: readonly string[], theirs: readonly string[], cwd: string): boolean {
  const fromCwd = (patterns: readonly string[]) => patterns.map((pattern) => pathFrom(cwd, resolve(cwd, pattern)));
  const covers = (outer: string, inner: string) => outer === "" || outer === inner || matcher([outer])(inner);
  return fromCwd(ours).some((a) => fromCwd(theirs).some((b) => covers(a, b) || covers(b, a)));
}

/** The absolute paths of the files and of the packs that a path or glob leads to. None is not an error. */
export async function findDeclared(pattern: string, tree: Tree): Promise<{ files: string[]; packs: string[] }> {
  // What cannot be listed is not dropped: reading refuses it.
  const found = await search([pattern], { cwd: tree.cwd, isLenient: true }).catch((error) => {
    if (isUserFixable(error)) return [];
    throw error;
  });
  const files = found.filter(({ passedOver }) => !passedOver).map(({ absolute }) => absolute);
  return { files, packs: packsAt(pattern, tree) };
}

function packsAt(pattern: string, { cwd, isOurs }: Tree): string[] {
  const enters = (folder: string) => !isPackFolder(folder) && !isOutputFolder(folder) && !isOurs(folder);
  return walk(parseGlob(pattern, cwd), enters)
    .filter(({ absolute, kind }) =>
      kind === "folder" ? isPackFolder(absolute) : kind === "file" && hasPackName(absolute),
    )
    .map(({ absolute }) => absolute)
    .filter((path) => !isOurs(path));
}

/** Changes when the file is written or replaced, even with the same bytes, and not when it is merely chmod-ed. */
function stampOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (stats?.isDirectory() && isPackFolder(path)) return stampOf(join(path, "run.yaml"));
  return stats && [stats.ino, stats.size, stats.mtimeNs].join();
}

/**
 * Call it before a command and its result after. It reads what was written in between, and touches nothing.
 * @param ifWritten more reports, which are not missed.
 */
export async function watchReports(
  patterns: readonly string[],
  context: CommandContext,
  ifWritten: readonly string[] = [],
) {
  const all = [...patterns, ...ifWritten];
  const existing = await Promise.all(all.map((pattern) => findDeclared(pattern, context)));
  const before = new Map(
    existing.flatMap(({ files, packs }) => [...files, ...packs]).map((path) => [path, stampOf(path)]),
  );
  const isLeftOver = (path: string) => before.has(path) && before.get(path) === stampOf(path);
  const collected: Collected = {
    written: { reports: [], packs: [], failuresInPacks: [] },
    faults: [],
    warnings: [],
  };
  const { written, faults, warnings } = collected;
  /** Two patterns may lead to one file. */
  const isRead = new Set<string>();

  async function collect(pattern: string, runnerFailed: boolean): Promise<unknown> {
    const { files, packs } = await findDeclared(pattern, context);
    const [found, leftOver] = [files.length + packs.length, [...files, ...packs].filter(isLeftOver).length];
    if (found === 0) return faults.push(`did not write ${pattern}, which is missing`);
    if (found === leftOver) return faults.push(`did not write ${pattern}: what is there is left over from before`);
    if (leftOver > 0) warnings.push(`${pattern}: ignored ${plural(leftOver, "file")} left over from before`);

    const freshPacks = packs.filter((path) => !isLeftOver(path));
    for (const pack of freshPacks) {
      if (!isRead.has(pack)) await addPack(pack, written, context);
      isRead.add(pack);
    }
    if (freshPacks.length > 0 && files.every(isLeftOver)) return;
    const isPassedOver = (path: string) => isLeftOver(path) || packs.includes(path) || isRead.has(path);
    if (files.every(isPassedOver) && files.some((path) => isRead.has(path))) return;
    const read = await context.readReports(pattern, { cwd: context.cwd, runnerFailed, isLeftOver: isPassedOver });
    for (const report of read.files) isRead.add(fileOf(report));
    written.reports.push(...read.files);
    return warnings.push(...read.warnings);
  }

  return async (runnerFailed: boolean): Promise<Collected> => {
    for (const pattern of new Set(all)) {
      const known = faults.length;
      await collect(pattern, runnerFailed).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
        collected.isUnreadable ||= patterns.includes(pattern);
        const isOneFile = error.message.startsWith(`${pattern}:`);
        const remedy = isOneFile ? "" : `; correct that, or narrow ${pattern}`;
        faults.push(`wrote a report that is unreadable: ${error.message}${remedy}`);
      });
      if (!patterns.includes(pattern)) faults.length = known;
    }
    return collected;
  };
}

/** Takes a copy, so that a live pack can be sealed and stay as the check left it. */
async function addPack(path: string, written: Written, { cwd, scratch }: CommandContext): Promise<void> {
  const name = pathFrom(cwd, path);
  const copy = join(mkdtempSync(join(scratch, "pack-")), basename(path));
  cpSync(realpathSync(path), copy, { recursive: true, verbatimSymlinks: true });
  try {
    if (statSync(copy).isDirectory()) await finalize(copy);
    const facts = await withPack(copy, (container) => readPack(container));
    requireUsable(facts, name);
    written.packs.push(copy);
    for (const test of facts.tests.filter(isFailing))
      written.failuresInPacks.push(isRunError(test) ? "run error" : test.status);
  } catch (error) {
    throw isUserFixable(error) ? new UsageError(error.message.replaceAll(copy, name)) : error;
  }
}

/** Copies them into `folder`, each by its path from `cwd`, and gives the copies. */
export function copyReports(reports: readonly ReportFile[], folder: string, cwd: string): ReportFile[] {
  const copyOf = (path: string) => join(folder, pathFrom(cwd, path).replace(/\.\.(?=\/)|:/g, "__"));
  for (const path of new Set(reports.map(fileOf))) {
    mkdirSync(dirname(copyOf(path)), { recursive: true });
    copyFileSync(path, copyOf(path), constants.COPYFILE_FICLONE);
  }
  return reports.map((report) => ({
    ...report,
    absolute: copyOf(report.absolute),
    writtenAt: report.writtenAt ?? report.absolute,
    glob: { ...report.glob, root: copyOf(report.glob.root) },
    inZip: report.inZip && { ...report.inZip, zip: copyOf(report.inZip.zip) },
  }));
}

/**
 * A later check may write over a report, or clean its folder. So each is copied into `folder`, and the result gives
 * the reports where they are to be kept from: their own places if all are as they were, else the copies'.
 */
export function keepCopies(reports: ReportFile[], folder: string, cwd: string): () => ReportFile[] {
  const copies = copyReports(reports, folder, cwd);
  const stamps = reports.map(fileOf).map((path) => ({ path, stamp: stampOf(path) }));
  return () => (stamps.every(({ path, stamp }) => stampOf(path) === stamp) ? reports : copies);
}

/** Importing uses reports up, so those that are judged before the whole run is need a second reading. */
export async function reread(written: Written, { cwd, readReports }: CommandContext): Promise<Written> {
  const reports = [];
  for (const [first] of groupedBy(written.reports, fileOf)) {
    const { path, writtenAt, attempt, labelPath } = first;
    const { files } = await readReports(fileOf(first), { cwd });
    reports.push(
      ...files.map((file) => (file.inZip ? { ...file, attempt } : { ...file, path, writtenAt, attempt, labelPath })),
    );
  }
  return { ...written, reports };
}
