// Reads a project's command as the commands that it stands for, through the scripts of package.json.
import { matcher } from "@evidence/host";
import type { Command, ParsedScript } from "unbash";
import { type Call, lineOf, programName, word } from "./call";
import { TOOLS } from "./index";
import { execWords, managerOf, scriptsOf } from "./npm";
import type { Project } from "./project";
import type { Tool } from "./toolchain";

export interface Step {
  /** Runs it alone, as the project has it. */
  line: string;
  /** What it runs in the end, for a script its text. */
  text: string;
  /** The script that it is, or else its program. */
  name: string;
  /** The scripts of package.json that decide it. */
  scripts: string[];
  /** It is a linter, a formatter or a type checker, by its name. No test needs it to have run. */
  isCheck: boolean;
  /** It runs scripts of a workspace's packages. */
  delegates?: boolean;
  known?: Known;
}

export interface Known {
  tool: Tool;
  call: Call;
  /** The line for a call that the tool's entry has made of `call`. */
  lineFor(call: Call): string;
}

export const isRunner = <S extends Step>(step: S): step is S & { known: Known } => step.known?.tool.kind === "tests";

/** A command with no redirection. */
interface Simple {
  env: string[];
  words: string[];
}

/** Where a command stands: what is around it, and the scripts that led to it. */
interface Place extends Simple {
  scripts: string[];
}

/** Programs that start the command that follows their own arguments. */
const LAUNCHER =
  /^(np[mx]|pnp[mx]|yarn|bunx?|node|tsx|c8|nyc|(cross-)?env|dotenvx?|time(out)?|nice|xvfb-run|uvx?|poetry|pdm|hatch|pipenv|py(thon[\d.]*)?|coverage|bundle|ruby|php)$/;
/** After these, a tool's name is only an argument, or the tool runs in another folder. */
const LAUNCHES_NO_MORE = [
  /\b(np[mx]|pnpm|yarn|bun|uv|poetry|pdm|pipenv|pip)( -\S+| run| exec)* (install|i|add|remove|uninstall|update|ls|list|why|show|workspaces?|-[rwCF]|--(filter|recursive|dir|directory|prefix|cwd|workspaces?)(=\S*)?)$/,
  /\b(node|tsx|python[\d.]*|ruby) [^- ]\S*(?<!c8|nyc)\.([cm]?[jt]s|py|rb)$/,
];
const RUNS_SCRIPT = /^(npm|pnpm|yarn|bun(?= run)|node(?= --run))((?: (?:-s|--silent|run|run-script|--run))*) (\S+)/;
/** The script is then another package's. */
const ELSEWHERE = /^(-w|--workspaces?|--prefix|-C|--dir|--cwd|--filter|-r|--recursive)(=|$)/;
const RUNS_SEVERAL = /^(run-[sp]|npm-run-all2?)$/;
const CHANGES_SHELL = /^(cd|pushd|export|set|unset|source|\.)$/;

const CHECKS =
  /^(\S*lint\S*|xo|standard|prettier|oxfmt|dprint|biome|tsd|tstyche|attw|knip|flow|\S*(format|typecheck|types|check)\b\S*|\S*tsc .*--noEmit)( |$)/;

const DELEGATES = [
  /^((np[mx]|pnpm|yarn|bunx?|cross-env|dotenv|exec|run|-\S*|\w+=\S*) )*(turbo|nx|lerna|lage|wsrun|ultra|moon)( |$)/,
  /(^|=\S* )(pnpm|yarn|bun)( run| test| -\S+( \d+)?)* (workspaces?|-r|-F|--filter|--recursive)([ =]|$)/,
  /(^|=\S* )npm( (?!-- )\S+)*? (-ws?|--ws|--workspaces?)([ =]|$)/,
];

/** A script is taken apart if it is simple commands joined by `&&`, and one is a known tool or it mixes checks with more. */
const isWorthSplitting = (steps: readonly Step[]) =>
  steps.some(({ known, delegates }) => known || delegates) ||
  (steps.some(({ isCheck }) => isCheck) && steps.some(({ isCheck }) => !isCheck));

