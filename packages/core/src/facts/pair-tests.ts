import type { TestFacts } from "../base/pack";
import { hasRun, isFailing, isRunError } from "../base/tests";
import { byCodeUnit } from "../base/values";
import type { ChangeIndex } from "./change";
import type { PackFacts } from "./facts";
import { identify } from "./identity";
import { forEachKey, Matcher } from "./pair-identities";
import { isImported } from "./reports";

/** Which test of the baseline each test is. The baseline's are as they were recorded, with no waiver. */
export interface TestPairs {
  /** By the id that a test has now. */
  before: Map<string, TestFacts>;
  /** The ids of the tests that, if they fail, are known to have failed before. */
  knownFailures: Set<string>;
  removed: TestFacts[];
}

/** A run error is always new: nothing says that it is the one that the baseline had. */
export const isNewFailure = (
  test: Pick<TestFacts, "id" | "tags"> & { status: unknown },
  pairs: TestPairs | undefined,
): boolean => isFailing(test) && (isRunError(test) || !pairs?.knownFailures.has(test.id));

export const noPairs = (): TestPairs => ({ before: new Map(), knownFailures: new Set(), removed: [] });

export function pairTests(nowFacts: PackFacts, earlierFacts: PackFacts, change?: ChangeIndex): TestPairs {
  const areImported = isImported(nowFacts) && isImported(earlierFacts);
  const identified = ({ tests }: PackFacts) => tests.map((test) => identify(test, areImported));
  const [allNow, allEarlier] = [identified(nowFacts), identified(earlierFacts)];
  const matcher = new Matcher(allNow, allEarlier, change);
  const { before, knownFailures, removed } = noPairs();

  forEachKey(allNow, allEarlier, (now, earlier) => {
    const pairs = matcher.pair(now, earlier);
    for (const pair of pairs) {
      before.set(pair.now.id, pair.earlier.test);
      if (pair.likeness === "same" && isFailing(pair.earlier.test)) knownFailures.add(pair.now.id);
    }
    if (pairs.length === now.length && pairs.length === earlier.length) return;

    // Whichever of them it is, it failed.
    if (earlier.every(({ test }) => isFailing(test)))
      for (const test of now)
        if (earlier.some((old) => matcher.likeness(test, old) === "same")) knownFailures.add(test.id);
    const paired = new Set(pairs.map((pair) => pair.earlier.test));
    for (const { test } of earlier)
      if (!paired.has(test) && !isRunError(test) && (now.length === 0 || hasRun(test))) removed.push(test);
  });
  return { before, knownFailures, removed: removed.sort((a, b) => byCodeUnit(a.id, b.id)) };
}
