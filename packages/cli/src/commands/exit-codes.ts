// Those that no verdict gives.
export const EXIT_USAGE = 2;
export const EXIT_BUG = 70;
