import type { Diagnostic } from "./diagnostic";
import { UsageError } from "./errors";

export interface PolicyProblems {
  source: string;
  diagnostics: Diagnostic[];
}

/** A policy has lint errors, so nothing was judged. */
export class PolicyUsageError extends UsageError {
  override name = "PolicyUsageError";

  constructor(readonly problems: PolicyProblems[]) {
    const errors = problems.flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity === "error");
    const lines = errors.map(
      ({ location, line, code, message }) => `${location}${line ? `:${line}` : ""}: ${message} (${code})`,
    );
    super(lines.join("\n"));
  }
}

/** Against a pack, an unmet `requires` errors the verdict. Any other lint error stops the judging. */
export const stopsJudging = ({ severity, code }: Diagnostic): boolean =>
  severity === "error" && code !== "policy.catalog_required";
