import { UsageError } from "./errors";

export const isSystemError = (error: unknown): error is Error & { code?: string } =>
  error instanceof Error && "syscall" in error;

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  isSystemError(error) && codes.includes(error.code ?? "");

/** The path leads to nothing, which is not the same as to something that cannot be read. */
export const isAbsence = (error: unknown): boolean =>
  hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "EINVAL");

/** Not a bug of ours. */
export const isUserFixable = (error: unknown): error is Error => error instanceof UsageError || isSystemError(error);

/** Why a file could not be read, by the system's code, in words that do not quote its path. */
export const READ_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a directory",
  EACCES: "permission is denied",
};
