export const MAX_CHECKS = 10_000;

/** For one file that a claim searches. */
export const MAX_SEARCHED_BYTES = 16 * 2 ** 20;
export const MAX_LISTED_MATCHES = 100;
export const MAX_GLOB_LENGTH = 4096;

export const DEFAULT_PROBED_FUNCTIONS = 100;
export const DEFAULT_CALL_TIMEOUT = { ms: 2000, text: "2s" };
/** For one signature. */
export const MAX_PROBE_CALLS = 100;
export const MAX_PROBE_LOAD_MS = 30_000;
export const MAX_PROBE_HEAP_MB = 256;

export const DEFAULT_REVIEWED_BYTES = 400_000;

/** More than these are no flakes. */
export const MAX_RETRIED_TESTS = 20;
export const LEAST_REPEAT_BUDGET_MS = 30_000;
/** cmd.exe takes 8,191 characters, and Linux 128 KiB in one argument. */
export const MAX_FILTERED_LINE = process.platform === "win32" ? 7000 : 30_000;

export const LEAST_MUTATION_BUDGET_MS = 30_000;
/** A mutant hangs if its tests take so many times as long as with none, and this much more. */
export const HANG_FACTOR = 3;
export const HANG_GRACE_MS = 5000;
/** For each process that runs a mutant. */
export const MAX_MUTANT_BYTES = 4 * 2 ** 30;
export const MAX_KEPT_MUTANTS = 5000;
