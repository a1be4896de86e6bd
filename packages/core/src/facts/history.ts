// Earlier runs of the same job, and what is kept of each.

import { canonicalHash } from "../base/hash";
import type { TestFacts } from "../base/pack";
import { isCarried, isFailing } from "../base/tests";
import { groupedBy } from "../base/values";
import type { PackFacts } from "./facts";
import { type Identified, identify, type Origin, storedKeyOf } from "./identity";
import { isImported } from "./reports";
import type { RunSummary } from "./run-summary";

/** A test's result in one run is the sum of these: 0 if it was skipped, and both if its attempts disagree. */
export const PASSED = 1;
export const FAILED = 2;
export const BOTH = PASSED | FAILED;

/** Columns, with one row for each test. */
export interface Results {
  /** Ascending. */
  keys: Float64Array;
  results: Uint8Array;
  /** In milliseconds; NaN if it is not known. */
  durations: Float32Array;
  /** Positions in `origins`. */
  originIndexes: Uint32Array;
  origins: Origin[];
}

export interface PastRun {
  id: string;
  /** Of all that was recorded. */
  sha256: string;
  commit: string;
  /** The CI runner's system and architecture. */
  machine?: string;
  /** The attempt of a CI run that recorded it, unless its job has a name of its own. */
  attempt?: string;
  summary: RunSummary;
  tests(): Results;
}

export interface History {
  /** The oldest first, without the run that is being judged. */
  runs: readonly PastRun[];
}

/** Each hash covers the time of recording, so their order is left out. */
export const digestOfHistory = ({ runs }: History): string => canonicalHash(runs.map(({ sha256 }) => sha256).sort());

export const identitiesOf = (facts: PackFacts): Identified[] =>
  facts.tests.map((test) => identify(test, isImported(facts)));

export const textOfOrigin = ({ file, report, component }: Origin): string => `${file}\0${report}\0${component}`;

const originOf = ({ file, report, component }: Origin): Origin => ({ file, report, component });

function resultOfTest(test: TestFacts): number {
  if (test.flaky) return BOTH;
  const outcomes = [test, ...(test.attempts ?? [])];
  return (outcomes.some(({ status }) => status === "passed") ? PASSED : 0) | (outcomes.some(isFailing) ? FAILED : 0);
}

/** They fail if any does: one that passes beside one that fails is no flake. */
function resultOfAll(tests: readonly TestFacts[]): number {
  const results = tests.map(resultOfTest);
  return results.includes(FAILED) ? FAILED : results.reduce((all, result) => all | result);
}

/** A test that was carried has not run again, so it adds nothing to its history. */
export function resultsOf(facts: PackFacts): Results {
  const origins: Origin[] = [];
  const own = identitiesOf(facts).filter(({ test }) => !isCarried(test));
  const rows = [...groupedBy(own, textOfOrigin)].flatMap((ofOrigin) => {
    const origin = origins.push(originOf(ofOrigin[0])) - 1;
    return [...groupedBy(ofOrigin, storedKeyOf)].flatMap((alike) => {
      const tests = alike.map(({ test }) => test);
      const longest = tests.reduce((most, { duration_ms = Number.NaN }) => Math.max(most, duration_ms), 0);
      const row = { key: storedKeyOf(alike[0]), result: resultOfAll(tests), longest, origin };
      return alike.map(() => row);
    });
  });
  rows.sort((a, b) => a.key - b.key);
  return {
    keys: new Float64Array(rows.map(({ key }) => key)),
    results: new Uint8Array(rows.map(({ result }) => result)),
    durations: new Float32Array(rows.map(({ longest }) => longest)),
    originIndexes: new Uint32Array(rows.map(({ origin }) => origin)),
    origins,
  };
}
