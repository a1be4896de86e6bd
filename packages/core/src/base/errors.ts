const KINDS = Symbol.for("evidence.error.kinds");

/**
 * Each published package carries its own copy of these classes. So that `instanceof` holds across them, an error also
 * counts as an instance of every class that was shared under the same name as one of its own.
 */
export function shareAcrossPackages(errorClass: { prototype: Error }, name: string): void {
  const kindsOf = (value: unknown): string[] => Reflect.get(Object(value), KINDS) ?? [];
  Object.defineProperty(errorClass.prototype, KINDS, { value: [...kindsOf(errorClass.prototype), name] });
  Object.defineProperty(errorClass, Symbol.hasInstance, {
    value(this: { prototype: Error }, value: unknown): boolean {
      // A subclass that was not shared inherits this method, and keeps the usual test.
      if (this !== errorClass) return Object.prototype.isPrototypeOf.call(this.prototype, Object(value));
      return kindsOf(value).includes(name);
    },
  });
}

/** Something that the user can put right. Anything else that is thrown is a bug of ours. */
export class UsageError extends Error {
  static {
    shareAcrossPackages(UsageError, "UsageError");
  }
  override name = "UsageError";
  /** `ABORT` for a stopped merge, and a code of its own for a damaged pack or a failed verification. */
  readonly code: string = "USAGE";

  /** @param message names the file and the place. @param hint says what to do. */
  constructor(
    message: string,
    readonly hint?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** What a recursive reader, ours or a library's, throws on input that nests too deeply. */
export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message.includes("call stack");

export const isSystemError = (error: unknown): error is Error & { code?: string } =>
  error instanceof Error && "syscall" in error;

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  isSystemError(error) && codes.includes(error.code ?? "");

/** The path leads to nothing, which is not the same as to something that cannot be read. */
export const isAbsence = (error: unknown): boolean =>
  hasCode(error, "ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "EINVAL");

/** Not a bug of ours. */
export const isUserFixable = (error: unknown): error is Error => error instanceof UsageError || isSystemError(error);

/** The message and its hint, as one line. */
export const withHint = (error: unknown): string =>
  error instanceof UsageError && error.hint ? `${error.message}. ${error.hint}` : messageOf(error);

/** Undefined where `work` throws a `UsageError`. */
export async function unlessRefused<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a directory",
  ELOOP: "it is a link that leads nowhere",
  EACCES: "permission is denied",
  EROFS: "it is read-only",
  ENOSPC: "the disk is full",
};

/** Why a file could not be used, in words that do not quote its path. @param words for codes that mean more here. */
export const fileFault = (error: unknown, words: Record<string, string> = {}): string | undefined =>
  words[Object(error).code] ?? FILE_FAULTS[Object(error).code];
