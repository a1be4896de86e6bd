export const MAX_TIMEOUT_HOURS = 168;

/** Of one command's output, shown as it comes. */
export const MAX_SHOWN_BYTES = 4 * 2 ** 20;

/** The pack keeps this much of the start of a check's output, and this much of its end. */
export const KEPT_HEAD_BYTES = 256 * 1024;
export const KEPT_TAIL_BYTES = 512 * 1024;

/** And this much of the lines between them that name an error. */
export const KEPT_ERROR_BYTES = 64 * 1024;

/** Of a `--diff`, or of both sides of all the text files in a change from git. They are held in memory. */
export const MAX_CHANGE_BYTES = 256 * 2 ** 20;
export const MAX_CHANGE_LINES = 4_000_000;
