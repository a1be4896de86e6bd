import type { Judgement } from "../base/generated/judgement";
import { hasRun, isFailing, isRunError } from "../base/tests";
import { TEST_SCOPE } from "../cel/scopes";
import { isNewFailure } from "../facts/pair-tests";
import { lostTests } from "./lost-tests";
import type { Metric, Metrics, Reading } from "./metric";
import { metricOfTests } from "./of-tests";
import { listedOf, namedTest, offendersOf, testOffenders } from "./offenders";
import { examinedTests, selectTests, unchecked } from "./selection";
import { baselineOf, type Test, type WaivedRun } from "./waived-run";

type Changes = NonNullable<Judgement["changes"]>;

type Applies = (now: Test, before: Test | undefined, run: WaivedRun) => boolean;

/** @param mayApply what can be told with no baseline: with no failing test, no failure is new. */
const change = (description: string, applies: Applies, mayApply: (now: Test) => boolean = () => true) =>
  metricOfTests({ type: "count", description, needs: () => ["baseline"] }, (kept, run) => {
    const candidates = kept.filter(mayApply);
    if (run.unusableBase && candidates.length === 0) return { value: 0 };
    const { before } = baselineOf(run).tests;
    const changed = candidates.filter((test) => applies(test, before.get(test.id), run));
    return { value: changed.length, offenders: (miss) => (miss === "high" ? testOffenders(changed, run) : undefined) };
  });

/** @param among picks from the tests that are only in the baseline. */
const onlyInBaseline = (description: string, among: (gone: Test[], run: WaivedRun) => Test[]): Metric => ({
  type: "count",
  description: `${description}; \`where\` sees the old test`,
  where: TEST_SCOPE,
  needs: () => ["baseline"],
  read(run, where): Reading {
    const earlier = baselineOf(run).run.facts.tests;
    const kept = selectTests(run, where, earlier);
    const open = baselineOf(run).tests.removed.filter((test) => !run.accepted.has(test));
    const counted = new Set(among(open, run));
    const gone = kept.filter((test) => counted.has(test));
    // A `where` that keeps only new tests is not mistyped.
    const whyBothEmpty = () => (kept.some(hasRun) ? undefined : examinedTests(selectTests(run, where), run).whyEmpty);
    return {
      value: gone.length,
      trust: "recomputed",
      scope: { of: "tests", examined: earlier.length, kept: kept.length, unchecked: [] },
      whyEmpty: whyBaselineEmpty(run) ?? whyBothEmpty(),
      offenders: (miss) =>
        miss === "high" ? offendersOf(gone, (test) => namedTest(test, "is in the baseline only")) : undefined,
    };
  },
});

export const whyBaselineEmpty = (run: WaivedRun): string | undefined =>
  run.baseline?.run.tests.length === 0 ? "the baseline has no tests" : undefined;

export const isNewlySkipped = (now: Test, before: Test | undefined): boolean =>
  now.status === "skipped" && before !== undefined && hasRun(before);

const skipped = change(
  "Tests that are skipped now, and ran in the baseline",
  (now, before, run) => isNewlySkipped(now, before) && !run.accepted.has(now),
  ({ status }) => status === "skipped",
);

const hashOf = (test: Test) => test.definition?.sha256;
const rehashed = change(
  "Tests whose definition has another hash",
  (now, before) => before !== undefined && hashOf(now) !== hashOf(before),
);

function redefined(run: WaivedRun, where: string | undefined): Reading {
  const reading = rehashed.read(run, where);
  const unhashed = selectTests(run, where).filter((test) => hashOf(test) === undefined).length;
  const isBlind = unhashed === reading.scope.kept && reading.value === 0;
  return {
    ...reading,
    scope: { ...reading.scope, unchecked: unchecked(unhashed, "no definition to compare") },
    whyEmpty: reading.whyEmpty ?? (isBlind ? "no test in its scope has a definition" : undefined),
  };
}

const CHANGES: Record<keyof Changes, Metric> = {
  new_failures: change(
    "Tests that fail or break now, and did not in the baseline",
    (now, _, run) => isNewFailure(now, baselineOf(run).tests),
    isFailing,
  ),
  fixed: change(
    "Tests that pass now, and failed or broke in the baseline",
    (now, before) => now.status === "passed" && before !== undefined && isFailing(before),
  ),
  added: change("Tests that are not in the baseline", (now, before) => !before && !isRunError(now)),
  removed: onlyInBaseline("Tests that are only in the baseline", (gone) => gone),
  newly_skipped: {
    ...skipped,
    read(run, where) {
      const reading = skipped.read(run, where);
      return { ...reading, whyEmpty: reading.whyEmpty ?? whyBaselineEmpty(run) };
    },
  },
  redefined: { ...rehashed, read: redefined },
};

const lost = onlyInBaseline("Removed tests, less those added in their place: not a rename or a move", lostTests);

export const TEST_CHANGE_METRICS: Metrics = Object.fromEntries(
  Object.entries({ ...CHANGES, lost }).map(([name, metric]) => [`changes.${name}`, metric]),
);

export const changesOf = (run: WaivedRun): Changes =>
  Object.fromEntries(
    Object.entries(CHANGES).map(([name, metric]) => [name, listedOf(metric.read(run, undefined).offenders?.("high"))]),
  ) as Changes;
