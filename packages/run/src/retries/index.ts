// `retry` and `repeat_new`: a command, the tests that it runs again, and the one outcome of it all.
import { isFailing, titleOf } from "@evidence/core/internal";
import { keepsFailing, missesThreshold } from "@evidence/import";
import type { Check, CheckContext, Outcome } from "../check";
import { kindsIn, withoutDetail } from "../run-command";
import { type Attempt, Attempts, type Command, hasFailures } from "./attempts";
import { filterOf } from "./filter";
import { repeatNew } from "./repeat-new";
import { isComplete, retryFailed, type Setting } from "./retry";

export async function runWithRetries(
  command: Command,
  check: Check & { retry: number; repeatNew: number },
  context: CheckContext,
): Promise<Outcome> {
  const attempts = await Attempts.start(command, check, context);
  const { first } = attempts;
  if (!first.isSound) {
    if (check.retry > 0 && first.ran.outcome === "fail")
      context.say(`${check.id}: not retried, as its reports do not show that only tests failed`);
    return withoutDetail(first.ran);
  }
  const filter = await filterOf(command.line, context);
  const output = String(first.ran.output);
  // Only the whole command can then show that all is well.
  const isPartial =
    hasFailures(first) && (first.ran.isCutShort || filter.mayHaveStopped(output) || missesThreshold(output));
  const setting = { id: check.id, attempts, filter, isPartial, context };

  const retried = await retryFailed(check.retry, setting);
  const { note, broken } = await repeatNew(check, setting);
  const ending = broken ? endingOf(broken) : endingOfAll(setting);
  const flaky = attempts.tests().filter((runs) => runs.some(isFailing) && !keepsFailing(runs));
  for (const [test] of flaky) context.say(context.mask(`${check.id}: flaky: \`${titleOf({ ...test })}\``));
  const written = attempts.written();
  return {
    ...ending,
    ...(retried.hasCrashed && { explainable: false }),
    reason: [ending.reason, retried.note, note].filter(Boolean).join("; ") || undefined,
    attempts: attempts.next > 2 ? attempts.next - 1 : undefined,
    supplied: kindsIn(written),
    // Without the time that a baseline took to make.
    duration_ms: attempts.ms,
    output: attempts.output(),
    written,
  };
}

const endingOf = ({ number, ran, isSound }: Attempt): Outcome => ({
  ...withoutDetail(ran),
  reason: `when its new tests were repeated, in attempt ${number}, ${isSound ? "it ended with no result for one of them, as when a test exits the process" : (ran.reason ?? "the run itself failed")}`,
  outcome: ran.outcome === "pass" ? "fail" : ran.outcome,
  explainable: false,
  starved: undefined,
});

function endingOfAll(setting: Setting): Outcome {
  const { attempts } = setting;
  const failed = attempts.counted.filter(hasFailures);
  const last = failed.findLast(({ isFiltered }) => !isFiltered) ?? failed.at(-1);
  if (last && (attempts.tests().some(keepsFailing) || !isComplete(setting))) return withoutDetail(last.ran);
  return { outcome: "pass", exit_code: attempts.counted.some(({ ran }) => ran.exit_code === 0) ? 0 : undefined };
}
