import { isUserFixable, UsageError } from "@evidence/core/internal";
import { observer } from "../console";

/** For a step whose failure is no verdict: any gate that needed it is errored, and says so. */
export async function warnOf(step: () => unknown): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (!isUserFixable(error)) throw error;
    observer.onWarning([error.message, error instanceof UsageError && error.hint].filter(Boolean).join(". "));
  }
}
