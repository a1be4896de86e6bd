/** Something that the user can put right. Anything else that is thrown is a bug of ours. */
export class UsageError extends Error {
  override name = "UsageError";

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
