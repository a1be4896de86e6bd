import type { Scope } from "../base/generated/judgement";
import { hasRun } from "../base/tests";
import { plural } from "../base/text";
import { testsOf } from "./components";
import { testCondition } from "./expressions";
import { slippedOut } from "./source-files";
import type { Test, WaivedRun } from "./waived-run";

/** What a gate looked at. */
export interface Examined {
  scope: Scope;
  /** Why nothing was checked, if nothing was. */
  whyEmpty?: string;
  /** That is because a check failed, so the gate fails too and is not errored. */
  followsFailure?: boolean;
}

export const WHOLE_RUN: Examined = { scope: { of: "run", examined: 1, kept: 1, unchecked: [] } };

export const NOTHING_EXAMINED: Scope = { of: "run", examined: 0, kept: 0, unchecked: [] };

export function selectTests(run: WaivedRun, where: string | undefined, all = run.tests): readonly Test[] {
  return keptTests(run, where, testsOf(run, all));
}

export const selectTestsThatRan = (run: WaivedRun, where: string | undefined): readonly Test[] =>
  keptTests(run, where, testsOf(run).filter(hasRun));

function keptTests(run: WaivedRun, where: string | undefined, tests: readonly Test[]): readonly Test[] {
  if (where === undefined) return tests;
  const keeps = testCondition(where, run);
  return tests.filter((test) => {
    if (keeps(test)) return true;
    const { file, written_file } = test;
    if (typeof written_file === "string" && keeps({ ...test, file: written_file }))
      throw slippedOut(written_file, String(file));
    return false;
  });
}

export const unchecked = (count: number, reason: string): Scope["unchecked"] => (count > 0 ? [{ count, reason }] : []);

export function examinedTests(kept: readonly Test[], { tests }: WaivedRun): Examined {
  const idle = kept.filter((test) => !hasRun(test));
  const waived = idle.filter(({ status }) => status === "waived").length;
  const scope: Scope = {
    of: "tests",
    examined: tests.length,
    kept: kept.length,
    unchecked: [...unchecked(idle.length - waived, "skipped"), ...unchecked(waived, "waived")],
  };
  if (tests.length === 0) return { scope, whyEmpty: "the run has no tests" };
  if (kept.length === 0) return { scope, whyEmpty: `\`where\` kept none of ${plural(tests.length, "test")}` };
  if (idle.length < kept.length) return { scope };
  return { scope, whyEmpty: `every test in its scope was ${waived > 0 ? "skipped or waived" : "skipped"}` };
}

/** For a gate whose `where` saw only the tests that ran. */
export function examinedTestsThatRan(kept: readonly Test[], run: WaivedRun): Examined {
  const all = examinedTests(testsOf(run), run);
  const whyEmpty = all.whyEmpty ?? (kept.length === 0 ? "`where` kept no test that ran" : undefined);
  return { scope: { ...all.scope, kept: kept.length }, whyEmpty };
}
