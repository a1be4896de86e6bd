import { parseArgs } from "node:util";
import { UsageError } from "@evidence/core/errors";
import { didYouMean } from "@evidence/core/suggest";
import { own } from "@evidence/core/values";
import type { Command, Flags, Invocation } from "./command";

/** Values stay as typed: cac would turn `007` into 7, and let a switch swallow the next argument. */
export function parseInvocation(name: string, command: Command, argv: string[]): Invocation<Flags> {
  const seeHelp = `See \`evidence ${name} --help\`.`;
  const options = Object.fromEntries(
    Object.entries(command.flags).map(([flag, { value, short, multiple = false }]) => [
      flag,
      { type: value ? ("string" as const) : ("boolean" as const), multiple, ...(short && { short }) },
    ]),
  );
  const { values, positionals, tokens } = parseArgs({ args: argv, options, strict: false, tokens: true });

  const seen = new Set<string>();
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const flag = own(command.flags, token.name);
    const known = Object.keys(command.flags).map((other) => `--${other}`);
    if (!flag) throw new UsageError(`unknown flag ${token.rawName}`, didYouMean(token.rawName, known) ?? seeHelp);
    const tookAFlag = !token.inlineValue && /^-./.test(token.value ?? "");
    if (flag.value && (!token.value || tookAFlag))
      throw new UsageError(`${token.rawName} needs a value: <${flag.value}>`, seeHelp);
    if (!flag.value && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value`, seeHelp);
    if (flag.value && !flag.multiple && seen.has(token.name))
      throw new UsageError(`${token.rawName} is given twice`, "Give it once.");
    seen.add(token.name);
  }

  const slots = command.args.split(" ").filter(Boolean);
  const missing = slots.filter((slot) => slot.startsWith("<"))[positionals.length];
  const extra = command.args.includes("...") ? undefined : positionals[slots.length];
  if (missing)
    throw new UsageError(
      `\`evidence ${name}\` needs ${missing.replace("...", "")}`,
      `For example: ${command.examples[0]}`,
    );
  if (extra !== undefined) throw new UsageError(`unexpected argument \`${extra}\``, seeHelp);

  const terminator = tokens.find(({ kind }) => kind === "option-terminator");
  const flags = { ...values } as Invocation<Flags>["flags"];
  return { args: positionals, flags, rest: terminator ? argv.slice(terminator.index + 1) : [] };
}
