// Runs one command, reads what it wrote, and says how it ended.

import { isFailing, isRunError } from "@evidence/core/internal";
import { CommandLog, type Ending, excerptOf, execute, shellWords } from "@evidence/host";
import {
  failureCodesOf,
  fileOf,
  isFailureCode,
  notExplainedBy,
  passedOverCrash,
  printsUnhandledErrors,
} from "@evidence/import";
import { type Check, type CommandContext, type Outcome, testsIn, type Written } from "./check";
import { prepareReports } from "./own-folder";
import { watchReports } from "./reports";
import { placeOfScript } from "./script/idioms";
import { skippedInPackageScript } from "./script/package-scripts";
import { CUT_SHORT, scriptOf } from "./script/script";

export interface ShellCommand {
  /** For the shell, or a program and its arguments. */
  line: string | readonly string[];
  reports: string[];
  /** More reports, which are not missed. */
  ifWritten?: string[];
  /** Are made before it starts. */
  folders?: string[];
  failureCodes?: number[];
  /** The line that it was made from, if it has tests' names in it, which could be taken for a runner's. */
  madeFrom?: string;
}

/** What is known of a command's end, whatever its outcome. */
export interface Ran extends Outcome {
  output: Buffer;
  written: Written;
  /** Nothing went wrong but tests, if anything did. */
  isOnlyTests: boolean;
  /** It lacks a report, or did not come to its last command. */
  isCutShort: boolean;
}

export const textOf = (line: ShellCommand["line"]) => (typeof line === "string" ? line.trim() : shellWords(line));

export const runCommand = async (...args: Parameters<typeof runInDetail>): Promise<Outcome> =>
  withoutDetail(await runInDetail(...args));

export const withoutDetail = ({ isOnlyTests, isCutShort, ...outcome }: Ran): Outcome => outcome;

export async function runInDetail(
  { line, reports, ifWritten = [], folders, failureCodes, madeFrom }: ShellCommand,
  { id, timeout }: Pick<Check, "id" | "timeout">,
  context: CommandContext,
): Promise<Ran> {
  // What runs in `sh -c <script>` is the script.
  const inner = typeof line === "string" ? undefined : line[placeOfScript(line) ?? -1];
  const text = madeFrom ?? inner ?? textOf(line);
  const { cwd, env, signal, say, mask } = context;
  say(`${id}: $ ${mask(textOf(line))}`);
  await prepareReports([...reports, ...ifWritten], cwd, folders);
  const collect = await watchReports(reports, context, ifWritten);
  const log = new CommandLog(id, say, mask);
  const script = await scriptOf(line, context.scratch);
  const ending = await execute(script.line, { cwd, env, signal, timeout, onOutput: log.add });
  const output = log.end();
  const { written, faults, warnings, isUnreadable } = await collect(ending.exitCode !== 0);
  for (const warning of warnings) say(`warning: ${mask(warning)}`);

  const codes = failureCodes ?? failureCodesOf(written.reports, text, written.failuresInPacks.length);
  const crash = ending.exitCode === 0 && passedOverCrash(text, String(output));
  const mayBeFailures = !crash && isFailureCode(ending.exitCode ?? 0, codes) && !printsUnhandledErrors(String(output));
  const result: Outcome = crash
    ? { outcome: "fail", reason: crash }
    : outcomeOf(ending, faults, failureCodes || faults.length > 0 ? undefined : codes);
  const hasFailed = result.outcome === "fail" && faults.length === 0;
  const skipped = hasFailed && codes && skippedInPackageScript(text, cwd);
  const ofScript = ending.exitCode === 0 ? undefined : script.unexplained(written.reports.map(fileOf));
  const unexplained =
    hasFailed && reports.length > 0 && (skipped ? `so \`${skipped}\` in package.json did not run` : ofScript);
  const tests = testsIn(written.reports);
  const isExplained = tests.some(isFailing) && mayBeFailures && (ofScript ?? CUT_SHORT) === CUT_SHORT;
  return {
    ...result,
    ...(unexplained && { reason: `it ${ending.description}, ${unexplained}. Give each tool its own check.` }),
    exit_code: ending.exitCode,
    output_tail: result.outcome === "pass" ? undefined : excerptOf(output),
    supplied: reports.length > 0 ? kindsIn(written) : undefined,
    output,
    written,
    explainable: hasFailed && !unexplained && mayBeFailures,
    isOnlyTests:
      (result.outcome === "pass" || (result.outcome === "fail" && isExplained)) &&
      !tests.some(isRunError) &&
      !isUnreadable,
    isCutShort: faults.length > 0 || Boolean(skipped || ofScript),
  };
}

export const kindsIn = ({ reports, packs }: Written): Outcome["supplied"] => [
  ...new Set([...packs.map(() => "tests" as const), ...reports.map(({ format }) => format.kind)]),
];

/** @param runnersCodes what its runner gives for the tests that failed, if the checks file does not say. */
function outcomeOf(
  { isOwn, exitCode, description }: Ending,
  faults: readonly string[],
  runnersCodes?: number[],
): Outcome {
  // 130 may be a number of failures, and is then no signal.
  if (exitCode && runnersCodes?.includes(exitCode)) return { outcome: "fail", reason: `it exited with ${exitCode}` };
  const reason = `it ${[description, ...faults].join(", and ")}`;
  if (!isOwn) return { outcome: "inconclusive", reason: `it ${description}` };
  if (exitCode === 0) return faults.length > 0 ? { outcome: "inconclusive", reason } : { outcome: "pass" };
  if (runnersCodes) return { outcome: "fail", reason: `${reason}, ${notExplainedBy(runnersCodes)}` };
  // A build error leaves no report, and many runners write no coverage after a failure. Both are plain failures.
  return { outcome: "fail", reason, starved: faults.length > 0 || undefined };
}
