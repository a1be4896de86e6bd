import { isError } from "../diagnostic";
import type { PackFacts } from "../facts";
import type { Run } from "../generated/run";
import { GateError } from "./gate-error";

/** The run, if it is finalized and valid. */
export function admit({ run, validation, checks }: PackFacts): Run {
  const { status, diagnostics } = validation;
  const [first, ...others] = diagnostics.filter(isError);
  if (status !== "finalized") {
    const why =
      status === null
        ? `the run is not known to be finalized: ${first?.message ?? "run.yaml has no status"}`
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
  return run;
}
