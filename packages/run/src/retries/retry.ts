// Runs the failed tests again.
import { groupedBy, isFailing, isRunError, plural, sum } from "@evidence/core/internal";
import { keepsFailing } from "@evidence/import";
import type { CheckContext } from "../check";
import { MAX_RETRIED_TESTS } from "../limits";
import { type Attempt, type Attempts, hasFailures, leftOut, withSameNames } from "./attempts";
import type { Filter } from "./filter";

export interface Setting {
  id: string;
  attempts: Attempts;
  filter: Filter;
  /** A failure may have kept the first attempt from running or checking everything. */
  isPartial: boolean;
  context: CheckContext;
}

/** Of one run that is reported in two formats, each has them all. */
export function hasTooManyFailures({ reports }: Attempt): boolean {
  return [...groupedBy(reports, ({ format }) => format.id)].some(
    (own) => sum(own.map(({ report }) => report.failures)) > MAX_RETRIED_TESTS,
  );
}

/** Whether every test has had its turn. A runner that we do not know shows that it stops early by running more or fewer. */
export function isComplete(setting: Setting): boolean {
  const { counted, first } = setting.attempts;
  const whole = counted.filter(({ isFiltered }) => !isFiltered);
  const mayHaveStopped = setting.isPartial || whole.some(({ tests }) => tests.length !== first.tests.length);
  return (!mayHaveStopped || !whole.every(hasFailures)) && !mayHideCrash(setting);
}

/** Only an attempt without a failure shows that the files of the failed tests run to their end. */
export const mayHideCrash = ({ attempts, filter }: Setting): boolean =>
  filter.hidesCrashes && attempts.counted.filter(({ inWholeFiles }) => inWholeFiles).every(hasFailures);

interface Retried {
  /** If it could not do all that was asked. */
  note?: string;
  /** A retry showed a crash that the first attempt's failure may have hidden. */
  hasCrashed?: boolean;
}

export async function retryFailed(times: number, setting: Setting): Promise<Retried> {
  const { id, attempts, filter, isPartial, context } = setting;
  if (times === 0 || !hasFailures(attempts.first)) return {};
  const inWholeFiles = filter.hidesCrashes;
  let mayFilter = !isPartial;
  for (let retry = 1; retry <= times; retry++) {
    const all = attempts.tests();
    const failedLast = inWholeFiles ? (attempts.counted.at(-1)?.tests.filter(isFailing) ?? []) : [];
    const failing = [...all.filter(keepsFailing).map(([test]) => test), ...failedLast];
    if (failing.length === 0 && isComplete(setting)) break;
    if (attempts.counted.some(hasTooManyFailures))
      return { note: `more than ${MAX_RETRIED_TESTS} failures are not retried` };
    const tests = withSameNames(failing, all);
    const line: string | undefined = mayFilter ? filter.lineFor(tests, attempts.next, inWholeFiles) : undefined;
    const part = inWholeFiles ? "each file with a failed test" : plural(failing.length, "failed test");
    context.say(`${id}: retry ${retry} of ${times}, of ${line ? part : "the whole command"}`);
    const made = await attempts.again({ filtered: line ? { line, tests, inWholeFiles } : undefined });
    const hasMissed: boolean = made.isFiltered && leftOut(made, tests);
    // A filter that finds nothing is an error to some runners.
    if (made.isSound) attempts.count(made);
    else if (!hasMissed || made.tests.some(isRunError))
      return {
        note: `retry ${retry} does not count, as ${made.ran.reason ?? "the run itself failed"}`,
        hasCrashed: inWholeFiles && made.tests.some(isRunError),
      };
    mayFilter = made.isFiltered && !hasMissed;
  }
  const isUnexplained = mayHideCrash(setting) && !attempts.tests().some(keepsFailing);
  return isUnexplained ? { note: "some test failed in every attempt, which may hide a crash of its file" } : {};
}
