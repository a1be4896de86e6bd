// A component's share of the run, and a file's owners, as a gate asks for them.
import { GateError } from "../base/gate-error";
import type { InFile } from "../facts/in-file";
import type { Test, WaivedRun } from "./waived-run";

/** Those of `tests` that a gate sees: all, unless it is one component's. */
export const testsOf = (run: WaivedRun, tests = run.tests): readonly Test[] =>
  run.component === undefined ? tests : (run.components?.tests(run.component, tests) ?? []);

export const filesOf = <T extends InFile>(run: WaivedRun, items: readonly T[]): readonly T[] =>
  run.component === undefined ? items : (run.components?.files(run.component, items) ?? []);

export function ownersIn({ owners }: WaivedRun): (path: string) => string[] {
  if (owners) return owners;
  throw new GateError("verdict.metric_missing", "there is no CODEOWNERS file to take `owners` from", {
    hint: "Add one at the top of the repository, or in .github/, .gitlab/ or docs/.",
  });
}
