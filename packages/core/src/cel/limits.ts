export const MAX_NODES = 1000;
export const MAX_DEPTH = 32;

/** For one evaluation. */
export const BASE_STEPS = 5_000_000;
export const STEPS_PER_TEST_OR_STEP = 200;

/** An expression that is evaluated once for each test may spend this many budgets in all. */
export const BUDGETS_PER_GATE = 4;

/** Of a list or text that an expression copies or searches, however large the budget. */
export const MAX_VALUE_LENGTH = 8_000_000;
