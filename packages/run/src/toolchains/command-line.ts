// A check's whole script, with the runners in it found and the rest left as it is written.

import { dirname, resolve } from "node:path";
import { own, tryJson, valueAt } from "@evidence/core/internal";
import { isFolder, pathFrom } from "@evidence/host";
import type { Command, SyntaxNode } from "unbash";
import { inFolder } from "./call";
import type { Project } from "./project";
import { isRunner, type Known, type Step, stepReader } from "./steps";
import type { Tool } from "./toolchain";

export interface PlacedStep extends Step {
  /** Of the folder that it runs in. */
  project: Project;
  /** A package's script has more to run after it. */
  isFollowed: boolean;
}

export type Runner = PlacedStep & { known: Known };

export interface CommandLine {
  steps: PlacedStep[];
  /** The script with each runner's line replaced, and without its linters, which say nothing of the tests. */
  narrowed(lineOf: (runner: Runner) => string): string;
}

const isLinter = ({ known, isCheck }: Step): boolean => (known ? known.tool.kind !== "tests" : isCheck);

/** One command of the script. */
interface Part {
  pos: number;
  end: number;
  steps: PlacedStep[];
  /** The folder that its package manager is told to go to. */
  folder: string;
}

/** A runner inside a loop, a condition or a function is not found, nor one after a `cd` to who knows where. */
export async function readCommandLine(text: string, top: Project, tools?: readonly Tool[]): Promise<CommandLine> {
  const { parse } = await import("unbash");
  const parts: Part[] = [];

  /** Gives the project that the next command is in. */
  async function visit(node: SyntaxNode, project: Project | undefined): Promise<Project | undefined> {
    if (!project) {
      parts.push(unread(node, top));
      return undefined;
    }
    if (node.type === "Statement" || node.type === "Redirected") return visit(node.command, project);
    if (node.type === "BraceGroup") return visit(node.body, project);
    if (node.type === "Subshell") await visit(node.body, project);
    else if (node.type === "Command") {
      const [program, target] = wordsOf(node);
      if (/^(cd|pushd|popd)$/.test(program?.value ?? "")) return target && projectAt(target.value, project);
      if (program) parts.push(await partOf(node, project, tools));
    } else if ("commands" in node) {
      let place: Project | undefined = project;
      for (const inner of node.commands) place = await visit(inner, place);
      return place;
    } else parts.push(unread(node, project));
    return project;
  }
  await visit(parse(text), top);

  return {
    steps: parts.flatMap(({ steps }) => steps),
    narrowed: (lineOf) =>
      parts.reduceRight((script, { pos, end, steps, folder }) => {
        const kept = steps.filter((step) => !isLinter(step));
        if (!steps.some(isRunner) && kept.length === steps.length) return script;
        const lines = kept.map((step) => (isRunner(step) ? lineOf(step) : step.line));
        // Both sh and cmd.exe take `cd .` for doing nothing.
        const line = lines.length > 0 ? inFolder(folder, lines.join(" && ")) : "cd .";
        return script.slice(0, pos) + (lines.length > 1 || folder !== "." ? `( ${line} )` : line) + script.slice(end);
      }, text),
  };
}

const wordsOf = ({ name, args }: Command) => [name ?? [], ...args].flat().filter((node) => node.type === "Word");

function projectAt(folder: string, outer: Project): Project | undefined {
  const path = resolve(outer.cwd, folder);
  return isFolder(path) ? outer.at(pathFrom(outer.cwd, path) || ".") : undefined;
}

/** It is left as it is, and may do anything. */
function unread({ pos, end }: SyntaxNode, project: Project): Part {
  const step = { line: "", text: "", name: "script", scripts: [], isCheck: false, project, isFollowed: false };
  return { pos, end, steps: [step], folder: "." };
}

async function partOf(command: Command, outer: Project, tools?: readonly Tool[]): Promise<Part> {
  const [settings, words] = [command.prefix.filter((node) => node.type === "Assignment"), wordsOf(command)];
  const [pos, end] = [(settings[0] ?? words[0] ?? command).pos, (words.at(-1) ?? command).end];
  const isBroken = command.redirects.some((redirect) => redirect.pos > pos && redirect.pos < end);
  if (isBroken || words.length <= command.args.length) return unread(command, outer);
  const values = words.map(({ value }) => value);
  const { project = outer, at = 0, length = 0 } = packageIn(values, outer) ?? {};
  const line = [...settings, ...words.toSpliced(at, length)].map(({ text }) => text).join(" ");
  const steps = (await stepReader(project, false, tools))(line);
  return {
    pos,
    end,
    steps: steps.map((step, index) => ({ ...step, project, isFollowed: index < steps.length - 1 })),
    folder: pathFrom(outer.cwd, project.cwd) || ".",
  };
}

/** What names the one package that a package manager is to work in. */
const CHOOSES_PACKAGE: Record<string, RegExp> = {
  npm: /^(-w|--workspace|--prefix)(?:=(.*))?$/,
  npx: /^(-w|--workspace)(?:=(.*))?$/,
  pnpm: /^(-F|--filter|-C|--dir)(?:=(.*))?$/,
  yarn: /^(workspace|--cwd)(?:=(.*))?$/,
  bun: /^(-F|--filter|--cwd)(?:=(.*))?$/,
};

/** That package, and where the words that name it are. */
function packageIn(words: readonly string[], outer: Project) {
  const [manager = ""] = words;
  const pattern = own(CHOOSES_PACKAGE, manager);
  // npm takes its own flags anywhere before `--`. The others hand on all that follows the script's name.
  const end = words.findIndex((one, at) => (manager === "npm" ? one === "--" : at > 2));
  const at = words.slice(0, end < 0 ? undefined : end).findIndex((one) => pattern?.test(one));
  if (at < 0) return undefined;
  const [, , attached] = pattern?.exec(words[at] ?? "") ?? [];
  const name = attached ?? words[at + 1] ?? "";
  const nameOf = (manifest: string) => String(valueAt(tryJson(outer.text(manifest)), "name"));
  const manifests = outer.files().filter((path) => /(^|\/)package\.json$/.test(path));
  const exact = manifests.filter((path) => nameOf(path) === name);
  // pnpm does without the scope.
  const [found, other] = exact.length > 0 ? exact : manifests.filter((path) => nameOf(path).endsWith(`/${name}`));
  const isPath = /^-(C|-dir|-prefix|-cwd)/.test(words[at] ?? "") || !found;
  const project = isPath ? projectAt(name, outer) : other ? undefined : projectAt(dirname(found), outer);
  return project?.has("package.json") ? { project, at, length: attached === undefined ? 2 : 1 } : undefined;
}
