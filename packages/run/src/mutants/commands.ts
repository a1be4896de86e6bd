// The commands that run a check's tests against a mutant.

import { resolve } from "node:path";
import { type Env, pathFrom, type Tree } from "@evidence/host";
import { type Check, commandsFor, reportsOf } from "../check";
import { TOOLCHAINS } from "../toolchains";
import { lineOf } from "../toolchains/call";
import { type Runner, readCommandLine } from "../toolchains/command-line";
import { envOfScript, isPlugAndPlay, withoutExec } from "../toolchains/npm";
import { Project } from "../toolchains/project";
import { isRunner } from "../toolchains/steps";

export interface TestCommand {
  line: string;
  env: Env;
}

export interface TestCommands {
  /** The commands that the check needs, but for linters and other tests. */
  builds: Check[];
  /** With no coverage, and given `files` only the tests that could notice a change to those, where the runner can. */
  quick(files?: string[]): TestCommand;
}

/** Those of its runners' toolchains. Undefined if it has no known runner. */
export async function extensionsTestedBy({ command = "" }: Check, { cwd, env }: Tree): Promise<string[] | undefined> {
  const { steps } = await readCommandLine(command, new Project(cwd, env));
  const used = TOOLCHAINS.filter(({ tools }) =>
    steps.some((step) => isRunner(step) && tools.some((tool) => tool === step.known?.tool)),
  );
  return used.length > 0 ? used.flatMap(({ extensions }) => extensions) : undefined;
}

/** @param stopsEarly whether the first failure may end a run, as it may not if some test always fails. */
export async function testCommands(
  tests: Check,
  checks: readonly Check[],
  { cwd, env }: Tree,
  stopsEarly: boolean,
): Promise<TestCommands> {
  const { command = "" } = tests;
  const top = new Project(cwd, env);
  const builds: Check[] = [];
  for (const needed of commandsFor(tests.needs, checks)) {
    const { steps } = await readCommandLine(needed.command ?? "", top);
    if (reportsOf(needed).length === 0 && !steps.every((step) => step.known || step.isCheck)) builds.push(needed);
  }

  const script = await readCommandLine(command, top);
  const runner = script.steps.find(isRunner);
  if (!runner) return { builds, quick: () => ({ line: command, env }) };
  // A package manager takes longer to start than many tests take to run.
  const isDirect = runner.project.has("package.json") && !isPlugAndPlay(runner.project);
  function lineFor({ known, project }: Runner, paths?: string[]): string {
    const files = paths?.map((path) => pathFrom(project.cwd, resolve(cwd, path)));
    const call = known.tool.quick?.(known.call, { project, files, stopsEarly }) ?? known.call;
    return isDirect && project.cwd === runner?.project.cwd ? lineOf(withoutExec(call, project)) : known.lineFor(call);
  }
  return {
    builds,
    quick: (files) => ({
      line: script.narrowed((step) => lineFor(step, files)),
      env: isDirect ? envOfScript(runner.project, runner.scripts.at(-1) ?? "test") : env,
    }),
  };
}
