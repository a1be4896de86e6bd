// c8 and nyc, which measure the coverage of the command that they start.
import { type Call, hasFlag, programName, withoutFlags, withoutOptions, word } from "./call";
import { execWords, missingPackage, sourceGlob, versionOf } from "./npm";
import type { Asked, Protected, Request } from "./toolchain";

const METERS = ["c8", "nyc"];

export const METER_SETTINGS: Protected[] = [
  "**/.{c8,nyc}rc*",
  "**/nyc.config.*",
  { files: "package.json", keys: METERS },
];

export const isMeasured = ({ launcher }: Call): boolean => meterIn(launcher) >= 0;

const meterIn = (launcher: readonly string[]) => launcher.findIndex((word) => METERS.includes(programName(word)));

/** Without c8, if its own arguments can be told from the rest. nyc stays, as its settings may load what the tests need. */
export function unmeasured(call: Call): Call {
  const at = call.launcher.findIndex((word) => programName(word) === "c8");
  const isPlain = at >= 0 && call.launcher.slice(at + 1).every((word) => /^["']?-/.test(word));
  return isPlain ? { ...call, launcher: call.launcher.slice(0, at) } : call;
}

export function withoutThresholds(call: Call): Call {
  const at = meterIn(call.launcher);
  if (at < 0) return call;
  const rest = withoutFlags({ ...call, args: call.launcher.slice(at + 1) }, "--check-coverage", "--100").args;
  return { ...call, launcher: [...call.launcher.slice(0, at + 1), "--check-coverage=false", ...rest] };
}

/** Through the one that the call has, or else one that is installed. */
export function measured(asked: Asked, { project, folder, coverage, typed }: Request): Asked {
  const { call } = asked;
  const at = meterIn(call.launcher);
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
  const meter = call.launcher[at] ?? METERS.find((name) => versionOf(project, name));
  if (!meter) return { ...asked, missing: missingPackage(project, "c8") };

  const isC8 = programName(meter) === "c8";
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
    withoutFlags({ ...call, args: call.launcher.slice(at + 1) }, "--check-coverage", "--100"),
    ...["--reporter", "-r", "--reports-dir", "--report-dir", "-o", "--temp-dir", "--temp-directory"],
  ).args;
  const launcher = [...(at < 0 ? execWords(project, meter) : call.launcher.slice(0, at)), meter, ...flags, ...rest];
  return { ...asked, call: withLauncher(launcher), coverage: coverage ? `${folder}/coverage/lcov.info` : undefined };
}
