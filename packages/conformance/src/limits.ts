export const DEFAULT_TIMEOUT_SECONDS = 15;
export const MAX_TIMEOUT_SECONDS = 3600;
export const MAX_JOBS = 256;
export const MAX_SEED = 2 ** 32 - 1;

/** Of one call's stdout and stderr together, and of one file that a subject wrote. */
export const MAX_OUTPUT_BYTES = 16 * 2 ** 20;

/** Of one failed case, on the terminal. The artifacts have them all. */
export const MAX_PROBLEMS_SHOWN = 8;
