import { isError } from "../diagnostic";
import { UsageError } from "../errors";
import type { PackFacts } from "../facts";
import { attempt, GateError } from "./gate-error";
import { type Subject, subjectOf } from "./subject";

/** The run, if it is finalized and valid. */
export function admit(facts: PackFacts): Subject {
  const { run, validation, checks } = facts;
  const { status, diagnostics } = validation;
  const [first, ...others] = diagnostics.filter(isError);
  if (status !== "finalized") {
    const why =
      status === null
        ? `the run is not known to be finalized: ${first ? `${first.location}: ${first.message}` : "run.yaml has no status"}`
        : `the run is ${status}, not finalized`;
    throw new GateError("verdict.unfinalized", why, {
      hint: status === "running" ? undefined : "Run the tests again, to their end.",
    });
  }
  if (!validation.valid || !run) {
    const more = others.length > 0 ? `, and ${others.length} more` : "";
    throw new GateError(
      "verdict.pack_invalid",
      `the pack is invalid: ${first?.location}: ${first?.message} (${first?.code})${more}`,
    );
  }
  if (checks.state === "unreadable") {
    throw new GateError("verdict.pack_invalid", `the record of checks cannot be read: ${checks.reason}`, {
      hint: "Run the checks again.",
    });
  }
  return subjectOf(facts, run);
}

/** For a run that is not itself being judged, so that its faults are the user's to correct first. */
export function admitRun(facts: PackFacts, name: string): Subject {
  const subject = attempt(() => admit(facts));
  if (subject instanceof GateError)
    throw new UsageError(`${name} cannot be used: ${subject.message}`, subject.toVerdictError()?.hint ?? undefined);
  return subject;
}
