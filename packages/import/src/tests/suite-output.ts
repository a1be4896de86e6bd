// What a suite printed as a whole. Gradle and Bazel write no other output.
import { groupedBy, isFailing, maskStrings, SUITE_LOG_PREFIX } from "@evidence/core/internal";
import { type ImportedTest, logsOf, type ReadOptions } from "./describe";
import type { ReportedAttempt } from "./reported";

export type SuiteOutput = Pick<ReportedAttempt, "stdout" | "stderr">;

/**
 * A pack has no place for a suite, so one test of each holds the output, and the page shows it with the others.
 * It is one that failed if any did, since those get the room first.
 */
export function addSuiteOutput(tests: readonly ImportedTest[], output: SuiteOutput, reading: ReadOptions): void {
  const masked = reading.mask ? maskStrings(output, reading.mask) : output;
  for (const ofSuite of groupedBy(tests, ({ suite }) => suite)) {
    const holder = ofSuite.find(isFailing) ?? ofSuite[0];
    const logs = holder.logs ?? [];
    for (const log of logsOf({ ...masked, status: holder.status }, reading)) {
      const name = SUITE_LOG_PREFIX + log.name;
      // Suites may be nested, and each may have printed.
      const earlier = logs.filter((other) => other.name.startsWith(name)).length;
      logs.push({ ...log, name: earlier > 0 ? `${name}-${earlier + 1}` : name });
    }
    holder.logs = logs;
  }
}
