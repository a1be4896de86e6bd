const KIB = 1024;
const MIB = 1024 * KIB;

export const DEFAULT_TIMEOUT = "30m";
export const MAX_TIMEOUT_HOURS = 168;
export const DEFAULT_PASSES = 3;
export const MAX_CHECKS = 1000;

/** Between SIGTERM and SIGKILL. */
export const GRACE_MS = 2000;

/** The pack keeps this much of the start of a check's output, and this much of its end. */
export const KEPT_HEAD_BYTES = 256 * KIB;
export const KEPT_TAIL_BYTES = 512 * KIB;

/** Of one command's output, shown as it comes. */
export const MAX_SHOWN_BYTES = 4 * MIB;

/** For one file that a claim searches. */
export const MAX_SEARCHED_BYTES = 16 * MIB;
export const MAX_LISTED_MATCHES = 100;
export const MAX_GLOB_LENGTH = 4096;
