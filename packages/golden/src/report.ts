import { resolve } from "node:path";
import { type Gate, gateIdsOf, groupedBy, statusIfUnmet, VERDICT_RESULTS, type Verdict } from "@evidence/core/internal";
import type { CaseOutcome, GoldenReport, JudgeCoverage, PolicyCoverage, SetOutcome } from "./generated/golden-report";
import { shareOf } from "./runs";
import type { Suite } from "./suite";

export interface CaseRun {
  outcome: CaseOutcome;
  /** Absent if it could not run. */
  verdict?: Verdict;
}

export interface SuiteRun {
  suite: Suite;
  caseRuns: CaseRun[];
}

export function reportOf(runs: readonly SuiteRun[], requiresCoverage: boolean): GoldenReport {
  const sets = runs.map(setOutcome);
  const coverage = coverageByPolicy(runs);
  const gaps = [...coverage.flatMap(({ gates_never_failed }) => gates_never_failed), ...sets.flatMap(judgeGaps)];
  const hasGaps = requiresCoverage && gaps.length > 0;
  const statuses = sets.flatMap(({ cases }) => cases.flatMap(({ status, judge }) => [status, judge?.status]));
  return { ok: !hasGaps && !statuses.includes("drift") && !statuses.includes("error"), sets, coverage };
}

function setOutcome({ suite, caseRuns }: SuiteRun): SetOutcome {
  const cases = caseRuns.map(({ outcome }) => outcome);
  const replies = cases.flatMap(({ judge }) => judge?.got ?? []);
  return {
    source: suite.set.source,
    policy: suite.policy?.source ?? null,
    cases,
    pass_rate: shareOf(cases, ({ got }) => got === "pass") ?? 0,
    accept_rate: shareOf(replies, ({ verdict }) => verdict === "accept"),
    ...(suite.judge && { judge_coverage: judgeCoverage(cases) }),
  };
}

const VERDICTS = ["accept", "reject"] as const;
const CONFIDENCES = ["low", "medium", "high"] as const;

/** Once the set has been updated. */
const expectedBy = <T>({ status, expected, got }: { status: string; expected: T; got: T }): T =>
  status === "updated" ? got : expected;

function judgeCoverage(cases: readonly CaseOutcome[]): JudgeCoverage {
  const expected = cases.flatMap(({ judge }) => (judge && expectedBy(judge)) ?? []);
  return {
    verdicts_never_expected: VERDICTS.filter((one) => expected.every(({ verdict }) => verdict !== one)),
    confidences_never_expected: CONFIDENCES.filter((one) => expected.every(({ confidence }) => confidence !== one)),
  };
}

/** Each reply that no case of the set expects of its judge, in words. */
export const judgeGaps = ({ judge_coverage }: SetOutcome): string[] => [
  ...(judge_coverage?.verdicts_never_expected ?? []).map((verdict) => `the verdict \`${verdict}\``),
  ...(judge_coverage?.confidences_never_expected ?? []).map((confidence) => `the confidence \`${confidence}\``),
];

/** What the cases leave untried. A gate that errored was never judged, so that does not count as failing. */
function coverageByPolicy(runs: readonly SuiteRun[]): PolicyCoverage[] {
  const tested = runs.flatMap(({ suite, caseRuns }) => (suite.policy ? { ...suite.policy, caseRuns } : []));
  return [...groupedBy(tested, ({ source }) => resolve(source))].map((group) => {
    const [{ source, policy }] = group;
    const cases = group.flatMap(({ caseRuns }) => caseRuns);
    const expected = cases.map(({ outcome }) => expectedBy(outcome));
    const judged = cases.flatMap(({ verdict }) => verdict?.gates ?? []);
    const unmet = new Set(judged.filter((gate) => gate.status === statusIfUnmet(gate)).map(({ id }) => id));
    const hasFailed = (gate: Gate) => gateIdsOf(gate, policy).some((id) => unmet.has(id));
    const asksForReview = policy.gates.some(({ severity }) => severity === "review");
    const results = VERDICT_RESULTS.filter((result) => result !== "review" || asksForReview);
    return {
      policy: source,
      gates_never_failed: policy.gates.filter((gate) => !hasFailed(gate)).map(({ id }) => id),
      results_never_expected: results.filter((result) => !expected.includes(result)),
    };
  });
}
