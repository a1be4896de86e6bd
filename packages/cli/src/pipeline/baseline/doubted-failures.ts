// A test may fail on the base only because the copy is not true to it. That failure must excuse none in the change.
import { isFailing, type PackFacts, type TestFacts, titleOf } from "@evidence/core/internal";
import type { BaseRun } from "./base-run";

interface Doubts {
  /** The base's failures that are not known to be its own. */
  unproven: TestFacts[];
  /** Those of them that would excuse a failure. */
  excusing: TestFacts[];
}

/** Where the copy only lacked a file, a test that fails in the same way with that file is proven to fail by itself. */
export function doubtsAbout({ facts, borrowed, lacked }: BaseRun, now: PackFacts): Doubts {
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
