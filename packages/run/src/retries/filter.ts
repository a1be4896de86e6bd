// A check's command, for only some of its tests.

import { resolve } from "node:path";
import { UsageError } from "@evidence/core/internal";
import { isFile } from "@evidence/host";
import type { TestRuns } from "@evidence/import";
import type { CommandContext } from "../check";
import { MAX_FILTERED_LINE } from "../limits";
import { TOOLS } from "../toolchains";
import { type Runner, readCommandLine } from "../toolchains/command-line";
import { helperIn } from "../toolchains/helper";
import { Project } from "../toolchains/project";
import { isRunner } from "../toolchains/steps";

export interface Filter {
  /** Whether the command, which printed this, may have left tests or commands unrun because a test failed. */
  mayHaveStopped(output: string): boolean;
  /** A failed test keeps the runner from reporting that its file crashed. */
  hidesCrashes: boolean;
  /** Undefined if only the whole command can run these. */
  lineFor(tests: readonly TestRuns[], attempt: number, inWholeFiles?: boolean): string | undefined;
}

const AS_IN_CHECKS = TOOLS.map((tool) => ({ ...tool, program: tool.programInChecks ?? tool.program }));

export async function filterOf(line: string, { cwd, env, scratch }: CommandContext): Promise<Filter> {
  const command = await readCommandLine(line, new Project(cwd, env), AS_IN_CHECKS);
  const runners = command.steps.filter(isRunner);
  const [first] = runners;
  const isAlike = ({ known, project }: Runner) =>
    known.tool === first?.known.tool && project.cwd === first?.project.cwd;

  function filtered(
    { known, project }: Runner,
    wanted: readonly TestRuns[],
    attempt: number,
    inWholeFiles: boolean,
  ): string {
    const tests = wanted.map((runs) => {
      const { suite = "", name = "", variant, identity } = runs[0];
      if (identity || !name) throw new UsageError("a test's name is masked or missing");
      const written = runs.find(({ file }) => file)?.file;
      const file = written && [project.cwd, cwd].map((folder) => resolve(folder, written)).find(isFile);
      return { suite, name, variant, file };
    });
    const call = known.tool[inWholeFiles ? "onlyFiles" : "only"]?.(known.call, {
      project,
      tests,
      attempt,
      helper: helperIn(scratch),
    });
    if (!call) throw new UsageError("the runner has no filter for them");
    return known.lineFor(call);
  }

  return {
    mayHaveStopped: (output) =>
      runners.some(
        ({ known, project, isFollowed }) => isFollowed || known.tool.stopsEarly?.(known.call, project, output),
      ),
    hidesCrashes: runners.some(({ known }) => known.tool.onlyFiles),
    lineFor(tests, attempt, inWholeFiles = false) {
      // Which of several runners a test is from is not known.
      if (!first || !runners.every(isAlike)) return undefined;
      try {
        const made = command.narrowed((runner) => filtered(runner, tests, attempt, inWholeFiles));
        return made.length <= MAX_FILTERED_LINE ? made : undefined;
      } catch (error) {
        if (error instanceof UsageError) return undefined;
        throw error;
      }
    },
  };
}
