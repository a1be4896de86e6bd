import {
  clip,
  Hits,
  type Mutant,
  own,
  plural,
  quotedCode,
  RUN_ERROR_TAG,
  type StoredFinding,
  shown,
  sum,
  type ToolRun,
  wentWrong,
} from "@evidence/core/internal";
import { KEPT_MESSAGE_CHARACTERS } from "./limits";
import { Malformed } from "./syntax/malformed";
import { wholeNumber } from "./syntax/quantities";
import { describeTest, type ImportedTest, type ReadOptions } from "./tests/describe";
import { isOfSuiteFixture } from "./tests/fixtures";
import type { AllureFile, Failure, ReportedTest } from "./tests/reported";
import { Span } from "./tests/span";
import { addSuiteOutput, type SuiteOutput } from "./tests/suite-output";

export interface ReportedSource {
  /** As the report wrote it. */
  path: string;
  /** The folders that the report says it is under. */
  roots: readonly string[];
  /** The folders that its language's build tools usually put it under. */
  usualRoots: readonly string[];
  hits: Hits;
  /** It may have lines that its format's `linesLeftOut` gives. */
  hasLinesToLeaveOut?: boolean;
}

interface ReportedFinding extends Pick<StoredFinding, "tool" | "level" | "path" | "fingerprint"> {
  rule?: string;
  line: unknown;
  column?: unknown;
  endLine?: unknown;
  /** The first that is not in its region. */
  endColumn?: unknown;
  message?: string;
  securitySeverity?: number;
}

function regionOf(reported: ReportedFinding): Pick<StoredFinding, "line" | "end_line" | "column" | "end_column"> {
  const [line = 0, endLine = 0, column, end_column] = [
    reported.line,
    reported.endLine,
    reported.column,
    reported.endColumn,
  ].map((written) => wholeNumber(written));
  // A region that ends before a line's first column has none of that line.
  const end_line = end_column === 1 ? endLine - 1 : endLine;
  return {
    line,
    ...(line > 0 && end_line > line && { end_line }),
    ...(column !== undefined && { column }),
    ...(end_column !== undefined && { end_column }),
  };
}

/** What a reader found in one report. */
export class Report {
  readonly tests: ImportedTest[] = [];
  readonly sources: ReportedSource[] = [];
  readonly findings: StoredFinding[] = [];
  readonly mutants: Mutant[] = [];
  /** Each tool that ran, even one that found nothing. */
  readonly tools: ToolRun[] = [];
  readonly warnings = new Set<string>();
  readonly span = new Span();
  /** Why the findings or mutants are not all that there are. */
  incomplete?: string;
  /** How many tests have failed or broken so far, run errors included. */
  failures = 0;
  runErrors = 0;
  /** The runner that wrote it, where its format is one that many write. Known once a test has failed. */
  runner?: string;
  /** Allure's files become tests only when their whole folder has been read. */
  allure?: AllureFile;
  /** By suite, a test that failed only because a fixture of the suite did. */
  private readonly failedFixtures = new Map<string | undefined, ReportedTest>();

  constructor(readonly reading: ReadOptions) {}

  test(test: ReportedTest): void {
    const described = describeTest(test, this.reading);
    this.span.include(test.start, described.duration_ms);
    this.add(described);
    if (wentWrong(test.status) && test.failure && isOfSuiteFixture(test.failure))
      this.failedFixtures.set(test.suite, test);
  }

  /** Of the suite whose tests are those from the position `first` on. */
  suiteOutput(first: number, output: SuiteOutput): void {
    if (this.reading.keepsOutput && (output.stdout || output.stderr))
      addSuiteOutput(this.tests.slice(first), output, this.reading);
  }

  /** Once the report is read. A format that names its failed fixtures has given their run errors already. */
  addFailedFixtures(): void {
    if (this.runErrors > 0) return;
    for (const [suite, { failure = {}, file }] of this.failedFixtures) this.suiteFailed(suite, failure, file);
  }

