/** Far more than any PEM key. */
export const MAX_KEY_BYTES = 64 * 1024;

/** A verdict, trace or receipt. A gate adds at most about 1 MiB to a trace. */
export const MAX_RECORD_BYTES = 256 * 1024 * 1024;
