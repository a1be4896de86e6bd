// Runs a check's command again, and keeps each attempt's reports and output.

import { constants, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasRun, indexedBy, isFailing, isRunError, oneEndsTheOther } from "@evidence/core/internal";
import { type Duration, isInside, KeptOutput, parseGlob, upwardsFrom } from "@evidence/host";
import {
  fileOf,
  keepAttachments,
  missesThreshold,
  nameKeyOf,
  type ReportFile,
  runsOfTests,
  type TestRuns,
} from "@evidence/import";
import { type Check, type CommandContext, testsIn, type Written } from "../check";
import { ATTEMPTS_FOLDER, makeOwnFolder } from "../own-folder";
import { copyReports, overlap } from "../reports";
import { type Ran, runInDetail, type ShellCommand } from "../run-command";

export type Command = ShellCommand & { line: string };

export interface Attempt {
  number: number;
  ran: Ran;
  ms: number;
  isFiltered: boolean;
  /** It was to run every test of each file that it ran. */
  inWholeFiles: boolean;
  /** Nothing went wrong but tests, and its results can be united with others. */
  isSound: boolean;
  /** Its tests that ran. */
  tests: TestRuns[0][];
  /** Of a later attempt, copies. */
  reports: ReportFile[];
}

export interface Again {
  /** A line that runs only these tests. Without it the whole command runs. */
  filtered?: { line: string; tests: readonly TestRuns[]; inWholeFiles: boolean };
  timeout?: Duration;
  isQuiet?: boolean;
}

export const hasFailures = ({ tests }: Attempt): boolean => tests.some(isFailing);

export class Attempts {
  /** Those whose results are the check's. */
  readonly counted: Attempt[];
  /** How long all have taken, counted or not. */
  ms: number;
  /** The number of the next. */
  next = 2;
  private readonly log = new KeptOutput();
  /** By its own place, a copy of each report that the user is to find there. */
  private readonly saved = new Map<string, string>();

  private constructor(
    readonly first: Attempt,
    private readonly command: Command,
    private readonly check: Check,
    private readonly context: CommandContext,
  ) {
    this.counted = [first];
    this.ms = first.ms;
    this.log.add(first.ran.output);
  }

  static async start(command: Command, check: Check, context: CommandContext): Promise<Attempts> {
    rmSync(join(context.cwd, ATTEMPTS_FOLDER, check.id), { recursive: true, force: true });
    return new Attempts(await attempt(1, command, check, context), command, check, context);
  }

  output(): Buffer {
    return this.log.bytes();
  }

  written(): Written {
    return { ...this.first.ran.written, reports: this.counted.flatMap(({ reports }) => reports) };
  }

  tests(): TestRuns[] {
    return runsOfTests(this.written().reports);
  }

  /** The reports' own places are left as the first attempt left them: a filtered one's would pass for the whole run. */
  async again({ filtered, timeout = this.check.timeout, isQuiet }: Again): Promise<Attempt> {
    const { command, context } = this;
    const number = this.next++;
    if (number === 2) {
      await makeOwnFolder(context.cwd);
      this.save(this.first.reports, this.copied(this.first.reports, 1));
    }
    const own = filtered
      ? { ...command, line: filtered.line, madeFrom: command.line, reports: [], ifWritten: command.reports }
      : command;
    for (const path of this.saved.keys()) rmSync(path, { force: true });
    try {
      const made = await attempt(number, own, { ...this.check, timeout }, isQuiet ? { ...context, say() {} } : context);
      this.ms += made.ms;
      this.log.add(Buffer.from(`\n[evidence: attempt ${number}: ${context.mask(own.line.trim())}]\n`));
      this.log.add(made.ran.output);
      const inWholeFiles = filtered?.inWholeFiles ?? true;
      const asked = filtered && [...filtered.tests.map(([test]) => test), ...(inWholeFiles ? made.tests : [])];
      const later = { number, only: asked && new Set(asked.map(nameKeyOf)) };
      const reports = this.copied(made.reports, number).map((report) => ({ ...report, attempt: later }));
      for (const path of made.reports.map(fileOf)) rmSync(path, { force: true });
      return { ...made, inWholeFiles, reports };
    } finally {
      this.restore();
    }
  }

