// Which runs may be a baseline, and how several runs of one commit become one.
import type { CheckRecord } from "../base/generated/check-records";
import { isResult } from "../base/generated/result";
import type { TestFacts } from "../base/pack";
import { packed, unpacked } from "../base/packed";
import { isRunError, legOf, nameOf } from "../base/tests";
import { byCodeUnit } from "../base/values";
import { checksOf } from "./checks";
import { componentsOf } from "./components";
import type { PackFacts } from "./facts";
import { pairTests } from "./pair-tests";

/** The exit code of `timeout`. */
const TIMED_OUT = 124;
const NAMES_COVERAGE = /cov|cobertura|jacoco/i;
/** The names of the run errors that stand for a report which ends early. Packs and histories store them. */
const CUT_SHORT =
  /^(The (run|package) (did not finish|was interrupted|bailed out|crashed)|The plan (is missing|was not met)|Results are missing)$/;

/** Why a run may lack tests, coverage or findings that its commit has. Their loss could then not be seen. */
export function whyUnfinished(facts: PackFacts): string | undefined {
  const [check] = unfinishedChecks(facts);
  if (check) return `its check \`${check.id}\` did not finish`;
  const [missing] = componentsOf(facts)?.missing ?? [];
  if (missing) return `it lacks the component \`${missing.name}\``;
  const error = facts.tests.find((test) => isRunError(test) && CUT_SHORT.test(nameOf(test)));
  return error && `it has the run error \`${nameOf(error)}\``;
}

export const unfinishedChecks = (facts: PackFacts): CheckRecord[] =>
  checksOf(facts).filter((record) => isUnfinished(record, facts));

function isUnfinished(record: CheckRecord, { coverage }: PackFacts): boolean {
  const { outcome, required, starved, exit_code, reports = [], supplied = [] } = record;
  if (outcome === "inconclusive" || exit_code === TIMED_OUT) return required || reports.length > 0;
  // Many runners write no coverage once a test has failed. Gates on coverage see for themselves that there is none.
  const others = reports.filter((glob) => !NAMES_COVERAGE.test(glob));
  const lacksOnlyCoverage = supplied.includes("tests") && others.length <= 1 && coverage.state === "absent";
  return starved === true && !lacksOnlyCoverage;
}

/** The tests that passed in one of `others` and not in `baseline`, as a verdict keeps them. Undefined if there are none. */
export function passesElsewhere(baseline: PackFacts, others: Iterable<PackFacts>): string | undefined {
  const legs = new Set(baseline.tests.map(legOf));
  const passes: TestFacts[] = [];
  for (const other of others) {
    const known = withTests(baseline, passes);
    const { before } = pairTests(other, known);
    const ids = new Set(known.tests.map(({ id }) => id));
    for (const test of other.tests) {
      const same = before.get(test.id);
      if (test.status !== "passed" || same?.status === "passed" || !legs.has(legOf(test))) continue;
      let id = same?.id ?? test.id;
      while (!same && ids.has(id)) id += "-1";
      ids.add(id);
      passes.push({ ...test, id, test: id });
    }
  }
  return passes.length > 0 ? packed(passes.map(({ id, ...result }) => result)) : undefined;
}

/** Undefined if `passes` is not what `passesElsewhere` gives. */
export function withPasses(baseline: PackFacts, passes: string): PackFacts | undefined {
  const results = unpacked(passes);
  if (!Array.isArray(results) || !results.every((result) => isResult(result))) return undefined;
  return withTests(
    baseline,
    results.map((result) => Object.assign(result, { id: result.test })),
  );
}

function withTests(facts: PackFacts, tests: readonly TestFacts[]): PackFacts {
  const byId = new Map([...facts.tests, ...tests].map((test) => [test.id, test]));
  return { ...facts, tests: [...byId.values()].sort((a, b) => byCodeUnit(a.id, b.id)) };
}
