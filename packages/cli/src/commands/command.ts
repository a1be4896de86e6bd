// What a command is, and how its words are read.
import { parseArgs } from "node:util";
import { didYouMean, UsageError } from "@evidence/core/internal";
import { type Checked, checkOptions, flagsFor } from "../options/options";
import type { CommandName } from "../options/table";

export interface Invocation<Name extends CommandName> extends Checked<Name> {
  /** All that follows the command's name. */
  words: string[];
  args: string[];
  /** The words after `--`, which are also the end of `args`. */
  rest?: string[];
  /** The flags as they were typed, by their options' names. */
  typed: Record<string, string | string[] | true>;
}

export interface Command<Name extends CommandName = CommandName> {
  /** The arguments, as in `<pack>`, `<...packs>` or `[...files]`. Their number is checked. */
  args: string;
  summary: string;
  /** What the arguments are, and what else the summary leaves out. */
  details?: string;
  /** What its exit codes mean, where that is more than success and `EXIT_USAGE`. */
  exits?: Record<number, string>;
  examples: string[];
  /** It is run even with a `mistake`, which it throws once its earlier results are withdrawn. */
  withdraws?: true;
  /** Resolves to the exit code. A `UsageError` exits 2, and any other error 70. */
  run(invocation: Invocation<Name>): Promise<number>;
}

export const defineCommand = <Name extends CommandName>(command: Command<Name>): Command<Name> => command;

export function parseInvocation<Name extends CommandName>(
  name: Name,
  command: Pick<Command, "args" | "examples">,
  words: string[],
): Invocation<Name> {
  const flags = new Map(flagsFor(name).map((option) => [option.flag, option]));
  const options = Object.fromEntries(
    [...flags].map(([flag, { type, short }]) => [
      flag,
      { type: type.placeholder ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
    ]),
  );
  const { positionals: args, tokens } = parseArgs({ args: words, options, strict: false, tokens: true });

  const typed: Invocation<Name>["typed"] = {};
  let mistake: UsageError | undefined;
  const refuse = (message: string, hint = `See \`evidence ${name} --help\`.`) => {
    mistake ??= new UsageError(message, hint);
  };
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, value, inlineValue } = token;
    const option = flags.get(token.name);
    if (!option) {
      const known = [...flags.keys()].map((flag) => `--${flag}`);
      refuse(`unknown flag ${rawName}`, didYouMean(rawName, known));
      continue;
    }
    const [{ placeholder, multiple }, earlier] = [option.type, typed[option.name]];
    if (!placeholder && value === undefined) typed[option.name] = true;
    else if (!placeholder) refuse(`${rawName} takes no value`);
    else if (!value || (!inlineValue && /^-./.test(value))) refuse(`${rawName} needs a value: <${placeholder}>`);
    else if (multiple) typed[option.name] = [...(Array.isArray(earlier) ? earlier : []), value];
    else if (earlier === undefined) typed[option.name] = value;
    else refuse(`${rawName} is given twice`, "Give it once.");
  }

  const slots = command.args.split(" ").filter(Boolean);
  const missing = slots.filter((slot) => slot.startsWith("<"))[args.length];
  const extra = command.args.includes("...") ? undefined : args[slots.length];
  if (missing)
    refuse(`\`evidence ${name}\` needs ${missing.replace("...", "")}`, `For example: ${command.examples[0]}`);
  if (extra !== undefined) refuse(`unexpected argument \`${extra}\``);

  const terminator = tokens.find(({ kind }) => kind === "option-terminator");
  const checked = checkOptions(name, typed);
  const rest = terminator && words.slice(terminator.index + 1);
  return { words, args, rest, typed, options: checked.options, mistake: mistake ?? checked.mistake };
}
