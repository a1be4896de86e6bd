import {
  isError,
  type PolicyProblems,
  type PolicyUsageError,
  plural,
  printable,
  UsageError,
} from "@evidence/core/internal";
import { lintFiles } from "../api/lint";
import type { Options } from "../options/options";
import { defineCommand } from "./command";
import { listeners, print, printJson, usesColor } from "./console";
import { lintView } from "./views/lint";

export default defineCommand<"lint">({
  args: "[...policies]",
  summary: "List every problem in policies, a catalog, or a *.checks.yaml file",
  details: "With no file, it lints the project's policy.",
  exits: { 0: "There is no error, though there may be warnings", 1: "A file has an error" },
  examples: ["evidence lint release.policy.yaml"],

  run: async ({ args, options }) => lint(args, options),
});

export function lint(paths: string[], { catalog, json }: Options<"lint">): number {
  const results = lintFiles(paths, catalog).map(resultOf);
  const view = (result: PolicyProblems) =>
    lintView(result, usesColor(process.stdout)) || `${printable(result.source)}: no problems\n`;
  if (json) printJson(results);
  else print(results.map(view).join("\n"));
  return results.every(({ valid }) => valid) ? 0 : 1;
}

const resultOf = ({ source, diagnostics }: PolicyProblems) => ({
  source,
  valid: !diagnostics.some(isError),
  diagnostics,
});

/** Shows the problems that stopped another command, and gives the error that closes them. */
export function showProblems(error: PolicyUsageError, asJson: boolean): UsageError {
  const { problems } = error;
  if (problems.length === 0) return error;
  if (asJson) {
    printJson(problems.map(resultOf));
    return error;
  }
  for (const problem of problems) listeners.onPolicyWarning(problem);
  const errors = problems.flatMap(({ diagnostics }) => diagnostics).filter(isError);
  return new UsageError(`nothing was judged: ${plural(errors.length, "problem")} to correct first`);
}
