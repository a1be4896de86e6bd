import { attempt, GateError } from "../base/gate-error";
import type { Catalog } from "../base/generated/catalog";
import type { Status } from "../base/generated/result";
import type { Environment, Run } from "../base/generated/run";
import type { Verdict } from "../base/generated/verdict";
import { shortId } from "../base/text";
import { once } from "../base/values";
import { BASE_STEPS, STEPS_PER_TEST_OR_STEP } from "../cel/limits";
import type { ChangeIndex } from "../facts/change";
import { sourcesIn } from "../facts/coverage";
import type { PackFacts } from "../facts/facts";
import type { Finding } from "../facts/findings";
import type { HistoryAnswers } from "../facts/history-answers";
import type { Components } from "../facts/in-components";
import { type Measured, measuredIn } from "../facts/measured";
import type { TestPairs } from "../facts/pair-tests";

export type TestStatus = Status | "waived";

/** A test as one policy sees it: after its waivers. */
export interface Test {
  id: string;
  status: TestStatus;
  steps: readonly { id: string; status: TestStatus; [key: string]: unknown }[];
  duration_ms?: number;
  flaky?: boolean;
  tags?: string[];
  definition?: { sha256?: string };
  environment?: Environment;
  [key: string]: unknown;
}

/** A finalized, valid run, as one policy sees it. */
export interface WaivedRun {
  facts: PackFacts;
  /** run.yaml. */
  manifest: Run;
  tests: readonly Test[];
  catalog: Catalog | undefined;
  measured(): Measured;
  /** For one evaluation of an expression. */
  budget: number;
  baseline?: Baseline;
  /** Set if there is no baseline because the checks could not run on the base. */
  unusableBase?: Verdict["unusable_base"];
  /** In the baseline it is reversed, so that it speaks of the baseline's lines. */
  change?: ChangeIndex;
  history?: HistoryAnswers;
  components?: Components;
  /** Set for a gate of one component, which sees only its tests and files. */
  component?: string;
  owners?: (path: string) => string[];
  isBaseline?: boolean;
  /** The findings, and the removed or newly skipped tests, that a waiver covers. */
  accepted: ReadonlySet<Finding | Test>;
}

export interface Baseline {
  run: WaivedRun;
  tests: TestPairs;
  /** For each finding that is not new, the same one in the baseline. */
  findings(): ReadonlyMap<Finding, Finding>;
}

/** Before any waiver or context. */
export function plainRun(facts: PackFacts, manifest: Run): WaivedRun {
  const catalog = facts.catalog?.catalog;
  const size = facts.tests.reduce((total, test) => total + 1 + test.steps.length, 0);
  return {
    facts,
    manifest,
    tests: facts.tests,
    catalog,
    measured: once(() => measuredIn(sourcesIn(facts))),
    accepted: new Set(),
    budget: BASE_STEPS + STEPS_PER_TEST_OR_STEP * size,
  };
}

export function baselineOf({ baseline, unusableBase }: WaivedRun): Baseline {
  if (baseline) return baseline;
  if (!unusableBase) throw new GateError("verdict.baseline_missing", "there is no baseline to compare with");
  throw new GateError(
    "verdict.baseline_missing",
    `the checks could not run on the base ${shortId(unusableBase.commit)}`,
    {
      hint: "Make them run in a fresh checkout of it, or give an earlier run with --baseline.",
    },
  );
}

/** Says of any `GateError` that it is the baseline's. */
export function inBaseline<T>(work: () => T): T {
  const result = attempt(work);
  if (!(result instanceof GateError)) return result;
  throw new GateError(result.code, `in the baseline: ${result.message}`, { hint: result.details.hint });
}

export function totalsOf(tests: readonly Test[]) {
  const totals = { tests: tests.length, passed: 0, failed: 0, broken: 0, skipped: 0, waived: 0, flaky: 0 };
  for (const test of tests) {
    totals[test.status]++;
    if (test.flaky) totals.flaky++;
  }
  return totals;
}
