import { UsageError } from "@evidence/core/errors";

/** A merge rule stopped the merge, or no pack was eligible. Nothing was written. */
export class MergeStopped extends UsageError {
  override name = "MergeStopped";
}
