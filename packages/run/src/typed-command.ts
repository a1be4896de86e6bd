// The check of `evidence run -- <command>`.
import { type Duration, shellWords, slashed } from "@evidence/host";
import type { Checks, Task } from "./check";
import { commandTask } from "./checks/command";
import { runCommand } from "./run-command";
import { helperIn } from "./toolchains/helper";
import { envOfScript, isPlugAndPlay } from "./toolchains/npm";
import { Project } from "./toolchains/project";
import { isRunner, type Known, type Step, stepReader } from "./toolchains/steps";

const ID = "command";

/** With one of these a runner runs no test. */
const ONLY_TELLS =
  /\s(--help|-h|--version|--collect-only|--co|--listTests|--clearCache|--showConfig|--list|-list|-c$)(\s|=|$)/;

/**
 * @param folder for the reports that a known runner is asked for, if the command declares none.
 * @param name is recorded in place of the words.
 */
export function oneCommand(
  words: readonly string[],
  reports: string[],
  timeout: Duration,
  folder: string,
  name?: string,
): Checks {
  const plain = commandTask(words, reports);
  const task: Task = reports.length > 0 ? plain : askingTask(words, plain, `${slashed(folder)}/reports/${ID}`);
  return {
    checks: [{ id: ID, required: true, needs: [], timeout, ...task, command: name ?? task.command }],
    protect: [],
  };
}

/** Starts the commands that the words stand for, with each known runner asked for its reports. */
function askingTask(words: readonly string[], plain: Task, folder: string): Task {
  return {
    command: plain.command,
    async run(check, context) {
      const project = new Project(context.cwd, context.env);
      const steps = (await stepReader(project, !isPlugAndPlay(project)))(shellWords(words));
      const runner = steps.find(runsTests);
      if (!runner) return plain.run(check, context);

      const [script] = runner.scripts.slice(-1);
      const env = script ? envOfScript(project, script) : context.env;
      const typed = { helper: helperIn(context.scratch) };
      const command = { reports: [] as string[], ifWritten: [] as string[], folders: [] as string[] };
      const lines = steps.map((step, index) => {
        if (!runsTests(step)) return step.line;
        const own = step === runner ? folder : `${folder}-${index}`;
        const { tool, call, lineFor } = step.known;
        const asked = tool.ask(call, { project: new Project(context.cwd, env), folder: own, coverage: true, typed });
        if (asked.missing) context.say(`${ID}: for coverage too, run \`${asked.missing.install}\``);
        command.reports.push(...asked.reports);
        command.ifWritten.push(...(asked.coverage ? [asked.coverage] : []));
        command.folders.push(own);
        return lineFor(asked.call);
      });
      return runCommand({ ...command, line: lines.join(" && ") }, check, { ...context, env });
    },
  };
}

const runsTests = (step: Step): step is Step & { known: Known } => isRunner(step) && !ONLY_TELLS.test(step.text);
