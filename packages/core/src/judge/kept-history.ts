// What a verdict says of the history that its policy used.
import { orNothing } from "../base/gate-error";
import type { Verdict } from "../base/generated/verdict";
import type { PackFacts } from "../facts/facts";
import { digestOfHistory, type History } from "../facts/history";
import { packAnswers } from "../facts/history-answers";
import type { TestHistory } from "../facts/history-index";
import type { WaivedRun } from "../metrics/waived-run";
import { type Context, inContext } from "./context";
import { requireFinalized } from "./usable";

/** @param judged once all has been asked of it. */
export function historyRecord({ history, keptHistory }: Context, judged?: WaivedRun): Verdict["history"] {
  if (keptHistory || !history) return keptHistory?.record;
  return {
    sha256: digestOfHistory(history),
    runs: history.runs.map(({ id }) => id).sort(),
    answers: packAnswers([judged?.history?.answers, judged?.baseline?.run.history?.answers]),
  };
}

/** The id of a test of which `remaining`, the verdict's runs that are still kept, cannot have said what it kept. */
export function contradictedTest(facts: PackFacts, context: Context, remaining: History): string | undefined {
  const { keptHistory: kept, ...others } = context;
  const run = orNothing(() => inContext(requireFinalized(facts), { ...others, history: remaining }));
  if (!kept || !run) return undefined;
  const lost = kept.record.runs.length - remaining.runs.length;
  for (const [index, side] of [run, run.baseline?.run].entries())
    for (const [position, answer] of kept.answers[index] ?? []) {
      const test = side?.facts.tests[position];
      const found = test && side?.history?.of(test, lost === 0 && answer.duration_ms !== undefined);
      if (test && found && !couldAgree(answer, found, lost)) return test.id;
    }
  return undefined;
}

/** A lost run adds at most one to a count, but may make a flaky test a failing one, or the reverse. */
function couldAgree(kept: TestHistory, found: TestHistory, lost: number): boolean {
  const isWithin = (more: number) => more >= 0 && more <= lost;
  return (
    (["runs", "commits", "failed_commits"] as const).every((count) => isWithin(kept[count] - found[count])) &&
    (lost > 0 || (kept.flaky_commits === found.flaky_commits && kept.duration_ms === found.duration_ms))
  );
}
