import type { VERDICT_CODES } from "./codes/verdict";
import { CODES } from "./diagnostic";
import type { GateVerdict, VerdictError } from "./generated/verdict";

type GateCode = keyof typeof VERDICT_CODES | "policy.catalog_required";

interface Details extends Partial<Pick<GateVerdict, "actual" | "stored" | "trust">> {
  hint?: string;
  /** What is missing is what a check's reports would have supplied. */
  lacksReports?: boolean;
}

/** Why a gate, or a whole policy, could not be judged. It becomes part of the verdict, and never leaves `examine`. */
export class GateError extends Error {
  constructor(
    readonly code: GateCode,
    message: string,
    readonly details: Details = {},
  ) {
    super(message);
  }

  toVerdictError(): VerdictError {
    return { code: this.code, message: this.message, hint: this.details.hint ?? CODES[this.code].remedy };
  }
}

/** The result of `work`, or the `GateError` that stopped it. */
export function attempt<T>(work: () => T): T | GateError {
  try {
    return work();
  } catch (error) {
    if (error instanceof GateError) return error;
    throw error;
  }
}

/** The result of `work`, unless a `GateError` stops it. */
export function orNothing<T>(work: () => T): T | undefined {
  const result = attempt(work);
  return result instanceof GateError ? undefined : result;
}
