import type { FlakyTest } from "../base/generated/verdict";
import { labelledTitleOf, placeOf } from "../base/tests";
import { plural } from "../base/text";
import { checksOf } from "../facts/checks";
import type { PackFacts } from "../facts/facts";
import { historyOf } from "./history";
import type { Metrics } from "./metric";
import { metricOfTests } from "./of-tests";
import { namedTest, offendersOf } from "./offenders";

export const HISTORY_METRICS: Metrics = {
  "history.flaky_tests": metricOfTests(
    {
      type: "count",
      description: "Tests that both passed and failed on some commit of the history",
      needs: () => ["history"],
    },
    (kept, run, { scope, whyEmpty }) => {
      const history = historyOf(run);
      const flaky = kept
        .map((test) => ({ test, ...history.of(test) }))
        .filter(({ flaky_commits }) => flaky_commits > 0)
        .sort((a, b) => b.flaky_commits - a.flaky_commits);
      const describe = ({ test, flaky_commits, commits }: (typeof flaky)[number]) =>
        namedTest(test, `passed and failed on ${flaky_commits} of ${plural(commits, "commit")}`);
      return {
        value: flaky.length,
        // A test has its history even if it is now skipped or waived.
        scope: { ...scope, unchecked: [] },
        whyEmpty: kept.length === 0 ? whyEmpty : undefined,
        note: history.runCount === 0 ? "the history has no earlier run of this job" : undefined,
        offenders: (miss) => (miss === "high" ? offendersOf(flaky, describe) : undefined),
      };
    },
  ),
};

/** A retry may be why a run passes, so its verdict names these. */
export function flakyAfterRetries(facts: PackFacts): FlakyTest[] {
  const flaky = checksOf(facts).some(({ attempts }) => attempts) ? facts.tests.filter((test) => test.flaky) : [];
  return flaky.slice(0, 100).map((test) => ({ id: test.id, name: labelledTitleOf(test), ...placeOf(test) }));
}
