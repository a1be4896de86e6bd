import { UsageError } from "@evidence/core/internal";
import { interruptible } from "@evidence/host";
import { valuesFor } from "../options/options";
import { listOf } from "../options/types";
import { pipeline } from "../pipeline/pipeline";
import { defineCommand, type Invocation } from "./command";
import { commandLine, listeners, note, reportInterrupt, terminalFor } from "./console";
import { JUDGING_EXITS } from "./exit-codes";

const EXAMPLE = "evidence run --reports junit.xml -- npm test";

export default defineCommand<"run">({
  args: "[...command]",
  summary: "Run the checks, seal what happened and judge it",
  details: "It runs the command after `--`, as the check `command`. With none, it runs the checks file.",
  exits: { ...JUDGING_EXITS, 4: "A gate needs review, or a fixer could not reach a pass or made a forbidden edit" },
  examples: [
    EXAMPLE,
    "evidence run --checks evidence.checks.yaml --jobs 2",
    "evidence run --fix 'node fixer.mjs' --max-passes 3",
  ],
  withdraws: true,

  async run(invocation) {
    const { words, rest: command, options, mistake = mistakeIn(invocation) } = invocation;
    const added = { ...listeners, command, onOutput: note, rerunCommand: trialCommand(invocation) };
    const terminal = terminalFor(["run", ...words]);
    try {
      const { needsOperator, exitCode } = await interruptible((signal) =>
        pipeline({ command: "run", inputs: [], options: { ...options, ...added, signal }, mistake, terminal }),
      );
      if (needsOperator !== undefined) note(`needs-operator: ${needsOperator}`);
      return exitCode;
    } catch (error) {
      return reportInterrupt(error, ", so nothing was judged");
    }
  },
});

function mistakeIn({ args, rest }: Invocation<"run">): UsageError | undefined {
  if (args.length > (rest?.length ?? 0))
    return new UsageError(`unexpected argument \`${args[0]}\``, `A command goes after \`--\`. For example: ${EXAMPLE}`);
  return rest && !rest[0] ? new UsageError("there is no command after `--`", `For example: ${EXAMPLE}`) : undefined;
}

/** The same checks and judging, for a fixer to try its work with: no loop, no key and no report files. */
function trialCommand({ typed, rest }: Invocation<"run">): string {
  const flags = valuesFor("trial", typed).flatMap(([{ flag }, values]) =>
    listOf(values).flatMap((value) => [`--${flag}`, String(value)]),
  );
  return commandLine(["run", ...flags, ...(rest ? ["--", ...rest] : [])]);
}
