// Those that no verdict gives.
export const EXIT_USAGE = 2;
export const EXIT_BUG = 70;

/** What `--help` says of a command that exits with its verdicts' code. */
export const JUDGING_EXITS = {
  0: "Every policy passed",
  1: "A policy failed, and none errored",
  3: "A policy errored: something could not be checked",
  4: "A gate needs review, and none failed or errored",
};
