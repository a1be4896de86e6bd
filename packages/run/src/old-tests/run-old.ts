// Runs the old tests on the new code, in a scratch copy.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { plural } from "@evidence/core/internal";
import { copyTree, withScratch } from "@evidence/host";
import { type Check, type CheckContext, commandsFor, type Outcome, reportsOf, type Task } from "../check";
import type { Rewrites } from "./rewrites";

export interface OldTests extends Pick<Rewrites, "rewritten" | "added"> {
  /** The commit or tree that has them. */
  commit: string;
  link: string[];
  mayHave?: string[];
  task: Task;
}

export function runOldTests(old: OldTests, check: Check, outer: CheckContext): Promise<Outcome> {
  const { rewritten, added, task, ...options } = old;
  const differing = [...rewritten.flatMap(({ path, text }) => (text === undefined ? path : [])), ...added];
  const asOld = new Set(differing);
  return withScratch(async (scratch) => {
    const copy = copyTree(outer, scratch, { ...options, isOld: (path) => asOld.has(path), differing });
    const context = { ...outer, ...copy };
    for (const { path, text } of rewritten) if (text !== undefined) replaceFile(resolve(copy.cwd, path), text);
    if (!task.reports?.length) return task.run(check, context);

    const { hasRunError, ...outcome } = await testByTest(task, check, context);
    // Tests that load with their old helpers are held to those.
    const adapted = rewritten.flatMap(({ path, adapted, hasNewHelper }) =>
      adapted && (hasRunError || !hasNewHelper) ? { old: path, ...adapted } : [],
    );
    if (outcome.outcome !== "fail" || adapted.length === 0) return outcome;
    // They may fail only because the code that they import has moved.
    context.say(`${check.id}: again, with the new imports`);
    for (const { old, path, text } of adapted) {
      rmSync(resolve(copy.cwd, old), { force: true });
      replaceFile(resolve(copy.cwd, path), text);
    }
    const { hasRunError: stillHas, ...again } = await testByTest(task, check, context);
    return again.outcome === "pass" || (hasRunError && !stillHas) ? again : outcome;
  });
}

/** A link is not written through. */
function replaceFile(path: string, text: string): void {
  rmSync(path, { force: true });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Its reports are no part of the run, whose tests they would count twice. */
async function testByTest(
  task: Task,
  check: Check,
  context: CheckContext,
): Promise<Outcome & { hasRunError?: boolean }> {
  // The copy has no build, and the old tests may be a part of it.
  for (const build of commandsFor(check.needs, context.checks).filter((needed) => reportsOf(needed).length === 0)) {
    const { outcome, reason, output, output_tail } = await build.run({ ...build, id: check.id }, context);
    if (outcome !== "pass")
      return { outcome, reason: `\`${build.id}\` did not pass: ${reason}`, output, output_tail, hasRunError: true };
  }
  const ran = await task.run(check, context);
  const { outcome, reason, exit_code, output, output_tail } = ran;
  const found = outcome === "inconclusive" ? undefined : await context.newFailures(check, ran, context);
  if (!found) return { outcome, reason, exit_code, output, output_tail, hasRunError: outcome !== "pass" };
  const { offenders, offender_count, hasRunError, isExplained } = found;
  if (offender_count > 0)
    return {
      outcome: "fail",
      reason: plural(offender_count, "test fails", "tests fail"),
      output,
      offenders,
      offender_count,
      hasRunError,
    };
  return outcome === "pass" || isExplained
    ? { outcome: "pass", output }
    : { outcome, reason, exit_code, output, output_tail };
}
