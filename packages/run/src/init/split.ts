// Which commands a workspace's packages get, in place of those that its top runs for all of them at once.
import { mayChooseTests, withArgs } from "../toolchains/call";
import { wholePath } from "../toolchains/helper";
import { runLine } from "../toolchains/node";
import { scriptsOf } from "../toolchains/npm";
import { npmWorkspace } from "../toolchains/npm-workspace";
import type { Project } from "../toolchains/project";
import { type Step, stepReader } from "../toolchains/steps";
import type { Script, Toolchain } from "../toolchains/toolchain";
import { isTestFile, isUnder, type Package } from "./packages";

export interface Planned extends Script {
  steps: Step[];
  package?: Package;
  /** Where it runs. */
  folder: string;
}

export interface Split {
  /** The top's own scripts, less the steps that `replaces` takes. */
  top: Planned[];
  parts: Planned[];
  replaces(step: Step): boolean;
}

export async function planned(scripts: readonly Script[], top: Project, folder = ".", one?: Package) {
  const stepsOf = await stepReader(top.at(folder));
  return scripts.map((script): Planned => ({ ...script, steps: stepsOf(script.line), package: one, folder }));
}

/** How the tools of this kind are started if no script does it. */
const usualScripts = ({ tools }: Toolchain, kind: "tests" | "findings", project: Project, member?: Package) =>
  tools.flatMap(({ id, kind: own, usual }): Script[] => {
    const line = own === kind ? usual?.(project, member) : undefined;
    return line ? [{ id, role: kind === "tests" ? "test" : "check", line }] : [];
  });

/** Undefined if the workspace is better checked as a whole. */
export async function splitOf(
  project: Project,
  toolchain: Toolchain,
  all: readonly Package[],
): Promise<Split | undefined> {
  const packages = all.filter((one) => one.toolchain === toolchain && !one.isIdle);
  if (packages.length === 0) return undefined;
  if (toolchain.workspace === npmWorkspace) return splitScripts(project, toolchain, packages, all);
  const parts: Planned[] = [];
  for (const one of packages) {
    const { isRunFromTop, compile } = one.workspace;
    const own = project.at(one.folder);
    const isUsed = packages.some((other) => other !== one && other.reach.has(one));
    const scripts: Script[] = !one.hasTests
      ? compile && !isUsed
        ? [{ id: "build", role: "check", line: compile(project, one) }]
        : []
      : isRunFromTop
        ? usualScripts(toolchain, "tests", project, one)
        : [...(toolchain.scripts?.(own) ?? []), ...KINDS.flatMap((kind) => usualScripts(toolchain, kind, own))];
    parts.push(...(await planned(scripts, project, isRunFromTop ? "." : one.folder, one)));
  }
  return { top: [], parts, replaces: () => false };
}

const KINDS = ["findings", "tests"] as const;

const isRunner = ({ known }: Step) => known?.tool.kind === "tests";
const isTest = ({ role }: Script) => role === "test";

/** With a runner that is a dependency, if no script runs the tests. */
function nodeScripts(project: Project, toolchain: Toolchain, hasTests: boolean): Script[] {
  const scripts = toolchain.scripts?.(project) ?? [];
  return scripts.some(isTest) || !hasTests ? scripts : [...scripts, ...usualScripts(toolchain, "tests", project)];
}

async function splitScripts(project: Project, toolchain: Toolchain, packages: Package[], all: readonly Package[]) {
  const top = await planned(nodeScripts(project, toolchain, true), project);
  const handsOn = ({ steps }: Planned) => steps.some((step) => step.handsOn);
  // What the top does itself, it does for every package.
  const whole = top.filter((script) => !handsOn(script));
  const words = top.flatMap(({ steps }) =>
    steps.flatMap(({ handsOn, text }) => (handsOn ? text.split(/[\s,="']/) : [])),
  );
  const named = [...new Set(words)].filter((word) => /^(build|test|lint|check|type)/.test(word));

  const own = new Map<Package, Planned[]>();
  for (const one of packages) {
    const place = project.at(one.folder);
    const usual = nodeScripts(place, toolchain, one.hasTests);
    const wanted = usual.filter((script) => isTest(script) || !whole.some(({ id }) => id === script.id));
    const more = await planned(scriptsNamed(named, place, wanted), project, one.folder, one);
    own.set(one, [
      ...(await planned(wanted, project, one.folder, one)),
      ...more.map((script): Planned => (script.steps.some(isRunner) ? { ...script, role: "test" } : script)),
    ]);
  }
  const isOfTop = (name: string) => !all.some(({ folder }) => scriptsOf(project.at(folder)).has(name));
  top.push(...(await planned(scriptsNamed(named.filter(isOfTop), project, top), project)));

  // A browser's tests are the top's own.
  const direct = whole.filter((script) => isTest(script) && !script.steps.every(isBrowser));
  const runners = direct.flatMap(({ steps }) => steps.filter((step) => isRunner(step) && !isBrowser(step)));
  const lacking = packages.filter((one) => one.hasTests && !own.get(one)?.some(isTest));
  if (direct.length > 0) {
    const isOutside = (path: string) =>
      isTestFile(path, npmWorkspace) && !all.some(({ folder }) => isUnder(path, folder));
    const takesFolder = ({ known }: Step) =>
      known?.tool.takesFolder && !mayChooseTests(known.call.args.filter((arg) => arg !== "run"));
    const holdsTests = (outer: Package) => all.some((one) => one.hasTests && isUnder(one.folder, outer.folder));
    const canNarrow = lacking.length === 0 || (runners.every(takesFolder) && !lacking.some(holdsTests));
    if (runners.length === 0 || project.files().some(isOutside) || !canNarrow) return undefined;
    for (const one of lacking) own.get(one)?.push(narrowed(runners, one));
  }
  const parts = [...own.values()].flat();
  const replaces = (step: Step) => step.handsOn || runners.includes(step);
  return parts.some(isTest) ? { top, parts, replaces } : undefined;
}

const isBrowser = ({ known }: Step) => known?.tool.id === "playwright";

/** Those that the project has and that are not taken yet. */
const scriptsNamed = (names: readonly string[], project: Project, taken: readonly Script[]): Script[] =>
  names
    .filter((name) => scriptsOf(project).has(name) && !taken.some(({ line }) => line === runLine(project, name)))
    .map((id) => ({ id, role: id.startsWith("build") ? "build" : "check", line: runLine(project, id) }));

/** The top's runners, on one package's folder. A relative path would be looked for in any part of a file's path. */
function narrowed(runners: readonly Step[], one: Package): Planned {
  const steps = runners.map(({ known, ...step }) => ({
    ...step,
    known: known && { ...known, call: withArgs(known.call, wholePath(`${one.folder}/`)) },
  }));
  return { id: "test", role: "test", line: "", steps, package: one, folder: "." };
}
