import { shown } from "@evidence/core/internal";
import { type CheckKind, lintEachText, lintGlobs, type Task } from "../check";
import { runWithRetries } from "../retries";
import { runCommand, type ShellCommand, textOf } from "../run-command";

export const lintCommand = lintEachText((text) => {
  if (/^[ \t]*[^\s#]/m.test(text) && !text.includes("\0")) return undefined;
  return { code: "checks.schema", message: `${shown(text)} is not a command` };
});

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
