// The history, as an expression or an output asks for it.
import { GateError } from "../base/gate-error";
import type { Offenders } from "../base/generated/judgement";
import { isFailing } from "../base/tests";
import { once } from "../base/values";
import type { HistoryAnswers } from "../facts/history-answers";
import type { TestHistory } from "../facts/history-index";
import type { Test, WaivedRun } from "./waived-run";

export function historyOf({ history }: WaivedRun): HistoryAnswers {
  if (!history) throw new GateError("verdict.history_missing", "there is no history of earlier runs");
  return history;
}

/** Gives `test.history`, for the run's tests and for those of its baseline, which `changes.removed` examines. */
export function historyViewer(run: WaivedRun, withDuration: boolean): (test: Test) => TestHistory {
  const own = historyOf(run);
  const earlier = new Set<Test>(run.baseline?.run.facts.tests);
  return (test) => ((earlier.has(test) && run.baseline?.run.history) || own).of(test, withDuration);
}

/** Marks each failing test that has a flaky commit, or that keeps failing. */
export function flakyMarker({ history, facts }: WaivedRun): (offenders: Offenders) => Offenders {
  const index = history?.index;
  const failing = once(() => new Set(facts.tests.filter(isFailing).map(({ id }) => id)));
  return ({ total, listed }) => ({
    total,
    listed: listed.map((offender) => {
      if (!index || offender.kind !== "test" || !failing().has(offender.id)) return offender;
      const failing_since = index.failingSince(offender);
      if (failing_since) return { ...offender, failing_since };
      const { flaky_commits, commits } = index.flakinessOf(offender);
      return flaky_commits > 0 ? { ...offender, known_flaky: { flaky_commits, commits } } : offender;
    }),
  });
}
