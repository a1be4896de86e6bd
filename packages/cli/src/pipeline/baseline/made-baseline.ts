// What the checks gave on the base, as a baseline: if it is whole, and without the failures that may not be the base's own.
import {
  type CheckRecord,
  checksOf,
  isFailing,
  isRunError,
  type PackFacts,
  plural,
  type TestFacts,
  titleOf,
  UsageError,
  unfinishedChecks,
  whyUnfinished,
} from "@evidence/core/internal";
import type { BaseRun } from "./base-run";

interface Made {
  facts: PackFacts;
  /** Some of its failures may come from the copy, so no later run is to be compared with it. */
  isInDoubt: boolean;
  warning?: string;
}

interface Unusable {
  why: string;
  remedy: string;
  /** The check that is to blame. */
  cause?: CheckRecord;
}

/** @param base an error if its copy could not be made. @param now the run that is compared with it. */
export function baselineFrom(base: BaseRun | UsageError, now: PackFacts): Made | Unusable {
  if (base instanceof UsageError) return { why: base.message, remedy: "Give an earlier run with --baseline." };
  const remedy = remedyFor(base);
  const usable = usablePart(base.facts, now);
  if ("why" in usable) return { ...usable, remedy: remedy ?? "Fix it there, or give an earlier run with --baseline." };

  const { unproven, excusing } = doubtsAbout(base, now);
  // A file that did not load lists no tests, so their loss could not be seen.
  const error = unproven.find(isRunError);
  if (error) return { why: `it has the run error \`${titleOf(error)}\``, remedy: remedy ?? "" };
  const dropped = new Set(excusing);
  const count = plural(excusing.length, "test fails", "tests fail");
  return {
    facts: { ...usable.facts, tests: usable.facts.tests.filter((test) => !dropped.has(test)) },
    isInDoubt: unproven.length > 0,
    warning: excusing.length > 0 ? `${count} on the base too, and that excuses nothing. ${remedy}` : undefined,
  };
}

function remedyFor({ borrowed, lacked }: BaseRun): string | undefined {
  if (borrowed)
    return `It ran with the change's dependencies (${borrowed}): give the checks file an \`install:\` command that works, or record a run there.`;
  return (
    lacked && `Its copy lacks ${lacked}: if the tests use that, make it in a check that they name under \`needs\`.`
  );
}

/** Without the checks that did not finish. That will not do if one has tests, whose loss could then not be seen. */
function usablePart(base: PackFacts, now: PackFacts): { facts: PackFacts } | Omit<Unusable, "remedy"> {
  const hasNoTests = ({ id }: CheckRecord) =>
    checksOf(now).some((own) => own.id === id && own.supplied?.includes("tests") === false);
  const unfinished = unfinishedChecks(base);
  const finished = checksOf(base).filter((record) => !unfinished.includes(record) || !hasNoTests(record));
  const facts: PackFacts = { ...base, checks: { state: "read", value: finished } };
  const why = whyUnfinished(facts);
  if (!why) return { facts };
  const cause = finished.find(
    (record) => unfinished.includes(record) || (!record.reports && record.outcome !== "pass"),
  );
  return { why: cause?.reason ? `its check \`${cause.id}\` did not pass: ${cause.reason}` : why, cause };
}

interface Doubts {
  /** The base's failures that are not known to be its own. */
  unproven: TestFacts[];
  /** Those of them that would excuse a failure. */
  excusing: TestFacts[];
}

/**
 * A test may fail only because the copy is not true to the base, and must then excuse no failure in the change. Where
 * the copy only lacked a file, a test that fails in the same way with that file is proven to fail by itself.
 */
function doubtsAbout({ facts, borrowed, lacked }: BaseRun, now: PackFacts): Doubts {
  if (!borrowed && !lacked) return { unproven: [], excusing: [] };
  const failingNow = now.tests.filter(isFailing);
  const proven = new Set(borrowed ? [] : failingNow.map((test) => failureOf(test, now)));
  const unproven = facts.tests.filter((test) => isFailing(test) && !proven.has(failureOf(test, facts)));
  const titles = new Set(failingNow.map(titleOf));
  return { unproven, excusing: unproven.filter((test) => titles.has(titleOf(test))) };
}

/** Without paths and numbers, which differ from run to run. */
function failureOf(test: TestFacts, { failureNotes }: PackFacts): string {
  const [{ message = "" } = {}] = failureNotes.get(test.id) ?? [];
  return `${titleOf(test)}\0${message.replace(/\S*[\\/]\S*|\d+/g, "").slice(0, 200)}`;
}
