// The commands that run a check's tests against a mutant.
import { resolve } from "node:path";
import { type Env, pathFrom, type Tree } from "@evidence/host";
import { type Check, commandsFor, reportsOf } from "../check";
import { TOOLCHAINS } from "../toolchains";
import { lineOf } from "../toolchains/call";
import { inFolder, placed } from "../toolchains/folder";
import { envOfScript, isPlugAndPlay, withoutExec } from "../toolchains/npm";
import { Project } from "../toolchains/project";
import { type Step, stepReader } from "../toolchains/steps";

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

const REDIRECTIONS = /(\s+(\d?>>?|\|\s*tee)\s*\S+)*\s*$/;

async function stepsOf(command: string, top: Project) {
  const { project, folder, line } = placed(command, top);
  const [output = ""] = REDIRECTIONS.exec(line) ?? [];
  return { steps: (await stepReader(project))(line.slice(0, line.length - output.length)), output, project, folder };
}

const runsTests = ({ known }: Step) => known?.tool.kind === "tests";
/** It would refuse a mutant for how it looks. */
const isLinter = (step: Step) => (step.known ? !runsTests(step) : step.isCheck);

/** Those of its runners' toolchains. Undefined if it has no known runner. */
export async function extensionsTestedBy({ command = "" }: Check, { cwd, env }: Tree): Promise<string[] | undefined> {
  const { steps } = await stepsOf(command, new Project(cwd, env));
  const used = TOOLCHAINS.filter(({ tools }) =>
    steps.some((step) => runsTests(step) && tools.some((tool) => tool === step.known?.tool)),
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
    const { steps } = await stepsOf(needed.command ?? "", top);
    if (reportsOf(needed).length === 0 && !steps.every((step) => step.known || step.isCheck)) builds.push(needed);
  }

  const { steps, output, project, folder } = await stepsOf(command, top);
  const kept = steps.filter((step) => !isLinter(step));
  const runner = kept.find(runsTests);
  if (!runner) return { builds, quick: () => ({ line: command, env }) };
  // A package manager takes longer to start than many tests take to run.
  const isDirect = project.has("package.json") && !isPlugAndPlay(project);
  const lineFor = ({ known, line }: Step, files?: string[]) => {
    if (!known) return line;
    const call = known.tool.quick?.(known.call, { project, files, stopsEarly }) ?? known.call;
    return isDirect ? lineOf(withoutExec(call, project)) : known.lineFor(call);
  };
  const fromFolder = (path: string) => pathFrom(project.cwd, resolve(cwd, path));
  return {
    builds,
    quick: (files) => ({
      line: inFolder(folder, kept.map((step) => lineFor(step, files?.map(fromFolder))).join(" && ") + output),
      env: isDirect ? envOfScript(project, runner.scripts.at(-1) ?? "test") : env,
    }),
  };
}