/** @param isAsScript the lines will run with the path of a script, and not of a plain shell. */
export async function stepReader(project: Project, isAsScript = false, tools: readonly Tool[] = TOOLS) {
  const { parse } = await import("unbash");
  const scripts = scriptsOf(project);

  const reachable = (words: string[], { scripts }: Place) =>
    scripts.length > 0 && !isAsScript ? [...execWords(project, words[0] ?? ""), ...words] : words;

  function stepsOf(own: Simple, place: Place): Step[] {
    const [env, words] = [
      [...place.env, ...own.env],
      [...place.words, ...own.words],
    ];
    const [program = "", ...args] = own.words;
    const whole = { env, launcher: [], program: reachable(words, place), args: [] };
    const text = own.words.join(" ");
    const step = {
      line: lineOf(whole),
      text,
      name: programName(program),
      scripts: place.scripts,
      isCheck: CHECKS.test(text),
      delegates: DELEGATES.some((pattern) => pattern.test(text)),
    };
    if (step.delegates) return [step];
    if (RUNS_SEVERAL.test(program)) {
      const named = args.flatMap((glob) => scriptsMatching(glob, scripts));
      const steps = named.flatMap((name) => stepsOf({ env: own.env, words: runWords(project, name) }, place));
      return isWorthSplitting(steps) ? steps : [step];
    }
    for (const at of words.keys()) {
      if (at > 0 && !LAUNCHER.test(programName(words[0] ?? ""))) break;
      const [launcher, rest] = [words.slice(0, at), words.slice(at)];
      if (LAUNCHES_NO_MORE.some((pattern) => pattern.test(launcher.join(" ")))) break;
      const ofScript = stepsOfScript(rest, step, { env, words: launcher, scripts: place.scripts });
      if (ofScript) return ofScript;
      const found = toolAt(rest, tools);
      if (!found) continue;
      const call = { env, launcher, program: rest.slice(0, found.length), args: rest.slice(found.length) };
      const lineFor = (made: Call) =>
        lineOf({ ...made, launcher: [], program: reachable([...made.launcher, ...made.program], place) });
      return [{ ...step, known: { tool: found.tool, call, lineFor } }];
    }
    return [step];
  }

  /** Undefined if the words run no script of this package. */
  function stepsOfScript(words: string[], step: Step, outer: Place): Step[] | undefined {
    const [head = "", manager, , typedName = ""] = RUNS_SCRIPT.exec(words.join(" ")) ?? [];
    const name = manager === "npm" && typedName === "t" ? "test" : unquoted(typedName);
    const text = scripts.get(name);
    if (text === undefined || outer.scripts.includes(name)) return undefined;
    const rest = words.slice(head.split(" ").length);
    const end = rest.includes("--") ? rest.indexOf("--") : rest.length;
    const place = { ...outer, scripts: [...outer.scripts, name] };
    const isCheck = name !== "test" && [name, text].some((one) => CHECKS.test(one));
    const whole = { ...step, name, text, scripts: place.scripts, isCheck };
    const isElsewhere = manager === "npm" && rest.slice(0, end).some((arg) => ELSEWHERE.test(arg));
    // Only the package manager sets these variables.
    if (isElsewhere || /\$\{?npm_/.test(text)) return [whole];
    // npm keeps for itself the flags that come before `--`.
    const handedOn = rest.filter((arg, at) => at > end || (at < end && (manager !== "npm" || !arg.startsWith("-"))));
    const commands = commandsIn(parse([text, ...handedOn].join(" ")));
    const [before = [], after = []] = ["pre", "post"].map((when) =>
      scripts.has(when + name) && manager !== "node"
        ? stepsOf({ env: [], words: runWords(project, when + name) }, { ...place, words: [] })
        : [],
    );
    const steps = [...before, ...(commands ?? []).flatMap((command) => stepsOf(command, place)), ...after];
    if (commands && isWorthSplitting(steps)) return steps;
    const [only, ...others] = steps;
    const isAlias = commands && only && others.length === 0 && only.scripts.length > place.scripts.length;
    return [isAlias ? { ...only, line: whole.line, name } : whole];
  }

  return (line: string): Step[] => {
    const commands = commandsIn(parse(line));
    const top = { env: [], words: [], scripts: [] };
    return (
      commands?.flatMap((command) => stepsOf(command, top)) ?? [
        { line, text: line, name: "script", scripts: [], isCheck: false },
      ]
    );
  };
}

function toolAt(
  [program = "", ...args]: readonly string[],
  tools: readonly Tool[],
): { tool: Tool; length: number } | undefined {
  const text = [programName(program), ...args].join(" ");
  for (const tool of tools) {
    const [named] = new RegExp(`^(?:${tool.program.source})(?= |$)`).exec(text) ?? [];
    if (named) return { tool, length: named.split(" ").length };
  }
  return undefined;
}

/** Undefined unless each command can run alone. An `export` goes with the commands after it. */
function commandsIn({ commands: [statement, ...more], errors = [] }: ParsedScript) {
  if (!statement || statement.background || more.length > 0 || errors.length > 0) return undefined;
  const { command } = statement;
  if (command.type === "AndOr" && command.operators.includes("||")) return undefined;
  const exported: string[] = [];
  const simple: Simple[] = [];
  for (const node of command.type === "AndOr" ? command.commands : [command]) {
    if (node.type !== "Command" || node.redirects.length > 0 || !node.name) return undefined;
    if (node.name.text === "export") exported.push(...textsOf(node.args));
    else if (CHANGES_SHELL.test(node.name.text)) return undefined;
    else simple.push({ env: [...exported, ...textsOf(node.prefix)], words: [node.name.text, ...textsOf(node.args)] });
  }
  return simple;
}

const textsOf = (nodes: Command["prefix"] | Command["args"]) =>
  nodes.flatMap((node) => ("text" in node ? node.text : []));

const unquoted = (text: string) => text.replace(/^(["'])(.*)\1$/, "$2");

/** In the globs of `run-s`, a colon is what a slash is in a path's. */
function scriptsMatching(glob: string, scripts: Map<string, string>): string[] {
  const asPath = (name: string) => name.replaceAll(":", "/");
  const [matches, depth] = [matcher([asPath(unquoted(glob))]), glob.split(":").length];
  return [...scripts.keys()].filter(
    (name) => matches(asPath(name)) && (glob.includes("**") || name.split(":").length === depth),
  );
}

const runWords = (project: Project, script: string) => [managerOf(project).name, "run", word(script)];
