import { messageOf, UsageError } from "@evidence/core/errors";
import { didYouMean } from "@evidence/core/suggest";
import { own } from "@evidence/core/values";
import { EVALUATOR } from "@evidence/core/version";
import { parseInvocation } from "./arguments";
import { COMMANDS } from "./commands";
import { note, print } from "./console";

const EXIT_USAGE = 2;
export const EXIT_BUG = 70;

/** Resolves to the exit code. */
export async function main(argv: string[]): Promise<number> {
  const ownWords = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  try {
    return await dispatch(argv, ownWords.includes("--help") || ownWords.includes("-h"));
  } catch (error) {
    return reportFailure(error, ownWords.includes("--json"));
  }
}

async function dispatch([name, ...argv]: string[], wantsHelp: boolean): Promise<number> {
  if (name === "--version" || name === "-v") {
    print(EVALUATOR);
    return 0;
  }
  if (name === undefined || name === "help" || (wantsHelp && (name.startsWith("-") || own(COMMANDS, name)))) {
    const { printHelp } = await import("./help");
    await printHelp([name, ...argv].find((word) => word && own(COMMANDS, word)));
    return name === undefined ? EXIT_USAGE : 0;
  }
  const load = own(COMMANDS, name);
  if (!load) {
    throw new UsageError(
      `unknown command \`${name}\``,
      didYouMean(name, Object.keys(COMMANDS)) ?? "See `evidence --help`.",
    );
  }
  const command = (await load()).default;
  return command.run(parseInvocation(name, command, argv));
}

export function reportFailure(error: unknown, asJson: boolean): number {
  // The operating system's refusals, such as a full disk, are the user's to put right too.
  const isUsage = error instanceof UsageError || (error instanceof Error && "syscall" in error);
  const message = isUsage ? messageOf(error) : `internal error: ${messageOf(error)}`;
  const bugHint = "This is a bug in evidence. Please report it; EVIDENCE_DEBUG=1 shows where it happened.";
  const hint = error instanceof UsageError ? error.hint : isUsage ? undefined : bugHint;
  if (asJson) process.stderr.write(`${JSON.stringify({ error: hint ? `${message}. ${hint}` : message })}\n`);
  else note(hint ? `error: ${message}\n  hint: ${hint}` : `error: ${message}`);
  if (process.env.EVIDENCE_DEBUG && error instanceof Error) note(String(error.stack));
  return isUsage ? EXIT_USAGE : EXIT_BUG;
}
