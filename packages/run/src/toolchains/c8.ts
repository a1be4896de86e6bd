// c8 and nyc, which measure the coverage of the command that they start.
import { type Call, hasFlag, programName, withoutFlags, withoutOptions, word } from "./call";
import { execWords, missingPackage, sourceGlob, versionOf } from "./npm";
import type { Asked, Protected, Request } from "./toolchain";

const COVERAGE_TOOLS = ["c8", "nyc"];

export const COVERAGE_SETTINGS: Protected[] = [
  "**/.{c8,nyc}rc*",
  "**/nyc.config.*",
  { files: "package.json", keys: COVERAGE_TOOLS },
];

export const isMeasured = ({ launcher }: Call): boolean => toolIn(launcher) >= 0;

const toolIn = (launcher: readonly string[]) =>
  launcher.findIndex((word) => COVERAGE_TOOLS.includes(programName(word)));

/** Without c8, if its own arguments can be told from the rest. nyc stays, as its settings may load what the tests need. */
export function unmeasured(call: Call): Call {
  const at = call.launcher.findIndex((word) => programName(word) === "c8");
  const isPlain = at >= 0 && call.launcher.slice(at + 1).every((word) => /^["']?-/.test(word));
  return isPlain ? { ...call, launcher: call.launcher.slice(0, at) } : call;
}

/** A call with the arguments that follow the launcher's word at `at`, less the thresholds. */
const ownArguments = (call: Call, at: number) =>
  withoutFlags({ ...call, args: call.launcher.slice(at + 1) }, "--check-coverage", "--100");

export function withoutThresholds(call: Call): Call {
  const at = toolIn(call.launcher);
  if (at < 0) return call;
  const rest = ownArguments(call, at).args;
  return { ...call, launcher: [...call.launcher.slice(0, at + 1), "--check-coverage=false", ...rest] };
}

/** Through the one that the call has, or else one that is installed. */
export function measured(asked: Asked, { project, folder, coverage, typed }: Request): Asked {
  const { call } = asked;
  const at = toolIn(call.launcher);
  const withLauncher = (launcher: string[]) => ({ ...call, launcher });
  if (typed && at >= 0) {
    const flags = [...(hasFlag(call.launcher, "--reporter", "-r") ? [] : ["--reporter=text"]), "--reporter=lcovonly"];
    return {
      ...asked,
      call: withLauncher(call.launcher.toSpliced(at + 1, 0, ...flags)),
      coverage: "coverage/lcov.info",
    };
  }
  // The call's own stays even if no coverage is wanted, as its settings may load what the tests need.
  if (at < 0 && !coverage) return asked;
  const tool = call.launcher[at] ?? COVERAGE_TOOLS.find((name) => versionOf(project, name));
  if (!tool) return { ...asked, missing: missingPackage(project, "c8") };

  const isC8 = programName(tool) === "c8";
  const hasSettings = at >= 0 || project.named(".c8rc*", ".nycrc*").length > 0;
  const source = isC8 && !hasSettings ? sourceGlob(project)?.split("/")[0] : undefined;
  const flags = [
    "--reporter=lcovonly",
    `--${isC8 ? "reports" : "report"}-dir=${folder}/coverage`,
    `--${isC8 ? "temp-directory" : "temp-dir"}=${folder}/coverage/raw`,
    // The policy judges coverage. A threshold would fail the check.
    "--check-coverage=false",
    ...(source ? ["--all", `--src=${source}`] : []),
  ].map(word);
  const rest = withoutOptions(
    ownArguments(call, at),
    ...["--reporter", "-r", "--reports-dir", "--report-dir", "-o", "--temp-dir", "--temp-directory"],
  ).args;
  const launcher = [...(at < 0 ? execWords(project, tool) : call.launcher.slice(0, at)), tool, ...flags, ...rest];
  return { ...asked, call: withLauncher(launcher), coverage: coverage ? `${folder}/coverage/lcov.info` : undefined };
}