  /** A report that no attempt has come to before is the check's own. Any other linter's report would be a second. */
  count(made: Attempt): void {
    const { cwd } = this.context;
    const isIn = (pattern: string) => (report: ReportFile) =>
      overlap([pattern], [report.writtenAt ?? report.absolute], cwd);
    const earlier = this.written().reports;
    const missing = this.first.ran.isCutShort ? this.command.reports.filter((one) => !earlier.some(isIn(one))) : [];
    const isMissed = (report: ReportFile) => !made.isFiltered && missing.some((pattern) => isIn(pattern)(report));
    const reports = made.reports.flatMap((report, index) => {
      if (!isMissed(report)) return /tests|coverage/.test(report.format.kind) ? report : [];
      this.save(made.ran.written.reports.slice(index, index + 1), [report]);
      return { ...report, attempt: undefined };
    });
    this.counted.push({ ...made, reports });
    if (missing.length > 0) this.restore();
  }

  private copied(reports: readonly ReportFile[], number: number): ReportFile[] {
    const { cwd, scratch } = this.context;
    keepAttachments(reports, scratch);
    const globs = this.command.reports.map((pattern) => parseGlob(pattern, cwd));
    const roots = globs.map(({ root, depth }) => (depth > 0 ? root : dirname(root)));
    const common = upwardsFrom(roots[0] ?? cwd).find((folder) => roots.every((root) => isInside(root, folder)));
    return copyReports(reports, join(cwd, ATTEMPTS_FOLDER, this.check.id, String(number)), common ?? cwd);
  }

  private save(reports: readonly ReportFile[], copies: readonly ReportFile[]): void {
    for (const [index, report] of reports.entries()) this.saved.set(fileOf(report), fileOf(copies[index] ?? report));
  }

  private restore(): void {
    for (const [path, copy] of this.saved) {
      mkdirSync(dirname(path), { recursive: true });
      copyFileSync(copy, path, constants.COPYFILE_FICLONE);
    }
  }
}

async function attempt(number: number, command: Command, check: Check, context: CommandContext): Promise<Attempt> {
  const clock = performance.now();
  const ran = await runInDetail(command, check, context);
  const { reports, packs } = ran.written;
  const tests = testsIn(reports).filter(hasRun);
  const isFiltered = command.madeFrom !== undefined;
  // A few tests cannot cover what all do, and not every threshold has a flag that lifts it.
  const onlyMissesThreshold =
    isFiltered && ran.outcome === "fail" && !tests.some(isRunError) && missesThreshold(String(ran.output));
  // A pack's tests and Allure's are not known until the run is sealed.
  const isSound =
    (ran.isOnlyTests || onlyMissesThreshold) && packs.length === 0 && !reports.some(({ allure }) => allure);
  return { number, ran, ms: performance.now() - clock, isFiltered, inWholeFiles: !isFiltered, isSound, tests, reports };
}

/** Those that have the name of one of the wanted tests, and may be in its file: no filter can tell them apart. */
export function withSameNames(wanted: readonly Named[], all: readonly TestRuns[]): TestRuns[] {
  const byKey = indexedBy(wanted, nameKeyOf);
  const mayShareFile = (a: unknown, b?: string) => typeof a !== "string" || !b || oneEndsTheOther(a, b);
  return all.filter(([test]) => byKey.get(nameKeyOf(test))?.some(({ file }) => mayShareFile(file, test.file)));
}

type Named = { id: string; suite?: unknown; name?: unknown; file?: unknown };

/** Whether it left out one of these, as when a report does not spell a name as the runner does. */
export function leftOut({ tests }: Attempt, wanted: readonly TestRuns[]): boolean {
  const ran = new Set(tests.map(nameKeyOf));
  return wanted.some((runs) => runs.some(hasRun) && !ran.has(nameKeyOf(runs[0])));
}
