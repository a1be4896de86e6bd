import type { CheckKind, Task } from "../check";
import { lintCommand, lintGlobs } from "../lint";
import { runWithRetries } from "../retries";
import { runCommand, type ShellCommand, textOf } from "../run-command";

/** Passes if a shell command exits with 0, and writes the reports that it declares. */
export const command: CheckKind = {
  name: "run",
  keys: { run: lintCommand, reports: lintGlobs },
  load({ run: line = "", reports: globs = [], failure_codes, retry = 0, repeat_new: repeatNew = 0 }) {
    const [reports, failureCodes] = [[globs].flat(), failure_codes === undefined ? undefined : [failure_codes].flat()];
    const task = commandTask(line, reports, failureCodes);
    if (retry === 0 && repeatNew < 2) return task;
    return {
      ...task,
      run: (check, context) => runWithRetries({ line, reports, failureCodes }, { ...check, retry, repeatNew }, context),
    };
  },
};

export const commandTask = (line: ShellCommand["line"], reports: string[] = [], failureCodes?: number[]): Task => ({
  command: textOf(line),
  reports,
  run: (check, context) => runCommand({ line, reports, failureCodes }, check, context),
});
