import parse from "semver/functions/parse.js";
import type { Run } from "../generated/run";
import { GateError } from "../judge/gate-error";
import type { Test } from "../judge/subject";

export const isSemanticVersion = (text: string): boolean => parse(text) !== null;

export function requireProducer(oldest: string, tests: readonly Test[], run: Run): void {
  const ofRun = run.environment?.producer?.version;
  const writers = new Map(tests.map((test) => [test.environment?.producer?.version ?? ofRun, `test \`${test.id}\``]));
  for (const [version, what] of writers.size > 0 ? writers : [[ofRun, "the run"]]) {
    if ((parse(version)?.compare(oldest) ?? -1) >= 0) continue;
    const writer = version === undefined ? "names no producer version" : `is from producer version \`${version}\``;
    throw new GateError("verdict.producer_version", `${what} ${writer}, and the metric needs ${oldest} or later`);
  }
}
