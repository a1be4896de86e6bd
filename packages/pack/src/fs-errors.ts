import { UsageError } from "@evidence/core/errors";
import { isSystemError } from "@evidence/core/system-errors";
import { own } from "@evidence/core/values";

const REMEDIES: Record<string, string> = {
  ENOSPC: "Free some disk space and try again.",
  EDQUOT: "Free some disk space and try again.",
  EFBIG: "Use a file system that allows larger files, or raise `ulimit -f`.",
  EACCES: "Check its permissions, and those of its folder.",
  EPERM: "Check its permissions, and those of its folder.",
  EROFS: "Use a place that can be written.",
  ENOENT: "Check the path.",
  ENOTDIR: "Check the path.",
  EISDIR: "A directory is in the way: use another path.",
};

/** The system's own message for a failed read or write names no file, so `what` does. Other errors pass through. */
export function named(what: string, error: unknown): unknown {
  if (!isSystemError(error)) return error;
  return new UsageError(`${what}: ${error.message}`, own(REMEDIES, error.code ?? ""), { cause: error });
}

export async function naming<T>(what: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw named(what, error);
  }
}
