// Runs the old tests on the new code, in a scratch copy.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { plural } from "@evidence/core/internal";
import { withCopy } from "@evidence/host";
import { type Check, type CheckContext, commandsFor, failedBuild, type Outcome, reportsOf, type Task } from "../check";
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
  return withCopy(outer, { ...options, isOld: (path) => asOld.has(path), differing }, async (copy) => {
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
  const builds = commandsFor(check.needs, context.checks).filter((needed) => reportsOf(needed).length === 0);
  const failed = await failedBuild(builds, context, check.id);
  if (failed) return { ...failed, hasRunError: true };
  const ran = await task.run(check, context);
  const { outcome, reason, exit_code, output, output_tail } = ran;
  const ending = { outcome, reason, exit_code, output, output_tail };
  const found = outcome === "inconclusive" ? undefined : await context.newFailures(check, ran, context);
  if (!found) return { ...ending, hasRunError: outcome !== "pass" };
  const { isExplained, ...failures } = found;
  if (failures.offender_count > 0)
    return {
      outcome: "fail",
      reason: plural(failures.offender_count, "test fails", "tests fail"),
      output,
      ...failures,
    };
  return outcome === "pass" || isExplained ? { outcome: "pass", output } : ending;
}
