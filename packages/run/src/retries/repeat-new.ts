// Runs the tests that the change adds several times, so that a flaky one shows before it is merged.
import { hasRun, isFailing, plural } from "@evidence/core/internal";
import { keepsFailing, nameKeyOf, type TestRuns } from "@evidence/import";
import { type Check, testsIn } from "../check";
import { LEAST_REPEAT_BUDGET_MS } from "../limits";
import { reread } from "../reports";
import { type Attempt, hasFailures, leftOut, withSameNames } from "./attempts";
import { hasTooManyFailures, mayHideCrash, type Setting } from "./retry";

interface Repeated {
  note?: string;
  /** An attempt in which more went wrong than tests. */
  broken?: Attempt;
}

export async function repeatNew(
  check: Check & { retry: number; repeatNew: number },
  setting: Setting,
): Promise<Repeated> {
  const { id, attempts, filter, isPartial, context } = setting;
  if (check.repeatNew < 2 || !context.newTests) return {};
  const added = await context.newTests(check, { outcome: "pass", written: await reread(attempts.written(), context) });
  if (!added) return { note: "new tests were not repeated, as there is no baseline" };
  // One that has had its retries, or may have none, gets no more chances this way.
  const mayFail = check.retry === 0 && !isPartial && !hasTooManyFailures(attempts.first);
  const tests = withSameNames(added, attempts.tests()).filter(
    (runs) => runs.some(hasRun) && (mayFail || !keepsFailing(runs)),
  );
  const done = tests.reduce((least, runs) => Math.min(least, runs.filter(hasRun).length), check.repeatNew);
  const wanted = check.repeatNew - done;
  if (wanted === 0) return {};

  // A repeat that passes makes such a test flaky, as a retry does.
  const inWholeFiles = mayHideCrash(setting) && tests.some(keepsFailing);
  const budget = Math.max(LEAST_REPEAT_BUDGET_MS, attempts.first.ms);
  const deadline = performance.now() + budget;
  const left = () => deadline - performance.now();

  const isBroken = (one: Attempt) => !one.isSound || endedEarly(one, attempts.first, tests);

  async function rounds(mayFilter: boolean): Promise<Attempt[]> {
    const made: Attempt[] = [];
    while (made.length < wanted && left() > (made.at(-1)?.ms ?? 0)) {
      const line = mayFilter ? filter.lineFor(tests, attempts.next, inWholeFiles) : undefined;
      const timeout = left() < check.timeout.ms ? { ms: left(), text: "the time for repeats" } : check.timeout;
      const one = await attempts.again({
        filtered: line ? { line, tests, inWholeFiles } : undefined,
        timeout,
        isQuiet: true,
      });
      if (left() <= 0 && one.ran.exit_code === undefined) break;
      made.push(one);
      // A second shows whether the filter is to blame.
      if (isBroken(one) && (!line || made.length > 1)) break;
      if (line && made.length > 1 && made.every((each) => leftOut(each, tests))) break;
    }
    return made;
  }

  context.say(`${id}: running ${plural(tests.length, "new test")} ${plural(wanted, "more time")}`);
  let made = await rounds(true);
  if (mayBeTheFilter(made, tests, isBroken)) {
    const hasTime = left() > attempts.first.ms;
    if (hasTime) context.say(`${id}: again with the whole command, as they may need the other tests`);
    const whole = hasTime ? await rounds(false) : [];
    made = whole.length > 0 ? whole : made.filter((one) => !isBroken(one));
  }
  for (const one of made) if (one.isSound) attempts.count(one);
  const broken = made.find(isBroken);
  if (broken || made.length === wanted) return { broken };
  return { note: `new tests ran ${done + made.length} of ${check.repeatNew} times in ${Math.round(budget / 1000)} s` };
}

/** It has no result for a new test, as when one exits with 0, and no failure that could have stopped it. */
function endedEarly(one: Attempt, first: Attempt, wanted: readonly TestRuns[]): boolean {
  if (hasFailures(one)) return false;
  const keys = new Set(wanted.map(([test]) => nameKeyOf(test)));
  const [now, before] = [testsIn(one.reports), testsIn(first.reports)];
  const isWanted = (test: TestRuns[0]) => keys.has(nameKeyOf(test));
  if (now.filter(isWanted).length >= wanted.length) return false;
  // If the whole command gives as many tests, one only has another name each time.
  return one.isFiltered || now.filter(isRealTest).length < before.filter(isRealTest).length;
}

/** `node --test` gives a file that reported no test as one that passed. */
const isRealTest = ({ name = "" }: TestRuns[0]): boolean => !/\.[cm]?[jt]sx?$/.test(name);

/** Every filtered attempt went wrong alike, as it does for a test that needs an earlier one to have run. */
function mayBeTheFilter(
  made: readonly Attempt[],
  tests: readonly TestRuns[],
  isBroken: (one: Attempt) => boolean,
): boolean {
  if (!made[0]?.isFiltered) return false;
  if (made.every((one) => isBroken(one) || leftOut(one, tests))) return true;
  const failures = made.map((one) => new Set(one.tests.filter(isFailing).map(nameKeyOf)));
  const failsAlone = (runs: TestRuns) => !keepsFailing(runs) && failures.every((keys) => keys.has(nameKeyOf(runs[0])));
  return made.length > 1 && tests.some(failsAlone);
}
