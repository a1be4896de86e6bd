import type { Change, CheckRecord, Mask, Mutant, TestFacts } from "@evidence/core/internal";
import type { Duration, Repository, Say, Tree } from "@evidence/host";
import type { ReportFile, ReportReader } from "@evidence/import";
import type { WrittenCheck } from "./generated/checks";
import type { BeforeFixer } from "./generated/loop";
import type { Lint } from "./lint";

/** A kind of check. Each is one file in checks/, with a line in checks/index.ts and its keys in the schema. */
export interface CheckKind {
  /** The key that makes a check one of this kind. */
  name: keyof WrittenCheck;
  /** The keys that it reads, as in `absent.files`, each with the lint for what the schema cannot say. */
  keys: Record<string, Lint>;
  /** Takes a check that has passed the schema and the lint. */
  load(written: WrittenCheck): Task;
}

/** The part of a check that its kind supplies. */
export interface Task {
  /** For the record. */
  command?: string;
  /** The globs of the reports that it writes. Only a plain command has them, if none. Two checks whose reports overlap never run together. */
  reports?: string[];
  /** The globs of the files that it puts back as they were. */
  oldFiles?: string[];
  /** The id of the check whose tests it runs on mutants. It needs that check. */
  mutates?: string;
  /** The paths of its own rules, which are guarded as the checks file is. */
  ruleFiles?: string[];
  /** The name of the reviewer, who must not be the writer. */
  model?: string;
  /**
   * A `UsageError` or a system's error that it throws makes the check inconclusive.
   * Every run loads every kind, so load a large library here, with `await import()`.
   */
  run(check: Check, context: CheckContext): Promise<Outcome>;
}

export interface Check extends Task {
  id: string;
  required: boolean;
  severity?: "review";
  needs: string[];
  component?: string;
  timeout: Duration;
}

export interface Checks {
  checks: Check[];
  protect: Protection[];
  /** How their reports are read, by the names of the options that say the same. */
  reading?: object;
  /** Installs the dependencies, in a copy of a commit that has others than the work tree. */
  install?: Check;
}

/** Files that no fixer and no check may change, and that a change needs approval for. */
export interface Protection {
  /** Globs. One that starts with `!` leaves files out. */
  files: string[];
  /** `add` permits new files. */
  allow?: "add";
  /** Dotted paths. Only these parts of a JSON, YAML or TOML file are protected. */
  keys?: string[];
}

/** A change that may be merged beside this one. */
export interface OtherChange {
  /** As it was given. */
  name: string;
  commit: string;
}

export interface CheckContext extends Tree {
  /** The user's, even if the tree is a copy. */
  repository: Repository;
  signal: AbortSignal;
  /** The commit that the change starts from. Throws a `UsageError` if there is none. */
  base(): string;
  /** The same, and then any other merge bases. */
  bases(): string[];
  /** From the base to the work tree as it is now, with paths from `cwd`. Rejects as `base` throws. */
  change(): Promise<Change>;
  /** While a fixer's work stands: the `oldFiles` as they were when it began. */
  beforeFixer?: BeforeFixer;
  /** Of the tests that fail in a command's reports, if any do, those that are neither known to nor waived. */
  newFailures(check: Check, outcome: Outcome, tree: Tree): Promise<Failures | undefined>;
  /** Of the tests in a command's reports, those that the baseline lacks. Undefined if there is no baseline. */
  newTests?(check: Check, outcome: Outcome): Promise<TestFacts[] | undefined>;
  checks: readonly Check[];
  /** One of the checks that this one needs. */
  finished?(id: string): FinishedCheck | undefined;
  /** Whether a file, by its path from `cwd`, is one of a component's. */
  isInComponent?(name: string, path: string): boolean;
  /** How many commands may run at once. */
  jobs: number;
  /** How the paths in reports are placed. */
  sourceOptions: { cwd: string; root?: string; stripPrefix?: readonly string[] };
  others: readonly OtherChange[];
  /** One of a check's `ruleFiles`, from the commit whose rules judge, if one's do. `what` names it in an error. */
  readRules(path: string, what: string): Uint8Array;
  readReports: ReportReader;
  /** A folder that lasts until the run is sealed. */
  scratch: string;
  say: Say;
  mask: Mask;
}

export interface Failures extends Required<Pick<CheckRecord, "offenders" | "offender_count">> {
  hasRunError: boolean;
  /** Whether failing tests, new or not, are why the command failed. */
  isExplained: boolean;
}

/** All that running a command takes. */
export type CommandContext = Pick<CheckContext, keyof Tree | "signal" | "readReports" | "scratch" | "say" | "mask">;

/** What one check wrote. */
export interface Written {
  reports: ReportFile[];
  /** The absolute paths of sealed copies, in the scratch folder. */
  packs: string[];
  /** Of each test in the packs that did not pass: `failed`, `broken` or `run error`. */
  failuresInPacks: string[];
}

type FromTheRun = "id" | "required" | "command" | "reports" | "log" | "explained_by" | "components";

/**
 * The part of a check's record that only running it can tell, and the files that go with it.
 * Its `reason` and `offenders` are masked for it, and only the first of the offenders are kept.
 */
export interface Outcome extends Omit<CheckRecord, FromTheRun> {
  /** Kept as the check's log. It must be masked. */
  output?: Buffer;
  written?: Written;
  /** Failing tests or findings in what it wrote may be why it failed. */
  explainable?: boolean;
  /** With paths from the root. */
  mutants?: Mutant[];
}

export interface FinishedCheck extends Pick<Outcome, "output" | "written" | "explainable" | "mutants"> {
  record: CheckRecord;
}

export const reportsOf = (check: Check): string[] => check.reports ?? [];

export const testsIn = (reports: readonly ReportFile[] = []) => reports.flatMap(({ report }) => report.tests);

/** The commands among these checks and all that they need, each after those that it needs. */
export function commandsFor(ids: readonly string[], checks: readonly Check[]): Check[] {
  const ordered = new Set<Check>();
  function visit(id: string): void {
    const check = checks.find((one) => one.id === id);
    if (!check || ordered.has(check)) return;
    check.needs.forEach(visit);
    ordered.add(check);
  }
  ids.forEach(visit);
  return [...ordered].filter(({ reports }) => reports !== undefined);
}

/** Runs them in order, in a scratch copy, until one does not pass. Gives that one's outcome. `id` labels their output. */
export async function failedBuild(
  builds: readonly Check[],
  context: CheckContext,
  id?: string,
): Promise<Outcome | undefined> {
  for (const build of builds) {
    const { outcome, reason, output, output_tail } = await build.run({ ...build, id: id ?? build.id }, context);
    if (outcome !== "pass") return { outcome, reason: `\`${build.id}\` did not pass: ${reason}`, output, output_tail };
  }
  return undefined;
}

/** All that a baseline takes. They need nothing else, as a claim about the change has no meaning on the base. */
export function reportingChecks(checks: readonly Check[]): Check[] {
  const ids = checks.filter((check) => reportsOf(check).length > 0).map(({ id }) => id);
  return commandsFor(ids, checks).map((check) => ({
    ...check,
    needs: commandsFor(check.needs, checks).map(({ id }) => id),
  }));
}

/** Without those of these components, which the others then no longer need. */
export function withoutChecksOf(components: readonly string[], checks: readonly Check[]): Check[] {
  const kept = checks.filter(({ component }) => component === undefined || !components.includes(component));
  const ids = new Set(kept.map(({ id }) => id));
  return kept.map((check) => ({ ...check, needs: check.needs.filter((id) => ids.has(id)) }));
}
