// The checks that a project's own commands and tools stand for.

import { posix } from "node:path";
import type { FoundReport } from "@evidence/import";
import { REPORTS_FOLDER } from "../own-folder";
import { LAST_RESORT, TOOLCHAINS } from "../toolchains";
import { inFolder, lineOf } from "../toolchains/call";
import type { Project } from "../toolchains/project";
import { isRunner, type Known, type Step } from "../toolchains/steps";
import type { Asked, Script, Tool, Toolchain } from "../toolchains/toolchain";
import { freeName, slug } from "./names";
import { type Package, packagesOf } from "./packages";
import { type Planned, planned, type Split, splitOf } from "./split";

/** A command, and what it writes. */
export interface Command {
  run: string;
  reports: string[];
  coverage?: string;
}

export interface Drafted extends Command {
  id: string;
  role: Script["role"];
  /** The package of a workspace that it is for. */
  package?: Package;
  /** Where its command runs. */
  folder: string;
  /** The scripts of package.json there that decide it. */
  scripts: string[];
  /** It is a build that the test script runs. */
  isForTests?: boolean;
  tool?: Tool;
  /** What the reports hold, of a runner that we do not know. */
  kinds?: FoundReport["kind"][];
  missing?: Asked["missing"];
  /** A known runner's command with no coverage, for the check of this id. */
  plain?(id: string): Command;
}

export interface Draft {
  toolchains: Toolchain[];
  packages: Package[];
  checks: Drafted[];
  /** What was left out and why, and what to do about it. */
  notes: string[];
}

export const writing = (check: Drafted, found: readonly FoundReport[]): Drafted => ({
  ...check,
  reports: found.map(({ path }) => path),
  kinds: found.map(({ kind }) => kind),
});

/** The policy judges coverage, and nothing is to be uploaded. */
const AFTER_COVERAGE = /\b(codecov|coveralls|(nyc|c8) (report|check-coverage)|istanbul|lcov)\b/;
const EDITS_OR_STAYS = /\s--(fix|write|watch)(\s|$)|\bprettier\b.*\s-w\b/;
const ORDER: Script["role"][] = ["build", "check", "test"];

export async function draft(project: Project): Promise<Draft> {
  const toolchains = TOOLCHAINS.filter(({ isUsed }) => isUsed(project));
  const checks: Drafted[] = [];
  const notes: string[] = [];
  const packages = await packagesOf(project, toolchains, notes);
  const seen = new Set<string>();

  function add(step: Step, role: Script["role"], name: string, from: Planned, isForTests = false): void {
    const { known, text, scripts } = step;
    const [one, run] = [from.package, inFolder(from.folder, step.line)];
    const key = `${one?.label} ${known ? lineOf(known.call) : text}`;
    const same = checks.find((check) => check.run === run);
    if (same && isForTests) same.isForTests = true;
    if (seen.has(key)) return;
    seen.add(key);
    const idOf = (name: string) => [slug(name) || "script", one?.label ?? []].flat().join("-");
    const freeId = (name: string) => freeName(idOf(name), (id) => checks.some((check) => check.id === id));
    const own = { scripts, package: one, folder: from.folder };
    if (known && (role === "test" || known.tool.kind === "findings")) {
      const isFirstRunner = known.tool.kind === "tests" && freeId("test") === idOf("test");
      checks.push({ ...asking(known, freeId(isFirstRunner ? "test" : known.tool.id), project, from), ...own });
    } else if (EDITS_OR_STAYS.test(text)) notes.push(`Left out \`${run}\`, which edits files or does not end.`);
    else checks.push({ id: freeId(name), role, run, reports: [], isForTests, ...own });
  }

  function addScript(script: Planned, split?: Split): void {
    const { id, role, line, steps } = script;
    const [first] = steps;
    const isSplit = split !== undefined && steps.some(split.replaces);
    if (!first) return;
    const isWhole = role === "build" || (steps.length === 1 && !first.known && !(role === "test" && first.isCheck));
    if (isWhole && !isSplit) add({ ...first, line, known: undefined }, role, id, script);
    else for (const step of steps) addStep(step, script, split);
  }

  function addStep(step: Step, script: Planned, split?: Split): void {
    const role = script.role === "test" ? roleAmong(step, script.steps) : script.role;
    const isForTests = role === "build" && script.role === "test";
    // The packages' commands take its place, after the steps that it came after.
    if (split?.replaces(step)) addParts(split);
    else if (role) add(step, role, role === "test" ? "test" : step.name, script, isForTests);
  }

  function addParts({ parts }: Split): void {
    for (const part of parts.splice(0)) addScript(part);
  }

  async function addScripts(scripts: Script[] = []): Promise<void> {
    for (const script of await planned(scripts, project)) addScript(script);
  }

  for (const toolchain of toolchains) {
    const scripts = toolchain.scripts?.(project);
    const split = await splitOf(project, toolchain, packages);
    if (split) {
      for (const script of split.top) addScript(script, split);
      addParts(split);
    } else await addScripts(scripts);
    // Where a script runs the tests, a runner that it does not name is not meant to be run alone.
    const hasTestScript = split || scripts?.some(({ role }) => role === "test");
    for (const tool of toolchain.tools) {
      const isSettled = checks.some((check) => check.tool === tool) || (tool.kind === "tests" && hasTestScript);
      const line = isSettled ? undefined : tool.usual?.(project);
      if (line) await addScripts([{ id: tool.id, role: tool.kind === "tests" ? "test" : "check", line }]);
    }
  }
  if (!checks.some(({ role }) => role === "test") && LAST_RESORT.isUsed(project)) {
    toolchains.push(LAST_RESORT);
    await addScripts(LAST_RESORT.scripts?.(project));
  }
  const ordered = ORDER.flatMap((role) => checks.filter((check) => check.role === role));
  return { toolchains, packages, checks: ordered, notes };
}

/** Of one command of a test script. Undefined if it is not wanted. */
function roleAmong(step: Step, steps: readonly Step[]): Script["role"] | undefined {
  const isOther = ({ known, isCheck, text }: Step) => !known && !isCheck && !AFTER_COVERAGE.test(text);
  if (step.known) return step.known.tool.kind === "tests" ? "test" : "check";
  if (!isOther(step)) return step.isCheck ? "check" : undefined;
  const runner = steps.findLastIndex(steps.some(isRunner) ? isRunner : isOther);
  const at = steps.indexOf(step);
  return at === runner ? "test" : at < runner ? "build" : "check";
}

function asking({ tool, call, lineFor }: Known, id: string, top: Project, { folder, package: one }: Planned) {
  const [project, only] = [top.at(folder), folder === "." ? one?.folder : undefined];
  const fromTop = (path: string) => posix.join(folder, path);
  const ask = (id: string, coverage: boolean) => {
    const asked = tool.ask(call, { project, folder: `${REPORTS_FOLDER}/${id}`, coverage, only });
    return {
      run: inFolder(folder, lineFor(asked.call)),
      reports: asked.reports.map(fromTop),
      coverage: asked.coverage && fromTop(asked.coverage),
      missing: asked.missing,
    };
  };
  if (tool.kind === "findings") return { id, role: "check" as const, tool, ...ask(id, false) };
  return { id, role: "test" as const, tool, ...ask(id, true), plain: (id: string) => ask(id, false) };
}
