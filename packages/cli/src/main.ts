import {
  didYouMean,
  EVALUATOR,
  isUserFixable,
  messageOf,
  PolicyUsageError,
  UsageError,
  withoutKeys,
} from "@evidence/core/internal";
import { type Command, parseInvocation } from "./commands/command";
import { note, print, printError, reportInterrupt, startConsole } from "./commands/console";
import { EXIT_BUG, EXIT_USAGE } from "./commands/exit-codes";
import type { About } from "./commands/help";
import type { CommandName } from "./options/table";

/** Loaded on demand, so that no command pays at start-up for another. */
const COMMANDS: { [Name in CommandName]: () => Promise<{ default: Command<Name> }> } = {
  verdict: () => import("./commands/verdict"),
  run: () => import("./commands/run"),
  init: () => import("./commands/init"),
  hook: () => import("./commands/hook"),
  history: () => import("./commands/history"),
  comment: () => import("./commands/comment"),
  ci: () => import("./commands/ci"),
  metrics: () => import("./commands/metrics"),
  lint: () => import("./commands/lint"),
  import: () => import("./commands/import"),
  validate: () => import("./commands/validate"),
  finalize: () => import("./commands/finalize"),
  merge: () => import("./commands/merge"),
  index: () => import("./commands/index"),
  test: () => import("./commands/test"),
  backtest: () => import("./commands/backtest"),
  compare: () => import("./commands/compare"),
  verify: () => import("./commands/verify"),
  keygen: () => import("./commands/keygen"),
};

/** @public The hook's own bundle has no pipeline, and takes this from here. */
export const judge: typeof import("./agents/judge").judge = async (judging) =>
  (await import("./agents/judge")).judge(judging);

const isCommand = (word: string | undefined): word is CommandName => Object.hasOwn(COMMANDS, word ?? "");

/** Resolves to the exit code. */
export async function main(argv: string[]): Promise<number> {
  startConsole();
  const ownWords = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  try {
    return await dispatch(argv, ownWords.includes("--help") || ownWords.includes("-h"));
  } catch (error) {
    const asJson = ownWords.includes("--json");
    if (!(error instanceof PolicyUsageError)) return reportFailure(error, asJson);
    return reportFailure((await import("./commands/lint")).showProblems(error, asJson), asJson);
  }
}

async function dispatch([name, ...argv]: string[], wantsHelp: boolean): Promise<number> {
  if (name === "--version" || name === "-v" || name === "-V") {
    print(EVALUATOR);
    return 0;
  }
  if (name === undefined || name === "help" || (wantsHelp && (name.startsWith("-") || isCommand(name)))) {
    print(await helpText([name, ...argv].find(isCommand)));
    return name === undefined ? EXIT_USAGE : 0;
  }
  if (isCommand(name)) return runCommand(name, argv);
  const hint = didYouMean(name, Object.keys(COMMANDS)) ?? "See `evidence --help`.";
  throw new UsageError(`unknown command \`${name}\``, hint);
}

async function runCommand<Name extends CommandName>(name: Name, words: string[]): Promise<number> {
  const command = (await COMMANDS[name]()).default;
  const invocation = parseInvocation(name, command, words);
  if (invocation.mistake && !command.withdraws) throw invocation.mistake;
  return command.run(invocation).catch(reportInterrupt);
}

/** Of one command, or the list of them all. */
async function helpText(only?: CommandName): Promise<string> {
  const { helpOf, helpOfAll } = await import("./commands/help");
  return only ? helpOf(only, (await COMMANDS[only]()).default) : helpOfAll(await allCommands());
}

export async function allCommands(): Promise<Map<CommandName, About>> {
  const names = Object.keys(COMMANDS).filter(isCommand);
  return new Map(await Promise.all(names.map(async (name) => [name, (await COMMANDS[name]()).default] as const)));
}

export function reportFailure(error: unknown, asJson: boolean): number {
  // The operating system's refusals, such as a full disk, are the user's to put right too.
  const isUsage = isUserFixable(error);
  const message = withoutKeys(isUsage ? messageOf(error) : `internal error: ${messageOf(error)}`);
  const bugHint = "This is a bug in evidence. Please report it; EVIDENCE_DEBUG=1 shows where it happened.";
  const ownHint = error instanceof UsageError ? error.hint : undefined;
  printError(message, isUsage ? ownHint : bugHint, asJson);
  if (process.env.EVIDENCE_DEBUG && error instanceof Error) note(withoutKeys(String(error.stack)));
  return isUsage ? EXIT_USAGE : EXIT_BUG;
}
