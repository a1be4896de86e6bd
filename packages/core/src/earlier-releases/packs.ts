// Runs that 0.1.0 packed.

import { checksOf } from "../facts/checks";
import type { PackFacts } from "../facts/facts";
import type { TestPairs } from "../facts/pair-tests";

function isOfFirstRelease({ run }: PackFacts): boolean {
  const { name, version } = run?.environment?.producer ?? {};
  return name === "evidence" && version === "0.1.0";
}

/** It left a source path as it was written, where later releases search for the file. */
export const hasUnresolvedPaths = isOfFirstRelease;

/** Its `run` had the exit code of all its reports, but did not mark them as covered. */
export const ranItsOwnTests = (facts: PackFacts): boolean =>
  isOfFirstRelease(facts) &&
  facts.run?.merged_from === undefined &&
  checksOf(facts).some(({ supplied }) => supplied?.includes("tests"));

/** It did not say which report a test was in. The id then saves a test from counting as removed, and no more. */
export function withPairsById(pairs: TestPairs, now: PackFacts): TestPairs {
  const unplaced = new Map(pairs.removed.flatMap((test) => (test.report === undefined ? [[test.id, test]] : [])));
  if (unplaced.size === 0) return pairs;
  const before = new Map(pairs.before);
  for (const test of now.tests) {
    const earlier = unplaced.get(test.id);
    if (earlier && !before.has(test.id) && (earlier.file ?? test.file) === (test.file ?? earlier.file))
      before.set(test.id, earlier);
  }
  return { ...pairs, before, removed: pairs.removed.filter((test) => before.get(test.id) !== test) };
}
