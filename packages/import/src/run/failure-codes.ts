// What each runner exits with when tests fail. Any other code says that something else went wrong too.
import { canBeExplained, getOrAdd, isFailing, sum } from "@evidence/core/internal";
import type { ReportFile } from "../read-file";

/** Of one run of a runner. */
interface Failures {
  count: number;
  hasBroken: boolean;
}

interface Runner {
  /** Whether a report is its. */
  wrote?(file: ReportFile): boolean;
  /** A command that starts it. */
  command?: RegExp;
  codes(failures: Failures): number[];
}

/** By a format's id, or by the runner that a JUnit report's reader found. */
const writes =
  (...names: string[]) =>
  ({ format, report }: ReportFile) =>
    names.includes(report.runner ?? format.id);

/** Vitest, Jest, Playwright, Go, Maven, Gradle and RSpec among others. */
const MOST_RUNNERS: Runner = { codes: () => [1] };

/** Those that count their failures are often started by something that gives 1, and some can be told to. */
const countUpTo =
  (most: number) =>
  ({ count }: Failures) => [1, Math.min(count, most)];

const RUNNERS: Record<string, Runner> = {
  pytest: { ...MOST_RUNNERS, wrote: writes("pytest"), command: /\bpytest\b/ },
  "Mocha and Cypress": {
    wrote: writes("mocha", "mochawesome"),
    command: /\b(_?mocha|cypress)\b/,
    codes: countUpTo(255),
  },
  "Robot Framework": { wrote: writes("robot"), command: /\b(robot|pabot)\b/, codes: countUpTo(250) },
  "NUnit's console": { wrote: writes("nunit2", "nunit3"), command: /\bnunit3?-console\b/, codes: countUpTo(100) },
  // VSTest gives 1 and Microsoft.Testing.Platform 2, for the same reports.
  ".NET": { wrote: writes("trx", "xunit", "nunit3"), command: /\bdotnet\b/, codes: () => [1, 2] },
  PHPUnit: {
    wrote: writes("phpunit"),
    command: /\b(phpunit|pest|paratest)\b/,
    codes: ({ hasBroken }) => (hasBroken ? [1, 2] : [1]),
  },
  // A converter at the end of its pipe gives 1.
  "cargo test": {
    wrote: writes("libtest", "cargo-test"),
    command: /\bcargo( \+\S+)? (test|llvm-cov(?! nextest))\b/,
    codes: () => [1, 101],
  },
  "cargo-nextest": { wrote: writes("nextest"), command: /\bnextest\b/, codes: () => [100] },
  CTest: { wrote: writes("ctest"), command: /\bctest\b/, codes: () => [8] },
  // It counted its failures before 3.7.1.
  Catch2: { wrote: writes("catch2"), codes: (failures) => [42, ...countUpTo(255)(failures)] },
  ExUnit: { wrote: writes("exunit"), command: /\bmix test\b/, codes: () => [2] },
  Xcode: { command: /\bxcodebuild\b/, codes: () => [65] },
};

/** These hide the code of the runner that they start. They count if the script's last command is theirs. */
const WRAPPERS: Record<string, Runner> = {
  make: { command: /^g?make\b/, codes: () => [2] },
  Bazel: { wrote: ({ path }) => path.includes("bazel-testlogs"), command: /^bazel(isk)?\b/, codes: () => [3] },
};

/**
 * The exit codes that the failing tests in `files` explain. Undefined if no test failed, or the run itself did.
 * @param inPacks how many more failed in packs, which do not say what ran them.
 */
export function failureCodesOf(files: readonly ReportFile[], command = "", inPacks = 0): number[] | undefined {
  if (files.some(({ report }) => report.runErrors > 0)) return undefined;
  const runnersOf = runnerFinder(command);
  const byRunner = new Map<Runner, Failures[]>();
  const note = (failures: Failures, file?: ReportFile) => {
    if (failures.count > 0) for (const runner of runnersOf(file)) getOrAdd(byRunner, runner, () => []).push(failures);
  };
  for (const file of files) note(failuresIn(file), file);
  note({ count: inPacks, hasBroken: false });
  // Several reports may be of one run, or each of its own.
  const codes = [...byRunner].flatMap(([runner, each]) => [...each, totalOf(each)].flatMap(runner.codes));
  return codes.length > 0 ? [...new Set(codes)].sort((a, b) => a - b) : undefined;
}

function runnerFinder(script: string): (file: ReportFile | undefined) => Runner[] {
  const commands = script
    .replace(/(^|\s)#.*/g, "")
    .split(/&&|[;\n]/)
    .map((command) => command.trim())
    .filter(Boolean);
  const last = commands.at(-1)?.replace(/^(\w+=\S*\s+)*(\S*\/)?/, "") ?? "";
  const named = Object.values(RUNNERS).filter(({ command }) => commands.some((one) => command?.test(one)));
  return (file) => {
    const wrote = (runner: Runner) => file !== undefined && runner.wrote?.(file) === true;
    const wrapper = Object.values(WRAPPERS).find((runner) => runner.command?.test(last) || wrote(runner));
    if (wrapper) return [wrapper];
    // What a report says of its runner is surer than a word in a command.
    return [Object.values(RUNNERS).filter(wrote), named].find(({ length }) => length > 0) ?? [MOST_RUNNERS];
  };
}

function failuresIn({ report, allure }: ReportFile): Failures {
  const failing = [...report.tests, ...(allure?.test ? [allure.test] : [])].filter(isFailing);
  return { count: failing.length, hasBroken: failing.some(({ status }) => status === "broken") };
}

const totalOf = (each: Failures[]): Failures => ({
  count: sum(each.map(({ count }) => count)),
  hasBroken: each.some(({ hasBroken }) => hasBroken),
});

/** @param codes the runner's for failures, if they are known. */
export const isFailureCode = (code: number, codes: readonly number[] | undefined): boolean =>
  codes?.includes(code) ?? canBeExplained(code);

/** To follow "exited with 2". */
export const notExplainedBy = (codes: readonly number[]): string =>
  `but its failing tests explain only ${codes.slice(0, 5).join(" or ")}. If that is how it reports them, give its check \`failure_codes\`.`;

/** Vitest exits with 1 for these too, and only its JUnit report has them. */
export const printsUnhandledErrors = (output: string): boolean => /Vitest caught \d+ unhandled error/.test(output);

/** Told to pass over failed tests, Surefire before 3.0 passes over a JVM that died too, and writes no report of it. */
export const passedOverCrash = (command: string, output: string): string | undefined =>
  command.includes("maven.test.failure.ignore") && /^The forked VM terminated without properly/m.test(output)
    ? "its tests' JVM died, so some of them did not run"
    : undefined;

/** Whether a runner or its meter says that it fails for too little coverage. */
export const missesThreshold = (output: string): boolean =>
  /coverage .*(threshold|not meet|not reached|below the expected|less than fail)|threshold for .* not met|Rule violated for/i.test(
    output,
  );
