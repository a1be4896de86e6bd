// Whether a run can be judged at all.
import { isError } from "../base/diagnostic";
import { UsageError } from "../base/errors";
import { attempt, GateError } from "../base/gate-error";
import type { PackFacts } from "../facts/facts";
import { plainRun, type WaivedRun } from "../metrics/waived-run";

/** The run, if it is finalized and valid. Throws a `GateError`. */
export function requireFinalized(facts: PackFacts): WaivedRun {
  const { run: manifest, validation, checks, components } = facts;
  const { status, diagnostics } = validation;
  const [first, ...others] = diagnostics.filter(isError);
  if (status !== "finalized") {
    const cause = first ? `${first.location}: ${first.message}` : "run.yaml has no status";
    const message =
      status === null ? `the run is not known to be finalized: ${cause}` : `the run is ${status}, not finalized`;
    const hint = status === "running" ? undefined : "Run the tests again, to their end.";
    throw new GateError("verdict.unfinalized", message, { hint });
  }
  if (!validation.valid || !manifest) {
    const more = others.length > 0 ? `, and ${others.length} more` : "";
    const message = `the pack is invalid: ${first?.location}: ${first?.message} (${first?.code})${more}`;
    throw new GateError("verdict.pack_invalid", message);
  }
  if (checks.state === "unreadable") {
    const hint = "Run the checks again.";
    throw new GateError("verdict.pack_invalid", `the record of checks cannot be read: ${checks.reason}`, { hint });
  }
  if (components?.state === "unreadable")
    throw new GateError("verdict.pack_invalid", `the record of components cannot be read: ${components.reason}`, {
      hint: "Make the pack again.",
    });
  return plainRun(facts, manifest);
}

/** The same for a run that is not itself being judged, whose faults are a `UsageError`. */
export function requireUsable(facts: PackFacts, name: string): WaivedRun {
  const run = attempt(() => requireFinalized(facts));
  if (run instanceof GateError)
    throw new UsageError(`${name} cannot be used: ${run.message}`, run.toVerdictError()?.hint ?? undefined);
  return run;
}
