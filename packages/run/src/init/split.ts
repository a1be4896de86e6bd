// Which commands a workspace's packages get, in place of those that its top runs for all of them at once.
import { matcher } from "@evidence/host";
import { mayChooseTests, withArgs } from "../toolchains/call";
import { wholePath } from "../toolchains/helper";
import { runLine } from "../toolchains/node";
import { scriptsOf } from "../toolchains/npm";
import { npmWorkspace } from "../toolchains/npm-workspace";
import type { Project } from "../toolchains/project";
import { isRunner, type Step, stepReader } from "../toolchains/steps";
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
    const folder = one.workspace.isRunFromTop ? "." : one.folder;
    parts.push(...(await planned(toolsScripts(one, project, packages), project, folder, one)));
  }
  return { top: [], parts, replaces: () => false };
}

/** Where the tools say what is run, and no scripts do. */
function toolsScripts(one: Package, project: Project, packages: readonly Package[]): Script[] {
  const { toolchain, workspace } = one;
  if (!one.hasTests) {
    const isBuiltByOthers = packages.some((other) => other !== one && other.reach.has(one));
    const line = isBuiltByOthers ? undefined : workspace.compile?.(project, one);
    return line ? [{ id: "build", role: "check", line }] : [];
  }
  if (workspace.isRunFromTop) return usualScripts(toolchain, "tests", project, one);
  const own = project.at(one.folder);
  const usual = [...usualScripts(toolchain, "findings", own), ...usualScripts(toolchain, "tests", own)];
  return [...(toolchain.scripts?.(own) ?? []), ...usual];
}

const isTest = ({ role }: Script) => role === "test";

/** With a runner that is a dependency, if no script runs the tests. */
function nodeScripts(project: Project, toolchain: Toolchain, hasTests: boolean): Script[] {
  const scripts = toolchain.scripts?.(project) ?? [];
  return scripts.some(isTest) || !hasTests ? scripts : [...scripts, ...usualScripts(toolchain, "tests", project)];
}

async function splitScripts(project: Project, toolchain: Toolchain, packages: Package[], all: readonly Package[]) {
  const top = await planned(nodeScripts(project, toolchain, true), project);
  // What the top does itself, it does for every package.
  const whole = top.filter(({ steps }) => !steps.some(({ delegates }) => delegates));
  const delegating = top.flatMap(({ steps }) => steps.filter(({ delegates }) => delegates));
  const words = new Set(delegating.flatMap(({ text }) => text.split(/[\s,="']/)));
  const named = [...words].filter((word) => /^(build|test|lint|check|type)/.test(word));
  const isOfTop = (name: string) => !all.some(({ folder }) => scriptsOf(project.at(folder)).has(name));
  top.push(...(await planned(scriptsNamed(named.filter(isOfTop), project, top), project)));

  // A browser's tests are the top's own.
  const direct = whole.filter((script) => isTest(script) && !script.steps.every(isBrowser));
  const runners: Step[] = direct.flatMap(({ steps }) => steps.filter((step) => isRunner(step) && !isBrowser(step)));
  if (direct.length > 0 && !runsOnlyPackages(runners, project, toolchain, all)) return undefined;

  const parts: Planned[] = [];
  for (const one of packages) {
    const place = project.at(one.folder);
    const usual = nodeScripts(place, toolchain, one.hasTests && direct.length === 0).filter(
      (script) => isTest(script) || !whole.some(({ id }) => id === script.id),
    );
    const scripts = await planned([...usual, ...scriptsNamed(named, place, usual)], project, one.folder, one);
    const own = scripts
      .map((script): Planned => (script.role === "check" && runsTests(script) ? { ...script, role: "test" } : script))
      // Where the top runs the tests, a package's script often only says so.
      .filter((script) => direct.length === 0 || !isTest(script) || runsTests(script));
    parts.push(...own);
    if (direct.length === 0 || !one.hasTests || own.some(isTest)) continue;
    const holdsOthers = all.some((other) => other.hasTests && isUnder(other.folder, one.folder));
    if (holdsOthers || !runners.every(takesFolder)) return undefined;
    parts.push(narrowed(runners, one));
  }
  const replaces = (step: Step) => step.delegates || runners.includes(step);
  return parts.some(isTest) ? { top, parts, replaces } : undefined;
}

const runsTests = ({ steps }: Planned) => steps.some(isRunner);
const choicesOf = ({ known }: Step) => known?.call.args.filter((arg) => arg !== "run") ?? [];
const takesFolder = (step: Step) => step.known?.tool.takesFolder && !mayChooseTests(choicesOf(step));

/** Whether the top's runners have no tests but those of its packages. */
function runsOnlyPackages(runners: readonly Step[], project: Project, { tests }: Toolchain, all: readonly Package[]) {
  const isOfTests = matcher(tests);
  const isOutside = (path: string) =>
    (isOfTests(path) || isTestFile(path, npmWorkspace)) && !all.some(({ folder }) => isUnder(path, folder));
  const isOfPackages = (arg: string) =>
    all.some(({ folder }) => arg.replace(/^["'./]+|["']$/g, "").split("/")[0] === folder.split("/")[0]);
  const namesOthers = (step: Step) => mayChooseTests(choicesOf(step).filter((arg) => !isOfPackages(arg)));
  return runners.length > 0 && !runners.some(namesOthers) && !project.files().some(isOutside);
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
