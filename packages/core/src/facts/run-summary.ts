import { sum } from "../base/folds";
import { parseTime } from "../base/formats";
import type { Run } from "../base/generated/run";
import { hasRun } from "../base/tests";
import { checksOf } from "./checks";
import { linesOfAll, sourcesIn } from "./coverage";
import type { PackFacts } from "./facts";
import { coveredShare } from "./hits";

/** What is plotted over commits. */
export interface RunSummary {
  pass_rate: number | null;
  /** The share of lines. */
  coverage: number | null;
  duration_ms: number;
}

export const durationOf = ({ started, ended = started }: Run): number =>
  (parseTime(ended) ?? 0) - (parseTime(started) ?? 0);

/** Of the checks that ran tests, without linters and mutants. They may have overlapped, so it is at most the run's. */
export function timeOfTests(facts: PackFacts): number {
  const ofTests = checksOf(facts).filter(({ supplied }) => supplied?.includes("tests"));
  return Math.min(sum(ofTests.map(({ duration_ms = 0 }) => duration_ms)), facts.run ? durationOf(facts.run) : 0);
}

export const lineCoverageOf = (facts: PackFacts): number | null => coveredShare(linesOfAll(sourcesIn(facts)));

export function summaryOfRun(facts: PackFacts): RunSummary {
  const ran = facts.tests.filter(hasRun);
  return {
    pass_rate: ran.length > 0 ? ran.filter(({ status }) => status === "passed").length / ran.length : null,
    coverage: lineCoverageOf(facts),
    duration_ms: facts.run ? durationOf(facts.run) : 0,
  };
}
