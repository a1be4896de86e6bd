/** Far more than any PEM key. */
export const MAX_KEY_BYTES = 64 * 1024;
