// Step 7, once at the end: the terminal, the reports and the job's summary.
import { isInside, pathFrom } from "@evidence/host";
import type { OutputFormat, RenderContext } from "@evidence/report";
import { verdictsOf } from "../examine";
import type { Plan } from "../plan";
import type { Published } from "../publish";
import type { Resolved } from "../resolve";
import { appendOutput, saveOutput } from "./outputs";
import { renderRun } from "./render";

const NO_RESULT =
  "No test result was found. Have the runner write a report, such as JUnit XML, and name it with --reports <file>.";

export async function publishOutputs(plan: Plan, { outputs, checks }: Resolved, run?: Published): Promise<void> {
  const { terminal, options, ledger, cwd, env } = plan;
  if (!terminal || !run) return;
  const textOf = (format: OutputFormat | "terminal", context?: RenderContext) => renderRun(run, format, context);
  const isShown = !options.json && outputs.every(({ file }) => file);
  const written = [...run.written];
  try {
    for (const { format, file } of outputs) {
      const text = await textOf(format, { rerunCommand: terminal.commandLine });
      if (file) {
        await saveOutput(file, text);
        ledger.wrote(file);
        written.push(file);
      } else terminal.print(text);
    }
  } finally {
    // A file that cannot be written does not hide the verdict.
    if (options.json) terminal.print(`${JSON.stringify(verdictsOf(run), null, 2)}\n`);
    else if (isShown) {
      const paths = written.map((path) => (isInside(path, cwd) ? pathFrom(cwd, path) : path));
      const preamble = [...run.preamble, plan.policies.description, ...(checks ? [] : [`Wrote ${paths.join(", ")}`])];
      terminal.print(await textOf("terminal", { color: terminal.color, preamble }));
    }
  }
  if (options.command && run.facts.tests.length === 0) (isShown ? terminal.print : plan.warn)(NO_RESULT);
  if (env.GITHUB_STEP_SUMMARY && outputs.some(({ format }) => format === "github"))
    appendOutput(env.GITHUB_STEP_SUMMARY, `\n${await textOf("markdown")}`);
}
