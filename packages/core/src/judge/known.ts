import type { Judgement } from "../base/generated/judgement";
import { isFailing } from "../base/tests";
import { findingsIn } from "../facts/findings";
import { isNewFailure } from "../facts/pair-tests";
import { baselineOf, type WaivedRun } from "../metrics/waived-run";

/** What is wrong with the run, and was with its baseline too. */
export function knownIn(run: WaivedRun): NonNullable<Judgement["known"]> {
  const { tests, findings: pairs } = baselineOf(run);
  const failures = run.tests.filter((test) => isFailing(test) && !isNewFailure(test, tests));
  const findings = findingsIn(run.facts).filter((finding) => !run.accepted.has(finding) && pairs().has(finding));
  return { failures: failures.length, findings: findings.length };
}
