import type { Command } from "./command";

/** Loaded on demand, so that no command pays at start-up for another. */
export const COMMANDS: Record<string, () => Promise<{ default: Command }>> = {
  verdict: () => import("./commands/verdict"),
  run: () => import("./commands/run"),
  init: () => import("./commands/init"),
  metrics: () => import("./commands/metrics"),
  lint: () => import("./commands/lint"),
  import: () => import("./commands/import"),
  validate: () => import("./commands/validate"),
  finalize: () => import("./commands/finalize"),
  merge: () => import("./commands/merge"),
  index: () => import("./commands/index"),
  test: () => import("./commands/test"),
  backtest: () => import("./commands/backtest"),
  verify: () => import("./commands/verify"),
  keygen: () => import("./commands/keygen"),
};
