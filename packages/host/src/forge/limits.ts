/** GitHub refuses a longer comment. GitLab takes more, and gets the same. */
export const MAX_COMMENT_LENGTH = 65_536;

/** Of 100 items each. */
export const MAX_PAGES = 100;

/** For one request, and for all of them. */
export const REQUEST_TIMEOUT_MS = 15_000;
export const DEADLINE_MS = 120_000;
export const RETRIES = 3;

/** A service that asks for a longer wait, at once or in all, is not asked again. */
export const MAX_RATE_LIMIT_WAIT_MS = 60_000;