  /** One test from its attempts, oldest first. A skipped attempt checked nothing, so the last that ran is final, and is returned. */
  attempts(all: readonly ReportedTest[]): ReportedTest | undefined {
    const ran = all.filter(({ status }) => status !== "skipped");
    const last = ran.at(-1) ?? all.at(-1);
    if (last) this.test(ran.length > 1 || last.attempts ? { ...last, attempts: ran } : last);
    this.span.include(all[0]?.start);
    return last;
  }

  /** A failure of the run itself, which no waiver or baseline excuses. */
  runError(suite: string | undefined, name: string, failure: Failure, file?: string): void {
    this.testAsRunError({ suite, name, file, status: "broken", failure, duration_ms: 0 });
  }

  runFailed(failure: Failure, file?: string): void {
    this.runError(undefined, "The run failed outside its tests", failure, file);
  }

  suiteFailed(suite: string | undefined, failure: Failure, file?: string): void {
    this.runError(suite, "The suite failed outside its tests", failure, file);
  }

  /** For a failure of the run that the runner wrote as a test. It keeps the id that it has as a test. */
  testAsRunError(test: ReportedTest): void {
    this.add({ ...describeTest({ ...test, status: "broken" }, this.reading), tags: [RUN_ERROR_TAG] });
    this.runErrors++;
  }

  /** Once the tests are read. Runners count tests in too many ways for a shortfall of those to be more than a warning. */
  checkTotals(tests = 0, ...failureCounts: (number | undefined)[]): void {
    const failures = sum(failureCounts.map((count = 0) => count));
    if (tests > this.tests.length)
      this.warnings.add(`its summary declares ${plural(tests, "test")}, and it holds ${this.tests.length}`);
    if (failures <= this.failures) return;
    const shown = sum(
      this.tests.map((test) => (test.attempts ?? [test]).filter(({ status }) => wentWrong(status)).length),
    );
    if (failures > shown)
      this.runError(undefined, "Failures are missing", {
        message: `The summary declares ${plural(failures, "failure")}, and the report shows ${shown}.`,
      });
  }

  source(
    path: string,
    { roots = [], usualRoots = [], hasLinesToLeaveOut }: Partial<Omit<ReportedSource, "path" | "hits">> = {},
  ): Hits {
    const hits = new Hits();
    this.sources.push({ path, roots, usualRoots, hits, hasLinesToLeaveOut });
    return hits;
  }

  /** @param incomplete why its findings may not be all that there are. */
  tool(name: string, incomplete?: string): void {
    const known = this.tools.find((tool) => tool.name === name);
    if (!known) this.tools.push(incomplete ? { name, incomplete } : { name });
    else if (incomplete) known.incomplete ??= incomplete;
    this.incomplete ??= incomplete;
  }

  finding(reported: ReportedFinding): void {
    const { tool, rule = "", level, path, message = "", securitySeverity = 0, fingerprint } = reported;
    this.findings.push({
      tool,
      rule,
      level,
      path,
      ...regionOf(reported),
      message: clip(message, KEPT_MESSAGE_CHARACTERS),
      security_severity: Math.abs(securitySeverity),
      ...(fingerprint && { fingerprint }),
    });
  }

  /** @param statuses by the tool's word. Null is for a mutant that is not counted, as one that does not compile. */
  mutant(
    reported: Pick<Mutant, "path" | "line" | "end_line" | "column" | "edit">,
    word: unknown,
    statuses: Record<string, Mutant["status"] | null>,
  ): void {
    const { end_line = 0, ...rest } = reported;
    const status = typeof word === "string" ? own(statuses, word) : undefined;
    if (status === undefined) throw new Malformed(`a mutant of ${rest.path} has the unknown status ${shown(word)}`);
    if (status) this.mutants.push({ ...rest, ...(end_line > rest.line && { end_line }), status });
  }

  quoted(code: string): string {
    return quotedCode(this.reading.mask?.(code) ?? code);
  }

  /** What it holds, as data for another thread. Most of Allure's many files leave most parts empty. */
  found(): Partial<Report> {
    const { reading: _, failedFixtures: __, ...parts } = this;
    return this.allure ? { allure: this.allure, ...(this.warnings.size > 0 && { warnings: this.warnings }) } : parts;
  }

  private add(test: ImportedTest): void {
    this.tests.push(test);
    if (wentWrong(test.status)) this.failures++;
  }
}
